"""A page that shows what an agent does wrong, made from the puzzles and the coach's reasons."""

from .making import make_report
from .results import Report

__all__ = ["Report", "make_report"]
