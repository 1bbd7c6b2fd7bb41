"""What a bot lost on a set. Each puzzle comes from a match of its own, and so is one sample."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..arena.estimates import Estimate, Measured, estimate
from ..arena.results import Identity
from ..core.moves import Move
from ..text.question import Replies
from .sets import KINDS, Puzzle


class Answer(NamedTuple):
    puzzle: int  # its number in the set
    kind: str
    move: str
    loss: float
    is_best: bool
    random_loss: float | None  # of the puzzle; None from a file of version 1

    @classmethod
    def of(cls, number: int, puzzle: Puzzle, move: Move) -> "Answer":
        return cls(
            number, puzzle.kind, str(move), puzzle.loss(move), puzzle.is_best(move), puzzle.random_loss
        )


class Source(NamedTuple):
    """Which set it was."""

    name: str
    judge: str
    digest: str
    largest_loss: float


def mean_of(values: Sequence[float], least: float, most: float, matches: int = 1) -> Estimate:
    return estimate(Measured(np.array(values, np.float64), least, most, matches))


class _Shown:
    """A result that shows itself in Jupyter."""

    def _repr_html_(self: Any) -> str:
        from .reports import result_as_html  # which builds on the results

        return result_as_html(self)


@dataclass(frozen=True)
class PuzzleScore(_Shown):
    bot: Identity
    puzzles: Source
    seed: int
    planned: int
    answers: tuple[Answer, ...] = field(repr=False)
    versions: dict[str, str] = field(repr=False)
    replies: Replies | None = None  # if the bot is a `TextBot`
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)  # the files read, never saved

    @property
    def scores(self) -> tuple["PuzzleScore", ...]:
        return (self,)

    @property
    def loss(self) -> Estimate:
        """Points lost a decision."""
        return mean_of([each.loss for each in self.answers], 0, self.puzzles.largest_loss)

    @property
    def random_loss(self) -> float | None:
        """The exact loss of `random` on the same puzzles. None with no answers, or from a file without it."""
        losses = [each.random_loss for each in self.answers if each.random_loss is not None]
        return statistics.fmean(losses) if losses and len(losses) == len(self.answers) else None

    @property
    def best_moves(self) -> Estimate:
        """The share of answers that the judge cannot tell from its best move."""
        return mean_of([each.is_best for each in self.answers], 0, 1)

    @property
    def by_kind(self) -> dict[str, "PuzzleScore"]:
        parts = {kind: tuple(each for each in self.answers if each.kind == kind) for kind in KINDS}
        return {kind: replace(self, answers=answers, replies=None) for kind, answers in parts.items()}


@dataclass(frozen=True)
class PuzzleComparison(_Shown):
    """Two bots' scores on the same set."""

    scores: tuple[PuzzleScore, ...]

    def __post_init__(self) -> None:
        if len(self.scores) != 2 or self.scores[0].puzzles.digest != self.scores[1].puzzles.digest:
            raise ValueError("a comparison takes two scores on the same set of puzzles")

    @property
    def difference(self) -> Estimate:
        """The first's loss minus the second's, puzzle by puzzle. Below 0, the first is the better."""
        first, second = ({each.puzzle: each.loss for each in score.answers} for score in self.scores)
        reach = self.scores[0].puzzles.largest_loss
        return mean_of([first[each] - second[each] for each in first if each in second], -reach, reach)

    @property
    def by_kind(self) -> dict[str, "PuzzleComparison"]:
        first, second = (score.by_kind for score in self.scores)
        return {kind: PuzzleComparison((first[kind], second[kind])) for kind in KINDS}


PuzzleResult = PuzzleScore | PuzzleComparison
