"""The command `daifugo puzzles`."""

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
from ..puzzles.results import PuzzleResult
from .evaluation import Reports, RunFlags, files_of_bots, run
from .flags import RuleFlags, parse

DEFAULT_COUNT = 1000  # of a new set


def _has_answers(result: PuzzleResult) -> bool:
    return any(score.answers for score in result.scores)


REPORTS = Reports("puzzle", _has_answers, print_result, save_json, save_csv)


@dataclass(frozen=True, kw_only=True)
class ScoringFlags:
    """These flags are for scoring a bot."""

    set: Annotated[str, arg(metavar="SET")] = "standard"
    """The puzzles: standard, house, or a file from --make."""
    json: Path | None = None
    """Save the results, with every answer, to this JSON file."""
    csv: Path | None = None
    """Save the figures to this CSV file."""
    records: Path | None = None
    """Keep a language model's transcripts in this folder."""


@dataclass(frozen=True, kw_only=True)
class MakingFlags:
    """These flags are for making a set. `--rules house` takes turns among the other four-player presets."""

    make: Annotated[Path | None, arg(metavar="FILE")] = None
    """Make a set in this file, or go on with one that was stopped."""
    effort: float = 1
    """The effort of the judge's analysis, from 0.1 to 100. The time that it takes is in proportion."""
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
    With two bots, the result is the first's loss minus the second's."""
    count: int | None = None
    """How many puzzles to score, from the start of the set, or to make. By default, all are scored,
    and 1,000 are made."""
    seed: int | None = None
    """Fixes the bots' random choices, or the new set. By default it is 0, and a new set gets a fresh one."""
    workers: int = 1
    """How many processes share the work. The result is the same for any number."""


def main(argv: list[str]) -> None:
    """Make a set if the flags have `--make`, and otherwise score the bots that they name."""
    flags = parse(PuzzleFlags, argv, "puzzles")
    if flags.making.make is None:
        _score(flags)
    else:
        _make(flags.making.make, flags)


def _score(flags: PuzzleFlags) -> None:
    if flags.making != MakingFlags(rules=RuleFlags()):
        raise ValueError("the rules, --effort and --judge are for --make; choose a set with --set")
    if len(flags.bots) not in (1, 2):
        raise ValueError("name one bot to score, or two to compare, or give --make FILE")
    scoring = flags.scoring
    score: Callable[..., object] = score_puzzles if len(flags.bots) == 1 else compare_puzzles
    puzzles = load_puzzles(scoring.set)
    contest = partial(score, *flags.bots, puzzles, count=flags.count, seed=flags.seed or 0)
    outputs = RunFlags(workers=flags.workers, json=scoring.json, csv=scoring.csv, records=scoring.records)
    run(contest, outputs, REPORTS, [puzzles.path, *files_of_bots(flags.bots)])


def _make(path: Path, flags: PuzzleFlags) -> None:
    if flags.bots or flags.scoring != ScoringFlags():
        raise ValueError("--make scores no bot: make the set first, and then name it with --set")
    making = flags.making
    presets = HOUSE if usual_spelling(making.rules.rules) == "house" else [making.rules.rules]
    tables = [replace(making.rules, rules=preset).build() for preset in presets]
    count = DEFAULT_COUNT if flags.count is None else flags.count
    try:
        puzzles = make_puzzles(
            path,
            tables,
            count,
            seed=flags.seed,
            effort=making.effort,
            judge=making.judge,
            workers=flags.workers,
            progress=True,
        )
    except KeyboardInterrupt:
        print("Stopped. The finished puzzles are saved, and the same command goes on.", file=sys.stderr)
        raise
    print(printable(f"{path} has {len(puzzles):,} puzzles, model-labelled by {puzzles.judge}."))
