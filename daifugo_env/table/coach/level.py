"""How accurately a seat has played, and where that puts it among the bots."""

from collections.abc import Iterable, Sequence
from math import ceil, floor
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from ..text.language import plural, tr
from ..text.words import level_name, sentence
from .ranking import GRADES
from .review import Review

# The levels' own accuracies, from `python -m scripts.figures.accuracy`.
SCALE = {"easy": 0.68, "normal": 0.80, "hard": 0.88, "expert": 0.95}
FEWEST, LATEST = 20, 300  # choices, for a level
NEAR = 0.2  # of the way from one level to the next


def accuracies(losses: Iterable[float], players: int) -> list[float]:
    """1 for the best move, down to 0 for a blunder. Points are scaled to a table of four."""
    return [max(1 - loss * 3 / (players - 1) / GRADES["blunder"], 0) for loss in losses]


class Level(NamedTuple):
    accuracy: float
    margin: float  # to either side, for 95%
    choices: int

    @classmethod
    def of(cls, accuracies: Sequence[float]) -> "Level | None":
        """From the latest, which come last. None if they are too few."""
        if len(latest := accuracies[-LATEST:]) < FEWEST:
            return None
        # With a best move and a blunder added, a short run of perfect play is not taken for certain.
        return cls(fmean(latest), 1.96 * stdev([*latest, 0, 1]) / len(latest) ** 0.5, len(latest))

    @property
    def steps(self) -> list[float]:
        """The least, the likeliest and the most on the scale: 0 is the first level, and 1 the next."""
        marks = [*SCALE.values()]
        ends = [2 * marks[0] - marks[1], *marks, 1]
        values = [self.accuracy - self.margin, self.accuracy, self.accuracy + self.margin]
        return np.interp(values, ends, range(-1, len(marks) + 1)).tolist()


def accuracy_note(review: Review, seat: int) -> str:
    """Of the match."""
    if not (found := accuracies(review.losses(seat), len(review.seats))):
        return tr("No accuracy: no choice was made without help.")
    choices = plural(len(found), "choice")
    return tr(
        "Accuracy: {accuracy:.0%}, over {choices} made without help.", accuracy=fmean(found), choices=choices
    )


def standing(level: Level) -> tuple[str, str]:
    """Where it stands among the bots, and how sure that is."""
    names, (least, likeliest, most) = [*map(level_name, SCALE)], level.steps

    def near(step: float) -> str:
        if step < -NEAR:
            return tr("below {level}", level=names[0])
        if abs(step - round(step)) <= NEAR or step > len(names) - 1:
            return tr("about {level}", level=names[min(round(step), len(names) - 1)])
        return tr("between {lower} and {upper}", lower=names[floor(step)], upper=names[ceil(step)])

    sureness = (
        tr("Sure") if most - least <= 1 else tr("Fairly sure") if most - least <= 2 else tr("A rough guess")
    )
    basis = tr(
        "{sureness}: {accuracy:.0%} ± {margin:.0%} over {choices}",
        sureness=sureness,
        accuracy=level.accuracy,
        margin=level.margin,
        choices=plural(level.choices, "choice"),
    )
    return sentence(near(likeliest)), basis
