"""Prints MaskablePPO's steps a second of CPU time with our `VecEnv` and without, as a Markdown table."""

import time
from statistics import median
from typing import Any

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common import env_util
from stable_baselines3.common.callbacks import BaseCallback

from daifugo_env.envs.sb3 import make_vec_env
from training.examples.maskable_ppo import GAMES, ROLLOUT, RULES, new_model

OPTIONS: dict[str, Any] = {"rules": RULES, "opponents": "normal-v0", "skip_forced": True}
RUNS = 5


class Stopwatch(BaseCallback):
    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        self.collected = time.process_time()


def one_seat() -> gymnasium.Env[Any, Any]:
    return gymnasium.make("daifugo_env:Daifugo-v1", **OPTIONS)


def rates(model: MaskablePPO) -> tuple[float, float]:
    """Over one rollout: while it is collected, and with the learning from it."""
    stopwatch, start = Stopwatch(), time.process_time()
    model.learn(ROLLOUT, stopwatch, reset_num_timesteps=False)
    return ROLLOUT / (stopwatch.collected - start), ROLLOUT / (time.process_time() - start)


if __name__ == "__main__":
    torch.set_num_threads(1)
    games = {
        "One one-seat env": env_util.make_vec_env(one_seat, 1),
        f"{GAMES} in `DummyVecEnv`": env_util.make_vec_env(one_seat, GAMES),
        f"{GAMES} in ours": make_vec_env(GAMES, **OPTIONS),
    }
    models = [new_model(each, seed=0, verbose=0) for each in games.values()]
    runs = [[rates(model) for model in models] for _ in range(1 + RUNS)][1:]  # in turn, after one to warm up
    print("| Games | Collecting | With learning |\n|---|--:|--:|")
    for name, measured in zip(games, zip(*runs, strict=True), strict=True):
        collecting, learning = map(median, zip(*measured, strict=True))
        print(f"| {name} | {collecting:,.0f} | {learning:,.0f} |")
