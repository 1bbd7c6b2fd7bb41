"""Print the tables of docs/puzzles.md, on puzzles and the arena: `python -m scripts.figures.puzzles`."""

import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import tyro

from daifugo_env import Game, Rules, arena, learn, load_bot, puzzles
from daifugo_env.arena.estimates import Estimate

from .markdown import line

TABLE = "heuristic-v0"  # the bot in the other seats
SEED = 7_600_000
# The deals that each bot plays: fewer for those that search.
WITHOUT_SEARCH = ("random-v0", "easy-v1", "normal-v1", "heuristic-v0", "selfplay-v1", "selfplay-v2")
DEALS = dict.fromkeys(WITHOUT_SEARCH, 1000) | {"hard-v1": 100, "expert-v1": 20}
DECISIONS = 1_048_576  # of the training run
CHECKPOINTS = (1, 4, 16)  # in sixteenths of that run


def main(out: Path = Path("runs/puzzles"), sets: tuple[str, ...] = ("standard", "house")) -> None:
    """Score eleven agents both ways, and print Markdown.

    Args:
        out: A folder for the run and the results. What is already there is used again.
        sets: The sets of puzzles. The first is compared with the arena. With none, only arenas are played.
    """
    agents = {name: name for name in DEALS} | checkpoints(out)
    played = {}
    scored = {}
    for name, bot in agents.items():
        play = partial(arena.arena, bot, TABLE, **arena_size(name))
        played[name] = kept(arena, out / f"{name}.json", play)
        scored[name] = [
            kept(puzzles, out / f"{name}-{each}.json", partial(puzzles.score_puzzles, bot, each))
            for each in sets
        ]
    if not sets:
        return
    ranking = sorted(agents, key=lambda name: -played[name].points.mean)
    print_agents(ranking, played, scored, sets)
    print_pairs(ranking, played, {name: scores[0] for name, scores in scored.items()})


def print_agents(
    ranking: list[str],
    played: dict[str, arena.ArenaResult],
    scored: dict[str, list[puzzles.PuzzleScore]],
    sets: tuple[str, ...],
) -> None:
    """Print each agent's points in the arena, and its loss on each set."""
    print(line(["Agent", "Arena", "Rounds", *(f"Loss on `{each}`" for each in sets), "Best moves"]))
    for name in ranking:
        losses = [f"{score.loss:.3f}" for score in scored[name]]
        best = scored[name][0].best_moves
        print(line([name, str(played[name].points), f"{played[name].rounds:,}", *losses, f"{best.mean:.0%}"]))
    for score in scored[ranking[0]]:
        if score.random_loss is not None:
            print(f"Random moves lose exactly {score.random_loss:.3f} on `{score.puzzles.name}`.")


def print_pairs(
    ranking: list[str], played: dict[str, arena.ArenaResult], scored: dict[str, puzzles.PuzzleScore]
) -> None:
    """Print the gap between neighbours by each method, and how often the two agree on any pair."""

    def gaps(better: str, worse: str) -> tuple[Estimate, Estimate]:
        in_arena = arena.ComparisonResult((played[better], played[worse]))
        on_puzzles = puzzles.PuzzleComparison((scored[worse], scored[better]))  # The better one loses less.
        return in_arena.difference, on_puzzles.difference

    print("\n" + line(["Pair", "Arena", "Puzzles", "Decisions: arena", "Decisions: puzzles"]))
    a_round = decisions_a_round()
    for better, worse in pairwise(ranking):
        in_arena, on_puzzles = gaps(better, worse)
        rounds = min(played[better].rounds, played[worse].rounds)
        sizes = [needed(in_arena, rounds * a_round), needed(on_puzzles, scored[better].planned)]
        print(line([f"{better}, {worse}", str(in_arena), str(on_puzzles), *sizes]))

    verdicts: Counter[str] = Counter()
    for better, worse in combinations(ranking, 2):
        in_arena, on_puzzles = gaps(better, worse)
        if in_arena.low > 0:
            verdicts[verdict(on_puzzles)] += 1
    separated = verdicts.total()
    print(f"\nThe arena separates {separated} pairs: {dict(verdicts)}. {a_round:.1f} decisions a round.")


def verdict(gap: Estimate) -> str:
    if gap.low > 0:
        return "agree"
    if gap.high < 0:
        return "disagree"
    return "unsure"


def arena_size(name: str) -> dict[str, Any]:
    return {"matches": 4 * DEALS.get(name, 1000), "seed": SEED}


def checkpoints(out: Path) -> dict[str, str]:
    """Return the weights files of one small training run, by name. It is trained unless they are there."""
    files = {part: out / f"checkpoint-{part}.safetensors" for part in CHECKPOINTS}

    def keep(decisions: int, weights: Path) -> None:
        part = 16 * decisions // DECISIONS
        if part in files:
            shutil.copy(weights, files[part])

    if not all(file.exists() for file in files.values()):
        settings = learn.Settings(
            out=out / "run",
            decisions=DECISIONS,
            seed=1,
            overwrite=True,
            width=64,
            head=64,
            games=1024,
            learning_rate=0.008,
        )
        learn.train(settings, keep)
    return {file.stem: str(file) for file in files.values()}


def kept(module: Any, path: Path, measure: Callable[[], object]) -> Any:
    """Return the result in `path`, measuring it first if it is missing. `module` saves and loads it."""
    if not path.exists():
        module.save_json(measure(), path)
    return module.load_json(path)


def decisions_a_round(matches: int = 50) -> float:
    """Return how many real choices one seat of the arena's table has in a round."""
    bot = load_bot(TABLE)
    rules = Rules.preset("standard")
    choices = 0
    for seed in range(matches):
        game = Game(rules, seed)
        while game.turn is not None:
            if len(game.legal_moves()) > 1:
                choices += 1
            game.play(bot.act(game.view(game.turn)))
    return choices / (matches * rules.rounds * rules.players)


def needed(gap: Estimate, decisions: float) -> str:
    """Return how many decisions of each agent would make the interval's margin as large as the gap.

    If the interval from these `decisions` includes 0, all that is known is that it takes more.
    """
    if gap.low <= 0 <= gap.high:
        return f"over {decisions:,.0f}"
    margin = (gap.high - gap.low) / 2
    enough = decisions * (margin / gap.mean) ** 2
    to_two_digits = float(f"{enough:.2g}")
    return f"{to_two_digits:,.0f}"


if __name__ == "__main__":
    tyro.cli(main)
