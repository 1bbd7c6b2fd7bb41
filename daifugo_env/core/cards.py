"""Cards, their notation, and the bit sets in which the engine holds them.

A bit set is one int64. Each rank has four bits, one a suit, and the Jokers are a count on top, so that
cards are moved by plain addition and subtraction:

    bits   61-60   59-56  55-52  51-48  ...  11-8  7-4  3-0
          Jokers     +      2      A          4     3    -

The ranks "-" and "+" hold no card. Under UECda's rules a Joker may stand there in a straight.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from .errors import MalformedMoveError

RANK_LETTERS = "-3456789TJQKA2+"
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")

THREE, FOUR, FIVE, SIX, SEVEN, EIGHT, NINE, TEN, JACK, QUEEN, KING, ACE, TWO = range(1, 14)
BELOW_THREE, ABOVE_TWO = 0, 14
SPADES, HEARTS, DIAMONDS, CLUBS = range(4)

ALL_SUITS = 0b1111
REAL_CARDS = ((1 << 52) - 1) << 4
ALL_SPADES = sum(1 << (4 * rank) for rank in range(len(RANK_LETTERS)))
JOKER_SHIFT = 60
ONE_JOKER = 1 << JOKER_SHIFT
SPADE_THREE = 1 << (4 * THREE + SPADES)
DIAMOND_THREE = 1 << (4 * THREE + DIAMONDS)


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A playing card. `str(card)` is its notation, such as "7H", "TS" or "JK".

    Cards sort from weak to strong in the normal order, Jokers last.

    Attributes:
        rank: 1 for a 3, and so on up to 12 for an Ace and 13 for a 2. A Joker has 15.
        suit: 0 for spades, 1 for hearts, 2 for diamonds and 3 for clubs. A Joker has 0.
    """

    rank: int
    suit: int

    @property
    def is_joker(self) -> bool:
        """Whether the card is a Joker."""
        return self.rank > ABOVE_TWO

    @property
    def bit(self) -> int:
        """The bit set that holds this card alone, as the engine stores cards."""
        return 1 << (4 * self.rank + self.suit)

    def __str__(self) -> str:
        return "JK" if self.is_joker else RANK_LETTERS[self.rank] + SUIT_LETTERS[self.suit]

    def __repr__(self) -> str:
        return f"<Card {self}>"


JOKER = Card(JOKER_SHIFT // 4, 0)
DECK = tuple(Card(rank, suit) for rank in range(THREE, TWO + 1) for suit in range(4))

# The rank may come before or after the suit.
_SPELLINGS = {"JK": JOKER, "JOKER": JOKER} | {
    spelling: Card(rank, suit)
    for rank, letter in [*enumerate(RANK_LETTERS), (TEN, "10")]
    for suit, marks in enumerate(zip(SUIT_LETTERS, SUIT_SYMBOLS, "♤♡♢♧", strict=True))
    for mark in marks
    for spelling in (letter + mark, mark + letter)
}


def split_words(text: str) -> list[str]:
    """Split typed text into upper-case words, at spaces and commas. "JK = 7H" stays one word."""
    if len(text) > 1000:
        raise MalformedMoveError.because("too_long")
    # A Japanese keyboard types full-width letters, and a phone adds a selector to make a suit an emoji.
    plain = unicodedata.normalize("NFKC", text).replace("\ufe0f", "")
    return re.sub(r"\s*=\s*", "=", re.sub("[,、]", " ", plain)).upper().split()


def parse_card(word: str, *, imaginary: bool = False) -> Card:
    """Return the card that a word such as "7H", "♥7" or "JK" spells.

    `imaginary` also admits the places below 3 and above 2, which only a Joker can name.
    """
    card = _SPELLINGS.get(word.upper())
    if card is None or (card.rank in (BELOW_THREE, ABOVE_TWO) and not imaginary):
        raise MalformedMoveError.because("not_a_card", word=word[:20])
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Return the cards that a text such as "7S 7H JK" lists, in its order."""
    return tuple(parse_card(word) for word in split_words(text))


def write_cards(cards: Iterable[Card]) -> str:
    """Return the cards' notation, with a space between them."""
    return " ".join(map(str, cards))


def to_bits(cards: Iterable[Card]) -> int:
    """Return the cards as a bit set. A repeated card or a third Joker is a `MalformedMoveError`."""
    bits = 0
    for card in cards:
        if card.is_joker and bits >> JOKER_SHIFT == 2:
            raise MalformedMoveError.because("third_joker")
        if not card.is_joker and bits & card.bit:
            raise MalformedMoveError.because("card_twice", card=str(card))
        bits += card.bit
    return bits


def from_bits(bits: int) -> tuple[Card, ...]:
    """Return the cards of a bit set, in sorted order."""
    cards = []
    real = bits & REAL_CARDS
    while real:
        lowest = real & -real
        cards.append(DECK[lowest.bit_length() - 1 - 4 * THREE])
        real -= lowest
    jokers = [JOKER] * (bits >> JOKER_SHIFT)
    return (*cards, *jokers)


def suit_names(suits: int) -> tuple[str, ...]:
    """Return the names of the suits in `suits`, which has one bit a suit."""
    return tuple(name for suit, name in enumerate(SUIT_NAMES) if suits & (1 << suit))
