"""What the commands that make one network from others share."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from daifugo_env.bots import weights_files


def check_lesson(out: Path, steps: int, seed: int) -> None:
    """They write one file at their very end, which is a late time to fail."""
    for name, number, least in (("steps", steps, 1), ("seed", seed, 0)):
        if number < least:
            raise ValueError(f"--{name} must be {least} or more, not {number}")
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"--out must name a file in a folder that exists, not {out}")


def check_not_a_bot(out: Path, bots: Iterable[str]) -> None:
    """Refuse to write over a file that one of these bots plays from."""
    for bot in bots:
        if out.exists() and any(map(out.samefile, weights_files(bot))):
            raise ValueError(f"--out would replace the weights of {bot}; name another file")


def run_lesson(program: str, learn: Callable[[], float]) -> None:
    try:
        print(f"It agrees with its teacher on {learn():.1%} of decisions.")
    except (ValueError, OSError) as error:
        sys.exit(f"{program}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
