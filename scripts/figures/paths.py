"""The paths whose speed is measured, through public names alone, so that an earlier commit can run them too.

Run as a program, it times them on request: each line of its input names a path and the seconds to give it.
"""

import itertools
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from daifugo_env import BatchEnv, Step, env
from daifugo_env.arena import arena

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


def pick_each(legal: NDArray[Any], offsets: NDArray[Any], rng: np.random.Generator) -> NDArray[Any]:
    counts = offsets[1:] - offsets[:-1]
    return legal[offsets[:-1] + (rng.random(len(counts)) * counts).astype(np.int64)]


def batch_steps(games: int, **options: Any) -> Iterator[Step]:
    batch, rng = BatchEnv("standard", num_envs=games, seed=0, version=1, **options), np.random.default_rng(0)
    step = batch.reset()
    while True:
        step = batch.step(pick_each(step.legal, step.offsets, rng))
        yield step


def play_batch(games: int, **options: Any) -> Play:
    return (len(step.observation) for step in batch_steps(games, **options))


def play_with_features(games: int, **options: Any) -> Play:
    for step in batch_steps(games, skip_forced=True, **options):
        _ = step.move_features, step.state
        yield games


def play_vector(games: int, opponents: str, **options: Any) -> Play:
    envs = gymnasium.make_vec("daifugo_env:Daifugo-v1", games, opponents=opponents, **options)
    (_, info), rng = envs.reset(seed=0), np.random.default_rng(0)
    actions = info["action_mask"].shape[1]
    row_starts = np.arange(games + 1) * actions
    while True:
        cells = info["action_mask"].view(bool).ravel().nonzero()[0]
        _, _, terminated, _, info = envs.step(pick_each(cells, cells.searchsorted(row_starts), rng) % actions)
        yield games - int(terminated.sum())  # each end costs one step that only resets


def play_one_seat(opponents: str) -> Play:
    single = gymnasium.make("daifugo_env:Daifugo-v1", opponents=opponents)
    _, info = single.reset(seed=0)
    while True:
        _, _, terminated, _, info = single.step(random.choice(info["action_mask"].view(bool).nonzero()[0]))
        if terminated:
            _, info = single.reset()
        yield 1


def play_arena() -> Play:
    return (arena("selfplay-v0", "heuristic-v0", seed=seed).rounds for seed in itertools.count())


PATHS: dict[str, Callable[[], Play]] = {
    "features": lambda: play_with_features(1024),
    "features 4096": lambda: play_with_features(4096),
    "features on two threads": lambda: play_with_features(4096, threads=2),
    "vector": lambda: play_vector(1024, "normal-v0"),
    "vector 4096": lambda: play_vector(4096, "normal-v0"),
    "vector on two threads": lambda: play_vector(4096, "normal-v0", threads=2),
    "menu": lambda: play_vector(1024, "normal-v0", menu=32),
    "one seat": lambda: play_one_seat("normal-v0"),
    "arena": play_arena,
    "aec": lambda: play_aec(env(version=1)),
    "batch": lambda: play_batch(1024),
    "history": lambda: play_batch(1024, history=48),
}


def steps_a_second(play: Play, seconds: float) -> float:
    start, steps = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        steps += next(play)
    return steps / elapsed


def serve() -> None:
    plays: dict[str, Play] = {}
    for name, seconds in map(json.loads, sys.stdin):
        if name not in plays:
            plays[name] = PATHS[name]()
            # Compiles, and lets the games of a batch fall out of step with each other.
            if name == "arena":
                arena("selfplay-v0", "heuristic-v0", matches=8)
            else:
                sum(itertools.islice(plays[name], 100))
        print(steps_a_second(plays[name], seconds), flush=True)


if __name__ == "__main__":
    serve()
