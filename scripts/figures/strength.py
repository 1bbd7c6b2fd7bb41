"""Print the tables of strength in docs/bots.md. Each cell is one `daifugo arena` with `--seed 4000`."""

import tyro

from daifugo_env import Rules
from daifugo_env.arena import arena

from .markdown import heading, line

PRESETS = ("simple", "standard", "tournament", "all-in", "president", "party", "local")
SEED = 4000  # nothing was trained or tuned on its deals

# The bot, its opponents, the players, and the matches of four rounds under standard and under the others.
ROWS = [
    ("selfplay-v2", "selfplay-v1", 2, 4096, 4096),
    ("selfplay-v2", "selfplay-v1", 3, 4200, 4200),
    ("selfplay-v2", "selfplay-v1", 4, 32_768, 8192),
    ("selfplay-v2", "selfplay-v1", 5, 8000, 8000),
    ("selfplay-v1", "selfplay-v0", 4, 4096, 4096),
    ("selfplay-v2", "heuristic-v0", 3, 1200, 1200),
    ("selfplay-v2", "heuristic-v0", 4, 2048, 2048),
    ("selfplay-v2", "heuristic-v0", 5, 3200, 3200),
    ("easy-v1", "random-v0", 4, 1024, 1024),
    ("normal-v1", "easy-v1", 4, 2048, 2048),
    ("hard-v1", "normal-v1", 4, 1024, 1024),
    ("expert-v1", "hard-v1", 4, 240, 120),
    ("expert-v1", "selfplay-v0", 4, 640, 0),
]


def main(bots: tuple[str, ...] = (), workers: int = 1) -> None:
    """Print the points a round above level, with 95% intervals.

    Args:
        bots: The bots whose rows are played. By default, all.
        workers: Processes that play.
    """
    print(heading(["One of", "Against"], ["Players", "Matches", *(f"`{name}`" for name in PRESETS)]))
    for bot, rival, players, standard, others in ROWS:
        if bots and bot not in bots:
            continue
        cells = []
        for preset in PRESETS:
            matches = standard if preset == "standard" else others
            if matches == 0:
                cells.append("")
                continue
            rules = Rules.preset(preset, players=players)
            result = arena(bot, rival, rules, matches=matches, seed=SEED, workers=workers)
            cells.append(f"{result.points:+.2f}")
        count = f"{others:,} ({standard:,} `standard`)" if 0 < others < standard else f"{standard:,}"
        print(line([f"`{bot}`", f"`{rival}`", str(players), count, *cells]), flush=True)


if __name__ == "__main__":
    tyro.cli(main)
