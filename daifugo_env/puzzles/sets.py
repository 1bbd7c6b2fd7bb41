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
ENDING = 4  # cards in the mover's hand, at most
MOST_PUZZLES, LARGEST_SET = 50_000, 2**30  # in a file; and its bytes


@dataclass(frozen=True)
class Puzzle:
    """One decision, with what the judge expects of each legal move."""

    view: View
    points: dict[Move, float]  # in this round, above level
    errors: dict[Move, float]  # their standard errors

    @property
    def best(self) -> Move:
        return max(self.points, key=self.points.__getitem__)

    @property
    def kind(self) -> str:
        """One of `KINDS`. Picking is returning, giving, discarding or naming."""
        if self.view.phase != "play":
            return "picking"
        if len(self.view.hand) <= ENDING:
            return "endings"
        return "following" if self.view.pile else "leading"

    def loss(self, move: MoveLike) -> float:
        """The points that this legal move is behind the best."""
        return round(self.points[self.best] - self.points[self.view.check(move)], 6)

    @property
    def random_loss(self) -> float:
        """The exact loss of `random`, which is the mean over the legal moves."""
        return round(self.points[self.best] - statistics.fmean(self.points.values()), 6)

    def loss_error(self, move: MoveLike) -> float:
        """The standard error of that loss. The best move's is 0."""
        move, best = self.view.check(move), self.best
        return 0.0 if move == best else math.hypot(self.errors[best], self.errors[move])

    def is_best(self, move: MoveLike) -> bool:
        """Whether it is behind by no more than the error of that difference."""
        return self.loss(move) <= self.loss_error(move)


class PuzzleSet(Sequence[Puzzle]):
    """Each puzzle's game is replayed when it is first asked for."""

    def __init__(self, name: str, data: Data, path: Path) -> None:
        self.name = name
        self.path = os.path.realpath(path)  # of its file, which no result may replace
        self._entries = data["puzzles"]
        self._built: dict[int, Puzzle] = {}
        self.judge = checked_text(data["judge"])  # the versioned name of the bot that graded them
        self.digest = hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(number := range(len(self))[index], range):
            return [self[each] for each in number]
        if number not in self._built:
            self._built[number] = _puzzle_from(self._entries[number])
        return self._built[number]

    def __repr__(self) -> str:
        return f"<PuzzleSet {self.name}: {len(self):,} puzzles, model-labelled by {self.judge}>"

    @property
    def largest_loss(self) -> float:
        """Of any move."""
        points = ([grade[0] for grade in entry["moves"].values()] for entry in self._entries)
        return round(max(max(each) - min(each) for each in points), 6)


def load_puzzles(puzzles: StrPath | PuzzleSet = "standard") -> PuzzleSet:
    """Load a set of puzzles.

    Args:
        puzzles: `standard` or `house`, which are shipped, or a file from `make_puzzles`.

    Raises:
        ValueError: If there is no such set, or the name is both a shipped set's and a file's.
        BadFileError: If the file is damaged.
    """
    if isinstance(puzzles, PuzzleSet):
        return puzzles
    if isinstance(puzzles, str) and (name := usual_spelling(puzzles)) in SHIPPED:
        if Path(puzzles).is_file():
            raise ValueError(
                f"{puzzles} is both a shipped set and a file here; write ./{puzzles} for the file, "
                "or rename it to get the shipped set"
            )
        return shipped_set(name)
    if not (path := Path(puzzles).expanduser()).exists():
        raise ValueError(f"there are no puzzles {path}; choose from {', '.join(SHIPPED)}, or a set's file")
    return read_set(path)[0]


def shipped_set(name: str) -> PuzzleSet:
    """Load one of `SHIPPED`, whatever the current folder holds."""
    path = Path(__file__).with_name(f"{name}.json")
    return PuzzleSet(name, PUZZLES.read(path), path)


def read_set(path: Path) -> tuple[PuzzleSet, Data]:
    """With the data that it was read from. Every puzzle is checked now, before a model is paid for any."""
    data, where = PUZZLES.read(path, LARGEST_SET), ""
    try:
        puzzles = PuzzleSet(path.name, data, path)
        for number in range(as_count(len(puzzles), "the number of puzzles", 1, MOST_PUZZLES)):
            where = f"puzzle {number}: "
            puzzles[number]
    except KeyError as error:
        raise bad_file(path, "damaged", detail=f"{where}the field {error} is missing") from None
    except (TypeError, ValueError) as error:
        raise bad_file(path, "damaged", detail=f"{where}{error}") from None
    return puzzles, data


def _puzzle_from(entry: Data) -> Puzzle:
    game = Game.from_dict(entry["game"])
    view, graded, reach = game.view(game.turn or 0), entry["moves"], (game.rules.players - 1) / 2
    moves = {str(move): move for move in view.legal_moves()}
    if len(moves) < 2 or not isinstance(graded, dict) or graded.keys() != moves.keys():
        raise ValueError("its moves are not the legal ones of a position that offers a choice")
    for text, grade in graded.items():
        match grade:
            case [int() | float() as value, int() | float() as error] if abs(value) <= reach >= error >= 0:
                continue
        raise ValueError(
            f"{text} needs two numbers, its points within ±{reach} and their error, not {grade!r:.60}"
        )
    points = {move: float(graded[text][0]) for text, move in moves.items()}
    return Puzzle(view, points, {move: float(graded[text][1]) for text, move in moves.items()})


def write_set(path: Path, about: Data, entries: Sequence[Data]) -> None:
    """JSON with a line for each puzzle."""
    lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in entries)
    opening = json.dumps(PUZZLES.header | about).removesuffix("}")
    write_atomically(path, f'{opening}, "puzzles": [\n{lines}\n]}}\n'.encode())
