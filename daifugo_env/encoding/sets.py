"""What sets would be as leads, worked out for every rank at once. `leads` gives the same for one play.

A vector has a lane for each rank. A risk is the chance of an answer, out of `RISK_STEPS`. Throughout, `trial`
is a state that has no pile.
"""

import numpy as np

from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import count_bits
from .._support.intrinsics.memory import record_at
from .._support.intrinsics.vectors import (
    Int32s,
    Vector,
    as_bits,
    load,
    nibbles,
    rounded_up,
    smallest_of,
    store,
    sum_of,
    where,
)
from ..core.actions import FIRST_SINGLE, KIND, RANK, SET, SET_ACTION, SIZE
from ..core.cards import ALL_SPADES, ALL_SUITS, DECK, REAL_CARDS, THREE, TWO
from ..engine.bits import bits_below, count_cards, count_jokers, rank_counts, ranks_with
from ..engine.counting import count_answers_to_sets
from ..engine.pile import fouls, is_reversed
from ..engine.state import State
from .leads import (
    CLEAN_FINISH,
    CUTTER,
    ORDERED_DRAWS,
    OUT_OF,
    RISK,
    RISK_STEPS,
    SET_EFFECTS,
    SINGLE_WINNER,
    WINNER,
    Scratch,
    SetEffects,
    chance_of_any,
    lay_as_lead,
    take_back,
    tally_of,
)

REVERSES = 1 << WINNER  # in `SetEffects.tallies`, above the counts: lower ranks win after the set
_SINGLES = len(DECK)
# [cards, size - 1]: the tables of `leads`, for the sizes of sets.
_ORDERED_DRAWS = np.ascontiguousarray(ORDERED_DRAWS[1:5].T, np.int32)
_OUT_OF = np.ascontiguousarray(OUT_OF[1:5].T, np.int32)


@compiled
def lone_cards(real: int) -> int:
    """Return the cards that are alone in their rank."""
    return real & ~(ranks_with(real, 2) * ALL_SUITS)


@compiled
def set_sizes(real: int) -> Vector:
    """Return how many of these cards each rank has."""
    return nibbles(rank_counts(real))


@compiled
def by_size(sizes: Vector, numbers: Int32s) -> Vector:
    """Return `numbers[size - 1]` for each of the sizes. A size of 0 counts as 1."""
    chosen = where(sizes > 1, numbers[1], numbers[0])
    chosen = where(sizes > 2, numbers[2], chosen)
    return where(sizes > 3, numbers[3], chosen)


@compiled
def by_size_and_rank(sizes: Vector, table: Int32s) -> Vector:
    """Return `table[size - 1, rank]` for each rank's size. A size of 0 counts as 1."""
    chosen = where(sizes > 1, load(table[1]), load(table[0]))
    chosen = where(sizes > 2, load(table[2]), chosen)
    return where(sizes > 3, load(table[3]), chosen)


@outlined
def find_set_effects(trial: State, found: SetEffects) -> None:
    """Fill in `found`, by laying a set of each rank and size on `trial`."""
    found.rules = trial.switches
    for size in range(1, 5):
        for rank in range(THREE, TWO + 1):
            tally = lay_as_lead(trial, SET_ACTION[rank, bits_below(size), 0])
            counts = tally & ~(1 << CLEAN_FINISH) if size == 1 else tally
            found.tallies[size - 1, rank] = counts + (REVERSES if is_reversed(trial) else 0)
            take_back(trial, tally)
    found.clean_singles = 0
    for card in range(_SINGLES):
        found.clean_singles |= int(not fouls(trial, FIRST_SINGLE + card)) << (4 * THREE + card)


@compiled
def set_effects(trial: State, scratch: Scratch) -> SetEffects:
    """Return what each set does as a lead. It is kept for later positions under the same rules."""
    kept: SetEffects = record_at(scratch.set_effects[scratch.rule_slot, trial.revolution], 0, SET_EFFECTS)
    if kept.rules != trial.switches:
        find_set_effects(trial, kept)
    return kept


@compiled
def find_set_risks(trial: State, scratch: Scratch, real: int) -> Vector:
    """Work out the risk of leading each rank of these cards whole. The other ranks' lanes mean nothing."""
    sizes = set_sizes(real)
    tallies = by_size_and_rank(sizes, set_effects(trial, scratch).tallies)
    answers = count_answers_to_sets(trial, scratch.unseen, sizes, (tallies & REVERSES) != 0)
    answers = where((tallies & (1 << CUTTER)) != 0, 0, answers)
    # These are the steps of `answers_held`, in its order, so that they round alike.
    out_of = by_size(sizes, _OUT_OF[count_cards(scratch.unseen) & 63])
    expected = answers * by_size(sizes, _ORDERED_DRAWS[scratch.sizes[0]]) / out_of
    for opponent in range(1, trial.rules.players - 1):
        expected = expected + answers * by_size(sizes, _ORDERED_DRAWS[scratch.sizes[opponent]]) / out_of
    return rounded_up(chance_of_any(expected) * (RISK_STEPS - 1))


@outlined
def keep_set_risks(trial: State, scratch: Scratch, hand: int) -> None:
    """Work out the risk of every set that this hand could lead, and keep them for the position's moves."""
    scratch.set_stamps[trial.revolution] = scratch.stamp
    for size in range(1, 5):
        if not ranks_with(hand, size - count_jokers(hand)):
            break
        of_each_rank = REAL_CARDS & (bits_below(size) * ALL_SPADES)
        store(find_set_risks(trial, scratch, of_each_rank), scratch.set_risks[trial.revolution, size - 1])


@compiled
def kept_set_risks(trial: State, scratch: Scratch, real: int) -> Vector:
    """Return the same as `find_set_risks`, for some cards of the hand that `keep_set_risks` was given."""
    return by_size_and_rank(set_sizes(real), scratch.set_risks[trial.revolution])


@compiled
def kept_risk(trial: State, scratch: Scratch, action: int) -> int:
    """Return the risk of leading any play from the hand that `keep_set_risks` was given."""
    if KIND[action] == SET and SIZE[action] <= 4:
        return int(scratch.set_risks[trial.revolution, SIZE[action] - 1, RANK[action]])
    return tally_of(trial, scratch, action) >> RISK


@compiled
def safest_single(trial: State, scratch: Scratch, real: int) -> int:
    """Return the least `kept_risk` of these cards as singles, or `RISK_STEPS` if there are none."""
    return smallest_of(where(nibbles(real) != 0, load(scratch.set_risks[trial.revolution, 0]), RISK_STEPS))


@compiled
def tally_of_sets(trial: State, scratch: Scratch, real: int, risks: Vector) -> int:
    """Return the summed tally of leading each rank of these cards whole. `risks` are those sets'."""
    effects = set_effects(trial, scratch)
    sizes = set_sizes(real)
    is_held = sizes > 0
    counts = by_size_and_rank(sizes, effects.tallies) & (REVERSES - 1)
    winners = as_bits(is_held & (risks == 0))
    return (
        sum_of(where(is_held, counts, 0))
        + (count_bits(lone_cards(real) & effects.clean_singles) << CLEAN_FINISH)
        + (count_bits(winners) << WINNER)
        + (count_bits(winners & ~as_bits(sizes > 1)) << SINGLE_WINNER)
        + (sum_of(where(is_held, risks, 0)) << RISK)
    )
