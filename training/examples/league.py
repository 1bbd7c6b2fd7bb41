"""A small league with MaskablePPO: `python -m training.examples.league`.

Each generation trains against a pool of all before it. As in prioritised fictitious self-play, those that
it does worst against are drawn most often.
"""

import copy
import math
from typing import Any

import tyro

from daifugo_env.arena import arena
from daifugo_env.envs.sb3 import bot_from, make_vec_env

from .maskable_ppo import new_model
from .scoring import RULES, Scores, score

SHARPNESS = 4  # a quarter of a point a round worse makes an opponent e times as likely


def main(generations: int = 4, steps: int = 100_000, matches: int = 8000, seed: int = 0) -> Scores:
    """Train one generation after another, and score the last.

    Args:
        generations: How many to train.
        steps: Decisions that each generation learns from.
        matches: One-round matches in each score.
        seed: For the network and the training deals.
    """
    newest: Any = "heuristic"
    pool: dict[Any, float] = {newest: 1}  # each opponent, and the weight by which it is drawn
    games = make_vec_env(128, RULES, pool, menu=32, skip_forced=True)
    model = new_model(games, seed)
    for generation in range(1, generations + 1):
        model.learn(steps, reset_num_timesteps=False)
        frozen = copy.deepcopy(bot_from(model))  # The model itself goes on learning.
        points = {
            rival: arena(frozen, rival, RULES, matches=matches, seed=generation).points for rival in pool
        }
        print(f"Generation {generation} against the last: {points[newest]}")
        pool = {rival: math.exp(-SHARPNESS * points[rival].mean) for rival in pool}
        newest = frozen
        pool[newest] = 1
        games.set_attr("opponents", pool)  # They play each game's next match.
    return score(newest, matches)


if __name__ == "__main__":
    tyro.cli(main)
