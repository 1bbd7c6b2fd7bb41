"""How accurately a seat has played, and where that puts it among the bots."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import ceil, floor
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...arena.estimates import Estimate, Measured, estimate
from ...bots import TIERS
from ...core.rules import PRESETS, Rules
from ..text.language import plural, tr
from ..text.words import level_name, sentence
from .ranking import GRADES
from .review import Review

YARDSTICKS = ("easy-v1", "normal-v1", "hard-v1", "expert-v1")  # the versions that stand for `TIERS`
# The accuracy of each of those, from `python -m scripts.figures.accuracy`. More rules mean harder choices.
SCALES = {
    "simple": (0.758, 0.868, 0.918, 0.962),
    "standard": (0.695, 0.824, 0.909, 0.968),
    "local": (0.662, 0.715, 0.837, 0.923),
}
FEWEST = 20  # choices that a level needs
LATEST = 300  # choices that a level is found from
NEAR = 0.2  # Within this share of the way from one tier to the next, a level is "about" that tier.


def accuracies(losses: Iterable[float], players: int) -> list[float]:
    """Return the accuracy of each choice from its cost: 1 for the best move, down to 0 for a blunder."""
    # With four players, first place is three points above last. Other tables' costs are scaled to that.
    scaled = [loss * 3 / (players - 1) for loss in losses]
    return [max(1 - loss / GRADES["blunder"], 0) for loss in scaled]


@cache
def scale_for(rules: Rules) -> tuple[float, ...]:
    """Return the tiers' accuracies under the measured preset that has the nearest number of house rules."""
    count = _switches_on(rules)
    nearest = min(SCALES, key=lambda name: abs(_switches_on(PRESETS[name]) - count))
    return SCALES[nearest]


def _switches_on(rules: Rules) -> int:
    return sum(value is True for value in rules.to_dict().values())


class Level(NamedTuple):
    """A seat's accuracy over its latest choices, beside the bots' own."""

    accuracy: Estimate
    choices: int  # how many it was found from
    scale: Sequence[float]  # what each of `TIERS` would be expected to score in the same matches

    @classmethod
    def of(cls, choices: Sequence[tuple[float, Rules]]) -> "Level | None":
        """Find the level from each choice's accuracy, the latest last. Return None if they are too few."""
        latest = choices[-LATEST:]
        if len(latest) < FEWEST:
            return None
        scores = Measured(np.array([score for score, _ in latest], float), least=0, most=1, matches=1)
        scale = np.mean([scale_for(rules) for _, rules in latest], axis=0)
        return cls(estimate(scores), len(latest), scale.tolist())

    @property
    def steps(self) -> list[float]:
        """The least, the likeliest and the most level, where 0 is the first of `TIERS` and 1 the next."""
        # The scale goes on for a step at each end: down by as much as its first step, and up to 100%.
        below_first = 2 * self.scale[0] - self.scale[1]
        marks = [below_first, *self.scale, 1]
        values = [self.accuracy.low, self.accuracy.mean, self.accuracy.high]
        return np.interp(values, marks, range(-1, len(TIERS) + 1)).tolist()


def accuracy_note(review: Review, seat: int) -> str:
    """Give the seat's accuracy in the match, and say how many choices it leaves out, if any."""
    found = accuracies(review.losses(seat), len(review.seats))
    helped = len(review.losses(seat, helped=True))
    if not found and helped:
        return tr("No accuracy is given: every choice came after a hint or an undo.")
    if not found:
        return tr("No accuracy is given: there was no real choice to make.")
    words = {"accuracy": fmean(found), "choices": plural(len(found), "choice"), "helped": helped}
    if helped:
        return tr(
            "Accuracy: {accuracy:.0%} over {choices}, leaving out {helped} after a hint or an undo.", **words
        )
    return tr("Accuracy: {accuracy:.0%} over {choices}.", **words)


def standing(level: Level) -> tuple[str, str]:
    """Return two lines: where a level stands among the bots, and how sure that is."""
    least, likeliest, most = level.steps
    if most - least <= 1:
        sureness = tr("Sure")
    elif most - least <= 2:
        sureness = tr("Fairly sure")
    else:
        sureness = tr("A rough guess")
    basis = tr(
        "{sureness}: {accuracy:.0%} ({low:.0%} to {high:.0%}), {choices}",
        sureness=sureness,
        accuracy=level.accuracy.mean,
        low=level.accuracy.low,
        high=level.accuracy.high,
        choices=plural(level.choices, "choice"),
    )
    return sentence(_among_tiers(likeliest)), basis


def _among_tiers(step: float) -> str:
    names = [level_name(tier) for tier in TIERS]
    if step < -NEAR:
        return tr("below {level}", level=names[0])
    if step > len(names) - 1:
        return tr("about {level}", level=names[-1])
    if abs(step - round(step)) <= NEAR:
        return tr("about {level}", level=names[round(step)])
    return tr("between {lower} and {upper}", lower=names[floor(step)], upper=names[ceil(step)])
