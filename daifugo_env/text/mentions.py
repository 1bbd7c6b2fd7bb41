"""The places where free text speaks of a move: in the notation, in words, or by its name."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from ..core.actions import ROWS, SET, STRAIGHT
from ..core.cards import ALL_SUITS, RANK_LETTERS, SUIT_LETTERS, SUIT_NAMES, THREE, write_cards
from ..core.errors import MalformedMoveError
from ..core.moves import Move, move_of, readings
from ..match.view import View

MENTION = "[\ue000-\uf8ff]"  # Unicode's private characters, each of which stands for one


class Mention(NamedTuple):
    text: str  # in the notation, or a name
    moves: frozenset[Move]  # all that it can mean, legal or not
    is_name: bool = False


_WORDS = "three four five six seven eight nine ten jack queen king ace two".split()  # noqa: SIM905
_RANKS = {"10": "T", "below 3": "-", "above 2": "+"} | dict(zip(_WORDS, RANK_LETTERS[THREE:], strict=False))
_SIZES = {"single": 1, "pair": 2, "two": 2, "three": 3, "triple": 3, "four": 4, "five": 5}
_SUITS = dict(zip(SUIT_NAMES, SUIT_LETTERS, strict=True))
_PLAIN = str.maketrans("♠♥♦♣♤♡♢♧\u2019“”\t", SUIT_LETTERS * 2 + '\'"" ', "\ufe0f\r")

_FLAGS = re.IGNORECASE | re.ASCII  # so that a card between Japanese words stands apart
_RANK = rf"(?:{'|'.join(_RANKS)}|[2-9]|(?-i:[TJQKA]))"
_SUIT = rf"(?:{'|'.join(name + '?' for name in SUIT_NAMES)})"
_AND = r"(?:,? and |, |-)"
# "7 of spades", "7s of spades and hearts", "3, 4 and 5 of hearts"
_IN_WORDS = re.compile(
    rf"\b((?:{_RANK}{_AND}){{0,12}}{_RANK})s? of ({_SUIT}(?:{_AND}{_SUIT}){{0,3}})\b", _FLAGS
)
_SUIT_FIRST = re.compile(r"(?<!\w)([♠♥♦♣♤♡♢♧])\ufe0f?(10|[2-9TJQKA])\b", _FLAGS)
_SPACED = re.compile(r"\b(10|[2-9]) ([SHDC])\b")

_REAL = r"(?:10|[2-9TJQKA])[SHDC]"
_CARD = rf"(?:(?:JK|joker)(?: ?= ?(?:{_REAL}|[-+][SHDC]))?|{_REAL})\b"
_BETWEEN = r"""(?:[ ,、+&"'-]|\b(?:and|with|the|a|my)\b){1,7}+"""  # cards of one play
_FORMS = re.compile(
    rf"(?<![^\W_])(?<!')(?:(?P<pass>pass\b)"
    rf"|(?:name|bomb)(?: the| rank)? (?P<bombed>{_RANK}|[tjqka](?! \w))'?(?:e?s)?\b"
    rf"|(?P<size>{'|'.join(_SIZES)})(?: of)? (?P<rank>{_RANK}|joker)'?(?-i:e?s)?\b(?! {_CARD})"
    rf"|straight (?:in|of) (?P<suit>{_SUIT}),? (?:from )?(?P<low>{_RANK}) to (?P<high>{_RANK})\b"
    rf"|(?:pick (?:the )?)?(?P<cards>{_CARD}(?:{_BETWEEN}{_CARD}){{0,60}}+))",
    _FLAGS,
)
_ALSO_A_WORD = re.compile(r"\w+s|[Aa][dh]|th")  # such as "8s" and "as"


def find_mentions(text: str, view: View) -> tuple[str, dict[str, Mention]]:
    """The text with one character in place of each mention, and what those stand for."""
    marks: dict[Mention, str] = {}

    def marked(match: re.Match[str]) -> str:
        mention = _mention(match, view)
        return match[0] if mention is None else marks.setdefault(mention, chr(0xE000 + len(marks)))

    text = re.sub(MENTION, " ", unicodedata.normalize("NFKC", text))
    text = _SPACED.sub(r"\1\2", _SUIT_FIRST.sub(r"\2\1", text).translate(_PLAIN))
    text = _IN_WORDS.sub(_in_notation, text)
    return _FORMS.sub(marked, text), {mark: mention for mention, mark in marks.items()}


def _in_notation(match: re.Match[str]) -> str:
    ranks, suits = (re.split(_AND, group.lower()) for group in match.groups())
    return " ".join(_letter(rank) + _SUITS[suit.rstrip("s") + "s"] for rank in ranks for suit in suits)


def _letter(rank: str) -> str:
    return _RANKS.get(rank.lower(), rank.upper())


def _mention(match: re.Match[str], view: View) -> Mention | None:
    if match["pass"]:
        return _written("pass")
    if match["bombed"]:
        return _written(f"name {_letter(match['bombed'])}")
    if match["cards"]:
        return _cards(match, view)
    if match["suit"]:
        low, high = (RANK_LETTERS.index(_letter(match[end])) for end in ("low", "high"))
        return _named(STRAIGHT, low, high - low + 1, 1 << SUIT_LETTERS.index(match["suit"][0].upper()))
    size = _SIZES[match["size"].lower()]
    if match["rank"].lower() == "joker":
        return _written(" ".join(["JK"] * size))
    return _named(SET, RANK_LETTERS.index(_letter(match["rank"])), size, ALL_SUITS)


def _cards(match: re.Match[str], view: View) -> Mention | None:
    before, after = match.string[: match.start()].rstrip(" "), match.string[match.end() :].lstrip(" ,")
    cards = re.findall(rf"\b{_CARD}", match["cards"], _FLAGS)
    if before[-1:].isalnum() or after[:1].isalnum():  # in a sentence
        if all(map(_ALSO_A_WORD.fullmatch, cards)):
            return None
        if cards[-1] == "as" and not cards[0].islower():  # "7S as it is weak"
            cards.pop()
    text = " ".join(cards).upper().replace("JOKER", "JK")
    mention = _written(f"pick {text}" if view.phase in ("exchange", "give", "discard") else text)
    is_echo = text == str(view.pile) or (text == write_cards(view.hand) and not mention.moves)
    # Models repeat the pile and their hand as they reason, and neither is an answer.
    return None if is_echo and mention.moves.isdisjoint(view.legal_moves()) and (before or after) else mention


def _written(text: str) -> Mention:
    with suppress(MalformedMoveError):
        return Mention(text, frozenset(readings(text)))
    return Mention(text, frozenset())


@cache
def _named(kind: int, rank: int, size: int, suits: int) -> Mention | None:
    moves = frozenset(
        move_of(action)
        for action, row in enumerate(ROWS)
        if row.rank == rank and row.size == size and row.kind == kind and row.suits & suits
    )
    return Mention(min(moves).name, moves, is_name=True) if moves else None
