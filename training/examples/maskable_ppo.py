"""Stable-Baselines3's MaskablePPO on the menu: `python -m training.examples.maskable_ppo`.

With `--out FILE` it keeps the weights, which sit down as `training.examples.maskable_ppo:load@FILE`.
"""

from pathlib import Path
from typing import Any

import tyro
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv

# isort: split
# Torch comes second, so that a missing library is named by the install that brings both.
from safetensors.torch import load_file, save_file

from daifugo_env import Decisions, load_bot
from daifugo_env.envs.sb3 import MenuPolicy, bot_from, make_vec_env

from .scoring import RULES, Scores, score

MENU = 32


class Counted:
    """An opponent that counts its decisions. Like any bot that takes batches, it gets no forced ones."""

    shareable = True

    def __init__(self, name: str, seed: int) -> None:
        self.bot: Any = load_bot(name, seed)
        if not hasattr(self.bot, "act_batch"):
            raise ValueError(f"--decisions needs an opponent that plays in batches, and {name} does not")
        self.decisions = 0

    def act_batch(self, decisions: Decisions) -> Any:
        self.decisions += len(decisions.observation)
        return self.bot.act_batch(decisions)


def new_model(games: VecEnv, seed: int, policy: Any = MenuPolicy) -> MaskablePPO:
    settings: dict[str, Any] = {"learning_rate": 4e-3, "n_steps": 32, "batch_size": 1024, "n_epochs": 2}
    return MaskablePPO(policy, games, gamma=1, gae_lambda=1, ent_coef=0.03, seed=seed, **settings)


def load(path: Path) -> Any:
    """Return a bot that plays with the weights that `--out` kept."""
    model = new_model(make_vec_env(128, RULES, "random", menu=MENU), seed=0)
    model.policy.load_state_dict(load_file(path))
    return bot_from(model)


def main(
    steps: int = 800_000,
    opponent: str = "heuristic",
    matches: int = 8000,
    seed: int = 0,
    decisions: int | None = None,
    rounds: int = 1,
    out: Path | None = None,
) -> Scores:
    """Train against a table of one bot, and then score the model.

    Args:
        steps: Decisions to learn from.
        opponent: The bot in the other seats.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
        decisions: Stop sooner, within a budget that counts every seat's decisions, as the leaderboard does.
        rounds: In each training match. Titles and tribute begin with the second.
        out: A .safetensors file to keep the weights in.
    """
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    others: Any = opponent if decisions is None else Counted(opponent, seed)
    games = make_vec_env(128, RULES.replace(rounds=rounds), others, menu=MENU, skip_forced=True)
    model = new_model(games, seed)

    def is_within_budget(*_: object) -> bool:
        """Asked after each step. On False, the rollout under way is dropped, and nothing learns from it."""
        return decisions is None or model.num_timesteps + others.decisions <= decisions

    model.learn(steps, is_within_budget, progress_bar=True)
    if out:
        save_file(model.policy.state_dict(), out)
    return score(bot_from(model), matches)


if __name__ == "__main__":
    tyro.cli(main)
