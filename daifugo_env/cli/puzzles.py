"""`daifugo puzzles`."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from .._support.arguments import usual_spelling
from .._support.terminal import printable
from ..puzzles import (
    compare_puzzles,
    load_puzzles,
    make_puzzles,
    print_result,
    save_csv,
    save_json,
    score_puzzles,
)
from ..puzzles.making import HOUSE
from .evaluation import Reports, RunFlags, files_of_bots, run
from .flags import RuleFlags, parse

REPORTS = Reports(
    "puzzle", lambda result: any(each.answers for each in result.scores), print_result, save_json, save_csv
)


@dataclass(frozen=True, kw_only=True)
class ScoringFlags:
    """For scoring a bot."""

    set: Annotated[str, arg(metavar="SET")] = "standard"
    """standard, house, or a file from --make."""
    json: Path | None = None
    """Save the results, with every answer, to this JSON file."""
    csv: Path | None = None
    """Save the figures to this CSV file."""
    records: Path | None = None
    """Keep a language model's transcripts in this folder."""


@dataclass(frozen=True, kw_only=True)
class MakingFlags:
    """For making a set. `--rules house` takes the other presets of four players in turn."""

    make: Annotated[Path | None, arg(metavar="FILE")] = None
    """Make a set in this file, or go on with one that was stopped."""
    effort: float = 1
    """Of the judge's analysis. From 0.1 to 100; the time is in proportion."""
    judge: str = "expert"
    """The bot that grades the moves. A set that was begun keeps its version of this bot."""
    rules: RuleFlags


@dataclass(frozen=True)
class PuzzleFlags:
    """Score a bot by the points that it loses on graded decisions, compare two, or make a new set."""

    scoring: ScoringFlags
    making: MakingFlags
    bots: Annotated[Positional[tuple[str, ...]], arg(metavar="[BOT [BOT]]")] = ()
    """A bot's name, a .safetensors or .onnx file, or module:factory[@FILE].
    With two, the first's loss minus the second's."""
    count: int | None = None
    """Score only the first so many puzzles, or make so many. Left out: all, or 1,000."""
    seed: int | None = None
    """Fixes the bots' random choices, or the new set. Left out: 0, or a fresh one for a new set."""
    workers: int = 1
    """Processes that work. The result is the same for any number."""


def main(argv: list[str]) -> None:
    flags = parse(PuzzleFlags, argv, "puzzles")
    if flags.making.make is not None:
        if flags.bots or flags.scoring != ScoringFlags():
            raise ValueError("--make scores no bot: make the set first, and then name it with --set")
        return _make(flags.making.make, flags)
    if flags.making != MakingFlags(rules=RuleFlags()):
        raise ValueError("the rules, --effort and --judge are for --make; choose a set with --set")
    if len(flags.bots) not in (1, 2):
        raise ValueError("name one bot to score, or two to compare, or give --make FILE")
    scoring = flags.scoring
    score: Callable[..., object] = score_puzzles if len(flags.bots) == 1 else compare_puzzles
    puzzles = load_puzzles(scoring.set)
    contest = partial(score, *flags.bots, puzzles, count=flags.count, seed=flags.seed or 0)
    outputs = RunFlags(workers=flags.workers, json=scoring.json, csv=scoring.csv, records=scoring.records)
    return run(contest, outputs, REPORTS, [puzzles.path, *files_of_bots(flags.bots)])


def _make(path: Path, flags: PuzzleFlags) -> None:
    making = flags.making
    presets = HOUSE if usual_spelling(making.rules.rules) == "house" else [making.rules.rules]
    tables = [replace(making.rules, rules=preset).build() for preset in presets]
    make = partial(make_puzzles, path, tables, seed=flags.seed, effort=making.effort, judge=making.judge)
    try:
        puzzles = make(1000 if flags.count is None else flags.count, workers=flags.workers, progress=True)
    except KeyboardInterrupt:
        print("Stopped. The finished puzzles are saved, and the same command goes on.", file=sys.stderr)
        raise
    print(printable(f"{path} has {len(puzzles):,} puzzles, model-labelled by {puzzles.judge}."))
