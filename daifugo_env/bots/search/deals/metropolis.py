"""Deals under UECda's rules, drawn from their posterior given the exchange and the opponents' moves.

A Metropolis chain swaps two hidden cards at a time, and the reflex network gives the likelihood of each move.
An opponent's moves depend on their own hand alone, so a swap changes only two players' likelihoods.
"""

from typing import Annotated

import numpy as np

from ...._support.arrays import Ints, record
from ...._support.compiling import compiled, entry
from ...._support.intrinsics.bits import count_bits
from ...._support.intrinsics.lanes import Embeddings
from ....core.actions import CARDS
from ....core.cards import DIAMOND_THREE, from_bits
from ....core.rules import MAX_PLAYERS
from ....engine.bits import draw, has_bit, without_lowest
from ....engine.knowledge import traced_to, unseen_by
from ....engine.legal import add_legal
from ....engine.log import pick_of
from ....engine.state import EXCHANGE, NOBODY, as_state, copy_row, fields_of, seat_with_title
from ....engine.tribute import first_paid, paid_before
from ....engine.turns import make_move
from ....match.internal import state_row
from ....match.view import View
from ..reflex import UNIT, new_scratch, score_moves

RETURNS = 3  # cards given back in the exchange: two by the first player, one by the second
# Opponents are not the reflex network. Its logits are softened, and any move at all is left some chance.
INVERSE_TEMPERATURE, EPSILON = 0.45, 0.03
_RESOLUTION = 2**30  # of a random fraction
CURRENT, PROPOSED = range(2)  # the chain's two rows
Doubles = np.typing.NDArray[np.float64]


class Deal:
    hands: Annotated[Ints, MAX_PLAYERS]  # after the exchange
    returns: Annotated[Ints, RETURNS]  # the card of each, in the order of the moves


DEAL = record(Deal, np.int64)


class MetropolisSampler:
    """The chain goes on from one call to the next."""

    def __init__(self, view: View, embeddings: Embeddings, rng: np.random.Generator) -> None:
        game = view.sample_game(int(rng.integers(2**63)))
        self.row, self._embeddings, self._rng, self._seat = state_row(game), embeddings, rng, view.seat
        self._actions = np.array([move.action for move in game.moves], np.int64)
        self._states = np.tile(state_row(game.at(0)), (len(self._actions) + 1, 1))
        self._chain = np.zeros((2, DEAL.itemsize // 8), np.int64)
        hidden = _replay(self._states, self._actions, view.seat, self._chain[CURRENT])
        self._hidden = np.array([card.bit for card in from_bits(int(hidden))], np.int64)
        self._scratch = new_scratch()

    def sample(self, count: int, swaps: int) -> Ints:
        """[count, seat]: the hands as they are now, with so many swaps tried between one and the next."""
        hands, likelihoods = np.empty((count, MAX_PLAYERS), np.int64), np.ones((2, MAX_PLAYERS))
        _run_chain(
            self._states,
            self._actions,
            self._seat,
            self._hidden,
            self._embeddings,
            self._chain,
            likelihoods,
            self._scratch,
            int(self._rng.integers(2**63)),
            swaps,
            hands,
        )
        return hands - fields_of(self.row).played


@compiled
def as_deal(row: Ints) -> Deal:
    return row.view(DEAL)[0]


@entry
def _replay(states: Ints, actions: Ints, seat: int, first_deal: Ints) -> int:
    """Fill in the state before each move, and after the last. Returns the cards that could be in any hand."""
    deal = as_deal(first_deal)
    for turn in range(len(actions)):
        copy_row(states[turn], states[turn + 1])
        if as_state(states[turn]).phase == EXCHANGE:
            deal.returns[turn] = CARDS[actions[turn]]
        make_move(as_state(states[turn + 1]), actions[turn])
    now = as_state(states[len(actions)])
    hidden = unseen_by(now, seat)
    if now.leader == NOBODY and now.phase != EXCHANGE:  # the first lead showed who holds it
        hidden &= ~DIAMOND_THREE
    for other in range(MAX_PLAYERS):
        deal.hands[other] = now.hands[other] + now.played[other]
        hidden &= ~traced_to(now, seat, other)
    return hidden


@compiled
def likelihood_of_moves(
    states: Ints, actions: Ints, deal: Deal, seat: int, embeddings: Embeddings, scratch: Ints, least: float
) -> float:
    """The chance that this player would have moved as they did. It stops once that is below `least`."""
    chance, hand, moves, scores = 1.0, deal.hands[seat], scratch[0], scratch[1]
    for turn in range(len(actions) - 1, -1, -1):
        state, action = as_state(states[turn]), actions[turn]
        if state.turn != seat:
            continue
        if state.phase == EXCHANGE:
            card = deal.returns[turn]
            hand += card
            action = pick_of(card)
        state.hands[seat] = hand - state.played[seat]
        count = add_legal(state, moves, 0)
        if count > 1:
            score_moves(state, embeddings, moves, count, scores)
            made, odds = 0, 0.0  # the softmax gives the move that was made 1 / odds
            for index in range(count):
                made = scores[index] if moves[index] == action else made
            for index in range(count):
                odds += np.exp(np.float32((scores[index] - made) * (INVERSE_TEMPERATURE / UNIT**2)))
            chance *= (1 - EPSILON) / odds + EPSILON / count
            if chance < least:
                break
    return chance


@compiled
def tribute_ways(states: Ints, deal: Deal, seat: int) -> int:
    """How many deals lead to these hands: any card above all that its payer kept could have been tribute."""
    start, ways = as_state(states[0]), 1
    for payer in range(MAX_PLAYERS):
        if payer == seat or not start.tributes[payer]:
            continue
        receiver, returned = seat_with_title(start, MAX_PLAYERS - 1 - start.titles[payer]), 0
        for turn in range(min(RETURNS, len(states) - 1)):
            returned += deal.returns[turn] * (as_state(states[turn]).turn == receiver)
        kept = deal.hands[payer] - returned
        above = paid_before(first_paid(kept)) if kept else -1  # -1 has every card
        if receiver == seat and (start.tributes[payer] & ~above):
            return 0
        count = count_bits((deal.hands[receiver] + returned) & above)
        ways *= count * (count - 1) // 2 if count_bits(start.tributes[payer]) == 2 else count
    return ways


@compiled
def propose(states: Ints, seat: int, hidden: Ints, deal: Deal, key: int) -> int:
    """Swap two hidden cards, or change which card an unseen return was. Returns the seats affected."""
    changed, turn = 0, draw(key, 0, 8 * RETURNS)  # one proposal in eight is about a return
    if turn < RETURNS and deal.returns[turn]:
        state = as_state(states[turn])
        others = deal.hands[state.receiver]
        if seat == state.turn or seat == state.receiver:
            return 0
        for _ in range(draw(key, 1, count_bits(others))):
            others = without_lowest(others)
        swapped = (others & -others) | deal.returns[turn]
    elif len(hidden):
        swapped = hidden[draw(key, 1, len(hidden))] | hidden[draw(key, 2, len(hidden))]
        for other in range(MAX_PLAYERS):
            if 0 < (deal.hands[other] & swapped) < swapped:  # holds just one of the two
                deal.hands[other] ^= swapped
                changed |= 1 << other
    else:
        return 0
    for turn in range(RETURNS):
        if (deal.returns[turn] & swapped) and count_bits(swapped) == 2:
            deal.returns[turn] ^= swapped
            changed |= 1 << as_state(states[turn]).turn
    return changed


@entry
def _run_chain(
    states: Ints,
    actions: Ints,
    seat: int,
    hidden: Ints,
    embeddings: Embeddings,
    chain: Ints,
    likelihoods: Doubles,
    scratch: Ints,
    seed: int,
    swaps: int,
    hands: Ints,
) -> None:
    """Fill `hands` with a sample after every so many swaps. A deal's weight is its posterior, unscaled."""
    current, proposed, weight = as_deal(chain[CURRENT]), as_deal(chain[PROPOSED]), 0.0
    for step in range(len(hands) * swaps):
        copy_row(chain[CURRENT], chain[PROPOSED])
        key = draw(seed, step, _RESOLUTION)
        # The first step proposes nothing: it weighs every opponent's moves in the current deal.
        changed = propose(states, seat, hidden, proposed, key) if step else ~(1 << seat)
        if changed:
            # The threshold is drawn first, so that a proposal is rejected as soon as it falls below it.
            threshold = weight * draw(key, 3, _RESOLUTION) / _RESOLUTION
            new_weight = float(tribute_ways(states, proposed, seat))
            for other in range(MAX_PLAYERS):
                likelihoods[PROPOSED, other] = 1.0 if has_bit(changed, other) else likelihoods[CURRENT, other]
                new_weight *= likelihoods[PROPOSED, other]
            for other in range(MAX_PLAYERS):
                if has_bit(changed, other) and new_weight > threshold:
                    likelihoods[PROPOSED, other] = likelihood_of_moves(
                        states, actions, proposed, other, embeddings, scratch, threshold / new_weight
                    )
                    new_weight *= likelihoods[PROPOSED, other]
            if new_weight > threshold:
                weight = new_weight
                copy_row(chain[PROPOSED], chain[CURRENT])
                copy_row(likelihoods[PROPOSED], likelihoods[CURRENT])
        for other in range(MAX_PLAYERS):
            hands[step // swaps, other] = current.hands[other]
