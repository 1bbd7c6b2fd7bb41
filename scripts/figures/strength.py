"""Prints the tables of strength in docs/bots.md. Each cell is one `daifugo arena` with `--seed 1000`."""

import tyro

from daifugo_env import Rules
from daifugo_env.arena import arena

PRESETS = ("simple", "standard", "tournament", "all-in")
SEED = 1000  # nothing was trained or tuned on its deals

# The bot, its opponents, the players, and the matches of four rounds under standard and under the others.
ROWS = [
    ("selfplay", "heuristic", 3, 300, 300),
    ("selfplay", "heuristic", 4, 300, 300),
    ("selfplay", "heuristic", 5, 300, 300),
    ("heuristic", "scripts.figures.plain:Plain", 4, 100, 100),
    ("selfplay", "scripts.figures.plain:Plain", 4, 100, 100),
    ("easy", "random", 4, 100, 100),
    ("normal", "easy", 4, 200, 200),
    ("hard", "normal", 4, 200, 200),
    ("hard", "heuristic", 4, 800, 200),
    ("expert", "hard", 4, 300, 120),
]


def main(bots: tuple[str, ...] = (), workers: int = 1) -> None:
    """Points a round above level, with 95% intervals.

    Args:
        bots: Only the rows of these bots.
        workers: Processes that play.
    """
    print("| One of | Against | Players | Matches | " + " | ".join(f"`{name}`" for name in PRESETS) + " |")
    print("|---|---|--:|--:|" + "--:|" * len(PRESETS))
    for bot, rival, players, standard, others in ROWS:
        if bot in bots or not bots:
            cells = []
            for preset in PRESETS:
                rules, matches = (
                    Rules.preset(preset, players=players),
                    standard if preset == "standard" else others,
                )
                cells.append(
                    f"{arena(bot, rival, rules, matches=matches, seed=SEED, workers=workers).points:+.2f}"
                )
            count = f"{others}" if standard == others else f"{others} ({standard} `standard`)"
            print(f"| `{bot}` | `{rival}` | {players} | {count} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    tyro.cli(main)
