"""Deals drawn from their posterior, given the exchange, the gifts and the opponents' moves.

A Metropolis chain swaps two hidden cards at a time, and the reflex network gives the likelihood of each move.
An opponent's moves depend on their own hand alone, so a swap changes only a few players' likelihoods.
"""

import numpy as np

from ...._support.arrays import Ints
from ...._support.compiling import compiled, entry
from ....core.rules import MAX_PLAYERS
from ....engine.bits import draw, has_bit
from ....engine.legal import add_legal
from ....engine.state import FIELDS, as_state, copy_row
from ....match.sampling.history import History, hand_before, history_of, ways_to_deal, write_transfers
from ....match.sampling.shuffling import CURRENT, PROPOSED, RESOLUTION, propose, shuffled
from ....match.view import View
from ..reflex.network import UNIT, Reflexes, new_scratch, score_moves

EPSILON = 0.03  # opponents are not the reflex network, so any move at all is left some chance
SWAPS = 16  # between two deals
BURN_IN = 30  # deals that are thrown away while the chain forgets its start
UNLIMITED = 2**62
Doubles = np.typing.NDArray[np.float64]


class MetropolisSampler:
    """Draws deals for one view, from a chain that goes on from one call to the next.

    Once it has scored `limit` moves, the chain stands still.
    """

    def __init__(
        self, view: View, reflexes: Reflexes, rng: np.random.Generator, limit: int = UNLIMITED
    ) -> None:
        # UECda's server does not mark tribute, and the search plays under its rules as it must there.
        self.history, deal = history_of(view, int(rng.integers(2**63)), knows_tribute=not view.rules.uecda)
        self._reflexes = reflexes
        self._rng = rng
        self._scratch = new_scratch()
        self._chain = np.tile(deal, (2, 1))
        self.limit = limit
        self.deals(BURN_IN)

    def restart(self) -> None:
        """Begin an independent chain. One alone tends to stay among deals of one kind."""
        self._chain[:] = shuffled(self.history, self._chain[CURRENT], 1, self._rng)
        self.deals(BURN_IN)

    def sample(self, count: int) -> Ints:
        """Draw `count` deals, and return a whole row of state for each."""
        hands = self.deals(count)[:, :MAX_PLAYERS]
        rows = np.tile(self.history.states[-1], (count, 1))
        has_cards = rows[:, FIELDS["sizes"]] > 0
        rows[:, FIELDS["hands"]] = np.where(has_cards, hands - rows[:, FIELDS["played"]], 0)
        return rows

    def opponents_moves(self) -> tuple[Ints, Ints]:
        """Return the states in which an opponent moved, with the present deal's hands, and the actions."""
        self.deals(1, swaps=1)  # weighing a deal writes both into the history
        states = self.history.states[:-1]
        theirs = states[:, FIELDS["turn"].start] != self.history.seat
        return states[theirs], self.history.actions[theirs]

    def deals(self, count: int, swaps: int = SWAPS) -> Ints:
        """Draw `count` deals, this many swaps apart, laid out as `match.sampling.history` describes."""
        deals = np.empty((count, self._chain.shape[1]), np.int64)
        likelihoods = np.ones((2, MAX_PLAYERS))
        seed = int(self._rng.integers(2**63))
        self.limit -= _run_chain(
            self.history,
            self._reflexes,
            self._chain,
            likelihoods,
            self._scratch,
            seed,
            swaps,
            self.limit,
            deals,
        )
        return deals


@compiled
def likelihood_of_moves(
    history: History, deal: Ints, seat: int, reflexes: Reflexes, scratch: Ints, least: float
) -> tuple[float, int]:
    """Return the chance that this player would have moved as they did, and how many moves that scored.

    It stops once the chance is below `least`.
    """
    moves = scratch[0]
    scores = scratch[1]
    chance = 1.0
    scored = 0
    write_transfers(history, deal)
    for turn in range(len(history.actions) - 1, -1, -1):
        state = as_state(history.states[turn])
        if state.turn != seat:
            continue
        state.hands[seat] = hand_before(history, deal, seat, turn)
        count = add_legal(state, moves, 0)
        if count > 1:
            score_moves(state, reflexes, moves, count, scores)
            made = 0
            odds = 0.0  # the softmax gives the move that was made 1 / odds
            for index in range(count):
                made = scores[index] if moves[index] == history.actions[turn] else made
            for index in range(count):
                odds += np.exp(np.float32((scores[index] - made) * (reflexes.sharpness[seat] / UNIT**2)))
            chance *= (1 - EPSILON) / odds + EPSILON / count
            scored += count
            if chance < least:
                break
    return chance, scored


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
    deals: Ints,
) -> int:
    """Fill `deals` with a sample after every `swaps` swaps. Return how many moves it scored."""
    weight = 0.0  # of the current deal: its posterior, unscaled
    total = 0
    for step in range(len(deals) * swaps):
        copy_row(chain[CURRENT], chain[PROPOSED])
        key = draw(seed, step, RESOLUTION)
        # The first step proposes nothing: it weighs every opponent's moves in the current deal.
        changed = propose(history, chain[PROPOSED], key) if step else ~(1 << history.seat)
        if changed and (total < limit or not step):
            # The threshold is drawn first, so that a proposal is rejected as soon as it falls below it.
            threshold = weight * draw(key, 3, RESOLUTION) / RESOLUTION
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
                    new_weight *= chance
                    total += scored
            if new_weight > threshold:
                weight = new_weight
                copy_row(chain[PROPOSED], chain[CURRENT])
                copy_row(likelihoods[PROPOSED], likelihoods[CURRENT])
        copy_row(chain[CURRENT], deals[step // swaps])
    return total
