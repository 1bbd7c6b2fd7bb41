"""Arithmetic on bit sets of cards (`cards` draws their layout), and seeded lots."""

from typing import Any

import numpy as np
from numba import types
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic, overload

from ..cards import ALL_SPADES, ALL_SUITS, JOKER_SHIFT, ONE_JOKER, REAL_CARDS
from ..compiling import compiled

# The next four run as they stand in Python, and as a few machine instructions in compiled code.


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def lowest_bit(bits: int) -> int:
    return int(bits & -bits).bit_length() - 1


def highest_bit(bits: int) -> int:
    return int(bits).bit_length() - 1


def mix(key: int, count: int) -> int:
    """The `count`-th number of the SplitMix64 stream that starts at `key`, cut to 63 bits."""
    x = (int(key) + (int(count) + 1) * _STEP) % 2**64
    x = (x ^ x >> 30) * _FIRST % 2**64
    x = (x ^ x >> 27) * _SECOND % 2**64
    return (x ^ x >> 31) >> 1


_STEP, _FIRST, _SECOND = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


@intrinsic  # type: ignore[untyped-decorator]
def _population(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, args: builder.ctpop(args[0])


def _mix(key: Any, count: Any) -> Any:
    x = np.uint64(key) + np.uint64(count + 1) * np.uint64(_STEP)
    x = (x ^ x >> np.uint64(30)) * np.uint64(_FIRST)
    x = (x ^ x >> np.uint64(27)) * np.uint64(_SECOND)
    return np.int64((x ^ x >> np.uint64(31)) >> np.uint64(1))


overload(count_bits)(lambda bits: lambda bits: _population(bits))
overload(lowest_bit)(lambda bits: lambda bits: trailing_zeros(bits))
overload(highest_bit)(lambda bits: lambda bits: 63 - leading_zeros(bits))
overload(mix, strict=False)(lambda key, count: _mix)


@compiled
def draw(key: int, count: int, choices: int) -> int:
    """The `count`-th lot of a stream: a number below `choices`."""
    return (mix(key, count) >> 32) * choices >> 31


@compiled
def count_cards(cards: int) -> int:
    return count_bits(cards & REAL_CARDS) + (cards >> JOKER_SHIFT)


@compiled
def holds(hand: int, cards: int) -> bool:
    return cards & ~hand & REAL_CARDS == 0 and cards >> JOKER_SHIFT <= hand >> JOKER_SHIFT


@compiled
def common(hand: int, other: int) -> int:
    return (hand & other & REAL_CARDS) + min(hand >> JOKER_SHIFT, other >> JOKER_SHIFT) * ONE_JOKER


@compiled
def suits_at(cards: int, rank: int) -> int:
    return cards >> 4 * rank & ALL_SUITS


@compiled
def rank_counts(cards: int) -> int:
    """In place of each rank's four bits, how many of them are set."""
    pairs = (cards & 5 * ALL_SPADES) + (cards >> 1 & 5 * ALL_SPADES)
    return (pairs & 3 * ALL_SPADES) + (pairs >> 2 & 3 * ALL_SPADES)


@compiled
def ranks_held(cards: int) -> int:
    """The spade's bit of each rank that has a card."""
    return (cards | cards >> 1 | cards >> 2 | cards >> 3) & ALL_SPADES & REAL_CARDS
