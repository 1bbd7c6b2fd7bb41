"""Cards and moves, drawn with text and style alone."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from ..core.cards import DIAMONDS, HEARTS, RANK_LETTERS, SUIT_SYMBOLS, TEN, Card, parse_card
from ..core.moves import Move
from .elements import Content, tag

STAR = "★"
_AS_TEXT = "\ufe0e"  # After a suit's symbol, this keeps a phone from drawing it as an emoji.
_NOTATION = re.compile(r"\b([2-9TJQKA][SHDC]|JK)\b")


def rank_label(rank: int) -> str:
    """Return a rank as a card's corner has it."""
    return "10" if rank == TEN else RANK_LETTERS[rank]


def face(card: Card, raised: bool = False) -> Element:
    """Draw a card face up. A raised one stands out of its hand."""
    rank, suit = _corner(card)
    selector = f"span.face{_colour(card)}"
    if raised:
        selector += ".raised"
    return tag(selector, rank, tag("br"), suit)


def faces(cards: Iterable[Card], raised: Iterable[Card] = ()) -> Element:
    """Draw a row of cards, with some of them raised. One of two Jokers can be raised alone."""
    waiting = list(raised)
    row = tag("span.cards")
    for card in cards:
        row.append(face(card, card in waiting))
        if card in waiting:
            waiting.remove(card)
    return row


def backs(count: int) -> Element:
    """Draw this many cards face down."""
    return tag("span.cards", *(tag("span.back") for _ in range(count)))


def draw_move(move: Move) -> Element:
    """Draw a move's cards, and say what any Joker stands for. A move without cards is given by its name."""
    if not move.cards:
        return tag("span.word", move.name)
    row = faces(move.cards)
    named = [card for card in move.stands_for if card]
    if named:
        row.append(tag("small", *with_suits(f"as {' '.join(named)}")))
    return row


def with_suits(text: str) -> list[Content]:
    """Return text with each card that it names, such as "TH", written as 10♥.

    Do not give it a user's text, in which a name may look like a card.
    """
    parts: list[Content] = []
    for index, part in enumerate(_NOTATION.split(text)):
        if index % 2:  # The split puts a card between each two stretches of text.
            card = parse_card(part)
            label = "Joker" if card.is_joker else "".join(_corner(card))
            parts.append(tag(f"b{_colour(card)}", label))
        else:
            parts.append(part)
    return parts


def _corner(card: Card) -> tuple[str, str]:
    if card.is_joker:
        return "JK", STAR
    return rank_label(card.rank), SUIT_SYMBOLS[card.suit] + _AS_TEXT


def _colour(card: Card) -> str:
    if card.is_joker:
        return ".joker"
    return ".red" if card.suit in (HEARTS, DIAMONDS) else ""
