"""Print what each place is worth under UECda's rules once the titles that it leads to are counted."""

import numpy as np

from daifugo_env import BatchEnv, Rules, load_bot
from daifugo_env._support.arrays import Floats
from daifugo_env.bots import BatchBot
from daifugo_env.engine.rewards import place_reward

PLACES = 5
WITHOUT_TITLE = place_reward(np.arange(PLACES), PLACES)  # what each place is paid in its own round
NO_TITLE = -1


def transitions(bot: BatchBot, games: int = 1024, steps: int = 2000) -> Floats:
    """Return the chance of each place for each title, as [title, place], with the bot in every seat."""
    batch = BatchEnv(Rules.preset("uecda", rounds=1000), games, seed=0, skip_forced=True)
    titles = np.full((games, PLACES), NO_TITLE)  # each seat's place in the round before
    counts = np.zeros((PLACES, PLACES), np.float32)
    step = batch.reset()
    for _ in range(steps):
        step = batch.step(bot.act_batch(step))
        ended = step.rewards.any(axis=1)
        places = np.abs(step.rewards[ended, :, None] - WITHOUT_TITLE).argmin(axis=2)  # read off the rewards
        before = titles[ended]
        titled = before != NO_TITLE
        np.add.at(counts, (before[titled], places[titled]), 1)
        titles[ended] = places
    return counts / counts.sum(axis=1, keepdims=True)


def long_run_values(chances: Floats) -> Floats:
    """Solve value = reward + chances @ value, with a mean of 0, and scale the span to 2."""
    values = np.linalg.solve(np.eye(PLACES) - chances + 1 / PLACES, WITHOUT_TITLE)
    return 2 * values / (values[0] - values[-1])


if __name__ == "__main__":
    selfplay = load_bot("selfplay-v0")
    assert isinstance(selfplay, BatchBot)
    chances = transitions(selfplay)
    print(f"From a title to a place:\n{chances.round(2)}\nValues: {long_run_values(chances).round(2)}")
