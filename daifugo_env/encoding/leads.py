"""What a play would be as a lead: how likely it is to be answered, and what else an outlook counts of it.

The moves of one position leave hands that share most of their plays, so each is worked out once.
"""

import threading
from typing import Annotated

import numpy as np

from .._support.arrays import Ints, record
from .._support.compiling import compiled, outlined
from ..core.actions import KIND, RANK, SET, SIZE, STRAIGHT, V0_ACTIONS
from ..core.cards import ABOVE_TWO
from ..core.rules import MAX_PLAYERS
from ..engine.bits import count_cards, has_bit
from ..engine.counting import count_answers, count_unlocked, sets_by_rank
from ..engine.effects import CUTS, REVOLUTION
from ..engine.pile import beating_ranks, clear_pile, fouls, lay, strength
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
    rules: int  # the `switches` that all but the last two were worked out for
    strength: int
    tally: int  # without the winners, which depend on the risk
    set_size: int  # if there is a shortcut to its risk, or else 0
    beaten_by: int  # ranks, all four bits of each
    stamp: int  # of the position that the risk was worked out for
    risk: int  # of an answer, out of RISK_STEPS


LEAD = record(Lead, np.int64)


class Scratch:
    """Working space for one position."""

    seat: int  # whose hand it is
    unseen: int
    stamp: int
    sets: Annotated[Ints, 4]  # [size - 1]: `sets_by_rank` of the unseen cards
    shares: Annotated[Ints, 4]  # [size - 1], as floats: how many of the others hold any one such set
    leads: Annotated[Ints, V0_ACTIONS, 2, LEAD.itemsize // 8]  # [action, revolution]
    plays: Annotated[Ints, V0_ACTIONS + 1]


SCRATCH = record(Scratch, np.int64)


class _Workspace(threading.local):
    """Kept by each thread, since making it takes longer than describing a position."""

    def __init__(self) -> None:
        self.scratch = np.zeros(SCRATCH.itemsize // 8, np.int64)
        self.rows = new_rows(), new_rows()  # by version


workspace = _Workspace()


@compiled
def reset_scratch(space: Ints, state: State, seat: int, unseen: int) -> Scratch:
    scratch: Scratch = space.view(SCRATCH)[0]
    scratch.seat, scratch.unseen = seat, unseen
    scratch.stamp += 1
    for size in range(1, 5):
        draws = 0.0
        for other in range(MAX_PLAYERS):
            draws += _ORDERED_DRAWS[size, cards_against(state, scratch, state.in_round, other)]
        scratch.shares.view(np.float64)[size - 1] = draws / _OUT_OF[size, count_cards(unseen) & 63]
        scratch.sets[size - 1] = sets_by_rank(unseen, size)
    return scratch


@compiled
def cards_against(state: State, scratch: Scratch, seats: int, seat: int) -> int:
    """The seat's hand size if it is an opponent among `seats`, or else 0. It has no branch to guess."""
    return int(state.sizes[seat] & 63) * int(has_bit(seats & ~(1 << scratch.seat), seat))


@compiled
def counted(tally: int, what: int) -> int:
    return (tally >> what) & 0b111111


@compiled
def strength_of(action: int, reverse: bool) -> int:
    if KIND[action] == STRAIGHT:
        return strength(int(RANK[action]), int(SIZE[action]), reverse)
    return strength(int(RANK[action]), 1, reverse) if KIND[action] == SET else ABOVE_TWO


@compiled
def chance_of_any(expected: float) -> float:
    """Roughly, when so many answers are held on average."""
    return 1 - 1 / (1 + expected * (1 + expected))


@compiled
def answer_chance(state: State, scratch: Scratch, answers: int, seats: int) -> float:
    """That one of `seats` holds one of so many answers to the pile."""
    size, expected = state.pile_size & 15, 0.0
    out_of = _OUT_OF[size, count_cards(scratch.unseen) & 63]
    for seat in range(MAX_PLAYERS):
        expected += answers * _ORDERED_DRAWS[size, cards_against(state, scratch, seats, seat)] / out_of
    return chance_of_any(expected)


@outlined
def describe_lead(trial: State, scratch: Scratch, action: int, lead: Lead) -> None:
    """The long way, by laying it on `trial`, which has no pile before or after."""
    revolution, size, may_finish = trial.revolution, SIZE[action], not fouls(trial, action)
    effects = lay(trial, action)
    shape = RUN if KIND[action] == STRAIGHT else SINGLE if size == 1 else PAIR if size == 2 else LARGER_SET
    lead.rules, lead.strength = trial.switches, strength_of(action, revolution != 0)
    lead.tally = (1 << shape) + (int(may_finish) << CLEAN_FINISH)
    lead.tally += (int(effects & CUTS != 0) << CUTTER) + (int(effects & REVOLUTION != 0) << REVOLT)
    plain = KIND[action] == SET and not trial.rules.sandstorm and (size == 1 or not trial.rules.uecda)
    lead.set_size = size if plain and size <= 4 else 0
    lead.beaten_by = 0 if effects & CUTS else beating_ranks(trial)
    answers = 0 if effects & CUTS else count_answers(trial, scratch.unseen)
    lead.risk = int(np.ceil(answer_chance(trial, scratch, answers, trial.in_round) * (RISK_STEPS - 1)))
    clear_pile(trial)
    trial.revolution = revolution


@compiled
def update_risk(scratch: Scratch, lead: Lead) -> bool:
    """The shortcut. It sums in another order, so it gives up where rounding could change the step."""
    index = (lead.set_size - 1) & 3
    answers = count_unlocked(scratch.sets[index], lead.beaten_by, scratch.unseen, lead.set_size)
    answers *= int(counted(lead.tally, CUTTER) == 0)
    steps = chance_of_any(answers * scratch.shares.view(np.float64)[index]) * (RISK_STEPS - 1)
    lead.risk = int(np.ceil(steps))
    return bool((steps == 0) | (abs(steps - np.rint(steps)) > 1e-6))


@compiled
def as_lead(trial: State, scratch: Scratch, action: int) -> Lead:
    lead: Lead = scratch.leads[action, trial.revolution].view(LEAD)[0]
    if lead.stamp != scratch.stamp:
        lead.stamp = scratch.stamp
        if lead.rules != trial.switches or not lead.set_size or not update_risk(scratch, lead):
            describe_lead(trial, scratch, action, lead)
    return lead


@compiled
def tally_of(lead: Lead) -> int:
    wins = int(lead.risk == 0)
    return lead.tally + (wins << WINNER) + ((wins & (lead.tally >> SINGLE)) << SINGLE_WINNER)
