"""The card table: the environment's render modes, and `daifugo play`. It decides no rule.

`flow` runs the turns, for `window/` and `terminal/` alike. Only `window/` imports pygame.
"""

import os
from typing import TYPE_CHECKING

from .errors import TableClosed

if TYPE_CHECKING:
    from .window.table import Table

__all__ = ["Table", "TableClosed"]

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")


def __getattr__(name: str) -> object:
    if name != "Table":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # It is imported late because it imports pygame, which the terminal game does without.
    from .window.table import Table

    return Table
