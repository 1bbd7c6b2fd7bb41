"""What the two commands that learn from a teacher share."""

import sys
from collections.abc import Callable
from pathlib import Path


def check_lesson(out: Path, steps: int, seed: int) -> None:
    """They write one file at their very end, which is a late time to fail."""
    for name, number, least in (("steps", steps, 1), ("seed", seed, 0)):
        if number < least:
            raise ValueError(f"--{name} must be {least} or more, not {number}")
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"--out must name a file in a folder that exists, not {out}")


def run_lesson(program: str, learn: Callable[[], float]) -> None:
    try:
        print(f"It agrees with its teacher on {learn():.1%} of decisions.")
    except (ValueError, OSError) as error:
        sys.exit(f"{program}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
