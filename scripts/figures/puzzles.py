"""The tables of docs/puzzles.md, which compare the two methods: `python -m scripts.figures.puzzles`."""

import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import tyro

from daifugo_env import Game, arena, learn, load_bot, puzzles
from daifugo_env.arena.estimates import Estimate

from .leaderboard import line

TABLE, SEED = "heuristic-v0", 7_600_000
# The deals that each bot plays: fewer for those that search.
DEALS = dict.fromkeys(("random-v0", "easy-v1", "normal-v1", "heuristic-v0", "selfplay-v1"), 1000)
DEALS |= {"hard-v1": 100, "expert-v1": 20}
DECISIONS, CHECKPOINTS = 1_048_576, (1, 4, 16)  # of one run; and in sixteenths of it


def main(out: Path = Path("runs/puzzles"), sets: tuple[str, ...] = ("standard", "house")) -> None:
    """Score ten agents both ways, and print Markdown.

    Args:
        out: A folder for the run and the results. What is already there is used again.
        sets: The first is compared with the arena. With none, only the arenas are played.
    """
    agents = {name: name for name in DEALS} | checkpoints(out)
    played = {
        name: kept(arena, out / f"{name}.json", partial(arena.arena, bot, TABLE, **arena_size(name)))
        for name, bot in agents.items()
    }
    ranking = sorted(agents, key=lambda name: -played[name].points.mean)
    scored = {
        name: [
            kept(puzzles, out / f"{name}-{each}.json", partial(puzzles.score_puzzles, bot, each))
            for each in sets
        ]
        for name, bot in agents.items()
    }
    if not sets:
        return
    print(line(["Agent", "Arena", "Rounds", *(f"Loss on `{each}`" for each in sets), "Best moves"]))
    for name in ranking:
        losses, best = (f"{each.loss:.3f}" for each in scored[name]), scored[name][0].best_moves
        print(line([name, str(played[name].points), f"{played[name].rounds:,}", *losses, f"{best.mean:.0%}"]))
    for score in scored[ranking[0]]:
        if score.random_loss is not None:
            print(f"Random moves lose exactly {score.random_loss:.3f} on `{score.puzzles.name}`.")

    def gaps(better: str, worse: str) -> tuple[Estimate, Estimate]:
        by_puzzles = puzzles.PuzzleComparison((scored[worse][0], scored[better][0]))
        return arena.ComparisonResult((played[better], played[worse])).difference, by_puzzles.difference

    print("\n" + line(["Pair", "Arena", "Puzzles", "Decisions: arena", "Decisions: puzzles"]))
    a_round = decisions_a_round()
    for better, worse in pairwise(ranking):
        in_arena, on_puzzles = gaps(better, worse)
        rounds, count = min(played[better].rounds, played[worse].rounds), scored[better][0].planned
        sizes = needed(in_arena, rounds * a_round), needed(on_puzzles, count)
        print(line([f"{better}, {worse}", str(in_arena), str(on_puzzles), *sizes]))
    separated = [each for pair in combinations(ranking, 2) if (each := gaps(*pair))[0].low > 0]
    verdicts = Counter(
        "agree" if gap.low > 0 else "disagree" if gap.high < 0 else "unsure" for _, gap in separated
    )
    print(f"\nThe arena separates {len(separated)} pairs: {dict(verdicts)}. {a_round:.1f} decisions a round.")


def arena_size(name: str) -> dict[str, Any]:
    return {"matches": 4 * DEALS.get(name, 1000), "seed": SEED}


def checkpoints(out: Path) -> dict[str, str]:
    files = {part: out / f"checkpoint-{part}.safetensors" for part in CHECKPOINTS}

    def keep(decisions: int, weights: Path) -> None:
        if file := files.get(16 * decisions // DECISIONS):
            shutil.copy(weights, file)

    if not all(file.exists() for file in files.values()):
        small: dict[str, Any] = {"width": 64, "head": 64, "games": 1024, "learning_rate": 0.008}
        learn.train(
            learn.Settings(out=out / "run", decisions=DECISIONS, seed=1, overwrite=True, **small), keep
        )
    return {file.stem: str(file) for file in files.values()}


def kept(module: Any, path: Path, measure: Callable[[], object]) -> Any:
    if not path.exists():
        module.save_json(measure(), path)
    return module.load_json(path)


def decisions_a_round(matches: int = 50) -> float:
    """That offer a choice, for one seat of the arena's table."""
    bot, count = load_bot(TABLE), 0
    for game in (Game("standard", seed) for seed in range(matches)):
        while game.turn is not None:
            count += len(game.legal_moves()) > 1
            game.play(bot.act(game.view(game.turn)))
    return count / (matches * game.rules.rounds * game.rules.players)


def needed(gap: Estimate, decisions: float) -> str:
    """For each agent, so that the interval is as wide as the gap. Unknown unless this one excludes 0."""
    if gap.low <= 0 <= gap.high:
        return f"over {decisions:,.0f}"
    return f"{float(f'{decisions * ((gap.high - gap.low) / 2 / gap.mean) ** 2:.2g}'):,.0f}"


if __name__ == "__main__":
    tyro.cli(main)
