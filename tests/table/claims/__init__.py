"""Checks the coach's English, sentence by sentence, against the real deal and the analysis's figures.

It shares no code with the coach: it reads the words, and asks the tests' own referee.
"""

from .checks import holds
from .deal import Decision
from .phrases import NAMES, clauses

__all__ = ["NAMES", "Decision", "clauses", "holds"]
