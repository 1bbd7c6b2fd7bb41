"""Start-up time, and how memory and time grow with the batch and the match. Prints a Markdown table.

    python -m scripts.figures.benchmark_scale

It reads memory from /proc, so it needs Linux.
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from daifugo_env import BatchEnv, env

from .markdown import heading, line
from .paths import play_aec, play_batch, play_with_features, steps_a_second

Row = tuple[str, str]
Result = TypeVar("Result")

FIRST_STEP = """
from daifugo_env import env
aec = env()
aec.reset(seed=0)
aec.step(aec.last()[0]["action_mask"].argmax())
"""


def run_python(cache: str, *arguments: str) -> tuple[float, bool]:
    """Seconds from start to exit, and whether it said that it was compiling."""
    start = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | {"NUMBA_CACHE_DIR": cache},
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start, b"compiling" in ended.stderr


def start_up() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        seconds, compiled = run_python(cache, "-m", "daifugo_env", "--help")
        yield (
            "`daifugo --help`, cold cache",
            f"{seconds:.2f} s, {'compiles' if compiled else 'compiles nothing'}",
        )
        seconds, _ = run_python(cache, "-c", FIRST_STEP)
        yield "Import, `env()` and a step, cold cache", f"{seconds:.1f} s"
        seconds = statistics.median(run_python(cache, "-c", FIRST_STEP)[0] for _ in range(3))
        yield "The same, warm cache", f"{seconds:.2f} s"


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def in_new_process(measure: Callable[[int], Result], games: int) -> Result:
    """Memory that an earlier measurement freed would be used again, and so not counted."""
    with get_context("spawn").Pool(1) as pool:
        return pool.apply(measure, (games,))


def batch_cost(games: int) -> tuple[float, float]:
    """Megabytes beyond start-up, and nanoseconds for one decision, with features and a history."""
    next(play_with_features(1, history=48))
    before, play = megabytes(), play_with_features(games, history=48)
    most = max(megabytes() for _ in islice(play, 40))  # by then the games are out of step with each other
    return most - before, 1e9 / statistics.median(steps_a_second(play, 0.5) for _ in range(3))


def growth(games: int) -> float:
    """Megabytes gained in ten million steps, after a million."""
    play = play_batch(games)
    sum(islice(play, 10**6 // games))
    before = megabytes()
    sum(islice(play, 10**7 // games))
    return megabytes() - before


def scale() -> Iterator[Row]:
    for games in (1024, 10_240, 102_400):
        memory, nanoseconds = in_new_process(batch_cost, games)
        yield (
            f"`BatchEnv` with features and histories, {games:,} games",
            f"{memory:,.0f} MB, {nanoseconds / 1000:.1f} µs a decision",
        )
    yield "Ten million steps of 1,024 games", f"{in_new_process(growth, 1024):+.1f} MB"

    for rounds in (4, 1000):
        play = play_aec(env(rounds=rounds))
        rate = statistics.median(steps_a_second(play, 0.5) for _ in range(3))
        yield f"AEC env, matches of {rounds:,} rounds", f"{1e6 / rate:.1f} µs a step"

    start = time.perf_counter()
    try:
        BatchEnv(num_envs=10**10)
    except MemoryError as error:
        yield "A batch too large", f"refused in {1e3 * (time.perf_counter() - start):.1f} ms: {error}"


if __name__ == "__main__":
    print(heading(["What", "Measured"]))
    for part in (start_up, scale):
        for what, measured in part():
            print(line([what, measured]), flush=True)
