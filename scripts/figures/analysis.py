"""Print how well the expert's analysis repeats under another seed, and the cost of sampling games."""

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

PLAYERS = ("easy-v1", "normal-v1", "heuristic-v0", "selfplay-v1", "selfplay-v1")
SHARE = 0.04  # of a match's decisions that are analysed, so that few come from one round
GAMES = 256  # that are sampled from one view

Pair = tuple[Prospect, Prospect]


def decisions(rules: str, seed: int) -> Iterator[View]:
    """Yield the views at some of the real choices in matches between bots of mixed strength."""
    rng = random.Random(seed)
    for match in count(seed):
        game = Game(rules, match)
        bots = [load_bot(rng.choice(PLAYERS), match) for _ in range(game.rules.players)]
        while game.turn is not None:
            view = game.view(game.turn)
            if len(view.legal_actions()) > 1 and rng.random() < SHARE:
                yield view
            game.play(bots[view.seat].act(view))


def analysed_twice(view: View, seed: int) -> list[Pair]:
    """Return each move's prospect under two seeds."""
    first = cast(Analyst, load_bot("expert", 2 * seed)).analyse(view)
    second = cast(Analyst, load_bot("expert", 2 * seed + 1)).analyse(view)
    again = {prospect.moves: prospect for prospect in second}
    return [(prospect, again[prospect.moves]) for prospect in first]


def print_errors(pairs: list[Pair]) -> None:
    """Print how the two values of a move differ, in units of their error. True errors give a spread of 1."""
    z_scores = []
    for first, second in pairs:
        error = np.hypot(first.error, second.error)
        if error > 0:
            z_scores.append((first.points - second.points) / error)
    z = np.array(z_scores)
    print(f"z of {len(z):,} moves: standard deviation {z.std():.2f}, and {np.mean(abs(z) > 4):.2%} beyond 4")
    mean_error = np.mean([first.error for first, _ in pairs])
    forced = np.mean([first.forced for first, _ in pairs])
    print(f"The mean error is {mean_error:.4f}, and {forced:.1%} of moves are forced")


def print_false_marks(pairs: list[Pair]) -> None:
    """Print how often one analysis would mark a move that the other finds harmless."""
    harmless = []
    for pair in pairs:
        for one, other in (pair, pair[::-1]):
            if Option(one.moves, one.places, one.loss, one.loss_error).grade:
                harmless.append(other.loss < 0.05)
    share = np.mean(harmless)
    print(f"Of {len(harmless):,} moves that a review would mark, {share:.1%} cost under 0.05 again")


def seconds_to_start(views: list[View], sample: Callable[[View], list[Game]]) -> float:
    """Return the mean CPU time that it takes to sample games from a view, and start a batch from them."""
    batch = BatchEnv(views[0].rules, GAMES)
    start = process_time()
    for view in views:
        batch.reset(games=sample(view))
    return (process_time() - start) / len(views)


def print_sampling_time(views: list[View]) -> None:
    slow = seconds_to_start(views, lambda view: [view.sample_game(seed) for seed in range(GAMES)])
    quick = seconds_to_start(views, lambda view: view.sample_games(GAMES, 0))
    print(
        f"{GAMES} games and a reset: {1000 * quick:.0f} ms, {slow / quick:.0f} times as quick as one by one"
    )


def main(rules: str = "standard", positions: int = 400, seed: int = 7000) -> None:
    """Analyse each position twice, and print how the two analyses agree.

    Args:
        rules: A preset's name.
        positions: How many to analyse.
        seed: For the matches that they come from.
    """
    views = list(islice(decisions(rules, seed), positions))
    pairs = []
    for index, view in enumerate(views):
        pairs += analysed_twice(view, index)
    print_errors(pairs)
    print_false_marks(pairs)
    print_sampling_time(views[:20])


if __name__ == "__main__":
    tyro.cli(main)
