"""`daifugo combine-runs` and `compare-results`, which play nothing and read saved results."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import CombinedRuns, ComparedResults, combine_runs, compare_results
from .evaluation import CONTESTS, FileFlags, RunFlags, run
from .flags import parse


@dataclass(frozen=True)
class CombineRunsFlags(FileFlags):
    """Score a method by several of its training runs, with an interval over both runs and deals."""

    files: Annotated[Positional[list[Path]], arg(metavar="FILE FILE [FILE ...]")]
    """For each run, what --json saved of its benchmark or its arena."""
    name: str | None = None
    """What to call the method. Left out: its bots' names."""


def run_combine_runs(argv: list[str]) -> None:
    """Run `daifugo combine-runs` with these arguments."""
    flags = parse(CombineRunsFlags, argv, "combine-runs")
    _save_and_print(combine_runs(flags.files, name=flags.name), flags)


@dataclass(frozen=True)
class CompareResultsFlags(FileFlags):
    """Take saved result B from saved result A, deal by deal."""

    a: Annotated[Positional[Path], arg(metavar="A")]
    """What --json saved of a benchmark, an arena or combine-runs, or an entry of the leaderboard."""
    b: Annotated[Positional[Path], arg(metavar="B")]
    """The result to compare it with."""
    names: tuple[str, str] | None = None
    """What to call the two. Left out: their own names."""


def run_compare_results(argv: list[str]) -> None:
    """Run `daifugo compare-results` with these arguments."""
    flags = parse(CompareResultsFlags, argv, "compare-results")
    _save_and_print(compare_results(flags.a, flags.b, names=flags.names), flags)


def _save_and_print(result: CombinedRuns | ComparedResults, flags: FileFlags) -> None:
    outputs = RunFlags(json=flags.json, csv=flags.csv, plot=flags.plot)
    run(lambda **_: result, outputs, CONTESTS, result.inputs)
