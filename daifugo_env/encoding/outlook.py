"""How a hand stands: the plays that would empty it, and how likely each is to be answered."""

from typing import Annotated, NamedTuple

import numpy as np

from .._support.arrays import Floats, record, slices
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, highest_bit, lowest_bit, reverse_bits
from .._support.intrinsics.memory import record_at
from .._support.intrinsics.spread import spreader
from .._support.intrinsics.vectors import Vector, as_bits, smallest_of, three_largest, where
from ..core.actions import CARDS, LONE_JOKER, PASS, SHORTEST_STRAIGHT, STRAIGHT_ACTION
from ..core.cards import ABOVE_TWO, REAL_CARDS, SPADE_THREE, THREE, TWO
from ..engine.bits import count_cards, count_jokers, has_bit, ranks_held, ranks_with, without_lowest
from ..engine.pile import strength
from ..engine.state import State
from .leads import (
    CLEAN_FINISH,
    CUTTER,
    REVOLT,
    RISK,
    RISK_STEPS,
    SINGLE,
    WINNER,
    Scratch,
    counted,
    strength_of,
    tally_of,
)
from .observation import one_if, scaled
from .sets import lone_cards, set_sizes, tally_of_sets


class Grouping(NamedTuple):
    """A way to play a hand out: the straights that save plays, then each rank whole, and each Joker alone."""

    hand: int
    straights: int  # how many. Their actions are the first in `Scratch.plays`.
    rest: int  # the cards that are left for sets, without the Jokers
    plays: int  # how many there are in all


class Outlook:
    """How a hand stands, judged by its `Grouping`."""

    held: Annotated[Floats, 3, 13]  # at least 1, 2, 3 cards of each rank, weakest first
    jokers: float
    cards: float
    spade_three: float
    cutters: float
    revolts: float
    plays: float
    few_plays: Annotated[Floats, 3]  # at most 1, 2, 3
    shapes: Annotated[Floats, 4]  # singles, pairs, larger sets, straights
    winners: float  # plays that nobody can answer
    single_winners: float
    losers: float
    risk: float  # summed over the plays
    worst_risks: Annotated[Floats, 3]
    least_risk: float
    mean_strength: float
    least_strength: float
    clean_finishes: float
    joker_saves: float  # plays, by joining a straight
    runs_out: float  # with the lead, it goes out unanswered


OUTLOOK = record(Outlook, np.float32)
OUTLOOK_SIZE = OUTLOOK.itemsize // 4
PLAYS_SCALE = 8
_HELD = slices(OUTLOOK, np.float32)["held"].start
_SHAPES = slices(OUTLOOK, np.float32)["shapes"].start
_spread_ranks = spreader(16, 4)  # three more than there are ranks, since whole vectors are quicker to write
_spread_counts = spreader(6, 4, 1 / 4)
_STRENGTHS = np.arange(ABOVE_TWO + 1) / ABOVE_TWO  # from 0 to 1. A table spares a division.


def _sum_strengths() -> Floats:
    """Build `_SET_STRENGTHS`, by the steps that `write_strengths` takes after a straight."""
    tables = []
    for reverse in (False, True):
        sums = np.zeros(1, np.float32)
        for rank in range(THREE, TWO + 1):
            with_rank = sums.astype(np.float64) + _STRENGTHS[strength(rank, 1, reverse)]
            sums = np.concatenate([sums, with_rank.astype(np.float32)])
        tables.append(sums)
    return np.array(tables)


# [revolution, ranks]: the summed strengths of a set of each rank. The ranks are bits, from the 3 up.
_SET_STRENGTHS = _sum_strengths()


@compiled
def as_outlook(numbers: Floats) -> Outlook:
    """Return the `Outlook` at the start of `numbers`, as a record that writes to them."""
    return record_at(numbers, 0, OUTLOOK)


@compiled
def best_straight(trial: State, real: int) -> int:
    """Return the lowest and shortest of the straights without a Joker that save most plays.

    One with n cards that are alone in their ranks saves n − 1 plays. If none saves a play, return PASS.
    """
    starts = real & (real >> 4) & (real >> 8) if trial.rules.straights else 0
    best = PASS
    most = 0
    lone = lone_cards(real)
    while starts:
        start = lowest_bit(starts)
        size = 0
        saved = -1  # the straight is itself a play
        starts = without_lowest(starts)
        while has_bit(real, start + 4 * size):
            saved += has_bit(lone, start + 4 * size)
            size += 1
            if size >= SHORTEST_STRAIGHT and saved > most:
                best = STRAIGHT_ACTION[start, size, 0]
                most = saved
    return best


@compiled
def saved_by_joker(real: int) -> int:
    """Return the most plays that a straight with at most one gap saves."""
    most = 0
    lone = lone_cards(real)
    starts = lone & ((real >> 4) | (real >> 8))
    while starts:
        card = starts & -starts  # the lowest
        gaps = 0
        saved = -1  # the straight is itself a play
        starts -= card
        while card & REAL_CARDS and gaps < 2:
            saved += int(card & lone != 0)
            gaps += int(card & real == 0)
            card <<= 4
        most = max(most, saved)
    return most


@compiled
def grouping_of(trial: State, scratch: Scratch, hand: int) -> Grouping:
    """Return the hand's grouping, and put its straights in `scratch.plays`."""
    rest = hand & REAL_CARDS
    straights = 0
    straight = best_straight(trial, rest)
    while straight != PASS:
        rest -= CARDS[straight]
        scratch.plays[straights] = straight
        straights += 1
        straight = best_straight(trial, rest)
    return Grouping(hand, straights, rest, straights + count_bits(ranks_held(rest)) + count_jokers(hand))


@compiled
def write_cards(trial: State, hand: int, numbers: Floats) -> None:
    """Write the part of an outlook that needs no grouping: the cards held, and what a Joker would save."""
    outlook = as_outlook(numbers)
    # Turning all 64 bits round leaves the 2s one rank above the place of the 3s.
    weakest_first = reverse_bits(hand & REAL_CARDS) >> 4 if trial.revolution else hand
    for least in range(3):
        _spread_ranks(ranks_with(weakest_first, least + 1) >> (4 * THREE), numbers, _HELD + 13 * least)
    # These three must come afterwards, since the last spread runs on into them.
    outlook.jokers = count_jokers(hand)
    outlook.cards = scaled(count_cards(hand), 1 / 16)
    outlook.spade_three = one_if(hand & (SPADE_THREE * trial.rules.spade_three) != 0)
    outlook.joker_saves = (
        saved_by_joker(hand & REAL_CARDS) / 2 if count_jokers(hand) and trial.rules.straights else 0
    )


@compiled
def write_tally(tally: int, plays: int, numbers: Floats) -> None:
    """Write the counts of an outlook, from the number of the grouping's plays and their summed tally."""
    outlook = as_outlook(numbers)
    losers = plays - counted(tally, WINNER)
    clean_finishes = counted(tally, CLEAN_FINISH)
    outlook.plays = scaled(plays, 1 / PLAYS_SCALE)
    for most in range(3):
        outlook.few_plays[most] = one_if(plays <= most + 1)
    _spread_counts(tally >> SINGLE, numbers, _SHAPES)  # `shapes`, `winners` and `single_winners`
    outlook.losers = scaled(losers, 1 / PLAYS_SCALE)
    outlook.cutters = scaled(counted(tally, CUTTER), 1 / 2)
    outlook.revolts = counted(tally, REVOLT)
    outlook.clean_finishes = scaled(min(clean_finishes, 4), 1 / 4)
    outlook.runs_out = one_if((losers <= 1) & ((clean_finishes > 0) | (plays == 0)))  # with no branch


@compiled
def write_strengths(trial: State, scratch: Scratch, grouping: Grouping, outlook: Outlook) -> None:
    """Write the mean and the least strength of the grouping's plays."""
    reverse = trial.revolution != 0
    ranks = as_bits(set_sizes(grouping.rest) > 0)
    # With no set, this finds the place beyond the strongest rank, which is as strong as a Joker.
    weakest = highest_bit(ranks | 1) if reverse else lowest_bit(ranks | (1 << ABOVE_TWO))
    least = strength(weakest, 1, reverse)
    # The sum is rounded at each play, in this order: the ties that this breaks are part of `heuristic-v0`.
    if grouping.straights:
        total = np.float32(0)
        for index in range(grouping.straights):
            power = strength_of(scratch.plays[index], reverse)
            least = min(least, power)
            total = np.float32(total + _STRENGTHS[power])
        while ranks:
            total = np.float32(total + _STRENGTHS[strength(lowest_bit(ranks), 1, reverse)])
            ranks = without_lowest(ranks)
    else:
        total = _SET_STRENGTHS[trial.revolution, ranks >> THREE]
    for joker in range(2):
        total += one_if(joker < count_jokers(grouping.hand))  # a Joker's strength is 1
    outlook.least_strength = _STRENGTHS[least]
    outlook.mean_strength = float(total / np.float32(max(grouping.plays, 1)))


@compiled
def worst_with(worst: tuple[int, int, int], risk: int) -> tuple[int, int, int]:
    """Sort a risk in among the three worst, with no branch. The worst of all comes first."""
    first, second, third = worst
    return max(first, risk), max(second, min(first, risk)), max(third, min(second, risk))


@compiled
def write_outlook(
    trial: State, scratch: Scratch, grouping: Grouping, set_risks: Vector, numbers: Floats
) -> None:
    """Write a hand's outlook at the start of `numbers`. `set_risks` are those of the grouping's sets.

    `trial` has no pile, and the order that will outlast this trick.
    """
    outlook = as_outlook(numbers)
    write_cards(trial, grouping.hand, numbers)
    write_strengths(trial, scratch, grouping, outlook)
    is_held = set_sizes(grouping.rest) > 0
    tally = tally_of_sets(trial, scratch, grouping.rest, set_risks)
    safest = smallest_of(where(is_held, set_risks, RISK_STEPS))
    worst = three_largest(where(is_held, set_risks, 0))
    for index in range(grouping.straights + count_jokers(grouping.hand)):
        action = scratch.plays[index] if index < grouping.straights else LONE_JOKER
        its_tally = tally_of(trial, scratch, action)
        tally += its_tally
        safest = min(safest, its_tally >> RISK)
        worst = worst_with(worst, its_tally >> RISK)
    write_tally(tally, grouping.plays, numbers)
    outlook.risk = scaled(tally >> RISK, 1 / RISK_STEPS / 4)
    outlook.least_risk = scaled(safest, 1 / RISK_STEPS)
    for place, risk in enumerate(worst):
        outlook.worst_risks[place] = scaled(risk, 1 / RISK_STEPS)
