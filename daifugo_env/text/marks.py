"""Where a reply marks an answer: in tags, in a box, after a label or in JSON. It takes linear time."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

_THINKING = re.compile(r"[<\[◁](/?)(think|thinking|thoughts?|reasoning|scratchpad)[>\]▷]", re.IGNORECASE)
_ESCAPED = re.compile(r"&(?:[a-z]{2,8}|#\d{1,6});")  # such as &lt;
_VARIANTS = dict(zip("♤♡♢♧\r\t\u2018\u2019“”", "♠♥♦♣\n ''\"\"", strict=True))

_NOUN = r"(?:answer|move|action|choice|decision)"
_QUALIFIERS = r"(?:(?:so|my|the|best|chosen|final),? ){0,3}"
_COLON = r"[ *_]{0,4}(?:is[ *_]{0,4})?:"
# A label opens a line or a sentence, since "their move:" and "a worse move:" mark nothing.
_LABEL = (
    rf"(?:^|(?<=[.!?] )|(?<=。))[ *_#>`-]{{0,12}}+{_QUALIFIERS}{_NOUN}{_COLON}"
    rf"|(?<![a-z])final[ _]{_NOUN}{_COLON}"
    rf"|^ {{0,3}}[#*_][ #*_]{{0,8}}+{_QUALIFIERS}{_NOUN}[ *_]{{0,4}}$"  # a heading
)
_TAG = r"<(?P<slash>/?) ?answer ?>"
_FLAGS = re.IGNORECASE | re.MULTILINE
_OPENING = re.compile(
    rf"(?P<tag>{_TAG})|(?P<box>\\boxed ?\{{)|(?P<json>\{{(?=\s*+\"))|(?P<label>{_LABEL})", _FLAGS
)
_ANY_TAG = re.compile(_TAG, _FLAGS)
_LEADING_LABEL = re.compile(rf"\s*+(?:{_LABEL})", _FLAGS)
_BEFORE_AN_ANSWER = re.compile(r"[\s*_]*+")
_BLANK_LINE = re.compile(r"\n *+\n")
_MOVE_FIELD = re.compile(rf"(?:(?:my|best|chosen|final)[ _]?)?{_NOUN}|cards?", re.IGNORECASE)


class Mark(NamedTuple):
    """One answer, and its place in the reply."""

    start: int
    end: int
    texts: tuple[str, ...]  # what it holds: one text, or one for each of the move's fields in JSON
    is_closed: bool = True


def without_thinking(reply: str) -> str:
    """Return a reply in plain characters, with its thinking taken out.

    Thinking that never ends runs to the reply's end. A chat template may have opened it before the start.
    """
    text = _plain(reply)
    kept: list[str] = []
    start = 0
    thinking = ""  # the name of the tag that is open
    for tag in _THINKING.finditer(text):
        closes = bool(tag[1])
        name = tag[2].lower()
        if not closes and not thinking:
            kept.append(text[start : tag.start()])
            thinking = name
        elif closes and thinking in (name, ""):
            if not thinking:  # The template opened it, so all of the reply so far was thinking.
                kept.clear()
            start = tag.end()
            thinking = ""
    if not thinking:
        kept.append(text[start:])
    return "\n".join(kept)


def find_marks(text: str) -> list[Mark]:
    """Return the marks in order. One that lies inside a closed mark is part of that one."""
    marks = list(_marks(text))
    found = []
    for mark, following in zip_longest(marks, marks[1:]):
        # A label, or a mark that was left open, has no text yet. It reaches no further than the next mark.
        limit = following.start if following else len(text)
        found.append(mark if mark.texts else _run_on(text, mark, limit))
    return found


def _plain(reply: str) -> str:
    """Undo HTML's escapes, and give each character its plainest form."""
    text = _ESCAPED.sub(lambda entity: html.unescape(entity[0]), reply.replace("\r\n", "\n"))
    # Normalising the whole text would take quadratic time on a long run of accents.
    return text.translate({ord(letter): _plain_letter(letter) for letter in set(text)})


def _plain_letter(letter: str) -> str:
    if unicodedata.category(letter) == "Cf" or letter in "\ufe0e\ufe0f":  # invisible
        return ""
    name = unicodedata.name(letter, "")
    if name.startswith("PLAYING CARD"):
        return f" {name.removeprefix('PLAYING CARD ').lower()} "
    return _VARIANTS.get(letter) or unicodedata.normalize("NFKC", letter)


def _marks(text: str) -> Iterator[Mark]:
    """Yield each mark. A label and an unclosed mark have only their opening so far, and no text."""
    closing = _closing_braces(text)
    position = 0
    json_end = 0  # where the last JSON object ended, since only an outermost one is an answer
    while opening := _OPENING.search(text, position):
        start, position = opening.span()
        if opening["label"]:
            yield Mark(start, position, ())
        elif opening["json"] and start >= json_end:
            json_end = closing.get(start, len(text)) + 1
            if fields := _move_fields(text[start:json_end]):
                yield Mark(start, json_end, fields)
                position = json_end
        elif opening["box"] and position - 1 in closing:
            end = closing[position - 1] + 1
            yield Mark(start, end, _contents(text[position : end - 1]))
            position = end
        elif opening["box"]:
            yield Mark(start, position, (), is_closed=False)
        elif opening["tag"] and not opening["slash"]:
            tag = _ANY_TAG.search(text, position)
            if tag is None or not tag["slash"]:
                yield Mark(start, position, (), is_closed=False)
                continue
            content = text[position : tag.start()]
            quotes_the_prompt = content.strip("`'\" ") == "and"  # as in "between <answer> and </answer>"
            if not quotes_the_prompt:
                yield Mark(start, tag.end(), _contents(content))
            position = tag.end()


def _closing_braces(text: str) -> dict[int, int]:
    """Map the index of each opening brace to that of its closing one."""
    closing = {}
    opened = []
    for brace in re.finditer(r"[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            closing[opened.pop()] = brace.start()
    return closing


def _run_on(text: str, opening: Mark, limit: int) -> Mark:
    """Extend an opening over what follows it, up to a blank line or the limit."""
    space = _BEFORE_AN_ANSWER.match(text, opening.end, limit)
    first = space.end() if space else opening.end
    blank = _BLANK_LINE.search(text, first, limit)
    end = blank.start() if blank else limit
    return opening._replace(end=end, texts=(text[first:end],))


def _contents(inside: str) -> tuple[str, ...]:
    """Return what tags or a box hold, which may itself be labelled or be JSON."""
    inside = inside.strip()
    if label := _LEADING_LABEL.match(inside):
        inside = inside[label.end() :]
    return _move_fields(inside) or (inside,)


def _move_fields(text: str) -> tuple[str, ...]:
    """Return the text of each field that gives the move, or none if this is no JSON object."""
    try:
        # An object becomes a tuple of pairs, so that a field that is given twice is not lost.
        data = json.loads(text, object_pairs_hook=tuple)
        return tuple(_fields_of(data)) if isinstance(data, tuple) else ()
    except (ValueError, RecursionError):
        return ()


def _fields_of(pairs: tuple[tuple[str, Any], ...]) -> Iterator[str]:
    for name, value in pairs:
        if not _MOVE_FIELD.fullmatch(name):
            continue
        if isinstance(value, tuple):
            inner = list(_fields_of(value))
            yield from inner or [""]  # An object with no such field is an empty answer.
        elif isinstance(value, list):
            yield _plain(", ".join(map(str, value)))
        elif value is not None:
            yield _plain(str(value))
