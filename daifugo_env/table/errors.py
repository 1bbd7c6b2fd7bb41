"""The table's errors, and the exceptions by which a person leaves a match or takes a move back."""

from typing import ClassVar

from ..core.errors import IllegalMoveError
from .text.language import mark


class TableClosed(SystemExit):
    """The person closed the window.

    It is a `SystemExit`, so it ends the program quietly if nothing catches it.
    """


class MatchLeft(TableClosed):
    """The person left the match. `daifugo play` catches this and goes back to its menu."""


class Undo(Exception):
    """The person takes their last move back."""


class SelectionError(IllegalMoveError):
    """The selected cards make no move."""

    REASONS: ClassVar[dict[str, str]] = {
        "mixed_ranks": mark("Cards played together must be of one rank"),
        "too_many": mark("That is too many: choose {cards}"),
        "too_few": mark("Choose {missing} more"),
    }


class NoDisplayError(OSError):
    """There is no display to open a window on."""
