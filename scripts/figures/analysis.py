"""Prints how well the expert's analysis repeats under another seed, and the cost of sampling games."""

import random
from collections.abc import Callable, Iterator
from itertools import count, islice
from time import process_time
from typing import cast

import numpy as np
import tyro

from daifugo_env import BatchEnv, Game, View, load_bot
from daifugo_env.bots import Analyst, Prospect
from daifugo_env.table.coach.ranking import Option

PLAYERS = ("easy", "normal", "heuristic", "selfplay", "selfplay")
SHARE = 0.04  # of a match's decisions, so that few come from one round
GAMES = 256


def decisions(rules: str, seed: int) -> Iterator[View]:
    """From matches of mixed strength."""
    rng = random.Random(seed)
    for match in count(seed):
        game = Game(rules, match)
        bots = [load_bot(rng.choice(PLAYERS), match) for _ in range(game.rules.players)]
        while game.turn is not None:
            view = game.view(game.turn)
            if len(view.legal_actions()) > 1 and rng.random() < SHARE:
                yield view
            game.play(bots[view.seat].act(view))


def twice(view: View, seed: int) -> list[tuple[Prospect, Prospect]]:
    first, second = (cast(Analyst, load_bot("expert", 2 * seed + each)).analyse(view) for each in range(2))
    again = {each.moves: each for each in second}
    return [(each, again[each.moves]) for each in first]


def seconds_to_start(views: list[View], sample: Callable[[View], list[Game]]) -> float:
    batch, start = BatchEnv(views[0].rules, GAMES), process_time()
    for view in views:
        batch.reset(games=sample(view))
    return (process_time() - start) / len(views)


def main(rules: str = "standard", positions: int = 400, seed: int = 7000) -> None:
    views = list(islice(decisions(rules, seed), positions))
    pairs = [pair for index, view in enumerate(views) for pair in twice(view, index)]
    z = np.array([(a.points - b.points) / error for a, b in pairs if (error := np.hypot(a.error, b.error))])
    print(f"z of {len(z):,} moves: standard deviation {z.std():.2f}, and {np.mean(abs(z) > 4):.2%} beyond 4")
    errors, forced = np.mean([(a.error, a.forced) for a, _ in pairs], axis=0)
    print(f"The mean error is {errors:.4f}, and {forced:.1%} of moves are forced")
    both_ways = [*pairs, *((b, a) for a, b in pairs)]
    marked = [b.loss < 0.05 for a, b in both_ways if Option(a.moves, a.places, a.loss, a.loss_error).grade]
    print(f"Of {len(marked):,} moves that a review would mark, {np.mean(marked):.1%} cost under 0.05 again")
    slow = seconds_to_start(views[:20], lambda view: [view.sample_game(each) for each in range(GAMES)])
    quick = seconds_to_start(views[:20], lambda view: view.sample_games(GAMES, 0))
    print(
        f"{GAMES} games and a reset: {1000 * quick:.0f} ms, {slow / quick:.0f} times as quick as one by one"
    )


if __name__ == "__main__":
    tyro.cli(main)
