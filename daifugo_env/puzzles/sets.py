"""Puzzles, and the file that holds a set of them. docs/puzzles.md describes it."""

import hashlib
import json
import math
import os
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._support.arguments import as_count, usual_spelling
from .._support.files import StrPath, bad_file, write_atomically
from ..arena.reports.files import checked_text
from ..core.moves import Move, MoveLike
from ..formats import PUZZLES, Data
from ..match.game import Game
from ..match.view import View

SHIPPED = ("standard", "house")
KINDS = ("leading", "following", "picking", "endings")
ENDING = 4  # A puzzle is an ending if the mover holds at most this many cards.
MOST_PUZZLES = 50_000  # in one file
LARGEST_SET = 2**30  # bytes


@dataclass(frozen=True)
class Puzzle:
    """One decision, with the points that the judge expects from each legal move.

    Attributes:
        view: What the seat to move sees. It is all that an agent should be shown.
        points: For each legal move, the points above level that it can expect in this round.
        errors: For each legal move, the standard error of its points.

    Example:
        >>> puzzle = load_puzzles("standard")[1]
        >>> puzzle.kind, str(puzzle.best)
        ('following', '9H')
        >>> puzzle.loss("pass"), puzzle.is_best("pass")
        (0.158, False)
    """

    view: View
    points: dict[Move, float]
    errors: dict[Move, float]

    @property
    def best(self) -> Move:
        """The move with the most points."""
        return max(self.points, key=self.points.__getitem__)

    @property
    def kind(self) -> str:
        """The kind of decision: "leading", "following", "picking" or "endings".

        Picking is returning, giving, discarding or naming. Endings are the other decisions with at most 4
        cards in hand.
        """
        if self.view.phase != "play":
            return "picking"
        if len(self.view.hand) <= ENDING:
            return "endings"
        return "following" if self.view.pile else "leading"

    def loss(self, move: MoveLike) -> float:
        """Return how many points a move is behind the best one.

        Args:
            move: A legal move, as a `Move`, its notation or its action id.

        Returns:
            The points, which are 0 for the best move.

        Raises:
            IllegalMoveError: If the move is not legal here.
        """
        return round(self.points[self.best] - self.points[self.view.check(move)], 6)

    @property
    def random_loss(self) -> float:
        """The exact loss of `random`, which is the mean over the legal moves."""
        return round(self.points[self.best] - statistics.fmean(self.points.values()), 6)

    def loss_error(self, move: MoveLike) -> float:
        """Return the standard error of a move's loss.

        Args:
            move: A legal move, as for `loss`.

        Returns:
            The error in points, which is 0 for the best move.

        Raises:
            IllegalMoveError: If the move is not legal here.
        """
        move = self.view.check(move)
        best = self.best
        return 0.0 if move == best else math.hypot(self.errors[best], self.errors[move])

    def is_best(self, move: MoveLike) -> bool:
        """Return whether a move counts as a best one.

        Args:
            move: A legal move, as for `loss`.

        Returns:
            True if its loss is no more than that loss's standard error.

        Raises:
            IllegalMoveError: If the move is not legal here.
        """
        return self.loss(move) <= self.loss_error(move)


class PuzzleSet(Sequence[Puzzle]):
    """A sequence of puzzles, as `load_puzzles` and `make_puzzles` return it. A slice of it is a list.

    Each puzzle's game is replayed when that puzzle is first asked for.

    Attributes:
        name: The name of a shipped set, or of the set's file.
        path: The full path of that file, which no result may replace.
        judge: The versioned name of the bot that graded the moves.
        digest: The SHA-256 of the set's contents, by which a result says which set it was made on.
    """

    def __init__(self, name: str, data: Data, path: Path) -> None:
        self.name = name
        self.path = os.path.realpath(path)
        self._entries = data["puzzles"]
        self._built: dict[int, Puzzle] = {}
        self.judge = checked_text(data["judge"])
        self.digest = hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        numbers = range(len(self))
        if isinstance(index, slice):
            return [self[number] for number in numbers[index]]
        number = numbers[index]  # which checks the index, and counts a negative one from the end
        if number not in self._built:
            self._built[number] = _puzzle_from(self._entries[number])
        return self._built[number]

    def __repr__(self) -> str:
        return f"<PuzzleSet {self.name}: {len(self):,} puzzles, model-labelled by {self.judge}>"

    @property
    def largest_loss(self) -> float:
        """The largest loss of any move in any of the puzzles."""
        spreads = []
        for entry in self._entries:
            points = [grade[0] for grade in entry["moves"].values()]
            spreads.append(max(points) - min(points))
        return round(max(spreads), 6)


def load_puzzles(puzzles: StrPath | PuzzleSet = "standard") -> PuzzleSet:
    """Load a set of puzzles.

    Args:
        puzzles: `standard` or `house`, which are shipped, or a file from `make_puzzles`. A `PuzzleSet` is
            returned as it is.

    Returns:
        The set, which is a sequence of `Puzzle`.

    Raises:
        ValueError: If there is no such set, or the name is both a shipped set's and a file's.
        BadFileError: If the file is damaged.

    Example:
        >>> load_puzzles("house")
        <PuzzleSet house: 1,000 puzzles, model-labelled by expert-v1>
    """
    if isinstance(puzzles, PuzzleSet):
        return puzzles
    if isinstance(puzzles, str) and usual_spelling(puzzles) in SHIPPED:
        if Path(puzzles).is_file():
            raise ValueError(
                f"{puzzles} is both a shipped set and a file here; write ./{puzzles} for the file, "
                "or rename it to get the shipped set"
            )
        return shipped_set(usual_spelling(puzzles))
    path = Path(puzzles).expanduser()
    if not path.exists():
        raise ValueError(f"there are no puzzles {path}; choose from {', '.join(SHIPPED)}, or a set's file")
    return read_set(path)[0]


def shipped_set(name: str) -> PuzzleSet:
    """Load one of `SHIPPED`, whatever the current folder holds."""
    path = Path(__file__).with_name(f"{name}.json")
    return PuzzleSet(name, PUZZLES.read(path), path)


def read_set(path: Path) -> tuple[PuzzleSet, Data]:
    """Read a set's file, and return the set with the data that it was read from.

    Every puzzle is checked now, before a model is paid to answer any.
    """
    data = PUZZLES.read(path, LARGEST_SET)
    where = ""
    try:
        puzzles = PuzzleSet(path.name, data, path)
        count = as_count(len(puzzles), "the number of puzzles", 1, MOST_PUZZLES)
        for number in range(count):
            where = f"puzzle {number}: "
            puzzles[number]  # Building it checks it.
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"{where}the field {error} is missing") from None
    except (TypeError, ValueError) as error:
        raise bad_file(path, "damaged", detail=f"{where}{error}") from None
    return puzzles, data


def _puzzle_from(entry: Data) -> Puzzle:
    game = Game.from_dict(entry["game"])
    view = game.view(game.turn or 0)
    grades = entry["moves"]
    moves = {str(move): move for move in view.legal_moves()}
    if len(moves) < 2 or not isinstance(grades, dict) or grades.keys() != moves.keys():
        raise ValueError("its moves are not the legal ones of a position that offers a choice")
    reach = (game.rules.players - 1) / 2  # how far first place is above level, in points
    for text, grade in grades.items():
        if not _is_a_grade(grade, reach):
            raise ValueError(
                f"{text} needs two numbers, its points within ±{reach} and their error, not {grade!r:.60}"
            )
    points = {move: float(grades[text][0]) for text, move in moves.items()}
    errors = {move: float(grades[text][1]) for text, move in moves.items()}
    return Puzzle(view, points, errors)


def _is_a_grade(grade: object, reach: float) -> bool:
    """Return whether this is a move's points and their error, with neither beyond `reach`."""
    match grade:
        case [int() | float() as points, int() | float() as error]:
            return abs(points) <= reach and 0 <= error <= reach
    return False


def write_set(path: Path, about: Data, entries: Sequence[Data]) -> None:
    """Write a set as JSON, with a line for each puzzle."""
    lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    opening = json.dumps(PUZZLES.header | about).removesuffix("}")
    write_atomically(path, f'{opening}, "puzzles": [\n{lines}\n]}}\n'.encode())
