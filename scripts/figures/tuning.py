"""What a little tuning on each unseen mix gains there, for docs/leaderboard.md.

    python -m scripts.figures.tuning

Each mix's arenas are kept in the folder and read back, so the same command goes on after a stop.
"""

from pathlib import Path

import tyro

from daifugo_env import learn
from daifugo_env.arena import BenchmarkResult, arena, compare_results, load_json, save_json
from daifugo_env.arena.suite import OPPONENTS
from daifugo_env.core.mixes import UNSEEN_MIXES

from .markdown import heading, line

START = "selfplay-v1"
FIRST_SEED = 7_900_000  # None of the suite's arenas has a seed from here up.


def tune(mix: str, decisions: int, folder: Path) -> Path:
    """Train on one mix by self-play, with the small steps that suit a strong start. Return the weights."""
    out = folder / mix
    settings = learn.Settings(
        out=out,
        resume=(out / "checkpoint.safetensors").exists(),
        rules=(UNSEEN_MIXES[mix],),
        start_from=START,
        decisions=decisions,
        seed=1,
        learning_rate=0.0012,
        entropy=0.04,
        final_entropy=0.01,
    )
    if not learn.train(settings):
        raise SystemExit("Stopped: run the same command to go on.")
    return out / "policy.safetensors"


def score(bot: str | Path, name: str, mix: str, deals: int) -> BenchmarkResult:
    """Play the track's opponents under one mix, on deals that are neither the suite's nor the training's."""
    rules = UNSEEN_MIXES[mix]
    first_seed = FIRST_SEED + len(OPPONENTS) * list(UNSEEN_MIXES).index(mix)
    arenas = [
        arena(bot, opponent, rules, matches=deals * rules.players, seed=seed, name=name)
        for seed, opponent in enumerate(OPPONENTS, first_seed)
    ]
    return BenchmarkResult("unseen mixes", tuple(arenas))


def joined(files: list[Path]) -> BenchmarkResult:
    """Return one result with the arenas of all these files."""
    arenas = [each for file in files for each in load_json(file).arenas]
    return BenchmarkResult("unseen mixes", tuple(arenas))


def main(
    mixes: tuple[str, ...] = tuple(UNSEEN_MIXES),
    decisions: int = 3_276_800,
    deals: int = 192,
    folder: Path = Path("runs/tuning"),
) -> None:
    """Tune `selfplay-v1` on each mix alone, and print what that gains under the same mix.

    Args:
        mixes: Names of unseen mixes.
        decisions: For each mix. The default takes about three minutes of one core.
        deals: Against each of the track's three opponents, under each mix.
        folder: For the runs and their results. Use another for other settings.
    """
    before = {mix: folder / f"{mix}-before.json" for mix in mixes}
    after = {mix: folder / f"{mix}-after.json" for mix in mixes}
    for mix in mixes:
        if not after[mix].exists():
            weights = tune(mix, decisions, folder)
            save_json(score(START, START, mix, deals), before[mix])
            save_json(score(weights, "tuned", mix, deals), after[mix])

    print(heading(["Mix"], [f"`{START}`", "Tuned on the mix", "Gain"]))
    rows = {f"`{mix}`": [mix] for mix in mixes} | {"Average": list(mixes)}
    for label, chosen in rows.items():
        gain = compare_results(
            joined([after[mix] for mix in chosen]), joined([before[mix] for mix in chosen])
        )
        tuned, start = gain.scores
        print(line([label, str(start), str(tuned), str(gain.difference)]).replace("| -", "| −"))


if __name__ == "__main__":
    tyro.cli(main)
