"""Deals under any rules: each hidden card goes to a hand by the chances that the belief head gives."""

import numpy as np

from ...._support.arrays import Floats, Ints
from ...._support.compiling import entry
from ....core.cards import JOKER, THREE, from_bits
from ....core.rules import MAX_PLAYERS
from ....encoding.observation import OPPONENTS, RANKS
from ....engine.bits import common, count_cards, draw
from ....engine.deal import may_be_blind
from ....engine.knowledge import traced_to, unseen_by
from ....engine.state import FIELDS, NOBODY, as_state, fields_of

_RESOLUTION = 2**30  # of a random fraction


class BeliefSampler:
    """Draws deals for one view, from a network's beliefs.

    Args:
        row: The view's state.
        seat: The view's seat.
        players: How many seats there are.
        beliefs: The network's logits for the view, of shape [opponent, rank].
    """

    def __init__(self, row: Ints, seat: int, players: int, beliefs: Floats) -> None:
        self.row = row.copy()
        self.seats = (seat + 1 + np.arange(players - 1)) % players
        self.room = np.zeros(OPPONENTS + 1, np.int64)
        unseen = _place_traced(self.row, seat, self.seats, self.room)
        state = fields_of(self.row)
        # What cannot be blind is in a hand, unless a dethroning took it. It goes first, to find room.
        held = unseen & ~int(may_be_blind(state)) if state.rules.blind and state.dethroned == NOBODY else 0
        cards = from_bits(held) + from_bits(unseen - held)
        self.held = len(from_bits(held))
        self.cards = np.array([card.bit for card in cards], np.int64)
        # The last column is no hand at all: blind, dethroned and forgotten cards.
        self.room[-1] = len(cards) - self.room.sum()
        ranks = [RANKS - 1 if card == JOKER else card.rank - THREE for card in cards]
        weights = np.exp(np.maximum(beliefs - beliefs.max(axis=0), -12)).T[ranks].astype(np.float64)
        weights = np.column_stack([weights, weights.mean(axis=1)])
        # Sinkhorn's scaling, until each card is somewhere and each hand is full, on average.
        for _ in range(8):
            weights *= self.room / np.maximum(weights.sum(axis=0), 1e-12)
            weights /= weights.sum(axis=1, keepdims=True)
        # Cards go out in order, so a hand's share of one is its weight over that of all the cards left.
        weight_left = weights[::-1].cumsum(axis=0)[::-1]
        self.shares = np.ascontiguousarray(weights / np.maximum(weight_left, 1e-12))

    def sample(self, count: int, rng: np.random.Generator) -> Ints:
        """Draw `count` deals, and return a whole row of state for each."""
        rows = np.tile(self.row, (count, 1))
        rows[:, FIELDS["seed"].start] = rng.integers(2**63, size=count)
        _deal_out(rows, self.seats, self.cards, self.held, self.shares, np.tile(self.room, (count, 1)))
        return rows


@entry
def _place_traced(row: Ints, seat: int, others: Ints, room: Ints) -> int:
    """Give each opponent the cards seen to go to them, and return the rest. `room` is what hands lack."""
    state = as_state(row)
    unseen = unseen_by(state, seat)
    for index in range(len(others)):
        other = others[index]
        traced = common(traced_to(state, seat, other), unseen)
        if count_cards(traced) <= state.sizes[other]:  # or else some were given on
            state.hands[other] = traced
            unseen -= traced
        room[index] = state.sizes[other] - count_cards(state.hands[other])
    return unseen


@entry
def _deal_out(
    rows: Ints, others: Ints, cards: Ints, held: int, shares: np.typing.NDArray[np.float64], rooms: Ints
) -> None:
    """Deal the cards into each row's hands, by their shares. The first `held` must go to some hand."""
    for deal in range(len(rows)):
        state = as_state(rows[deal])
        room = rooms[deal]
        for card in range(len(cards)):
            # This is a weighted reservoir sample of one hand.
            total = 0.0
            taker = OPPONENTS
            for hand in range(OPPONENTS if card < held else MAX_PLAYERS):
                weight = room[hand] * (shares[card, hand] + 1e-12)
                total += weight
                if weight > 0:
                    roll = draw(state.seed, MAX_PLAYERS * card + hand, _RESOLUTION)
                    if roll <= _RESOLUTION * (weight / total):
                        taker = hand
            room[taker] -= 1
            if taker < len(others):
                state.hands[others[taker]] += cards[card]
