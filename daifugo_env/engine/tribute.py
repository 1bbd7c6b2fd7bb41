"""Who pays tribute to whom, and which cards."""

from collections.abc import Iterable

from .._support.compiling import compiled
from .._support.intrinsics.bits import lowest_bit
from ..core.cards import ALL_SUITS, JOKER_SHIFT, ONE_JOKER, Card
from .bits import bits_below, count_jokers
from .state import State


@compiled
def paid_before(card: int) -> int:
    """Return a mask of the cards that would be paid before this one.

    They are the Jokers, the higher ranks, and the earlier suits of its own rank.
    """
    if card >= ONE_JOKER:
        return 0
    spade = lowest_bit(card) & ~3
    return ~bits_below(spade + 4) | ((card - 1) & (ALL_SUITS << spade))


@compiled
def first_paid(hand: int) -> int:
    """Return the card that the hand pays first: a Joker, or else its highest rank's earliest suit."""
    if count_jokers(hand):
        return ONE_JOKER
    card = 0
    while hand:
        card = hand & -hand
        hand &= paid_before(card)
    return card


def in_tribute_order(cards: Iterable[Card]) -> list[Card]:
    """Sort cards so that the first to be paid comes first."""
    return sorted(cards, key=lambda card: (paid_before(card.bit) & bits_below(JOKER_SHIFT + 1)).bit_count())


@compiled
def tribute_due(state: State, place: int) -> int:
    """Return how many cards the player in this place gets from the one as far from the bottom."""
    most = 1 if state.rules.players <= 3 else 2
    return max(min(state.rules.tribute, most) - place, 0)


@compiled
def are_partners(state: State, seat: int, other: int) -> bool:
    """Whether their titles are as far from the top and the bottom, so that any tribute goes between them."""
    return bool(state.titles[seat] + state.titles[other] == state.rules.players - 1)
