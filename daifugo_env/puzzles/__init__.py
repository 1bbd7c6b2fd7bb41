"""Graded decisions, which judge an agent in far fewer moves than whole games do."""

from .making import make_puzzles
from .reports import load_json, print_result, save_csv, save_json
from .results import PuzzleComparison, PuzzleScore
from .scoring import compare_puzzles, score_puzzles
from .sets import Puzzle, PuzzleSet, load_puzzles

__all__ = [
    "Puzzle",
    "PuzzleComparison",
    "PuzzleScore",
    "PuzzleSet",
    "compare_puzzles",
    "load_json",
    "load_puzzles",
    "make_puzzles",
    "print_result",
    "save_csv",
    "save_json",
    "score_puzzles",
]
