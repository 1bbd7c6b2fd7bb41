"""A user's script, which `test_copies.py` runs as `__main__`. It trains, scores, trains and scores."""

import enum
import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np

from daifugo_env import Rules
from daifugo_env.arena import arena
from daifugo_env.runners.seating import as_bot

RULES = Rules.preset("standard", rounds=1)
weights = np.zeros(2)  # which training changes in place
luck = np.random.default_rng(0)


class Style(enum.Enum):
    PASSES, SHEDS = range(2)

    def choose(self, moves):
        return moves[-1] if self is Style.SHEDS and weights[1] else moves[0]


class Mine:
    games = 0

    def prepare(self, rules):
        Mine.games += 1

    def act(self, view):
        moves = view.legal_moves()
        if luck.random() < 0.1:
            return moves[0]
        return Style(int(weights[0])).choose(moves)


def everything():
    """Return all of the script's that a copy could disturb."""
    methods = [id(each) for each in (Mine.act, Mine.prepare, Style.choose, Style.SHEDS)]
    return methods, Mine.games, luck.bit_generator.state, Mine.act.__globals__ is globals()


def main():
    bot = Mine()
    scores = []
    with (
        ThreadPoolExecutor(2) as threads,
        ProcessPoolExecutor(
            1, multiprocessing.get_context("spawn")
        ) as process,  # which outlasts the training
    ):
        for trained in (0, 1, 0):
            weights[:] = trained
            before = everything()
            results = [
                arena(bot, "random", RULES, matches=24, executor=each) for each in (None, threads, process)
            ]
            as_bot("__main__:Mine", seed=1)
            assert everything() == before
            scores.append([result.points.mean for result in results])
    json.dump(scores, sys.stdout)


if __name__ == "__main__":
    main()
