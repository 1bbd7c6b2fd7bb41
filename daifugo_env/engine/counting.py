"""How many answers the pile has among some cards: the length of `legal.add_plays`' list, without the list."""

import numpy as np

from .._support.arrays import Ints
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits
from ..core.actions import JOKERS, LARGEST_SET, NAMED_JOKER, ONLY_UECDA, ROWS, SET, STRAIGHT
from ..core.cards import ALL_SPADES, JOKER_SHIFT, REAL_CARDS, SPADE_THREE, THREE, TWO
from .bits import bits_below, count_jokers, ranks_with, suits_at, sum_ranks
from .pile import beating_ranks, can_counter, open_suits
from .state import State


def _count_sets() -> Ints:
    """Build `_SETS`. The sets of 3s stand for those of every rank."""
    counts = np.zeros((NAMED_JOKER + 1, LARGEST_SET + 1, 16, 16), np.int64)
    suits = np.arange(16)  # every group of suits, as a lock and as the suits that are held
    for row in ROWS:
        if row.kind != SET or row.rank != THREE:
            continue
        fits_lock = np.bitwise_count(suits | row.suits) <= row.size
        held = suits_at(row.cards, THREE) & ~suits == 0
        jokers = count_jokers(row.cards)
        if row.rules == ONLY_UECDA:
            ways = [NAMED_JOKER]
        elif jokers:
            ways = list(range(jokers, NAMED_JOKER))  # any hand with enough bare Jokers
        else:
            ways = list(range(NAMED_JOKER + 1))
        counts[ways, row.size] += np.outer(fits_lock, held)
    return counts


# [Jokers or NAMED_JOKER, size, lock, suits held]: how many sets of one rank there are
_SETS = _count_sets()


@compiled
def count_straights(state: State, real: int, jokers: int) -> int:
    """Count the straights that beat the pile, among the cards `real` and this many Jokers.

    Each placing of the Jokers counts. `real` must hold only the suits that a lock leaves open.
    """
    size = state.pile_size
    places = bits_below(JOKER_SHIFT) if state.rules.uecda else REAL_CARDS
    # The lowest cards of the straights that have no gap so far, one gap, and two.
    whole = beating_ranks(state) & places & (places >> (4 * (size - 1)))
    one_gap = two_gaps = 0
    for place in range(size):
        held = real >> (4 * place)
        two_gaps = (two_gaps & held) | (one_gap & ~held)
        one_gap = (one_gap & held) | (whole & ~held)
        whole &= held
    count = count_bits(whole)
    if jokers >= 1:
        count += size * count_bits(whole) + count_bits(one_gap)
    if jokers == 2:
        count += (
            size * (size - 1) // 2 * count_bits(whole)
            + (size - 1) * count_bits(one_gap)
            + count_bits(two_gaps)
        )
    return count


@compiled
def sets_by_rank(cards: int, size: int) -> int:
    """Count the sets of this size that the cards hold, with bare Jokers and no lock.

    Each rank's count is in that rank's four bits.
    """
    by_suits = _SETS[count_jokers(cards), size, 0]
    counts = 0
    for held in range(1, 5):  # only the number of suits matters, not which they are
        counts += ranks_with(cards, held) * (by_suits[bits_below(held)] - by_suits[bits_below(held - 1)])
    return counts


@compiled
def count_unlocked(by_rank: int, ranks: int, cards: int, size: int) -> int:
    """Count the answers among `cards` to a set of this size, under no lock and no sandstorm.

    `by_rank` is their `sets_by_rank`, and `ranks` has all four bits of each rank that beats the set.
    """
    return sum_ranks(by_rank & ranks) + int(size <= count_jokers(cards))  # Jokers alone are one more


@compiled
def count_answers(state: State, cards: int) -> int:
    """Count the plays from `cards` that beat the pile. There must be a pile."""
    jokers = count_jokers(cards)
    size = state.pile_size
    way = NAMED_JOKER if state.rules.uecda and jokers else jokers
    real = cards & REAL_CARDS & (open_suits(state) * ALL_SPADES)
    beating = real & beating_ranks(state)
    if state.pile_kind == JOKERS:
        count = int(can_counter(state) and cards & SPADE_THREE != 0)
    elif state.pile_kind == STRAIGHT:
        count = count_straights(state, real, jokers)
    elif size == 1:
        count = count_bits(beating) + int(jokers > 0)
    else:
        count = int(size <= jokers)  # Jokers alone
        by_suits = _SETS[way, min(size, LARGEST_SET), state.lock]
        for rank in range(THREE, TWO + 1):
            count += by_suits[suits_at(beating, rank)]
    if state.rare_rules and state.rules.sandstorm:
        count += _SETS[jokers, 3, 0, suits_at(cards, THREE)]
        if state.pile_kind == SET and size == 3:  # or those that beat it as sets would count twice
            count -= _SETS[jokers, 3, state.lock, suits_at(beating, THREE)]
    return count
