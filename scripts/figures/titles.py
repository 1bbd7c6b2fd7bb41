"""Prints what each place is worth under UECda's rules once the titles that it leads to are counted."""

import numpy as np

from daifugo_env import BatchEnv, Rules, load_bot
from daifugo_env._support.arrays import Floats
from daifugo_env.bots import BatchBot
from daifugo_env.engine.rewards import place_reward

WITHOUT_TITLE = place_reward(np.arange(5), 5)


def transitions(bot: BatchBot, games: int = 1024, steps: int = 2000) -> Floats:
    """[title, place]: the chance of finishing there, with the bot in every seat."""
    batch = BatchEnv(Rules.preset("uecda", rounds=1000), games, seed=0, skip_forced=True)
    step, titles, counts = batch.reset(), np.full((games, 5), -1), np.zeros((5, 5), np.float32)
    for _ in range(steps):
        step = batch.step(bot.act_batch(step))
        ended = step.rewards.any(axis=1)
        before, places = titles[ended], np.abs(step.rewards[ended, :, None] - WITHOUT_TITLE).argmin(axis=2)
        np.add.at(counts, (before[before >= 0], places[before >= 0]), 1)
        titles[ended] = places
    return counts / counts.sum(axis=1, keepdims=True)


def long_run_values(chances: Floats) -> Floats:
    """Solves value = reward + chances @ value, with a mean of 0, and scales the span to 2."""
    values = np.linalg.solve(np.eye(5) - chances + 1 / 5, WITHOUT_TITLE)
    return 2 * values / (values[0] - values[-1])


if __name__ == "__main__":
    selfplay = load_bot("selfplay-v0")
    assert isinstance(selfplay, BatchBot)
    chances = transitions(selfplay)
    print(f"From a title to a place:\n{chances.round(2)}\nValues: {long_run_values(chances).round(2)}")
