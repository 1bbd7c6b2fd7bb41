"""Prints each bot's CPU time for a move, as a Markdown table."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from daifugo_env import PRESETS, Game, Rules, load_bot
from daifugo_env.bots.adapters import prepare

TABLES = [*PRESETS.values(), Rules.preset("all-in", players=3, jokers=2)]


def milliseconds(name: str) -> list[float]:
    """The bot has every seat, for two rounds at each table. Forced moves count."""
    bot, times = load_bot(name), []
    for rules in TABLES:
        prepare(bot, rules, name)
        game = Game(rules.replace(rounds=2), seed=0)
        while game.turn is not None:
            view, start = game.view(game.turn), time.process_time()
            move = bot.act(view)
            times.append(1000 * (time.process_time() - start))
            game.play(move)
    return times


if __name__ == "__main__":
    print("| Bot | Mean | Longest |\n|---|--:|--:|")
    with threadpool_limits(1):
        for name in ("heuristic", "selfplay", "easy", "normal", "hard", "expert"):
            times = milliseconds(name)
            print(f"| `{name}` | {np.mean(times):.2f} ms | {max(times):.1f} ms |", flush=True)
