"""What a play would be as a lead: how likely it is to be answered, and what else an outlook counts of it.

The moves of one position leave hands that share most of their plays, so each is worked out once.
"""

import threading
from typing import Annotated

import numpy as np

from .._support.arrays import Ints, record
from .._support.compiling import compiled
from ..core.actions import KIND, RANK, SET, SIZE, STRAIGHT, V0_ACTIONS
from ..core.cards import ABOVE_TWO
from ..core.rules import MAX_PLAYERS
from ..engine.bits import count_cards, has_bit
from ..engine.counting import count_answers
from ..engine.effects import CUTS, LOCKS, REVOLUTION
from ..engine.pile import clear_pile, effects_of, fouls, lay_with, strength
from ..engine.state import State
from .recall import new_rows

HEAD_START = 32  # positions that are described in the time that another thread takes to wake
RISK_STEPS = 1 << 20

# What is counted over a plan's plays, in six bits each, so that one addition counts them all.
SINGLE, PAIR, LARGER_SET, RUN, WINNER, SINGLE_WINNER, CUTTER, REVOLT, CLEAN_FINISH = range(0, 54, 6)

# [size, cards]: the ways to draw so many in order from so many; and the same for a divisor, which is never 0.
_FACTORS = np.arange(64.0) - np.arange(15.0)[:, None]
_ORDERED_DRAWS, _OUT_OF = (
    np.vstack([np.ones(64), np.maximum(_FACTORS, least).cumprod(0)]) for least in (0, 1)
)


class Lead:
    rules: int  # the `switches` that the next three were worked out for
    effects: int
    strength: int
    tally: int  # without the winners, which depend on the risk
    stamp: int  # of the position that the risk was worked out for
    risk: int  # of an answer, out of RISK_STEPS


LEAD = record(Lead, np.int64)


class Scratch:
    """Working space for one position."""

    seat: int  # whose hand it is
    unseen: int
    stamp: int
    plays: Annotated[Ints, V0_ACTIONS + 1]
    leads: Annotated[Ints, V0_ACTIONS, 2, LEAD.itemsize // 8]  # [action, revolution]


SCRATCH = record(Scratch, np.int64)


class _Workspace(threading.local):
    """Kept by each thread, since making it takes longer than describing a position."""

    def __init__(self) -> None:
        self.scratch = np.zeros(SCRATCH.itemsize // 8, np.int64)
        self.rows = new_rows(), new_rows()  # by version


workspace = _Workspace()


@compiled
def reset_scratch(space: Ints, seat: int, unseen: int) -> Scratch:
    scratch: Scratch = space.view(SCRATCH)[0]
    scratch.seat, scratch.unseen = seat, unseen
    scratch.stamp += 1
    return scratch


@compiled
def counted(tally: int, what: int) -> int:
    return (tally >> what) & 0b111111


@compiled
def strength_of(action: int, reverse: bool) -> int:
    if KIND[action] == STRAIGHT:
        return strength(int(RANK[action]), int(SIZE[action]), reverse)
    return strength(int(RANK[action]), 1, reverse) if KIND[action] == SET else ABOVE_TWO


@compiled
def answer_chance(state: State, scratch: Scratch, answers: int, seats: int) -> float:
    """Roughly how likely it is that one of `seats` holds one of so many answers to the pile."""
    size, expected = state.pile_size & 15, 0.0
    out_of = _OUT_OF[size, count_cards(scratch.unseen) & 63]
    for seat in range(MAX_PLAYERS):  # with no branch, which would be guessed wrongly as often as not
        held = (state.sizes[seat] & 63) * int(has_bit(seats & ~(1 << scratch.seat), seat))
        expected += answers * _ORDERED_DRAWS[size, held] / out_of
    return 1 - 1 / (1 + expected * (1 + expected))


@compiled
def describe_lead(trial: State, action: int, lead: Lead) -> None:
    effects, size = effects_of(trial, action), SIZE[action]
    shape = RUN if KIND[action] == STRAIGHT else SINGLE if size == 1 else PAIR if size == 2 else LARGER_SET
    lead.rules, lead.effects, lead.strength = (
        trial.switches,
        effects,
        strength_of(action, trial.revolution != 0),
    )
    lead.tally = (1 << shape) + (int(not fouls(trial, action)) << CLEAN_FINISH)
    lead.tally += (int(effects & CUTS != 0) << CUTTER) + (int(effects & REVOLUTION != 0) << REVOLT)


@compiled
def as_lead(trial: State, scratch: Scratch, action: int) -> Lead:
    """`trial` has no pile, before and after."""
    revolution = trial.revolution
    lead: Lead = scratch.leads[action, revolution].view(LEAD)[0]
    if lead.stamp == scratch.stamp:
        return lead
    if lead.rules != trial.switches:
        describe_lead(trial, action, lead)
    lay_with(trial, action, lead.effects & ~LOCKS)
    answers = count_answers(trial, scratch.unseen) * int(lead.effects & CUTS == 0)
    chance = answer_chance(trial, scratch, answers, trial.in_round)
    lead.stamp, lead.risk = scratch.stamp, int(np.ceil(chance * (RISK_STEPS - 1)))
    clear_pile(trial)
    trial.revolution = revolution
    return lead


@compiled
def tally_of(lead: Lead) -> int:
    wins = int(lead.risk == 0)
    return lead.tally + (wins << WINNER) + ((wins & (lead.tally >> SINGLE)) << SINGLE_WINNER)
