"""Stable-Baselines3's MaskablePPO on the menu: `python -m training.examples.maskable_ppo`."""

from typing import Any

import tyro
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

from daifugo_env.envs.sb3 import MenuPolicy, bot_from, make_vec_env

from .scoring import RULES, Scores, score


def new_model(games: VecEnv, seed: int, policy: Any = MenuPolicy) -> MaskablePPO:
    settings: dict[str, Any] = {"learning_rate": 4e-3, "n_steps": 32, "batch_size": 1024, "n_epochs": 2}
    return MaskablePPO(policy, games, gamma=1, gae_lambda=1, ent_coef=0.03, seed=seed, **settings)


def main(steps: int = 800_000, opponent: str = "heuristic", matches: int = 8000, seed: int = 0) -> Scores:
    """Train against a table of one bot, and then score the model.

    Args:
        steps: Decisions to learn from.
        opponent: The bot in the other seats.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    model = new_model(make_vec_env(128, RULES, opponent, menu=32, skip_forced=True), seed)
    return score(bot_from(model.learn(steps, progress_bar=True)), matches)


if __name__ == "__main__":
    tyro.cli(main)
