"""The ways to write a move: in the notation, in words or by its name, and in any markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..core.actions import JOKERS, ROWS, SET, STRAIGHT
from ..core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_NAMES, SUIT_SYMBOLS, THREE
from ..core.moves import Move, move_of, readings

LONGEST_MOVE = 1000  # characters, without the markup

_NUMBERS = "three four five six seven eight nine ten jack queen king ace two".split()  # noqa: SIM905
_RANKS = dict(zip(_NUMBERS, RANK_LETTERS[THREE:], strict=False))
_RANKS |= {"10": "T", "deuce": "2", "below 3": "-", "above 2": "+"}
_SIZES = {"single": 1, "pair": 2, "two": 2, "three": 3, "triple": 3, "four": 4, "five": 5}
_SUITS = dict(zip(SUIT_SYMBOLS, SUIT_LETTERS, strict=True))

# Markup is listed, and all else is refused, since a strike-through or a cross changes what a move means.
_LATEX_SUIT = re.compile(r"\\(spade|heart|diamond|club)suit")
_MARKUP = re.compile(
    r"```(?:text|txt|plain|plaintext|json|markdown|latex)\b"
    r"|</?(?:b|i|u|p|em|strong|code|pre|tt|span|div|br|ul|ol|li|cards?|move|action) ?/?>"
    r"|<\|(?:im_end|eot_id|endoftext)\|>"
    r"|\\(?:boxed|text(?:bf|it|tt|rm|sf)?|math(?:bf|it|tt|rm|sf)|mbox|q?quad|left|right)(?![a-z])"
    r"|\\[ ,;:!(){}\[\]\\]"
    r"|^ {0,8}\d{1,2}[.)] "  # a list's number
    r"|(?<!~)~(?!~)|(?<![0-9a-z])'|'(?!s\b|ll\b)"
    r"|[*_`\"$#<>{}\[\]•「」【】]",
    re.IGNORECASE | re.MULTILINE,
)

_FLAGS = re.IGNORECASE | re.ASCII  # so that a card between Japanese words stands apart
_RANK = rf"(?:{'|'.join(_RANKS)}|[2-9]|(?-i:[TJQKA]))"
_PLURAL = r"(?-i:'?e?s)"
_SUIT = rf"(?:{'|'.join(name + '?' for name in SUIT_NAMES)})\b"
_AND = r"(?:,? and |, ?|-| )"
_JOKER = r"(?:joker|JK)"
_CARD_RANK = r"(?:10|[2-9TJQKA])"
_CARD_SUIT = rf"[SHDC{SUIT_SYMBOLS}]"
_REAL = rf"(?:{_CARD_RANK} ?{_CARD_SUIT}(?![a-z])|{_CARD_RANK}{_CARD_SUIT}|{_CARD_SUIT} ?{_CARD_RANK})"
_CARD = re.compile(
    rf"{_JOKER}(?:(?: ?= ?|(?-i: as (?![a-z]|\d+[a-z])))(?P<stands_for>{_REAL}|[-+]{_CARD_SUIT}))?"
    rf"|(?P<real>{_REAL})",
    _FLAGS,
)
_PASS = r"(?P<pass>\bpass(?:es|ing)?\b|パス|不出)"
_BOMB = rf"\b(?:name|bomb)(?: the| rank)? (?P<bombed>{_RANK}|[tjqka](?! \w)){_PLURAL}?\b"
# Such as "7 of spades", "7s of spades and hearts" and "3, 4 and 5 of hearts".
_IN_WORDS = (
    rf"\b(?P<ranks>(?:{_RANK}{_AND}){{0,12}}{_RANK}){_PLURAL}?(?: of)? "
    rf"(?P<suits>{_SUIT}(?:{_AND}{_SUIT}){{0,3}})"
)
_SET_NAME = (
    rf"\b(?P<size>{'|'.join(_SIZES)})(?: of)? (?P<rank>{_RANK}|joker){_PLURAL}?\b"
    rf"(?! of {_SUIT}| ?{_CARD_SUIT}(?![a-z]))"
)
_STRAIGHT_NAME = (
    rf"\bstraight (?:in|of) (?P<suit>{_SUIT}),? (?:from )?(?P<low>{_RANK}) to (?P<high>{_RANK})\b"
)
_PHRASES = f"{_PASS}|{_BOMB}|{_IN_WORDS}|{_SET_NAME}|{_STRAIGHT_NAME}"

_IN_AN_ANSWER = re.compile(
    rf"{_PHRASES}"
    r"|\b(?P<shape>single|pair|triple|straight|(?:two|three|four|five) of a kind)\b(?: of\b)?"
    r"|(?P<joiner>[,、;:+&\-\u2010-\u2015]|\b(?:and|with|plus)\b)"
    r"|(?P<aside>[()])"
    r"|(?P<filler>[ .。!]|\b(?:the|my|an?|cards?)\b(?! ?[♠♥♦♣]| [SHDC]\b))"
    rf"|(?P<card>{_CARD.pattern})",
    _FLAGS,
)
_VERB = re.compile(r"(?:I(?:'ll| will)? )?(?:(play|lead)|(pick|give|return|discard)|(?=pass))\b", _FLAGS)
_LONE_RANK = re.compile(rf"(?:the )?({_RANK}|[tjqka]){_PLURAL}?\.?", _FLAGS)

# Among other words, "as" is no card, nor is "the two players".
_PROSE_CARD = (
    rf"(?:{_JOKER}|{_CARD_RANK}{_CARD_SUIT}|(?-i:{_CARD_RANK} {_CARD_SUIT}|{_CARD_SUIT}{_CARD_RANK}))"
)
_IN_PROSE = re.compile(
    rf"{_PHRASES}"
    rf"|\b(?<!player )(?P<bare>jack|queen|king|ace|deuce|(?-i:[JQK])(?! ?[♠♥♦♣]| [SHDC]\b)"
    rf"|(?!as\b){_RANK}(?={_PLURAL})){_PLURAL}?\b"
    rf"|\b(?:the|an?|my) (?P<single>{_RANK})\b"
    rf"(?![-'♠♥♦♣]| of {_SUIT}| {_CARD_SUIT}(?![a-z])|{_AND}{_RANK}"
    r"| (?:cards?|players?|points?|others?|opponents?|rounds?)\b)"
    rf"|(?<![0-9a-z'])(?!(?-i:[Aa]s \w|Ah\b))(?P<cards>(?:{_PROSE_CARD}(?:=[-+]?\w+)?){{1,20}}+)"
    r"(?:(?<=[♠♥♦♣])|(?<=joker)s|(?![0-9a-z]))",
    _FLAGS,
)


class Mention(NamedTuple):
    """Something that text says of a move. It is cards, a rank, or a phrase with all that it can mean."""

    text: str  # in ASCII, for an error
    cards: tuple[str, ...] = ()  # in the notation
    rank: int | None = None  # as in "the King"
    or_card: str = ""  # which a rank may also mean: "7s" may be the 7 of spades
    moves: frozenset[Move] = frozenset()  # legal or not
    is_shape: bool = False  # as "a pair" is


class Answer(NamedTuple):
    """Text that holds nothing but moves. It is one move if its mentions agree."""

    mentions: list[Mention]
    verb: str  # "play", "pick", or none
    is_whole: bool  # false if it breaks off, as "7S and" does
    may_be_plural: bool  # as "7s" may


def without_markup(text: str) -> str:
    """Return the words of a text on one line."""
    text = _LATEX_SUIT.sub(lambda suit: SUIT_SYMBOLS[SUIT_NAMES.index(suit[1] + "s")], text)
    return " ".join(_MARKUP.sub(" ", text).split())


def parse_answer(text: str, is_bombing: bool = False) -> Answer | None:
    """Parse all of a text as moves, or return None if it holds anything else.

    Args:
        text: With its markup.
        is_bombing: Whether a rank alone is a move.
    """
    words = without_markup(text)
    if len(words) > LONGEST_MOVE:
        return None
    if is_bombing and (rank := _LONE_RANK.fullmatch(words)):
        words = f"name {_letter(rank[1])}"
    verb = _VERB.match(words)
    tokens = []
    position = verb.end() if verb else 0
    while position < len(words):
        if (token := _IN_AN_ANSWER.match(words, position)) is None:
            return None
        position = token.end()
        if not token["filler"]:
            tokens.append(token)
    jokers = {token["card"][:2].upper() for token in tokens if token["card"] and not token["real"]}
    if len(jokers) > 1 and "(" not in words:  # "Joker: JK" may be one or two
        return None
    real = [token["real"] for token in tokens if token["real"]]
    is_closed = all(text.count(left) <= text.count(right) for left, right in ("()", "[]", "{}"))
    return Answer(
        list(_mentions_in(tokens)),
        "play" if verb and verb[1] else "pick" if verb and verb[2] else "",
        is_whole=is_closed and not (tokens and tokens[-1]["joiner"]),
        may_be_plural=len(real) == 1 and real[0].endswith("s"),
    )


def find_mentions(text: str) -> Iterator[Mention]:
    """Yield each card, rank, name and pass that prose speaks of. None of them is ever played."""
    for match in _IN_PROSE.finditer(without_markup(text)):
        if rank := match["bare"] or match["single"]:
            letter = _letter(rank)
            spade = f"{letter}S" if len(match[0]) <= len("10s") and match[0].endswith("s") else ""
            yield Mention(f"the rank {letter}", rank=RANK_LETTERS.index(letter), or_card=spade)
        elif match["cards"]:
            yield _of_cards([_in_notation(card) for card in _CARD.finditer(match["cards"])])
        else:
            yield _phrase(match)


def _mentions_in(tokens: list[re.Match[str]]) -> Iterator[Mention]:
    """Yield the mentions of an answer. Its cards make one play, but those in parentheses say it again."""
    cards: list[str] = []
    for token in tokens:
        if token["card"]:
            cards.append(_in_notation(token))
        elif token["ranks"]:
            cards += _phrase(token).cards
        elif token["shape"]:
            yield _shape(token["shape"].lower())
        elif token["aside"] and cards:
            yield _of_cards(cards)
            cards = []
        elif not token["aside"] and not token["joiner"]:
            yield _phrase(token)
    if cards:
        yield _of_cards(cards)


def _in_notation(card: re.Match[str]) -> str:
    def rank_first(written: str) -> str:
        first, second = (
            _SUITS.get(each, each) for each in written.upper().replace("10", "T").replace(" ", "")
        )
        return second + first if first in SUIT_LETTERS else first + second

    if card["real"]:
        return rank_first(card["real"])
    return f"JK={rank_first(card['stands_for'])}" if card["stands_for"] else "JK"


def _letter(rank: str) -> str:
    return _RANKS.get(rank.lower(), rank.upper())


def _of_cards(cards: list[str]) -> Mention:
    return Mention(" ".join(cards[:15]), tuple(cards))


def _phrase(match: re.Match[str]) -> Mention:
    if match["pass"]:
        return _written("pass")
    if match["ranks"]:
        ranks = re.findall(rf"\b{_RANK}\b", match["ranks"], _FLAGS)
        suits = re.findall(_SUIT, match["suits"], _FLAGS)
        return _of_cards([_letter(rank) + suit[0].upper() for rank in ranks for suit in suits])
    if match["bombed"]:
        return _written(f"name {_letter(match['bombed'])}")
    if match["suit"]:
        return _straight(_letter(match["low"]), _letter(match["high"]), match["suit"][0].upper())
    size = _SIZES[match["size"].lower()]
    if match["rank"].lower() == "joker":
        return _jokers(size)
    return _set(_letter(match["rank"]), size)


@cache
def _written(text: str) -> Mention:
    """Return the mention of a pass or a bomb. No bomb names the places beyond the ranks."""
    return Mention(text, moves=frozenset(() if text[-1] in "-+" else readings(text)))


@cache
def _jokers(size: int) -> Mention:
    moves = (move_of(action) for action, row in enumerate(ROWS) if (row.kind, row.size) == (JOKERS, size))
    return Mention(" ".join(["JK"] * size), moves=frozenset(moves))


@cache
def _set(rank: str, size: int) -> Mention:
    wanted = SET, RANK_LETTERS.index(rank), size
    moves = (move_of(action) for action, row in enumerate(ROWS) if (row.kind, row.rank, row.size) == wanted)
    return Mention(f"a set of {size} of the rank {rank}", moves=frozenset(moves))


@cache
def _straight(low: str, high: str, suit: str) -> Mention:
    first, last = sorted(map(RANK_LETTERS.index, (low, high)))
    wanted = STRAIGHT, first, last - first + 1, 1 << SUIT_LETTERS.index(suit)
    rows = enumerate(ROWS)
    moves = (move_of(action) for action, row in rows if (row.kind, row.rank, row.size, row.suits) == wanted)
    return Mention(f"a straight from {low}{suit} to {high}{suit}", moves=frozenset(moves))


@cache
def _shape(name: str) -> Mention:
    """Return the mention of "pair" or "straight", which may stand beside the cards."""
    if name == "straight":
        actions = [action for action, row in enumerate(ROWS) if row.kind == STRAIGHT]
    else:
        size = _SIZES[name.split()[0]]
        actions = [
            action for action, row in enumerate(ROWS) if row.kind in (SET, JOKERS) and row.size == size
        ]
    return Mention(f"any {name}", moves=frozenset(map(move_of, actions)), is_shape=True)
