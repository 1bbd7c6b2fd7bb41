"""Breaking text into lines: at spaces, and between Japanese characters."""

import re
from collections.abc import Callable

JAPANESE = "\u3000-\U0003ffff"  # a range, for a regular expression
_OPENERS = "（「"  # noqa: RUF001 - No line may end with these.
_CLOSERS = "、。）」！？：ー〜ゃゅょっァィゥェォャュョッ"  # noqa: RUF001 - No line may begin with these.
_WORD = rf"[^ {JAPANESE}]+(?:(?<=[0-9])[つ位回手枚])?"  # A number keeps its counter, as in 1つ.
# What stays on one line: a word or a Japanese character, with the marks that cling to it.
_PIECE = re.compile(rf" ?[{_OPENERS}]*(?:[{JAPANESE}]|{_WORD})[{_CLOSERS}]*")


def wrap(text: str, fits: Callable[[str], bool]) -> tuple[str, ...]:
    """Break text into lines that each pass `fits`.

    A word that is too long for a line of its own, such as a path, is broken too.
    """
    lines = [""]
    for piece in _PIECE.findall(" ".join(text.split())):
        if fits(lines[-1] + piece):
            lines[-1] += piece
            continue
        lines.append("")
        for letter in piece.lstrip():
            if not fits(lines[-1] + letter):
                lines.append("")
            lines[-1] += letter
    return tuple(filter(None, lines))
