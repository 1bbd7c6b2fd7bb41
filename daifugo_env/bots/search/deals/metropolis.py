"""Deals drawn from their posterior, given the exchange, the gifts and the opponents' moves.

A Metropolis chain swaps two hidden cards at a time, and the reflex network gives the likelihood of each move.
An opponent's moves depend on their own hand alone, so a swap changes only a few players' likelihoods.
"""

import numpy as np

from ...._support.arrays import Ints
from ...._support.compiling import compiled, entry
from ...._support.intrinsics.bits import count_bits
from ....core.cards import ONE_JOKER
from ....core.rules import MAX_PLAYERS
from ....engine.bits import draw, has_bit, without_lowest
from ....engine.legal import add_legal
from ....engine.log import pick_of
from ....engine.state import FIELDS, GIVE, as_state, copy_row
from ....match.view import View
from ..reflex.network import UNIT, Reflexes, new_scratch, score_moves
from .history import (
    TRANSFERS,
    History,
    hand_before,
    history_of,
    holder_of,
    is_seen,
    transfer_of,
    ways_to_deal,
)

EPSILON = 0.03  # opponents are not the reflex network, so any move at all is left some chance
SWAPS, BURN_IN = 16, 30  # between two deals; deals thrown away while the chain forgets its start
UNLIMITED = 2**62
_RETURNS = 3  # the most that an exchange has
_RESOLUTION = 2**30  # of a random fraction
CURRENT, PROPOSED = range(2)  # the chain's two rows
Doubles = np.typing.NDArray[np.float64]


class MetropolisSampler:
    """The chain goes on from one call to the next. Once it has scored `limit` moves, it stands still."""

    def __init__(
        self, view: View, reflexes: Reflexes, rng: np.random.Generator, limit: int = UNLIMITED
    ) -> None:
        self._history, deal = history_of(view, int(rng.integers(2**63)))
        self._reflexes, self._rng, self._scratch = reflexes, rng, new_scratch()
        self._chain, self.limit = np.tile(deal, (2, 1)), limit
        self._run(BURN_IN, SWAPS)

    def sample(self, count: int) -> Ints:
        """A whole state for each deal."""
        hands, rows = self._run(count, SWAPS), np.tile(self._history.states[-1], (count, 1))
        rows[:, FIELDS["hands"]] = (hands - rows[:, FIELDS["played"]]) * (rows[:, FIELDS["sizes"]] > 0)
        return rows

    def opponents_moves(self) -> tuple[Ints, Ints]:
        """Each state in which an opponent moved, with their hand in the present deal, and the action."""
        self._run(1, 1)  # weighing a deal writes both into the history
        states = self._history.states[:-1]
        theirs = states[:, FIELDS["turn"].start] != self._history.seat
        return states[theirs], self._history.actions[theirs]

    def _run(self, count: int, swaps: int) -> Ints:
        hands, likelihoods = np.empty((count, MAX_PLAYERS), np.int64), np.ones((2, MAX_PLAYERS))
        seed = int(self._rng.integers(2**63))
        self.limit -= _run_chain(
            self._history,
            self._reflexes,
            self._chain,
            likelihoods,
            self._scratch,
            seed,
            swaps,
            self.limit,
            hands,
        )
        return hands


@compiled
def likelihood_of_moves(
    history: History, deal: Ints, seat: int, reflexes: Reflexes, scratch: Ints, least: float
) -> tuple[float, int]:
    """The chance that this player would have moved as they did, and how many moves that scored.

    It stops once the chance is below `least`.
    """
    chance, scored, moves, scores = 1.0, 0, scratch[0], scratch[1]
    for index in range(len(history.transfers)):
        history.actions[history.transfers[index]] = pick_of(deal[TRANSFERS + index])
    for turn in range(len(history.actions) - 1, -1, -1):
        state = as_state(history.states[turn])
        if state.turn != seat:
            continue
        state.hands[seat] = hand_before(history, deal, seat, turn)
        count = add_legal(state, moves, 0)
        if count > 1:
            score_moves(state, reflexes, moves, count, scores)
            made, odds = 0, 0.0  # the softmax gives the move that was made 1 / odds
            for index in range(count):
                made = scores[index] if moves[index] == history.actions[turn] else made
            for index in range(count):
                odds += np.exp(np.float32((scores[index] - made) * (reflexes.sharpness[seat] / UNIT**2)))
            chance, scored = chance * ((1 - EPSILON) / odds + EPSILON / count), scored + count
            if chance < least:
                break
    return chance, scored


@compiled
def propose(history: History, deal: Ints, key: int) -> int:
    """Swap two hidden cards, or change which card an unseen transfer was. Returns the seats affected."""
    changed, transfers = 0, len(history.transfers)
    index = draw(key, 0, 8 * max(transfers, _RETURNS))  # one proposal in eight is about a transfer
    if index < transfers:
        if is_seen(history, index):
            return 0
        # Any card that the receiver had afterwards could have been the one.
        transfers, receiver = max(index + 1, history.returns), transfer_of(history, index).receiver
        cards = hand_before(history, deal, receiver, history.transfers[transfers - 1] + 1)
        for _ in range(draw(key, 1, count_bits(cards))):
            cards = without_lowest(cards)
        first, second = min(cards & -cards, ONE_JOKER), deal[TRANSFERS + index]
    elif len(history.hidden):
        one, another = draw(key, 1, len(history.hidden)), draw(key, 2, len(history.hidden))
        first, second = history.hidden[one], history.hidden[another]
        holder, other = holder_of(history, deal, one), holder_of(history, deal, another)
        if holder != other and first != second:
            deal[holder] += second - first
            deal[other] += first - second
            changed = (1 << holder) | (1 << other)
    else:
        return 0
    for index in range(transfers if first != second else 0):
        card, transfer = deal[TRANSFERS + index], transfer_of(history, index)
        if card in (first, second) and not is_seen(history, index):
            deal[TRANSFERS + index] = first + second - card
            changed |= (1 << transfer.turn) | (int(transfer.phase == GIVE) << transfer.receiver)
    return changed


@entry
def _run_chain(
    history: History,
    reflexes: Reflexes,
    chain: Ints,
    likelihoods: Doubles,
    scratch: Ints,
    seed: int,
    swaps: int,
    limit: int,
    hands: Ints,
) -> int:
    """Fill `hands` with a sample after every `swaps` swaps. Returns how many moves it scored."""
    weight, total = 0.0, 0  # a deal's weight is its posterior, unscaled
    for step in range(len(hands) * swaps):
        copy_row(chain[CURRENT], chain[PROPOSED])
        key = draw(seed, step, _RESOLUTION)
        # The first step proposes nothing: it weighs every opponent's moves in the current deal.
        changed = propose(history, chain[PROPOSED], key) if step else ~(1 << history.seat)
        if changed and (total < limit or not step):
            # The threshold is drawn first, so that a proposal is rejected as soon as it falls below it.
            threshold = weight * draw(key, 3, _RESOLUTION) / _RESOLUTION
            new_weight = ways_to_deal(history, chain[PROPOSED])
            for other in range(MAX_PLAYERS):
                likelihoods[PROPOSED, other] = 1.0 if has_bit(changed, other) else likelihoods[CURRENT, other]
                new_weight *= likelihoods[PROPOSED, other]
            for other in range(MAX_PLAYERS):
                if has_bit(changed, other) and new_weight > threshold:
                    chance, scored = likelihood_of_moves(
                        history, chain[PROPOSED], other, reflexes, scratch, threshold / new_weight
                    )
                    likelihoods[PROPOSED, other] = chance
                    new_weight, total = new_weight * chance, total + scored
            if new_weight > threshold:
                weight = new_weight
                copy_row(chain[PROPOSED], chain[CURRENT])
                copy_row(likelihoods[PROPOSED], likelihoods[CURRENT])
        for other in range(MAX_PLAYERS):
            hands[step // swaps, other] = chain[CURRENT, other]
    return total
