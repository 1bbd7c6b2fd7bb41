"""How a hand stands: the plays that would empty it, and how likely each is to be answered."""

from typing import Annotated

import numpy as np

from .._support.arrays import Floats, Ints, record
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit
from ..core.actions import ALL_ACTIONS, CARDS, KIND, LONE_JOKER, PASS, RANK, SET, SET_ACTION, SIZE, STRAIGHT
from ..core.cards import ABOVE_TWO, JOKER_SHIFT, REAL_CARDS, SPADE_THREE, THREE, TWO
from ..core.rules import MAX_PLAYERS
from ..engine.bits import count_cards, has_bit, ranks_held, suits_at
from ..engine.effects import CUTS
from ..engine.legal import add_plays, add_straights
from ..engine.pile import clear_pile, cuts, fouls, lay, revolts, strength
from ..engine.state import State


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


class Scratch:
    """Working space for one position."""

    seat: int  # whose hand it is
    unseen: int
    stamp: int  # marks the entries of `risks` that belong to this position
    risks: Annotated[Ints, 2, ALL_ACTIONS]  # [revolution, action]: stamp and risk
    plays: Annotated[Ints, 2 * ALL_ACTIONS]


OUTLOOK = record(Outlook, np.float32)
OUTLOOK_SIZE = OUTLOOK.itemsize // 4
SCRATCH = record(Scratch, np.int64)
_RISK_STEPS = 1 << 20
PLAYS_SCALE = 8


def new_scratch() -> Ints:
    return np.zeros(SCRATCH.itemsize // 8, np.int64)


@compiled
def as_outlook(numbers: Floats) -> Outlook:
    return numbers[:OUTLOOK_SIZE].view(OUTLOOK)[0]


@compiled
def reset_scratch(space: Ints, seat: int, unseen: int) -> Scratch:
    scratch: Scratch = space.view(SCRATCH)[0]
    scratch.seat, scratch.unseen = seat, unseen
    scratch.stamp += 1
    return scratch


@compiled
def answer_chance(state: State, scratch: Scratch, answers: int, seats: int) -> float:
    """Roughly how likely it is that one of `seats` holds one of so many answers to the pile."""
    unseen, expected = count_cards(scratch.unseen), 0.0
    for seat in range(MAX_PLAYERS if answers else 0):
        if has_bit(seats, seat) and seat != scratch.seat and state.sizes[seat] >= state.pile_size:
            ways = out_of = 1.0
            for taken in range(state.pile_size):
                ways *= state.sizes[seat] - taken
                out_of *= max(unseen - taken, 1)
            expected += answers * ways / out_of
    return 1 - 1 / (1 + expected * (1 + expected))


@compiled
def lead_risk(trial: State, scratch: Scratch, action: int) -> float:
    """The chance that a lead is answered. `trial` has no pile, before and after."""
    revolution = trial.revolution
    if scratch.risks[revolution, action] // _RISK_STEPS != scratch.stamp:
        answers = 0 if lay(trial, action) & CUTS else add_plays(trial, scratch.unseen, scratch.plays, 0)
        steps = np.ceil(answer_chance(trial, scratch, answers, trial.in_round) * (_RISK_STEPS - 1))
        scratch.risks[revolution, action] = scratch.stamp * _RISK_STEPS + int(steps)
        clear_pile(trial)
        trial.revolution = revolution
    return float(scratch.risks[revolution, action] % _RISK_STEPS / _RISK_STEPS)


@compiled
def best_straight(trial: State, scratch: Scratch, real: int, jokers: int) -> tuple[int, int]:
    """The straight that saves most plays, or PASS, and how many it saves."""
    best, most = PASS, 0
    for index in range(add_straights(trial, real, jokers, scratch.plays, 0) if trial.rules.straights else 0):
        saved = count_bits(ranks_held(real)) - count_bits(ranks_held(real & ~CARDS[scratch.plays[index]])) - 1
        if saved > most:
            best, most = scratch.plays[index], saved
    return best, most


@compiled
def strength_of(action: int, reverse: bool) -> int:
    if KIND[action] == STRAIGHT:
        return strength(int(RANK[action]), int(SIZE[action]), reverse)
    return strength(int(RANK[action]), 1, reverse) if KIND[action] == SET else ABOVE_TWO


@compiled
def add_to_plan(trial: State, scratch: Scratch, action: int, outlook: Outlook) -> None:
    risk, power = lead_risk(trial, scratch, action), strength_of(action, trial.revolution != 0) / ABOVE_TWO
    outlook.least_risk = min(outlook.least_risk, risk)
    outlook.least_strength = min(outlook.least_strength, power)
    outlook.mean_strength += power
    outlook.plays += 1 / PLAYS_SCALE
    outlook.shapes[3 if KIND[action] == STRAIGHT else min(int(SIZE[action]), 3) - 1] += 1 / 4
    outlook.winners += (risk == 0) / 4
    outlook.single_winners += (risk == 0 and SIZE[action] == 1) / 4
    outlook.losers += (risk > 0) / PLAYS_SCALE
    outlook.risk += risk / 4
    outlook.cutters += cuts(trial, action) / 2
    outlook.revolts += revolts(trial, action)
    outlook.clean_finishes = min(outlook.clean_finishes + (not fouls(trial, action)) / 4, 1)
    for place in range(3):
        worse = max(risk, outlook.worst_risks[place])
        risk, outlook.worst_risks[place] = min(risk, outlook.worst_risks[place]), worse


@compiled
def next_planned(trial: State, scratch: Scratch, hand: int, try_straights: bool) -> int:
    real = hand & REAL_CARDS
    if not real:
        return LONE_JOKER
    straight = best_straight(trial, scratch, real, 0)[0] if try_straights else PASS
    rank = lowest_bit(real) >> 2
    return straight or int(SET_ACTION[rank, suits_at(real, rank), 0])


@compiled
def write_outlook(trial: State, scratch: Scratch, hand: int, outlook: Outlook) -> None:
    """Fill a zeroed outlook. `trial` has no pile, and the order that will outlast this trick."""
    for index in range(13):
        count = count_bits(suits_at(hand, TWO - index if trial.revolution else THREE + index))
        for least in range(3):
            outlook.held[least, index] = count > least
    outlook.jokers = hand >> JOKER_SHIFT
    outlook.cards = count_cards(hand) / 16
    outlook.spade_three = trial.rules.spade_three != 0 and hand & SPADE_THREE != 0
    if hand >> JOKER_SHIFT:
        outlook.joker_saves = best_straight(trial, scratch, hand & REAL_CARDS, 1)[1] / 2
    outlook.least_risk = outlook.least_strength = 1
    plays, try_straights = 0, True
    while hand:
        action = next_planned(trial, scratch, hand, try_straights)
        add_to_plan(trial, scratch, action, outlook)
        hand -= CARDS[action]
        plays, try_straights = plays + 1, KIND[action] == STRAIGHT
    outlook.mean_strength /= max(plays, 1)
    for most in range(3):
        outlook.few_plays[most] = plays <= most + 1
    outlook.runs_out = outlook.worst_risks[1] == 0 and (outlook.clean_finishes > 0 or plays == 0)
