"""Random play and its timing, for the benchmarks."""

import random
import statistics
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from daifugo_env import BatchEnv, Step
from daifugo_env._support.arrays import Ints

Play = Iterator[int]  # plays a little further at each `next`, and gives the steps that it took


def play_aec(aec: Any) -> Play:
    aec.reset(seed=0)
    while True:
        steps = 0
        for _ in aec.agent_iter():
            observation, _, terminated, truncated, _ = aec.last()
            if terminated or truncated:
                aec.step(None)
            else:
                aec.step(random.choice(observation["action_mask"].view(bool).nonzero()[0]))
                steps += 1
        aec.reset()  # with a seed, texas_holdem would build its game anew
        yield steps


def pick_each(legal: Ints, offsets: Ints, rng: np.random.Generator) -> Ints:
    counts = offsets[1:] - offsets[:-1]
    return legal[offsets[:-1] + (rng.random(len(counts)) * counts).astype(np.int64)]


def batch_steps(games: int, threads: int) -> Iterator[Step]:
    batch, rng = BatchEnv("standard", num_envs=games, seed=0, threads=threads), np.random.default_rng(0)
    step = batch.reset()
    while True:
        step = batch.step(pick_each(step.legal, step.offsets, rng))
        yield step


def play_batch(games: int, threads: int = 1) -> Play:
    return (len(step.observation) for step in batch_steps(games, threads))


def steps_a_second(play: Play, seconds: float) -> float:
    start, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += next(play)
    return steps / elapsed


def median_rates(plays: dict[str, Play], seconds: float, runs: int) -> dict[str, float]:
    """The plays take turns, so that a busy moment on the machine does not fall on one of them alone."""
    for play in plays.values():
        next(play)  # compiles
    rates = [[steps_a_second(play, seconds) for play in plays.values()] for _ in range(runs)]
    return dict(zip(plays, map(statistics.median, zip(*rates, strict=True)), strict=True))
