"""An entry of the leaderboard, and the rules that it must keep. docs/leaderboard.md gives them for users."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..._support.arguments import as_count, as_switch, usual_spelling
from ..._support.terminal import printable
from ...bots.loading import latest_name
from ...core.mixes import UNSEEN_MIXES
from .. import suite
from ..across_runs import CombinedRuns
from ..matching import Given, check_runs
from ..results import BenchmarkResult

BUDGETS = {"1M": 1_000_000, "10M": 10_000_000, "any": None}  # the most decisions that each class allows
LONGEST_NAME = 80
LONGEST_COMMAND = 2000


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """What an entrant says of a method. Making one raises `ValueError` if the rules do not admit it."""

    name: str
    by: str  # who enters it
    budget: str  # a key of `BUDGETS`
    decisions: int | None  # the most that any of its runs took. Under the budget "any" it may be unknown.
    search: bool
    move_features: bool
    trained_under: tuple[str, ...]  # the rules
    trained_against: tuple[str, ...]
    command: str  # that makes its results again

    def __post_init__(self) -> None:
        _check_line(self.name, "name", LONGEST_NAME)
        _check_line(self.by, "by", LONGEST_NAME)
        _check_line(self.command, "command", LONGEST_COMMAND)
        _check_list(self.trained_under, "trained_under")
        _check_list(self.trained_against, "trained_against")
        as_switch(self.search, "search")
        as_switch(self.move_features, "move_features")
        self._check_budget()
        self._check_mixes_are_unseen()

    def _check_budget(self) -> None:
        if self.budget not in list(BUDGETS):
            raise ValueError(f"budget must be one of {', '.join(BUDGETS)}, not {self.budget!r:.60}")
        most = BUDGETS[self.budget]
        if self.decisions is None:
            if most is not None:
                raise ValueError(f"the budget {self.budget} needs the number of decisions that a run took")
            return
        decisions = as_count(self.decisions, "decisions", least=0)
        if most is not None and decisions > most:
            fitting = next(name for name, limit in BUDGETS.items() if limit is None or decisions <= limit)
            raise ValueError(
                f"{decisions:,} decisions are over the budget {self.budget}, which allows {most:,}; "
                f"enter under the budget {fitting}"
            )

    def _check_mixes_are_unseen(self) -> None:
        for rules in ",".join(self.trained_under).split(","):
            if usual_spelling(rules) in (*UNSEEN_MIXES, "unseen"):
                raise ValueError(
                    f"a bot that trained under {rules.strip()} cannot be entered, "
                    "since the unseen track is for mixes that it has never met"
                )


@dataclass(frozen=True)
class Entry:
    """A method's declaration, with the benchmark's result for each of its training runs."""

    declared: Declaration
    runs: tuple[BenchmarkResult, ...]

    @property
    def result(self) -> BenchmarkResult | CombinedRuns:
        """Its runs combined, or its only run."""
        return self.runs[0] if len(self.runs) == 1 else CombinedRuns(self.declared.name, self.runs)


def make_entry(declared: Declaration, runs: Sequence[Given]) -> Entry:
    """Return the entry for these runs. Raise ValueError unless each is a different run on the whole suite."""
    if not runs:
        raise ValueError("an entry needs the results of at least one run")
    results = [checked_benchmark(run) for run in runs]
    for result, (_, label) in zip(results, runs, strict=True):
        _check_can_be_entered(result, label)
        if _deals_by_track(result) != _deals_by_track(results[0]):
            raise ValueError(
                f"{runs[0].label} and {label} played different numbers of deals; give each the same --deals"
            )
    if len(runs) > 1:
        check_runs(runs)
    return Entry(declared, tuple(results))


def checked_benchmark(run: Given) -> BenchmarkResult:
    """Return the run's result. Raise ValueError unless it is of whole tracks of the suite."""
    if not isinstance(run.result, BenchmarkResult):
        raise ValueError(f"{run.label} is of an arena; give what daifugo benchmark saved with --json")
    suite.check_is_of_suite(run.result, run.label)
    return run.result


def _check_can_be_entered(result: BenchmarkResult, label: str) -> None:
    played = suite.arenas_by_track(result)
    missing = [track for track in suite.TRACKS if track not in played]
    if missing:
        raise ValueError(
            f"an entry needs every track, and {label} lacks {' and '.join(missing)}; "
            "run the benchmark without --track"
        )
    name = result.bot.name
    if latest_name(name) != name:
        raise ValueError(
            f"{label} is of {name}, a name that moves on to each new version; "
            f"run the benchmark with a versioned name, such as {latest_name(name)}"
        )


def _deals_by_track(result: BenchmarkResult) -> dict[str, int]:
    return {arena.track: arena.deals for arena in result.arenas}


def _check_list(items: tuple[str, ...], field: str) -> None:
    if not items:
        raise ValueError(f"{field} must name something; for a bot that was never trained, give none")
    for item in items:
        _check_line(item, field, LONGEST_NAME)


def _check_line(text: object, field: str, longest: int) -> None:
    if not isinstance(text, str) or not text.strip() or printable(text) != text:
        raise ValueError(f"{field} must be one line of text, not {text!r:.60}")
    if len(text) > longest:
        raise ValueError(f"{field} may have {longest:,} characters, not {len(text):,}")
