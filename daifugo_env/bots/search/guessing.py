"""Deals for a search: the hidden cards placed by lot, as a network believes them to lie."""

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.compiling import entry
from ...core.cards import JOKER, THREE, from_bits
from ...core.rules import MAX_PLAYERS
from ...encoding.observation import OPPONENTS, RANKS
from ...engine.bits import common, count_cards, draw
from ...engine.knowledge import traced_to, unseen_by
from ...engine.state import FIELDS, as_state

_FINE = 1 << 30


class Guesser:
    """`row` is a view's state, and `beliefs` a network's logits for it, by opponent and rank."""

    def __init__(self, row: Ints, seat: int, players: int, beliefs: Floats) -> None:
        self.row, self.seats = row.copy(), (seat + 1 + np.arange(players - 1)) % players
        room = np.zeros(OPPONENTS + 1, np.int64)
        cards = from_bits(_place_traced(self.row, seat, self.seats, room))
        self.cards, self.room = np.array([card.bit for card in cards], np.int64), room
        # The last column is no hand at all: a dethroned player's cards, and those that were forgotten.
        room[-1] = len(cards) - room.sum()
        ranks = [RANKS - 1 if card == JOKER else card.rank - THREE for card in cards]
        weights = np.exp(np.maximum(beliefs - beliefs.max(axis=0), -12)).T[ranks].astype(np.float64)
        weights = np.column_stack([weights, weights.mean(axis=1)])
        for _ in range(8):  # until each card is somewhere and each hand is full, on average
            weights *= room / np.maximum(weights.sum(axis=0), 1e-12)
            weights /= weights.sum(axis=1, keepdims=True)
        # Sharing out the cards in order, a hand's pull is its weight over the weight that it has yet to see.
        self.pulls = np.ascontiguousarray(weights / np.maximum(weights[::-1].cumsum(axis=0)[::-1], 1e-12))

    def deal(self, count: int, rng: np.random.Generator) -> Ints:
        rows = np.tile(self.row, (count, 1))
        rows[:, FIELDS["seed"].start] = rng.integers(2**63, size=count)
        _share_out(rows, self.seats, self.cards, self.pulls, np.tile(self.room, (count, 1)))
        return rows


@entry
def _place_traced(row: Ints, seat: int, others: Ints, room: Ints) -> int:
    """Give each opponent the cards that went to them. Returns the rest, and fills `room` for them."""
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
def _share_out(
    rows: Ints, others: Ints, cards: Ints, pulls: np.typing.NDArray[np.float64], rooms: Ints
) -> None:
    for deal in range(len(rows)):
        state, room = as_state(rows[deal]), rooms[deal]
        for card in range(len(cards)):
            total, taker = 0.0, OPPONENTS
            for hand in range(MAX_PLAYERS):
                pull = room[hand] * (pulls[card, hand] + 1e-12)
                total += pull
                if pull > 0 and draw(state.seed, MAX_PLAYERS * card + hand, _FINE) <= _FINE * (pull / total):
                    taker = hand
            room[taker] -= 1
            if taker < len(others):
                state.hands[others[taker]] += cards[card]
