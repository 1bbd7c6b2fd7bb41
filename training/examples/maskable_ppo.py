"""Stable-Baselines3's MaskablePPO on the one-seat env: `python -m training.examples.maskable_ppo`."""

import gymnasium
import numpy as np
import tyro
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO

from daifugo_env import Rules
from daifugo_env.arena import ArenaResult, arena, print_result


def new_model(rules: Rules, opponent: str, seed: int, verbose: int = 1) -> MaskablePPO:
    env = gymnasium.make("daifugo_env:Daifugo-v0", rules=rules, opponents=opponent)
    return MaskablePPO(
        "MlpPolicy",
        env,
        gamma=1,
        n_steps=1024,
        batch_size=256,
        n_epochs=4,
        learning_rate=1e-3,
        seed=seed,
        verbose=verbose,
    )


def main(steps: int = 119_808, opponent: str = "random", matches: int = 2000, seed: int = 0) -> ArenaResult:
    """Train against a table of one bot, then score the model in the arena.

    Args:
        steps: Decisions to learn from, in rollouts of 1,024.
        opponent: The bot in the other seats.
        matches: One-round matches in the final score.
        seed: For the network and the training deals.
    """
    rules = Rules.preset("standard", rounds=1)
    model = new_model(rules, opponent, seed)
    model.learn(steps, log_interval=10)

    policy = model.policy  # The arena copies what a function refers to, so leave the env and buffers out.

    def choose(observation: NDArray[np.float32], mask: NDArray[np.bool_]) -> int:
        action, _ = policy.predict(observation, action_masks=mask, deterministic=True)
        return int(action)

    return arena(choose, opponent, rules, matches=matches, name="MaskablePPO", progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
