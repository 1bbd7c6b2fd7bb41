"""Deals that explain the round so far: each as likely as it makes the exchange and the opponents' moves.

A Metropolis chain swaps two hidden cards at a time. An opponent's moves depend on their own hand alone, so a
swap has only two players' moves weighed again.
"""

from typing import Annotated

import numpy as np

from ..._support.arrays import Ints, record
from ..._support.compiling import compiled, entry
from ..._support.intrinsics.bits import count_bits, lowest_bit
from ..._support.intrinsics.lanes import Table
from ...core.actions import CARDS, FIRST_PICK, JOKER_PICK
from ...core.cards import DIAMOND_THREE, ONE_JOKER, THREE, from_bits
from ...core.rules import MAX_PLAYERS
from ...engine.bits import draw
from ...engine.knowledge import traced_to, unseen_by
from ...engine.legal import add_legal
from ...engine.state import EXCHANGE, NOBODY, as_state, copy_row, fields_of, seat_with_title
from ...engine.tribute import first_paid, paid_before
from ...engine.turns import make_move
from ...match.internal import state_row
from ...match.view import View
from .reflex import UNIT, new_space, score_moves

RETURNS = 3  # two by the first player, one by the second
# Opponents are not the reflex network. Its logits are softened, and any move at all is left some chance.
SHARPNESS, LAPSES = 0.45, 0.03
_FINE = 1 << 30
Doubles = np.typing.NDArray[np.float64]


class Guess:
    hands: Annotated[Ints, MAX_PLAYERS]  # after the exchange
    returns: Annotated[Ints, RETURNS]


GUESS = record(Guess, np.int64)


class Inference:
    def __init__(self, view: View, table: Table, rng: np.random.Generator) -> None:
        game = view.sample_game(int(rng.integers(2**63)))
        self.row, self._table, self._rng, self._seat = state_row(game), table, rng, view.seat
        self._actions = np.array([move.action for move in game.moves], np.int64)
        self._before = np.tile(state_row(game.at(0)), (len(self._actions) + 1, 1))
        self._guesses = np.zeros((2, GUESS.itemsize // 8), np.int64)
        loose = _retrace(self._before, self._actions, view.seat, self._guesses[0])
        self._loose = np.array([card.bit for card in from_bits(int(loose))], np.int64)
        self._space = new_space()

    def deal(self, count: int, swaps: int) -> Ints:
        """[count, seat]: the hands as they are now, with so many swaps tried between one and the next."""
        deals, chances = np.empty((count, MAX_PLAYERS), np.int64), np.ones((2, MAX_PLAYERS))
        _wander(
            self._before,
            self._actions,
            self._seat,
            self._loose,
            self._table,
            self._guesses,
            chances,
            self._space,
            int(self._rng.integers(2**63)),
            swaps,
            deals,
        )
        return deals - fields_of(self.row).played


@compiled
def as_guess(row: Ints) -> Guess:
    return row.view(GUESS)[0]


@entry
def _retrace(before: Ints, actions: Ints, seat: int, first_guess: Ints) -> int:
    """Fill in the state before each move, and after the last. Returns the cards that could be in any hand."""
    guess = as_guess(first_guess)
    for turn in range(len(actions)):
        copy_row(before[turn], before[turn + 1])
        if as_state(before[turn]).phase == EXCHANGE:
            guess.returns[turn] = CARDS[actions[turn]]
        make_move(as_state(before[turn + 1]), actions[turn])
    now = as_state(before[len(actions)])
    loose = unseen_by(now, seat) & ~(DIAMOND_THREE if now.leader == NOBODY and now.phase != EXCHANGE else 0)
    for other in range(MAX_PLAYERS):
        guess.hands[other] = now.hands[other] + now.played[other]
        loose &= ~traced_to(now, seat, other)
    return loose


@compiled
def chance_of_moves(
    before: Ints, actions: Ints, guess: Guess, seat: int, table: Table, space: Ints, least: float
) -> float:
    """That this player would have moved as they did. It gives up once that is below `least`."""
    chance, hand, moves, scores = 1.0, guess.hands[seat], space[0], space[1]
    for turn in range(len(actions) - 1, -1, -1):
        state, action = as_state(before[turn]), actions[turn]
        if state.turn != seat:
            continue
        if state.phase == EXCHANGE:
            card = guess.returns[turn]
            hand, action = (
                hand + card,
                JOKER_PICK if card == ONE_JOKER else FIRST_PICK + lowest_bit(card) - 4 * THREE,
            )
        state.hands[seat] = hand - state.played[seat]
        count = add_legal(state, moves, 0)
        if count > 1:
            score_moves(state, table, moves, count, scores)
            made, odds = 0, 0.0
            for index in range(count):
                made = scores[index] if moves[index] == action else made
            for index in range(count):
                odds += np.exp(np.float32((scores[index] - made) * (SHARPNESS / UNIT**2)))
            chance *= (1 - LAPSES) / odds + LAPSES / count
            if chance < least:
                break
    return chance


@compiled
def tribute_ways(before: Ints, guess: Guess, seat: int) -> int:
    """How many deals lead to these hands: any card above all that its payer kept could have been tribute."""
    start, ways = as_state(before[0]), 1
    for payer in range(MAX_PLAYERS):
        if payer == seat or not start.tributes[payer]:
            continue
        receiver, returned = seat_with_title(start, MAX_PLAYERS - 1 - start.titles[payer]), 0
        for turn in range(min(RETURNS, len(before) - 1)):
            returned += guess.returns[turn] * (as_state(before[turn]).turn == receiver)
        above = (
            paid_before(first_paid(guess.hands[payer] - returned)) if guess.hands[payer] != returned else -1
        )
        if receiver == seat and start.tributes[payer] & ~above:
            return 0
        count = count_bits(guess.hands[receiver] + returned & above)
        ways *= count * (count - 1) // 2 if count_bits(start.tributes[payer]) == 2 else count
    return ways


@compiled
def propose(before: Ints, seat: int, loose: Ints, guess: Guess, key: int) -> int:
    """Swap two hidden cards, or have another card be an unseen return. Gives the seats that this concerns."""
    changed, turn = 0, draw(key, 0, 8 * RETURNS)
    if turn < RETURNS and guess.returns[turn]:
        state = as_state(before[turn])
        others = guess.hands[state.receiver]
        if seat == state.turn or seat == state.receiver:
            return 0
        for _ in range(draw(key, 1, count_bits(others))):
            others &= others - 1
        swapped = others & -others | guess.returns[turn]
    elif len(loose):
        swapped = loose[draw(key, 1, len(loose))] | loose[draw(key, 2, len(loose))]
        for other in range(MAX_PLAYERS):
            if 0 < guess.hands[other] & swapped < swapped:
                guess.hands[other] ^= swapped
                changed |= 1 << other
    else:
        return 0
    for turn in range(RETURNS):
        if guess.returns[turn] & swapped and count_bits(swapped) == 2:
            guess.returns[turn] ^= swapped
            changed |= 1 << as_state(before[turn]).turn
    return changed


@entry
def _wander(
    before: Ints,
    actions: Ints,
    seat: int,
    loose: Ints,
    table: Table,
    guesses: Ints,
    chances: Doubles,
    space: Ints,
    seed: int,
    swaps: int,
    deals: Ints,
) -> None:
    """Row 0 of `guesses` and `chances` is where the chain stands, and row 1 is on trial."""
    guess, trial, weight = as_guess(guesses[0]), as_guess(guesses[1]), 0.0
    for step in range(len(deals) * swaps):
        copy_row(guesses[0], guesses[1])
        key = draw(seed, step, _FINE)
        changed = propose(before, seat, loose, trial, key) if step else ~(1 << seat)
        if changed:
            bar, trial_weight = weight * draw(key, 3, _FINE) / _FINE, float(tribute_ways(before, trial, seat))
            for other in range(MAX_PLAYERS):
                chances[1, other] = 1.0 if changed >> other & 1 else chances[0, other]
                trial_weight *= chances[1, other]
            for other in range(MAX_PLAYERS):
                if changed >> other & 1 and trial_weight > bar:  # it can only fall
                    chances[1, other] = chance_of_moves(
                        before, actions, trial, other, table, space, bar / trial_weight
                    )
                    trial_weight *= chances[1, other]
            if trial_weight > bar:
                weight = trial_weight
                copy_row(guesses[1], guesses[0])
                copy_row(chances[1], chances[0])
        for other in range(MAX_PLAYERS):
            deals[step // swaps, other] = guess.hands[other]
