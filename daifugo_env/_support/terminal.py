"""Text on its way to and from a terminal, and the signals that ask a program to stop."""

import io
import re
import signal
import sys
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NoReturn

# Control codes, those that turn text round, and the surrogates of a file's name that is not Unicode.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def set_up_streams() -> None:
    """Make the streams show what their encoding lacks as an escape, so that it ends no command."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(ValueError):  # it is closed, or has been read from
                stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """One line, with any code that a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda code: ascii(code[0])[1:-1], text)


def leave(number: int) -> NoReturn:
    """End the program as this signal asks, by an exception, so that work is saved on the way out."""
    if number == signal.SIGINT:
        raise KeyboardInterrupt
    raise SystemExit(128 + number)


@contextmanager
def on_stop_signals(handle: Callable[[int], object], *, always: Container[int] = ()) -> Iterator[None]:
    """Ctrl-C, SIGTERM and SIGHUP call `handle` with their number.

    One that is ignored, as under nohup, stays so unless it is among `always`.
    """
    with ExitStack() as restore:
        for number in _STOPS if threading.current_thread() is threading.main_thread() else ():
            before = signal.getsignal(number)
            if before is not None and (before != signal.SIG_IGN or number in always):
                restore.callback(signal.signal, number, before)
                signal.signal(number, lambda number, _: handle(number))
        yield
