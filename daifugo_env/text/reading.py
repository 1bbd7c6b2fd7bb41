"""Finding the answer in a model's free text. The reply is only ever matched, never run or formatted."""

import re
from collections.abc import Sequence
from typing import ClassVar

from ..core.errors import AmbiguousMoveError, IllegalMoveError
from ..core.moves import Move
from ..match.view import View
from .mentions import MENTION, Mention, find_mentions

LONGEST_READ = 4000  # characters at a reply's end. Only tags are looked for before them.
MOST_TAGS = 20


class UnreadableReplyError(IllegalMoveError):
    """The reply holds no answer, or more than one."""

    REASONS: ClassVar[dict[str, str]] = {
        "no_move": "the reply names no move",
        "two_moves": "the reply names more than one move, such as {first} and {second}",
    }


_TAGGED = re.compile(
    r"<(?:answer|move|action)>(?:([^<]{0,1000}+)</|([^<]{0,60}+)\Z)|\\boxed\{((?:\\\w+\{)?[^{}]{0,200}+)\}",
    re.IGNORECASE,
)

# These match text in which each mention of a move has become one character.
_MARKS = r"""[ *_`"'\[\](){}$]"""
_CHAIN = rf"({MENTION}(?:(?:{_MARKS}|[,:/=]|\b(?:or|and|then|maybe|perhaps|the|my|a)\b){{0,12}}+{MENTION})*+)"
_FILLER = r"\b(?:the|my|an?|to|play|playing|lead|give|return|discard|card|with)\b"
_NEXT = rf"(?:{_MARKS}|[\n:]|{_FILLER}){{0,16}}+{_CHAIN}"
_START = r"(?:^|(?<=[.!,;{]))"  # of a line, a sentence or a clause
_END = rf"{_MARKS}{{0,9}}+(?:[.!]|$)"
_LABELLED = (
    rf"{_START}(?:{_MARKS}|#|\b(?:my|the|best|chosen|final|so)\b){{0,12}}+"
    rf"(?:answer|move|action|choice|decision){_MARKS}{{0,4}}+(?::|is\b){_NEXT}"
)
_DECLARED = (
    rf"(?:(?:{_START}|\b(?:so|therefore|thus)\b){_MARKS}{{0,4}}+"
    r"(?:I(?:'ll| will| must| should| have to| am going to|'m going to| would|'d)?|let's|let me)"
    r"(?: (?:choose|select|go))?|\bbest (?:\w+ ){0,2}is)"
    rf"{_NEXT}"
)
_ALONE = rf"(?:^|(?<=[.!] )){_MARKS}{{0,9}}+{_CHAIN}{_END}"

# From the surest kind of answer down. The first that the reply has decides, and all of that kind must agree.
_ANSWERS = [
    re.compile(pattern, re.IGNORECASE | re.MULTILINE)
    for pattern in (
        rf"\bfinal (?:answer|move|choice|decision){_MARKS}{{0,4}}+(?::|is\b){_NEXT}",
        _LABELLED,  # Move: 7S
        rf"{_DECLARED}[^.!?\n]{{0,200}}+(?:[.!]|{_MARKS}|\s){{0,20}}+\Z",  # in the last sentence
        rf"{_DECLARED}|{_ALONE}",  # I play 7S
        rf"[*`\[] ?{_CHAIN}",  # in bold, backticks or brackets
    )
]
# A move that is merely spoken of counts only in a last sentence that is whole: many replies are cut off.
_ENDS_ON_A_MOVE = re.compile(rf"{MENTION}(?:[^.!?。\n]{{0,200}}+[.!。])?(?:{_MARKS}|\s){{0,20}}+\Z")
# What follows one of these in its clause is spoken of, and not played.
_NOT_PLAYED = re.compile(
    r"(?:n't|\b(?:not|never|cannot|avoid\w*|keep\w*|saves?|saving|instead of|rather than|beat\w*|played|they"
    r"|others))\b(?:(?!\b(?:so|but|by|with|and|I)\b)[^.!?,;:\n]){0,60}+",
    re.IGNORECASE,
)


def read_reply(reply: str, view: View) -> Move:
    """The legal move that a reply answers with. An `IllegalMoveError` is worded to be sent back."""
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be text, not {reply!r:.60}")
    reply = reply.rpartition("</think>")[2].partition("<think>")[0]
    tagged = dict.fromkeys("".join(groups).strip() for groups in _TAGGED.findall(reply))
    answers = [each for each in tagged if each not in ("", "and")]  # "between <answer> and </answer>"
    parts = answers[-MOST_TAGS:] or [reply[-LONGEST_READ:]]
    return _agreed([mention for part in parts for mention in _answers(part, view)], view)


def _answers(text: str, view: View) -> list[Mention]:
    text, mentions = find_mentions(text, view)
    text = _NOT_PLAYED.sub(lambda clause: re.sub(MENTION, "it", clause[0]), text)
    for pattern in _ANSWERS:
        if chains := "".join(group for match in pattern.finditer(text) for group in match.groups("")):
            break
    else:
        chains = text if _ENDS_ON_A_MOVE.search(text) else ""
    return [mentions[mark] for mark in re.findall(MENTION, chains)]


def _agreed(mentions: Sequence[Mention], view: View) -> Move:
    """The one move that they can all mean, as "the pair of 7s (7S 7H)" does."""
    if not mentions:
        raise UnreadableReplyError.because("no_move")
    first, *others = dict.fromkeys(mentions)
    moves = first.moves
    for other in others:
        if not (moves := moves & other.moves):
            raise UnreadableReplyError.because("two_moves", first=first.text, second=other.text)
    narrowest = min(mentions, key=lambda mention: len(mention.moves))
    if not narrowest.is_name:
        return view.check(narrowest.text)
    legal = sorted(moves.intersection(view.legal_moves()))
    if len(legal) > 1:
        error = AmbiguousMoveError.because("ambiguous", readings=" or ".join(map(str, legal[:6])))
        error.readings = tuple(legal)
        raise error.within(f"{narrowest.text} is ambiguous")
    # With none, the reading that has most of the hand's cards gives the most useful error.
    return view.check(legal[0] if legal else max(sorted(moves), key=lambda move: _held(move, view)))


def _held(move: Move, view: View) -> int:
    return sum(card in view.hand for card in set(move.cards))
