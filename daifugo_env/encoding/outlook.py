"""How a hand stands: the plays that would empty it, and how likely each is to be answered."""

from typing import Annotated

import numpy as np

from .._support.arrays import Floats, Ints, record
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit, reverse_bits
from .._support.intrinsics.memory import record_at
from .._support.intrinsics.spread import spreader
from ..core.actions import CARDS, LONE_JOKER, PASS, SHORTEST_STRAIGHT, STRAIGHT_ACTION
from ..core.cards import ALL_SUITS, REAL_CARDS, SPADE_THREE, THREE
from ..engine.bits import count_cards, count_jokers, has_bit, ranks_held, ranks_with, without_lowest
from ..engine.state import State
from .leads import (
    CLEAN_FINISH,
    CUTTER,
    REVOLT,
    RISK,
    RISK_STEPS,
    SINGLE_WINNER,
    WINNER,
    Scratch,
    as_lead,
    counted,
    lowest_set,
    risk_of,
)


class Outlook:
    """How a hand stands, judged by a plan for playing it out.

    The plan takes out the straights that save plays, then plays each rank whole and each Joker alone.
    """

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
_spread_ranks = spreader(13, 4)
_spread_counts = spreader(4, 4, 1 / 4)


@compiled
def as_outlook(numbers: Floats) -> Outlook:
    """Return the `Outlook` at the start of `numbers`, as a record that writes to them."""
    return record_at(numbers, 0, OUTLOOK)


@compiled
def lone_cards(real: int) -> int:
    """Return the cards that are alone in their rank. A straight of n such singles saves n − 1 plays."""
    return real & ~(ranks_with(real, 2) * ALL_SUITS)


@compiled
def best_straight(trial: State, real: int) -> int:
    """Return the lowest and shortest of the straights without a Joker that save most plays.

    If none saves a play, return PASS.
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
def without_straights(trial: State, hand: int, straights: Ints) -> tuple[int, int]:
    """Put the plan's straights in `straights`. Return the cards left, and the number of straights."""
    count = 0
    straight = best_straight(trial, hand & REAL_CARDS)
    while straight != PASS:
        hand -= CARDS[straight]
        straights[count] = straight
        count += 1
        straight = best_straight(trial, hand & REAL_CARDS)
    return hand, count


@compiled
def plan_length(trial: State, scratch: Scratch, hand: int) -> int:
    """Return how many plays the plan takes to empty the hand."""
    rest, straights = without_straights(trial, hand, scratch.plays)
    return straights + count_bits(ranks_held(rest)) + count_jokers(rest)


@compiled
def write_cards(trial: State, hand: int, outlook: Outlook) -> None:
    """Write the part of an outlook that needs no plan: the cards held, and what a Joker would save."""
    # Turning all 64 bits round leaves the 2s one rank above the place of the 3s.
    weakest_first = reverse_bits(hand & REAL_CARDS) >> 4 if trial.revolution else hand
    for least in range(3):
        _spread_ranks(ranks_with(weakest_first, least + 1) >> (4 * THREE), outlook.held, 13 * least)
    outlook.jokers = count_jokers(hand)
    outlook.cards = count_cards(hand) / 16
    outlook.spade_three = trial.rules.spade_three != 0 and hand & SPADE_THREE != 0
    outlook.joker_saves = (
        saved_by_joker(hand & REAL_CARDS) / 2 if count_jokers(hand) and trial.rules.straights else 0
    )


@compiled
def write_tally(tally: int, plays: int, outlook: Outlook) -> None:
    """Write the counts of an outlook, from the number of the plan's plays and their summed tally."""
    outlook.plays = plays / PLAYS_SCALE
    for most in range(3):
        outlook.few_plays[most] = plays <= most + 1
    _spread_counts(tally, outlook.shapes, 0)
    outlook.winners = counted(tally, WINNER) / 4
    outlook.single_winners = counted(tally, SINGLE_WINNER) / 4
    outlook.losers = (plays - counted(tally, WINNER)) / PLAYS_SCALE
    outlook.cutters = counted(tally, CUTTER) / 2
    outlook.revolts = counted(tally, REVOLT)
    outlook.clean_finishes = min(counted(tally, CLEAN_FINISH), 4) / 4
    outlook.runs_out = plays - counted(tally, WINNER) <= 1 and (
        counted(tally, CLEAN_FINISH) > 0 or plays == 0
    )


@compiled
def write_outlook(trial: State, scratch: Scratch, hand: int, outlook: Outlook) -> None:
    """Write every number of a hand's outlook.

    `trial` has no pile, and the order that will outlast this trick.
    """
    write_cards(trial, hand, outlook)
    rest, straights = without_straights(trial, hand, scratch.plays)
    ranks = ranks_held(rest)
    plays = straights + count_bits(ranks) + count_jokers(rest)
    tally = 0
    worst = second = third = 0  # the tallies of the three riskiest plays
    safest = RISK_STEPS << RISK  # the tally of a certain answer
    least_strength = 1.0
    strengths = np.float32(0)
    for play in range(plays):
        if play < straights:
            action = scratch.plays[play]
        elif ranks:
            action = lowest_set(rest, ranks)
            ranks = without_lowest(ranks)
        else:
            action = LONE_JOKER
        lead = as_lead(trial, scratch, action)
        tally += lead.tally
        safest = min(safest, lead.tally)
        least_strength = min(least_strength, lead.strength)
        # Sort this tally in among the three worst, with no branch.
        third = max(third, min(second, lead.tally))
        second = max(second, min(worst, lead.tally))
        worst = max(worst, lead.tally)
        # Rounded at each play, since the ties that this breaks are part of `heuristic-v0`.
        strengths = np.float32(strengths + lead.strength)
    write_tally(tally, plays, outlook)
    outlook.risk = risk_of(tally) / 4
    outlook.least_risk = risk_of(safest)
    for place, each in enumerate((worst, second, third)):
        outlook.worst_risks[place] = risk_of(each)
    outlook.mean_strength = np.float64(strengths) / max(plays, 1)
    outlook.least_strength = least_strength
