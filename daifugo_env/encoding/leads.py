"""What a play would be as a lead: how likely it is to be answered, and what else an outlook counts of it.

The moves of one position leave hands that share most of their plays, so each is worked out once.
This module does it for any one play. `sets` has a quicker way for sets, which are most of them.
"""

import threading
from typing import Annotated, Any

import numpy as np

from .._support.arrays import Ints, record
from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import mix
from .._support.intrinsics.memory import record_at
from .._support.intrinsics.vectors import LANES, Int32s
from ..core.actions import CARD_ACTIONS, KIND, RANK, SET, SIZE, STRAIGHT
from ..core.cards import ABOVE_TWO
from ..engine.bits import count_cards, has_bit
from ..engine.counting import count_answers
from ..engine.effects import CUTS, REVOLUTION
from ..engine.pile import clear_pile, fouls, lay, strength
from ..engine.state import State
from .observation import OPPONENTS
from .recall import new_rows

HEAD_START = 32  # positions that are described in the time that another thread takes to wake
RISK_STEPS = 1 << 20
_ALL = (1 << OPPONENTS) - 1
_RULE_SLOTS = 2048  # a power of two, and so many that the rules of one batch seldom share a slot

# A tally holds what is summed over a grouping's plays, so that one addition sums it all. Each count has four
# bits, for at most 15 plays. The risk of an answer, out of RISK_STEPS, is on top: tallies compare by it.
CUTTER, REVOLT, CLEAN_FINISH, SINGLE, PAIR, LARGER_SET, RUN, WINNER, SINGLE_WINNER, RISK = range(0, 40, 4)

_FACTORS = np.arange(64.0) - np.arange(15.0)[:, None]  # [drawn, cards]: how many are left to draw from
# [size, cards]: the ways to draw `size` cards in order from `cards`; and the same as a divisor, never 0.
# An index into them is cut with `& 63`, since compiled code checks no bounds.
ORDERED_DRAWS = np.vstack([np.ones(64), np.maximum(_FACTORS, 0).cumprod(0)])
OUT_OF = np.vstack([np.ones(64), np.maximum(_FACTORS, 1).cumprod(0)])


class Lead:
    """What has been worked out about one play as a lead, in one order of the ranks."""

    stamp: int  # of the position that it was worked out for
    tally: int


_BySize = Annotated[Int32s, 4, LANES]  # [size - 1, rank]


class SetEffects:
    """What each set does as a lead, under one set of rules and in one order of the ranks."""

    rules: int  # the `switches` that it was worked out for
    clean_singles: int  # the cards on which, alone, going out is no foul. A single's suit can matter.
    tallies: _BySize  # the counts below `WINNER`, but for a single's `CLEAN_FINISH`; and `sets.REVERSES`


LEAD = record(Lead, np.int64)
SET_EFFECTS = record(SetEffects, np.int64, {_BySize: np.dtype(np.int32)})
_SetRisks = Annotated[Int32s, 2, 4, LANES]  # [revolution, size - 1, rank]


class Scratch:
    """Working space for one position, and what is kept from earlier ones."""

    unseen: int
    stamp: int
    sizes: Annotated[Ints, OPPONENTS]  # of the other hands, in the order of their seats
    rule_slot: int  # in `set_effects`
    set_stamps: Annotated[Ints, 2]  # [revolution]: of the position that `set_risks` were worked out for
    set_risks: _SetRisks
    plays: Annotated[Ints, CARD_ACTIONS + 1]
    leads: Annotated[Ints, 2, CARD_ACTIONS, LEAD.itemsize // 8]  # [revolution, action]
    set_effects: Annotated[Ints, _RULE_SLOTS, 2, SET_EFFECTS.itemsize // 8]  # [slot, revolution]


SCRATCH = record(Scratch, np.int64, {_SetRisks: np.dtype(np.int32)})


class _Workspace(threading.local):
    """A thread's working space. It is kept, since making it takes longer than describing a position."""

    def __init__(self) -> None:
        self.scratch = np.zeros(SCRATCH.itemsize // 8, np.int64)
        self.rows = new_rows()


workspace = _Workspace()


@compiled
def reset_scratch(space: Ints, state: State, seat: int, unseen: int) -> Scratch:
    """Set up `space` for the hand in this seat, and return it as a `Scratch`."""
    scratch: Scratch = record_at(space, 0, SCRATCH)
    scratch.unseen = unseen
    scratch.stamp += 1
    scratch.rule_slot = mix(state.switches, 0) & (_RULE_SLOTS - 1)
    for index in range(OPPONENTS):
        # With no branch: step over this seat, and count no cards for a player who is out of the round.
        other = index + int(index >= seat)
        scratch.sizes[index] = (state.sizes[other] & 63) * int(has_bit(state.in_round, other))
    return scratch


@compiled
def counted(tally: int, what: int) -> int:
    """Return one of a tally's counts, such as that of `PAIR`."""
    return (tally >> what) & 0b1111


@compiled
def strength_of(action: int, reverse: bool) -> int:
    """Return a play's strength, as `pile.strength` counts it. Jokers alone are above every rank."""
    if KIND[action] == STRAIGHT:
        return strength(int(RANK[action]), int(SIZE[action]), reverse)
    return strength(int(RANK[action]), 1, reverse) if KIND[action] == SET else ABOVE_TWO


@compiled
def answers_held(scratch: Scratch, size: int, answers: int, among: int) -> float:
    """Return how many of these answers, each of `size` unseen cards, the opponents hold on average.

    `among` has a bit for each opponent who counts.
    """
    expected = 0.0
    out_of = OUT_OF[size, count_cards(scratch.unseen) & 63]
    for index in range(OPPONENTS):
        # An opponent who does not count is taken to hold no cards, which spares a branch.
        expected += answers * ORDERED_DRAWS[size, scratch.sizes[index] * int(has_bit(among, index))] / out_of
    return expected


@compiled
def chance_of_any(expected: Any) -> Any:
    """Return roughly the chance that anybody holds an answer, from the number that they hold on average.

    That may be one number, or a vector of them.
    """
    return 1 - 1 / (1 + expected * (1 + expected))


@compiled
def lay_as_lead(trial: State, action: int) -> int:
    """Lay a play on `trial`, which has no pile. Return the counts of its tally that need no unseen cards."""
    if KIND[action] == STRAIGHT:
        shape = RUN
    elif SIZE[action] == 1:
        shape = SINGLE
    elif SIZE[action] == 2:
        shape = PAIR
    else:
        shape = LARGER_SET
    may_finish = not fouls(trial, action)
    effects = lay(trial, action)
    return (
        (1 << shape)
        + (int(effects & CUTS != 0) << CUTTER)
        + (int(effects & REVOLUTION != 0) << REVOLT)
        + (int(may_finish) << CLEAN_FINISH)
    )


@compiled
def take_back(trial: State, tally: int) -> None:
    """Undo `lay_as_lead`, which gave this tally."""
    clear_pile(trial)
    trial.revolution ^= counted(tally, REVOLT)


@outlined
def tally_as_lead(trial: State, scratch: Scratch, action: int) -> int:
    """Work out a play's tally as a lead. It is laid on `trial`, which has no pile before or after."""
    tally = lay_as_lead(trial, action)
    answers = 0 if counted(tally, CUTTER) else count_answers(trial, scratch.unseen)
    take_back(trial, tally)
    expected = answers_held(scratch, int(SIZE[action]), answers, _ALL)
    if expected == 0:
        return tally + (1 << WINNER) + (counted(tally, SINGLE) << SINGLE_WINNER)
    risk = int(np.ceil(chance_of_any(expected) * (RISK_STEPS - 1)))
    return tally + (risk << RISK)


@compiled
def tally_of(trial: State, scratch: Scratch, action: int) -> int:
    """Return a play's tally as a lead, which is worked out only once for a position. `trial` has no pile."""
    lead: Lead = record_at(scratch.leads[trial.revolution, action], 0, LEAD)
    if lead.stamp != scratch.stamp:
        lead.stamp = scratch.stamp
        lead.tally = tally_as_lead(trial, scratch, action)
    return lead.tally
