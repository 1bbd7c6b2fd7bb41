"""What a play would be as a lead: how likely it is to be answered, and what else an outlook counts of it.

The moves of one position leave hands that share most of their plays, so each is worked out once.
"""

import threading
from typing import Annotated

import numpy as np

from .._support.arrays import Ints, record
from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import lowest_bit
from .._support.intrinsics.memory import record_at
from ..core.actions import CARD_ACTIONS, KIND, RANK, SET, SET_ACTION, SIZE, STRAIGHT
from ..core.cards import ABOVE_TWO
from ..engine.bits import count_cards, has_bit, ranks_held, suits_at, without_lowest
from ..engine.counting import count_answers, count_unlocked, sets_by_rank
from ..engine.effects import CUTS, REVOLUTION
from ..engine.pile import beating_ranks, clear_pile, fouls, lay, strength
from ..engine.state import State
from .observation import OPPONENTS
from .recall import new_rows

HEAD_START = 32  # positions that are described in the time that another thread takes to wake
RISK_STEPS = 1 << 20
_ALL = (1 << OPPONENTS) - 1

# A tally holds what is summed over a plan's plays, so that one addition sums it all. Each count has four
# bits, for at most 15 plays. The risk of an answer, out of RISK_STEPS, is on top: tallies compare by it.
SINGLE, PAIR, LARGER_SET, RUN, WINNER, SINGLE_WINNER, CUTTER, REVOLT, CLEAN_FINISH, RISK = range(0, 40, 4)

_FACTORS = np.arange(64.0) - np.arange(15.0)[:, None]  # [drawn, cards]: how many are left to draw from
# [size, cards]: the ways to draw `size` cards in order from `cards`; and the same as a divisor, never 0.
# An index into them is cut with `& 63`, since compiled code checks no bounds.
_ORDERED_DRAWS = np.vstack([np.ones(64), np.maximum(_FACTORS, 0).cumprod(0)])
_OUT_OF = np.vstack([np.ones(64), np.maximum(_FACTORS, 1).cumprod(0)])


class Lead:
    """What has been worked out about one play as a lead, in one order of the ranks."""

    rules: int  # the `switches` that all but the last three were worked out for
    strength: float  # from 0 to 1
    fixed_tally: int  # without what depends on the risk
    set_size: int  # if there is a shortcut to its answers, or else 0
    beaten_by: int  # ranks, all four bits of each
    stamp: int  # of the position that the rest were worked out for
    expected: float  # answers in the opponents' hands
    tally: int


LEAD = record(Lead, np.int64, {float: np.dtype(np.float64)})


class Scratch:
    """Working space for one position."""

    unseen: int
    stamp: int
    sizes: Annotated[Ints, OPPONENTS]  # of the other hands, in the order of their seats
    sets: Annotated[Ints, 4]  # [size - 1]: `sets_by_rank` of the unseen cards
    leads: Annotated[Ints, 2, CARD_ACTIONS, LEAD.itemsize // 8]  # [revolution, action]
    plays: Annotated[Ints, CARD_ACTIONS + 1]


SCRATCH = record(Scratch, np.int64)


class _Workspace(threading.local):
    """A thread's working space. It is kept, since making it takes longer than describing a position."""

    def __init__(self) -> None:
        self.scratch = np.zeros(SCRATCH.itemsize // 8, np.int64)
        self.rows = new_rows()


workspace = _Workspace()


@compiled
def reset_scratch(space: Ints, trial: State, seat: int, hand: int, unseen: int) -> Scratch:
    """Set up `space` for the hand in this seat, and return it as a `Scratch`. `trial` has no pile."""
    scratch: Scratch = record_at(space, 0, SCRATCH)
    scratch.unseen = unseen
    scratch.stamp += 1
    for index in range(OPPONENTS):
        # With no branch: step over this seat, and count no cards for a player who is out of the round.
        other = index + int(index >= seat)
        scratch.sizes[index] = (trial.sizes[other] & 63) * int(has_bit(trial.in_round, other))
    for size in range(1, 5):
        scratch.sets[size - 1] = sets_by_rank(unseen, size)
    # Most plans play each rank whole. Two short loops let the processor overlap their slow divisions.
    ranks = ranks_held(hand)
    while ranks:
        expect_answers(trial, scratch, lowest_set(hand, ranks))
        ranks = without_lowest(ranks)
    ranks = ranks_held(hand)
    while ranks:
        update_tally(scratch, lead_of(trial, scratch, lowest_set(hand, ranks)))
        ranks = without_lowest(ranks)
    return scratch


@compiled
def lowest_set(hand: int, ranks: int) -> int:
    """Return the play of all the hand's cards in the lowest of these ranks."""
    rank = lowest_bit(ranks) >> 2
    return int(SET_ACTION[rank, suits_at(hand, rank), 0])


@compiled
def counted(tally: int, what: int) -> int:
    """Return one of a tally's counts, such as that of `PAIR`."""
    return (tally >> what) & 0b1111


@compiled
def risk_of(tally: int) -> float:
    """Return a tally's risk of an answer, to which each of its plays adds from 0 to 1."""
    return (tally >> RISK) / RISK_STEPS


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
    out_of = _OUT_OF[size, count_cards(scratch.unseen) & 63]
    for index in range(OPPONENTS):
        # An opponent who does not count is taken to hold no cards, which spares a branch.
        expected += answers * _ORDERED_DRAWS[size, scratch.sizes[index] * int(has_bit(among, index))] / out_of
    return expected


@compiled
def chance_of_any(expected: float) -> float:
    """Return roughly the chance that anybody holds an answer, from the number that they hold on average."""
    return 1 - 1 / (1 + expected * (1 + expected))


@outlined
def describe_lead(trial: State, scratch: Scratch, action: int, lead: Lead) -> int:
    """Fill in the part of `lead` that holds wherever the rules are the same. Return its unseen answers.

    This is the long way: it lays the play on `trial`, which has no pile before or after.
    """
    revolution = trial.revolution
    size = SIZE[action]
    may_finish = not fouls(trial, action)
    effects = lay(trial, action)
    if KIND[action] == STRAIGHT:
        shape = RUN
    elif size == 1:
        shape = SINGLE
    elif size == 2:
        shape = PAIR
    else:
        shape = LARGER_SET
    lead.rules = trial.switches
    lead.strength = strength_of(action, revolution != 0) / ABOVE_TWO
    lead.fixed_tally = (1 << shape) + (int(may_finish) << CLEAN_FINISH)
    lead.fixed_tally += (int(effects & CUTS != 0) << CUTTER) + (int(effects & REVOLUTION != 0) << REVOLT)
    plain = KIND[action] == SET and not trial.rules.sandstorm and (size == 1 or not trial.rules.uecda)
    lead.set_size = size if plain and size <= 4 else 0
    lead.beaten_by = beating_ranks(trial)
    answers = count_answers(trial, scratch.unseen)
    clear_pile(trial)
    trial.revolution = revolution
    return answers


@compiled
def lead_of(trial: State, scratch: Scratch, action: int) -> Lead:
    """Return the play's record for `trial`'s order of the ranks. It may be out of date: see `as_lead`."""
    return record_at(scratch.leads[trial.revolution, action], 0, LEAD)


@compiled
def expect_answers(trial: State, scratch: Scratch, action: int) -> None:
    """Set `expected` in the play's record, by the shortcut if it has one for these rules."""
    lead = lead_of(trial, scratch, action)
    if lead.rules == trial.switches and lead.set_size:
        by_rank = scratch.sets[lead.set_size - 1]
        answers = count_unlocked(by_rank, lead.beaten_by, scratch.unseen, lead.set_size)
    else:
        answers = describe_lead(trial, scratch, action, lead)
    answers *= 1 - counted(lead.fixed_tally, CUTTER)  # nobody answers a cut; the product spares a branch
    lead.expected = answers_held(scratch, int(SIZE[action]), answers, _ALL)


@compiled
def update_tally(scratch: Scratch, lead: Lead) -> None:
    """Work out a lead's tally from its `expected`, and stamp the lead as this position's."""
    winner = (1 << WINNER) + (counted(lead.fixed_tally, SINGLE) << SINGLE_WINNER)
    tally = lead.fixed_tally + winner * int(lead.expected == 0)  # the product spares a branch
    risk = int(np.ceil(chance_of_any(lead.expected) * (RISK_STEPS - 1)))
    lead.stamp = scratch.stamp
    lead.tally = tally + (risk << RISK)


@compiled
def as_lead(trial: State, scratch: Scratch, action: int) -> Lead:
    """Return the play's record as a lead, and first bring it up to date if it is another position's."""
    lead = lead_of(trial, scratch, action)
    if lead.stamp != scratch.stamp:
        expect_answers(trial, scratch, action)
        update_tally(scratch, lead)
    return lead
