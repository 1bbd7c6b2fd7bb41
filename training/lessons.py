"""What the commands that make one network from others share."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daifugo_env import Decisions
from daifugo_env.bots import weights_files


def check_lesson(out: Path, steps: int, seed: int) -> None:
    """Refuse bad flags at the start. A lesson writes its one file at the end, which is late to fail."""
    if steps < 1:
        raise ValueError(f"--steps must be 1 or more, not {steps}")
    if seed < 0:
        raise ValueError(f"--seed must be 0 or more, not {seed}")
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"--out must name a file in a folder that exists, not {out}")


def check_not_a_bot(out: Path, bots: Iterable[str]) -> None:
    """Refuse to write over a file that one of these bots plays from."""
    for bot in bots:
        if out.exists() and any(out.samefile(file) for file in weights_files(bot)):
            raise ValueError(f"--out would replace the weights of {bot}; name another file")


def run_lesson(program: str, learn: Callable[[], float]) -> None:
    """Run a lesson as a command, and print how well it was learned. An error ends it with one line."""
    try:
        agreement = learn()
        print(f"It agrees with its teacher on {agreement:.1%} of decisions.")
    except (ValueError, OSError) as error:
        sys.exit(f"{program}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)  # as shells report Ctrl-C


def mean_of_last_tenth(figures: Sequence[float]) -> float:
    count = max(len(figures) // 10, 1)
    return float(np.mean(figures[-count:]))


def best_moves(decisions: Decisions, scores: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Return, for each legal move, whether it ties for the best score of its position."""
    best_scores = scores[decisions.best(scores)]
    return scores >= best_scores[decisions.owners] - 1e-4


def sample_actions(decisions: Decisions, logits: NDArray[Any], rng: np.random.Generator) -> NDArray[np.int64]:
    """Draw an action id for each position. Taking the best after Gumbel noise samples from the softmax."""
    noise = rng.gumbel(size=len(logits))
    return decisions.legal[decisions.best(logits + noise)]
