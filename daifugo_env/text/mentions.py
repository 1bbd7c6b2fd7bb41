"""The ways to write a move: in the notation, in words or by its name, and in any markup."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..core.actions import JOKERS, ROWS, SET, STRAIGHT
from ..core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_NAMES, SUIT_SYMBOLS, THREE
from ..core.moves import Move, move_of, readings

LONGEST_MOVE = 1000  # characters, without the markup

_RANK_WORDS = "three four five six seven eight nine ten jack queen king ace two".split()  # noqa: SIM905
_RANKS = dict(zip(_RANK_WORDS, RANK_LETTERS[THREE:], strict=False))
_RANKS |= {"10": "T", "deuce": "2", "below 3": "-", "above 2": "+"}  # A Joker can stand for the last two.
_SIZES = {"single": 1, "pair": 2, "two": 2, "three": 3, "triple": 3, "four": 4, "five": 5}
_SUITS = dict(zip(SUIT_SYMBOLS, SUIT_LETTERS, strict=True))

# Only this markup is ignored. All else is refused, since a strike-through or a cross changes the meaning.
_LATEX_SUIT = re.compile(r"\\(spade|heart|diamond|club)suit")
_MARKUP = re.compile(
    r"```(?:text|txt|plain|plaintext|json|markdown|latex)\b"  # a code fence
    r"|</?(?:b|i|u|p|em|strong|code|pre|tt|span|div|br|ul|ol|li|cards?|move|action) ?/?>"  # HTML
    r"|<\|(?:im_end|eot_id|endoftext)\|>"  # a chat template's end token
    r"|\\(?:boxed|text(?:bf|it|tt|rm|sf)?|math(?:bf|it|tt|rm|sf)|mbox|q?quad|left|right)(?![a-z])"  # LaTeX
    r"|\\[ ,;:!(){}\[\]\\]"  # LaTeX's spaces and escapes
    r"|^ {0,8}\d{1,2}[.)] "  # a list's number
    r"|(?<!~)~(?!~)|(?<![0-9a-z])'|'(?!s\b|ll\b)"  # a lone tilde, or a quote that is no apostrophe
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
# A card that is no Joker, with its rank or its suit first.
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

# One token of an answer. All of an answer must be made of these.
_IN_AN_ANSWER = re.compile(
    rf"{_PHRASES}"
    r"|\b(?P<shape>single|pair|triple|straight|(?:two|three|four|five) of a kind)\b(?: of\b)?"
    r"|(?P<joiner>[,、;:+&\-\u2010-\u2015]|\b(?:and|with|plus)\b)"
    r"|(?P<aside>[()])"
    r"|(?P<filler>[ .。!]|\b(?:the|my|an?|cards?)\b(?! ?[♠♥♦♣]| [SHDC]\b))"
    rf"|(?P<card>{_CARD.pattern})",
    _FLAGS,
)
_VERB = re.compile(
    r"(?:I(?:'ll| will)? )?(?:(?P<play>play|lead)|(?P<pick>pick|give|return|discard)|(?=pass))\b", _FLAGS
)
_LONE_RANK = re.compile(rf"(?:the )?({_RANK}|[tjqka]){_PLURAL}?\.?", _FLAGS)

# Among other words, "as" is no card, nor is "the two players".
_PROSE_CARD = (
    rf"(?:{_JOKER}|{_CARD_RANK}{_CARD_SUIT}|(?-i:{_CARD_RANK} {_CARD_SUIT}|{_CARD_SUIT}{_CARD_RANK}))"
)
_IN_PROSE = re.compile(
    rf"{_PHRASES}"
    # A rank by itself, such as "King", "K" or "7s".
    rf"|\b(?<!player )(?P<bare>jack|queen|king|ace|deuce|(?-i:[JQK])(?! ?[♠♥♦♣]| [SHDC]\b)"
    rf"|(?!as\b){_RANK}(?={_PLURAL})){_PLURAL}?\b"
    # A rank after an article, such as "the 7", unless it counts something or begins a card.
    rf"|\b(?:the|an?|my) (?P<single>{_RANK})\b"
    rf"(?![-'♠♥♦♣]| of {_SUIT}| {_CARD_SUIT}(?![a-z])|{_AND}{_RANK}"
    r"| (?:cards?|players?|points?|others?|opponents?|rounds?)\b)"
    # Cards in the notation, with no space between them.
    rf"|(?<![0-9a-z'])(?!(?-i:[Aa]s \w|Ah\b))(?P<cards>(?:{_PROSE_CARD}(?:=[-+]?\w+)?){{1,20}}+)"
    r"(?:(?<=[♠♥♦♣])|(?<=joker)s|(?![0-9a-z]))",
    _FLAGS,
)


class Mention(NamedTuple):
    """Something that text says of a move. It is cards, a rank, or a phrase with all that it can mean."""

    text: str  # in ASCII, for an error
    cards: tuple[str, ...] = ()  # in the notation
    rank: int | None = None  # as in "the King"
    or_card: str = ""  # the card that the rank may also mean: "7s" may be the 7 of spades
    moves: frozenset[Move] = frozenset()  # all that it can mean, legal or not
    is_shape: bool = False  # whether it gives only a shape, as "a pair" does


class Answer(NamedTuple):
    """Text that holds nothing but moves. It is one move if its mentions agree."""

    mentions: list[Mention]
    verb: str  # "play", "pick", or empty
    is_whole: bool  # false if it breaks off, as "7S and" does
    may_be_plural: bool  # whether its one card may be several of a rank, as "7s" may


def without_markup(text: str) -> str:
    """Return the words of a text on one line."""
    text = _LATEX_SUIT.sub(lambda suit: SUIT_SYMBOLS[SUIT_NAMES.index(suit[1] + "s")], text)
    return " ".join(_MARKUP.sub(" ", text).split())


def parse_answer(text: str, is_bombing: bool = False) -> Answer | None:
    """Parse all of a text as moves, or return None if it holds anything else.

    Args:
        text: The text, with any markup still in it.
        is_bombing: Whether a rank alone is a move.
    """
    words = without_markup(text)
    if len(words) > LONGEST_MOVE:
        return None
    lone_rank = _LONE_RANK.fullmatch(words) if is_bombing else None
    if lone_rank:
        words = f"name {_letter(lone_rank[1])}"
    verb = _VERB.match(words)
    tokens = _tokens(words, start=verb.end() if verb else 0)
    if tokens is None:
        return None
    joker_spellings = {token["card"][:2].upper() for token in tokens if token["card"] and not token["real"]}
    if len(joker_spellings) > 1 and "(" not in words:  # "Joker: JK" may be one Joker or two.
        return None
    real_cards = [token["real"] for token in tokens if token["real"]]
    is_closed = all(text.count(left) <= text.count(right) for left, right in ("()", "[]", "{}"))
    ends_on_a_joiner = bool(tokens and tokens[-1]["joiner"])
    return Answer(
        list(_mentions_in(tokens)),
        _kind_of_verb(verb),
        is_whole=is_closed and not ends_on_a_joiner,
        may_be_plural=len(real_cards) == 1 and real_cards[0].endswith("s"),
    )


def find_mentions(text: str) -> Iterator[Mention]:
    """Yield each card, rank, name and pass that prose speaks of. None of them is ever played."""
    for match in _IN_PROSE.finditer(without_markup(text)):
        if rank := match["bare"] or match["single"]:
            letter = _letter(rank)
            may_be_a_spade = len(match[0]) <= len("10s") and match[0].endswith("s")
            spade = f"{letter}S" if may_be_a_spade else ""
            yield Mention(f"the rank {letter}", rank=RANK_LETTERS.index(letter), or_card=spade)
        elif match["cards"]:
            yield _of_cards([_in_notation(card) for card in _CARD.finditer(match["cards"])])
        else:
            yield _phrase(match)


def _kind_of_verb(verb: re.Match[str] | None) -> str:
    if verb and verb["play"]:
        return "play"
    if verb and verb["pick"]:
        return "pick"
    return ""


def _tokens(words: str, start: int) -> list[re.Match[str]] | None:
    """Split the words into an answer's tokens, without the fillers. Return None if any part is no token."""
    tokens = []
    position = start
    while position < len(words):
        token = _IN_AN_ANSWER.match(words, position)
        if token is None:
            return None
        position = token.end()
        if not token["filler"]:
            tokens.append(token)
    return tokens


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
        letters = written.upper().replace("10", "T").replace(" ", "")
        first, second = (_SUITS.get(letter, letter) for letter in letters)
        return second + first if first in SUIT_LETTERS else first + second

    if card["real"]:
        return rank_first(card["real"])
    return f"JK={rank_first(card['stands_for'])}" if card["stands_for"] else "JK"


def _letter(rank: str) -> str:
    return _RANKS.get(rank.lower(), rank.upper())


def _of_cards(cards: list[str]) -> Mention:
    return Mention(" ".join(cards[:15]), tuple(cards))  # The text is for an error, which must stay short.


def _phrase(match: re.Match[str]) -> Mention:
    """Return the mention for a match of any of `_PHRASES`."""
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
    """Return the mention of a pass or a bomb. No bomb can name "below 3" or "above 2"."""
    if text.endswith(("-", "+")):
        return Mention(text)
    return Mention(text, moves=frozenset(readings(text)))


@cache
def _jokers(size: int) -> Mention:
    return Mention(" ".join(["JK"] * size), moves=_moves_with(kind=JOKERS, size=size))


@cache
def _set(rank: str, size: int) -> Mention:
    moves = _moves_with(kind=SET, rank=RANK_LETTERS.index(rank), size=size)
    return Mention(f"a set of {size} of the rank {rank}", moves=moves)


@cache
def _straight(low: str, high: str, suit: str) -> Mention:
    first, last = sorted(map(RANK_LETTERS.index, (low, high)))
    moves = _moves_with(kind=STRAIGHT, rank=first, size=last - first + 1, suits=1 << SUIT_LETTERS.index(suit))
    return Mention(f"a straight from {low}{suit} to {high}{suit}", moves=moves)


@cache
def _shape(name: str) -> Mention:
    """Return the mention of "pair" or "straight", which may stand beside the cards."""
    if name == "straight":
        moves = _moves_with(kind=STRAIGHT)
    else:
        size = _SIZES[name.split()[0]]
        moves = _moves_with(kind=SET, size=size) | _moves_with(kind=JOKERS, size=size)
    return Mention(f"any {name}", moves=moves, is_shape=True)


def _moves_with(**fields: int) -> frozenset[Move]:
    """Return the moves whose rows in the action table have these values."""
    actions = list(range(len(ROWS)))
    for name, value in fields.items():
        actions = [action for action in actions if getattr(ROWS[action], name) == value]
    return frozenset(map(move_of, actions))
