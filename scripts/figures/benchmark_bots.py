"""Print each bot's CPU time for a move, as a Markdown table."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from daifugo_env import PRESETS, Game, Rules, load_bot
from daifugo_env.runners.contract import prepare

from .markdown import heading, line

BOTS = ("heuristic-v0", "selfplay-v1", "selfplay-v2", "easy-v1", "normal-v1", "hard-v1", "expert-v1")
# Fewer players hold more cards, and have more moves.
LARGE_HANDS = [Rules.preset(name, players=n, jokers=2) for name in ("all-in", "local") for n in (2, 3)]
TABLES = [rules.replace(rounds=2) for rules in (*PRESETS.values(), *LARGE_HANDS)]
STANDARD_MATCHES = 10


def milliseconds(name: str, rules: Rules, seed: int) -> list[float]:
    """Return the CPU time of each move in a match where the bot has every seat. Forced moves count."""
    bots = [load_bot(name, seat) for seat in range(rules.players)]
    for bot in bots:
        prepare(bot, rules, name)
    game = Game(rules, seed)
    times = []
    while game.turn is not None:
        view = game.view(game.turn)
        start = time.process_time()
        move = bots[view.seat].act(view)
        times.append(1000 * (time.process_time() - start))
        game.play(move)
    return times


def main() -> None:
    standard: dict[str, list[float]] = {name: [] for name in BOTS}
    for seed in range(STANDARD_MATCHES):  # in turn, so that all meet the machine in the same state
        for name in BOTS:
            standard[name] += milliseconds(name, Rules(), seed)
    print(heading(["Bot"], ["Mean under `standard`", "Mean under all", "Longest"]))
    for name, usual in standard.items():
        everywhere = []
        for rules in TABLES:
            everywhere += milliseconds(name, rules, 0)
        longest = max(everywhere + usual)
        means = [f"{np.mean(times):.2f} ms" for times in (usual, everywhere)]
        print(line([f"`{name}`", *means, f"{longest:.1f} ms"]))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
