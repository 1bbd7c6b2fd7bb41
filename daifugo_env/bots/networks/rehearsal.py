"""A few real positions, on which a network from elsewhere is tried before anything depends on it."""

from collections.abc import Callable

import numpy as np

from ..._support.arrays import Floats
from ...batch.env import BatchEnv
from ...batch.step import Step
from ...encoding.decisions import Decisions

POSITIONS = 7  # no layer is likely to be of this size, so a wrong axis shows
TURNS = 9
ROUNDING = 1e-4  # of the largest logit, or of 1

Scorer = Callable[[Decisions], Floats]


def rehearsal_step(history: int) -> Step:
    """Return positions from the middle of a round, each with this many turns of history."""
    env = BatchEnv("standard", POSITIONS, seed=0, skip_forced=True, history=history)
    step = env.reset()
    for _ in range(TURNS):
        step = env.step(step.legal[step.offsets[1:] - 1])
    return step


def check_repeatable(name: str, score: Scorer, history: int) -> None:
    """Check that a network gives finite logits, and the same ones twice, since it will play as stateless."""
    step = rehearsal_step(history)
    logits = score(step)
    if not np.isfinite(logits).all():
        raise ValueError(f"{name} gives logits that are not finite")
    score(_last_of(step))  # which must work too
    if not _are_close(logits, score(step)):
        raise ValueError(
            f"{name} gives other logits when it is asked again: "
            "in eval mode a network must keep no memory and draw no random numbers"
        )


def check_separate(name: str, score: Scorer, history: int) -> None:
    """Check that a position's logits owe nothing to the other positions of its batch."""
    step = rehearsal_step(history)
    if not _are_close(score(step)[step.owners == POSITIONS - 1], score(_last_of(step))):
        raise ValueError(
            f"{name} gives a position other logits alone than in a batch: "
            "check how logits uses owners, and that any recurrent layer has batch_first=True"
        )


def score_alike(score: Scorer, other: Scorer, history: int, rounding: float = ROUNDING) -> bool:
    """Whether two networks give the same logits, to a batch and to one position."""
    step = rehearsal_step(history)
    return all(_are_close(score(each), other(each), rounding) for each in (step, _last_of(step)))


def _last_of(step: Step) -> Decisions:
    return step.select(np.arange(POSITIONS) == POSITIONS - 1)


def _are_close(logits: Floats, others: Floats, rounding: float = ROUNDING) -> bool:
    return bool(np.abs(logits - others).max() <= rounding * max(np.abs(logits).max(), 1))
