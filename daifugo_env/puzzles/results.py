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
    """The move that a bot made in one puzzle, with its grade.

    Attributes:
        puzzle: The puzzle's number in its set, from 0.
        kind: The puzzle's kind.
        move: The move, in the notation.
        loss: How many points it is behind the best move.
        is_best: Whether the judge cannot tell it from the best move.
        random_loss: The exact loss of `random` on this puzzle. It is None from a file of version 1.
    """

    puzzle: int
    kind: str
    move: str
    loss: float
    is_best: bool
    random_loss: float | None

    @classmethod
    def of(cls, number: int, puzzle: Puzzle, move: Move) -> "Answer":
        """Grade a legal move in the puzzle that has this number."""
        return cls(
            number, puzzle.kind, str(move), puzzle.loss(move), puzzle.is_best(move), puzzle.random_loss
        )


class Source(NamedTuple):
    """The set that a score was made on. Its fields are those of `PuzzleSet`."""

    name: str
    judge: str
    digest: str
    largest_loss: float


def mean_of(values: Sequence[float], least: float, most: float, matches: int = 1) -> Estimate:
    """Return the mean of independent samples, with its 95% interval.

    Args:
        values: The samples.
        least: The least that one can be.
        most: The most that one can be.
        matches: How many matches make one sample.
    """
    return estimate(Measured(np.array(values, np.float64), least, most, matches))


class _Shown:
    """A result that shows itself in Jupyter."""

    def _repr_html_(self: Any) -> str:
        from .reports import result_as_html  # which builds on the results

        return result_as_html(self)


@dataclass(frozen=True)
class PuzzleScore(_Shown):
    """One bot's answers to a set of puzzles, and the figures that follow from them.

    `score_puzzles` makes one, and it shows itself in Jupyter.

    Attributes:
        bot: The bot's `name`, and the SHA-256 of each of its `weights` files.
        puzzles: The set's `name`, `judge`, `digest` and `largest_loss`.
        seed: The seed of the bot's random choices.
        planned: How many puzzles were to be asked. A run that stopped early has fewer answers.
        answers: For each puzzle that was answered, its number as `puzzle`, and its `kind`, `move`, `loss`,
            `is_best` and `random_loss`.
        versions: The versions of this package, NumPy, Numba and Python.
        replies: How a `TextBot`'s replies went, or None for any other bot.
        inputs: The files that were read, which no output may replace. They are never saved.
    """

    bot: Identity
    puzzles: Source
    seed: int
    planned: int
    answers: tuple[Answer, ...] = field(repr=False)
    versions: dict[str, str] = field(repr=False)
    replies: Replies | None = None
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def scores(self) -> tuple["PuzzleScore", ...]:
        """This score alone in a tuple, so that code can treat a score and a comparison alike."""
        return (self,)

    @property
    def loss(self) -> Estimate:
        """The mean number of points that the bot lost a decision, with its 95% interval."""
        return mean_of([each.loss for each in self.answers], 0, self.puzzles.largest_loss)

    @property
    def random_loss(self) -> float | None:
        """The exact loss of `random` on the same puzzles.

        It is None if there are no answers, or if the score is from a file of version 1.
        """
        losses = [each.random_loss for each in self.answers if each.random_loss is not None]
        return statistics.fmean(losses) if losses and len(losses) == len(self.answers) else None

    @property
    def best_moves(self) -> Estimate:
        """The share of answers that the judge cannot tell from its best move, with its 95% interval."""
        return mean_of([each.is_best for each in self.answers], 0, 1)

    @property
    def by_kind(self) -> dict[str, "PuzzleScore"]:
        """The score on each kind of puzzle: "leading", "following", "picking" and "endings"."""
        parts = {kind: tuple(each for each in self.answers if each.kind == kind) for kind in KINDS}
        return {kind: replace(self, answers=answers, replies=None) for kind, answers in parts.items()}


@dataclass(frozen=True)
class PuzzleComparison(_Shown):
    """Two bots' scores on the same set of puzzles.

    `compare_puzzles` makes one, or you can make one from two scores. It shows itself in Jupyter.

    Attributes:
        scores: The two scores.

    Raises:
        ValueError: If it is not given two scores on the same set.
    """

    scores: tuple[PuzzleScore, ...]

    def __post_init__(self) -> None:
        if len(self.scores) != 2 or self.scores[0].puzzles.digest != self.scores[1].puzzles.digest:
            raise ValueError("a comparison takes two scores on the same set of puzzles")

    @property
    def difference(self) -> Estimate:
        """The first's loss minus the second's, puzzle by puzzle. Below 0, the first is the better."""
        first, second = self.scores
        first_losses = {each.puzzle: each.loss for each in first.answers}
        second_losses = {each.puzzle: each.loss for each in second.answers}
        shared = [number for number in first_losses if number in second_losses]
        differences = [first_losses[number] - second_losses[number] for number in shared]
        largest = first.puzzles.largest_loss
        return mean_of(differences, -largest, largest)

    @property
    def by_kind(self) -> dict[str, "PuzzleComparison"]:
        """The comparison on each kind of puzzle."""
        first, second = (score.by_kind for score in self.scores)
        return {kind: PuzzleComparison((first[kind], second[kind])) for kind in KINDS}


PuzzleResult = PuzzleScore | PuzzleComparison
