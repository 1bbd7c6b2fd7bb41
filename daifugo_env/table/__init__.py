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
    from .window.table import Table  # and with it pygame, which the terminal game does without

    return Table
