"""Arithmetic on bit sets of cards, whose layout `core.cards` draws, and seeded draws."""

from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, mix
from ..core.cards import ALL_SPADES, ALL_SUITS, JOKER_SHIFT, ONE_JOKER, REAL_CARDS

# Multiplying by ALL_SPADES repeats a pattern of four bits in every rank.
_LOW_BITS = 0b0101 * ALL_SPADES
_LOW_PAIRS = 0b0011 * ALL_SPADES


@compiled
def draw(key: int, count: int, choices: int) -> int:
    """Return the `count`-th random number below `choices` in the stream that `key` names."""
    return ((mix(key, count) >> 32) * choices) >> 31


@compiled
def bits_below(bit: int) -> int:
    """Return a mask of all the bits below this one."""
    return (1 << bit) - 1


@compiled
def has_bit(bits: int, bit: int) -> bool:
    """Whether the bit with this index is set."""
    return (bits >> bit) & 1 != 0


@compiled
def without_lowest(bits: int) -> int:
    """Return `bits` with its lowest set bit cleared."""
    return bits & (bits - 1)


@compiled
def count_jokers(cards: int) -> int:
    """Count the Jokers of a bit set."""
    return cards >> JOKER_SHIFT


@compiled
def count_cards(cards: int) -> int:
    """Count the cards of a bit set, Jokers included."""
    return count_bits(cards & REAL_CARDS) + (cards >> JOKER_SHIFT)


@compiled
def holds(hand: int, cards: int) -> bool:
    """Whether the hand has all of these cards, Jokers included."""
    return cards & ~hand & REAL_CARDS == 0 and cards >> JOKER_SHIFT <= hand >> JOKER_SHIFT


@compiled
def common(hand: int, other: int) -> int:
    """Return the cards that are in both bit sets, with the smaller number of Jokers."""
    return (hand & other & REAL_CARDS) + min(hand >> JOKER_SHIFT, other >> JOKER_SHIFT) * ONE_JOKER


@compiled
def suits_at(cards: int, rank: int) -> int:
    """Return the suits that the cards have in this rank, one bit a suit."""
    return (cards >> (4 * rank)) & ALL_SUITS


@compiled
def whole_rank(rank: int) -> int:
    """Return the bit set of all four cards of a rank."""
    return ALL_SUITS << (4 * rank)


@compiled
def rank_counts(cards: int) -> int:
    """Count the cards of each rank. Each count takes the place of its rank's four bits."""
    pairs = (cards & _LOW_BITS) + ((cards >> 1) & _LOW_BITS)
    return (pairs & _LOW_PAIRS) + ((pairs >> 2) & _LOW_PAIRS)


@compiled
def ranks_with(cards: int, least: int) -> int:
    """Return the spade's bit of each rank that has at least `least` cards."""
    # Each rank's count is topped up so that it reaches 8, its fourth bit, just when it is large enough.
    top_up = (8 - min(max(least, 1), 5)) * ALL_SPADES
    return ((rank_counts(cards & REAL_CARDS) + top_up) >> 3) & ALL_SPADES


@compiled
def ranks_held(cards: int) -> int:
    """Return the spade's bit of each rank that has a card."""
    return (cards | (cards >> 1) | (cards >> 2) | (cards >> 3)) & ALL_SPADES & REAL_CARDS
