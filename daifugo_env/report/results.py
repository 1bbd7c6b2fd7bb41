"""What a report found."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .._support.files import StrPath, write_atomically
from .._support.outputs import check_not_an_input
from ..arena.estimates import Estimate, Samples
from ..core.moves import Move
from ..markup.elements import as_html
from ..puzzles import Puzzle, PuzzleScore
from ..puzzles.results import mean_of
from .mistakes import NAMED, UNNAMED, Kind, Mistake


class Losses(NamedTuple):
    """What one kind of mistake costs, in points a decision over all the puzzles.

    Attributes:
        loss: What it costs the bot.
        times: How many times the bot made it.
        reference: What it costs `selfplay-v1`.
        difference: The bot's loss minus that of `selfplay-v1`, puzzle by puzzle.
    """

    loss: Estimate
    times: int
    reference: Estimate
    difference: Estimate


class Exhibit(NamedTuple):
    """A mistake that the page draws."""

    mistake: Mistake
    puzzle: Puzzle
    scores: dict[Move, float]  # the bot's own, if it has any


@dataclass(frozen=True, repr=False)
class Report:
    """What a bot does wrong on a set of puzzles. `make_report` makes one, and it shows itself in Jupyter.

    Attributes:
        name: The bot's name, with its version and without any local folder.
        score: Its score, with every answer.
        yardsticks: The shipped bots' scores on the same puzzles, by name.
        mistakes: Each of its moves that lost points, with the kind of mistake.
        reference_mistakes: The same for the shipped network that it is set beside.
        exhibits: The mistakes that the page draws, the worst first.
    """

    name: str
    score: PuzzleScore
    yardsticks: dict[str, PuzzleScore]
    mistakes: tuple[Mistake, ...]
    reference_mistakes: tuple[Mistake, ...]
    exhibits: tuple[Exhibit, ...] = field(compare=False)

    @cached_property
    def by_mistake(self) -> dict[str, Losses]:
        """What each kind of mistake costs, by the kind's name, with the costliest first.

        Each value has the bot's `loss`, how many `times` it made the mistake, the `reference` loss of
        `selfplay-v1`, and their `difference`. "No reason found" and "Too slight to call" always come last.
        """
        losses = {kind: self._losses(kind) for kind in (*NAMED, *UNNAMED)}
        costliest_first = sorted(NAMED, key=lambda kind: -losses[kind].loss.mean)
        return {kind.name: losses[kind] for kind in (*costliest_first, *UNNAMED)}

    def _losses(self, kind: Kind) -> Losses:
        own = self._by_puzzle(self.mistakes, kind)
        reference = self._by_puzzle(self.reference_mistakes, kind)
        most = self.score.puzzles.largest_loss
        return Losses(
            loss=mean_of(own.tolist(), 0, most),
            times=int(np.count_nonzero(own)),
            reference=mean_of(reference.tolist(), 0, most),
            difference=mean_of((own - reference).tolist(), -most, most),
        )

    def _by_puzzle(self, mistakes: tuple[Mistake, ...], kind: Kind) -> Samples:
        """Return the points that this kind lost on each puzzle that was answered."""
        lost = {each.puzzle: each.loss for each in mistakes if each.kind == kind}
        return np.array([lost.get(each.puzzle, 0) for each in self.score.answers], np.float64)

    def save(self, path: StrPath) -> None:
        """Write the report as one HTML file, which needs no network.

        Args:
            path: The file, which is replaced if it exists.

        Raises:
            ValueError: If that would replace the set of puzzles, or a file of the bot's.
        """
        from .page import document  # which builds on Report

        check_not_an_input(path, self.score.inputs)
        write_atomically(path, document(self).encode())

    def _repr_html_(self) -> str:
        from .page import draw_report  # which builds on Report

        return as_html(draw_report(self))

    def __repr__(self) -> str:
        return f"<Report on {self.name}: loses {self.score.loss:.3f} points a decision>"
