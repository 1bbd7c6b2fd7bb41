"""Stable-Baselines3's MaskablePPO on the vector env: `python -m training.examples.maskable_ppo`."""

from typing import Any

import numpy as np
import tyro
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.vec_env import VecEnv

from daifugo_env import Decisions, Rules
from daifugo_env.arena import ArenaResult, arena, print_result
from daifugo_env.envs.sb3 import make_vec_env

RULES = Rules.preset("standard", rounds=1)
GAMES = 64
ROLLOUT = 1024


def new_model(games: VecEnv, seed: int, verbose: int = 1) -> MaskablePPO:
    return MaskablePPO(
        "MlpPolicy",
        games,
        gamma=1,
        n_steps=ROLLOUT // games.num_envs,
        batch_size=256,
        n_epochs=4,
        learning_rate=1e-3,
        seed=seed,
        verbose=verbose,
    )


class Trained:
    """The arena copies its players, so this holds the policy without the env and the buffers."""

    def __init__(self, policy: MaskableActorCriticPolicy) -> None:
        self.policy = policy

    def act_batch(self, decisions: Decisions) -> Any:
        masks = np.zeros((len(decisions.observation), RULES.num_actions), np.bool_)
        masks[decisions.owners, decisions.legal] = True
        return self.policy.predict(decisions.observation, action_masks=masks, deterministic=True)[0]


def main(steps: int = 119_808, opponent: str = "random", matches: int = 2000, seed: int = 0) -> ArenaResult:
    """Train against a table of one bot, then score the model in the arena.

    Args:
        steps: Decisions to learn from, in rollouts of 1,024.
        opponent: The bot in the other seats.
        matches: One-round matches in the final score.
        seed: For the network and the training deals.
    """
    model = new_model(make_vec_env(GAMES, RULES, opponent, skip_forced=True), seed)
    model.learn(steps, log_interval=10)
    return arena(Trained(model.policy), opponent, RULES, matches=matches, name="MaskablePPO", progress=True)


if __name__ == "__main__":
    print_result(tyro.cli(main))
