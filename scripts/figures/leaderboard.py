"""Score bots on a share of the suite's deals: `python -m scripts.figures.leaderboard hard-v1 --share 0.15`.

With `--out` it keeps the results, from which `daifugo enter` makes an entry for docs/leaderboard.md.
"""

from pathlib import Path

import tyro

from daifugo_env.arena import ArenaResult, BenchmarkResult, benchmark, save_json
from daifugo_env.arena.suite import SUITE, TRACKS

from .markdown import heading, line


def main(bots: list[str], /, share: float = 1, workers: int = 1, out: Path | None = None) -> None:
    """Run the benchmark for each bot, and print a Markdown table, best first.

    Args:
        bots: Names of bots.
        share: Of each track's usual deals, to save time with a bot that searches.
        workers: Processes that play.
        out: A folder in which to keep each bot's results as JSON.
    """
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
    results = []
    for bot in bots:
        arenas: list[ArenaResult] = []
        for name, track in TRACKS.items():
            deals = max(round(share * track.deals), 2)
            arenas += benchmark(bot, track=name, deals=deals, workers=workers).arenas
        results.append(BenchmarkResult(SUITE, tuple(arenas)))
        if out is not None:
            save_json(results[-1], out / f"{Path(bot).stem}.json")
    print(markdown_table(results))


def markdown_table(results: list[BenchmarkResult]) -> str:
    columns = [f"`{track}`" for track in TRACKS]
    spec = "+.3f"
    lines = [heading(["Bot"], ["Score", *columns, "Rounds"])]
    for result in sorted(results, key=lambda result: -result.score.mean):
        parts = [format(points, spec) for points in result.by_track.values()]
        rounds = sum(arena.rounds for arena in result.arenas)
        lines.append(line([f"`{result.bot.name}`", f"**{result.score:{spec}}**", *parts, f"{rounds:,}"]))
    return "\n".join(lines)


if __name__ == "__main__":
    tyro.cli(main)
