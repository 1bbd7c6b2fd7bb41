"""How a hand stands: the plays that would empty it, and how likely each is to be answered."""

from typing import Annotated

import numpy as np

from .._support.arrays import Floats, record
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit, reverse_bits
from .._support.intrinsics.spread import spreader
from ..core.actions import (
    CARDS,
    LONE_JOKER,
    PASS,
    SET_ACTION,
    SHORTEST_STRAIGHT,
    STRAIGHT_ACTION,
)
from ..core.cards import ABOVE_TWO, ALL_SUITS, ONE_JOKER, REAL_CARDS, SPADE_THREE, THREE
from ..engine.bits import (
    count_cards,
    count_jokers,
    has_bit,
    ranks_held,
    ranks_with,
    suits_at,
    whole_rank,
    without_lowest,
)
from ..engine.state import State
from .leads import (
    CLEAN_FINISH,
    CUTTER,
    LARGER_SET,
    PAIR,
    REVOLT,
    RISK_STEPS,
    RUN,
    SINGLE,
    SINGLE_WINNER,
    WINNER,
    Scratch,
    as_lead,
    counted,
    tally_of,
)


class Outlook:
    """The plan takes out the straights that save plays, then plays each rank whole and each Joker alone."""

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
_STRENGTHS = np.arange(ABOVE_TWO + 1) / ABOVE_TWO
_spread_ranks = spreader(13, 4)


@compiled
def as_outlook(numbers: Floats) -> Outlook:
    return numbers[:OUTLOOK_SIZE].view(OUTLOOK)[0]


@compiled
def lone_cards(real: int) -> int:
    """Those that are alone in their rank. Each in a straight, but for one, saves a play."""
    return real & ~(ranks_with(real, 2) * ALL_SUITS)


@compiled
def best_straight(trial: State, real: int) -> int:
    """The lowest and shortest of the straights without a Joker that save most plays, or PASS."""
    starts = real & (real >> 4) & (real >> 8) if trial.rules.straights else 0
    best, most, lone = PASS, 0, lone_cards(real)
    while starts:
        start, size, saved = lowest_bit(starts), 0, -1
        starts = without_lowest(starts)
        while has_bit(real, start + 4 * size):
            saved += has_bit(lone, start + 4 * size)
            size += 1
            if size >= SHORTEST_STRAIGHT and saved > most:
                best, most = STRAIGHT_ACTION[start, size, 0], saved
    return best


@compiled
def saved_by_joker(real: int) -> int:
    """The most plays that a straight with at most one gap saves."""
    most, lone = 0, lone_cards(real)
    starts = lone & ((real >> 4) | (real >> 8))
    while starts:
        card, gaps, saved = starts & -starts, 0, -1
        starts -= card
        while card & REAL_CARDS and gaps < 2:
            saved += int(card & lone != 0)
            gaps += int(card & real == 0)
            card <<= 4
        most = max(most, saved)
    return most


@compiled
def plan_length(trial: State, hand: int) -> int:
    plays, straight = count_jokers(hand), best_straight(trial, hand & REAL_CARDS)
    while straight != PASS:
        hand -= CARDS[straight]
        plays, straight = plays + 1, best_straight(trial, hand & REAL_CARDS)
    return plays + count_bits(ranks_held(hand))


@compiled
def next_planned(trial: State, hand: int, try_straights: bool) -> tuple[int, int, bool]:
    """A play, its cards, and whether it is a straight."""
    real = hand & REAL_CARDS
    if not real:
        return LONE_JOKER, ONE_JOKER, False
    straight = best_straight(trial, real) if try_straights else PASS
    if straight != PASS:
        return straight, int(CARDS[straight]), True
    rank = lowest_bit(real) >> 2
    return int(SET_ACTION[rank, suits_at(real, rank), 0]), real & whole_rank(rank), False


@compiled
def write_cards(trial: State, hand: int, outlook: Outlook) -> None:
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
    outlook.plays = plays / PLAYS_SCALE
    for most in range(3):
        outlook.few_plays[most] = plays <= most + 1
    for index, shape in enumerate((SINGLE, PAIR, LARGER_SET, RUN)):
        outlook.shapes[index] = counted(tally, shape) / 4
    outlook.winners, outlook.single_winners = counted(tally, WINNER) / 4, counted(tally, SINGLE_WINNER) / 4
    outlook.losers = (plays - counted(tally, WINNER)) / PLAYS_SCALE
    outlook.cutters, outlook.revolts = counted(tally, CUTTER) / 2, counted(tally, REVOLT)
    outlook.clean_finishes = min(counted(tally, CLEAN_FINISH), 4) / 4
    outlook.runs_out = plays - counted(tally, WINNER) <= 1 and (
        counted(tally, CLEAN_FINISH) > 0 or plays == 0
    )


@compiled
def write_outlook(trial: State, scratch: Scratch, hand: int, outlook: Outlook) -> None:
    """Writes every number. `trial` has no pile, and the order that will outlast this trick."""
    write_cards(trial, hand, outlook)
    plays = tally = risk = worst = second = third = 0
    least_risk, least_strength, strengths, try_straights = RISK_STEPS, ABOVE_TWO, np.float32(0), True
    while hand:
        action, cards, try_straights = next_planned(trial, hand, try_straights)
        lead = as_lead(trial, scratch, action)
        plays, tally, risk = plays + 1, tally + tally_of(lead), risk + lead.risk
        least_risk, least_strength = min(least_risk, lead.risk), min(least_strength, lead.strength)
        third, second = max(third, min(second, lead.risk)), max(second, min(worst, lead.risk))
        worst = max(worst, lead.risk)
        # Rounded at each play, since the ties that this breaks are part of `heuristic-v0`.
        strengths = np.float32(strengths + _STRENGTHS[lead.strength])
        hand -= cards
    write_tally(tally, plays, outlook)
    outlook.risk, outlook.least_risk = risk / RISK_STEPS / 4, least_risk / RISK_STEPS
    for place, each in enumerate((worst, second, third)):
        outlook.worst_risks[place] = each / RISK_STEPS
    outlook.mean_strength, outlook.least_strength = (
        np.float64(strengths) / max(plays, 1),
        _STRENGTHS[least_strength],
    )
