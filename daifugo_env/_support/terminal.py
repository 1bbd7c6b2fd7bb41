"""Text on its way to and from a terminal."""

import io
import re
import sys
from contextlib import suppress

# Control codes, those that turn text round, and the surrogates of a file's name that is not Unicode.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def set_up_streams() -> None:
    """What the streams' encoding lacks is shown as an escape, and ends no command."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # it is closed, or has been read from
                stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """One line, with any code that a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], text)
