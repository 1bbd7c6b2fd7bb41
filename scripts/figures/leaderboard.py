"""Print the leaderboard of docs/evaluating.md: `python -m scripts.figures.leaderboard easy normal hard`."""

from collections.abc import Iterable
from pathlib import Path

import tyro

from daifugo_env.arena import BenchmarkResult, benchmark, save_json
from daifugo_env.arena.suite import DEALS


def main(bots: list[str], /, deals: int = DEALS, workers: int = 1, out: Path | None = None) -> None:
    """Run the benchmark for each bot, and print a Markdown table, best first.

    Args:
        bots: Names of bots.
        deals: Deals in each arena of the suite.
        workers: Processes that play.
        out: A folder in which to keep each bot's results as JSON.
    """
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
    results = []
    for bot in bots:
        results.append(benchmark(bot, deals=deals, workers=workers, progress=True))
        if out is not None:
            save_json(results[-1], out / f"{Path(bot).stem}.json")
    print(markdown_table(results))


def markdown_table(results: list[BenchmarkResult]) -> str:
    opponents = [f"Against `{name}`" for name in results[0].by_opponent]
    lines = [line(["Bot", "Score", *opponents, "Rounds"]), line(["---", *["---:"] * (len(opponents) + 2)])]
    for result in sorted(results, key=lambda result: -result.score.mean):
        parts = [f"{points:+.2f}" for points in result.by_opponent.values()]
        rounds = sum(arena.rounds for arena in result.arenas)
        lines.append(line([f"`{result.bot.name}`", f"**{result.score:+.2f}**", *parts, f"{rounds:,}"]))
    return "\n".join(lines)


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    tyro.cli(main)
