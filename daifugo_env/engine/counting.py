"""How many answers the pile has among some cards: the length of `legal.add_plays`' list, without the list."""

import numpy as np

from .._support.arrays import Ints
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits
from .._support.intrinsics.vectors import Vector, nibbles, running_sums, sum_of, where
from ..core.actions import JOKERS, LARGEST_SET, NAMED_JOKER, ONLY_UECDA, ROWS, SET, STRAIGHT
from ..core.cards import ALL_SPADES, JOKER_SHIFT, REAL_CARDS, SPADE_THREE, THREE, TWO
from .bits import bits_below, count_jokers, rank_counts, suits_at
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
# [Jokers or NAMED_JOKER, cards held]: the same under no lock, for all sizes at once. Each size has the byte
# `size % 4`, which has room for the sets of all ranks together.
_PACKED_SETS = np.array(
    [
        [
            sum(by_size[size, 0, bits_below(held)] << (8 * (size % 4)) for size in range(1, 5))
            for held in range(5)
        ]
        for by_size in _SETS
    ]
)


@compiled
def _way_of(state: State, jokers: int) -> int:
    """Return the first index of `_SETS`, for cards with this many Jokers."""
    return NAMED_JOKER if state.rules.uecda and jokers else jokers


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
def count_singles(real: int, jokers: int) -> int:
    """Count the singles among the cards `real` and this many Jokers. Two Jokers are the same play."""
    return count_bits(real) + int(jokers > 0)


@compiled
def is_plain_single(state: State) -> bool:
    """Whether the pile is a single, whose answers are a Joker and the open suits of the beating ranks."""
    return state.pile_kind == SET and state.pile_size == 1 and not state.rare_rules


@compiled
def count_answers(state: State, cards: int) -> int:
    """Count the plays from `cards` that beat the pile. There must be a pile."""
    jokers = count_jokers(cards)
    size = state.pile_size
    real = cards & REAL_CARDS & (open_suits(state) * ALL_SPADES)
    beating = real & beating_ranks(state)
    if state.pile_kind == JOKERS:
        count = int(can_counter(state) and cards & SPADE_THREE != 0)
    elif state.pile_kind == STRAIGHT:
        count = count_straights(state, real, jokers)
    elif size == 1:
        count = count_singles(beating, jokers)
    else:
        count = int(size <= jokers)  # Jokers alone
        by_suits = _SETS[_way_of(state, jokers), min(size, LARGEST_SET), state.lock]
        for rank in range(THREE, TWO + 1):
            count += by_suits[suits_at(beating, rank)]
    if state.rare_rules and state.rules.sandstorm:
        count += _SETS[jokers, 3, 0, suits_at(cards, THREE)]
        if state.pile_kind == SET and size == 3:  # or those that beat it as sets would count twice
            count -= _SETS[jokers, 3, state.lock, suits_at(beating, THREE)]
    return count


@compiled
def count_answers_to_sets(state: State, cards: int, sizes: Vector, reverse: Vector) -> Vector:
    """Count as `count_answers` would after a set is led, for a set of each rank at once.

    `sizes` has each set's size, up to 4, and `reverse` whether lower ranks win once it is on the pile.
    """
    jokers = count_jokers(cards)
    packed = _PACKED_SETS[_way_of(state, jokers)]
    held = nibbles(rank_counts(cards & REAL_CARDS))
    of_rank = where(held == 1, packed[1], 0)
    for count in range(2, 5):
        of_rank = where(held == count, packed[count], of_rank)
    up_to_rank = running_sums(of_rank)
    beating = where(reverse, up_to_rank - of_rank, sum_of(of_rank) - up_to_rank)
    if state.rare_rules and state.rules.equal_rank:
        beating = beating + of_rank
    counts = (beating >> (8 * (sizes & 3))) & 0xFF
    counts = where(sizes > jokers, counts, counts + 1)  # Jokers alone
    if state.rare_rules and state.rules.sandstorm:
        counted_as_sets = (sizes == 3) & reverse
        counts = where(counted_as_sets, counts, counts + _SETS[jokers, 3, 0, suits_at(cards, THREE)])
    return counts
