"""Breaking text into lines: at spaces, and between Japanese characters."""

import re
from collections.abc import Callable

JAPANESE = "\u3000-\U0003ffff"  # a range, for a regular expression
_OPENERS = "（「"  # noqa: RUF001 - these end no line
_CLOSERS = "、。）」！？：ー〜ゃゅょっァィゥェォャュョッ"  # noqa: RUF001 - these begin none
_WORD = rf"[^ {JAPANESE}]+(?:(?<=[0-9])[つ位回手枚])?"  # a number keeps its counter
_PIECE = re.compile(rf" ?[{_OPENERS}]*(?:[{JAPANESE}]|{_WORD})[{_CLOSERS}]*")


def wrap(text: str, fits: Callable[[str], bool]) -> tuple[str, ...]:
    """A word that fills a line alone (a path, say) is broken too."""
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
