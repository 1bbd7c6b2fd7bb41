"""Figures from several results that were made apart, on the deals that they share.

A method's training runs all play the same deals. So its score is uncertain in two ways, and neither shrinks
with the other: more deals say nothing of the next run, and more runs nothing of other deals.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from .estimates import (
    Estimate,
    Measured,
    Samples,
    chance_of_a_lead,
    estimate,
    estimate_over_runs,
    weighted_sum,
)
from .matching import Given, Scored, Table, shared_tables
from .pairing import independent_parts, shared_deals
from .results import ArenaResult, BenchmarkResult, Key, Result, SplitByTable

Method = tuple[int, Sequence[Scored]]  # 1 if it is added or -1 if it is taken away, and its runs


class AcrossRuns(SplitByTable):
    """The mean score of one method's runs, less that of any other's. A single result is a fixed bot."""

    @property
    @abstractmethod
    def _methods(self) -> list[Method]: ...

    @property
    def arenas(self) -> tuple[ArenaResult, ...]:
        """The arenas of every run, in the tracks that all of them played."""
        return tuple(arena for table in self._tables for arena in table)

    @property
    def deals(self) -> int:
        """How many deals all the runs share. The figures rest on these alone."""
        return sum(len(shared_deals(table)) for table in self._tables)

    @property
    def suite(self) -> str | None:
        """The name of the benchmark's suite, or None if the results are of single arenas."""
        first = self._runs[0]
        return first.suite if isinstance(first, BenchmarkResult) else None

    @property
    def parts(self) -> tuple[dict[str, Estimate], ...]:
        """The splits of a benchmark's figure, labelled for a reader."""
        return super().parts if self.suite else ()

    @property
    def _runs(self) -> list[Scored]:
        return [run for _, runs in self._methods for run in runs]

    @cached_property
    def _tables(self) -> list[Table]:
        return shared_tables(self._runs)

    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        groups: dict[Key, list[Table]] = {}
        for table in self._tables:
            groups.setdefault(key(table[0]), []).append(table)
        return {name: self._estimate(tables) for name, tables in groups.items()}

    def _estimate(self, tables: Sequence[Table]) -> Estimate:
        parts, scores = self._measure(tables)
        return estimate_over_runs(parts, [runs for runs in scores if len(runs) > 1])

    def _measure(self, tables: Sequence[Table]) -> tuple[list[Measured], list[Samples]]:
        """Return the figure in independent parts, deal by deal, and for each method its runs' scores."""
        parts = independent_parts(tables)
        factors = [sign / len(runs) for sign, runs in self._methods for _ in runs]
        return [weighted_sum(part, factors) for part in parts], self._scores_by_method(parts)

    def _scores_by_method(self, parts: Sequence[Sequence[Measured]]) -> list[Samples]:
        """Return each method's runs' scores, from what `independent_parts` gives."""
        scores = np.sum([[points.mean for points in part] for part in parts], axis=0)
        starts = np.cumsum([len(runs) for _, runs in self._methods[:-1]], dtype=np.int64)
        return np.split(scores, starts)


@dataclass(frozen=True)
class CombinedRuns(AcrossRuns):
    """The results of one method's training runs. `combine_runs` makes it.

    Attributes:
        name: What the method is called.
        runs: Each run's own result.
        inputs: The files that were read, which no output may replace. They are never saved.
    """

    name: str
    runs: tuple[Scored, ...] = field(repr=False)
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def score(self) -> Estimate:
        """The points a round above level of the method's average run, over runs and deals."""
        return self._estimate(self._tables)

    @property
    def by_run(self) -> tuple[Estimate, ...]:
        """Each run's own score, over the shared deals alone."""
        parts_by_run = zip(*independent_parts(self._tables), strict=True)
        return tuple(estimate(*parts) for parts in parts_by_run)

    @property
    def _methods(self) -> list[Method]:
        return [(1, self.runs)]


@dataclass(frozen=True)
class ComparedResults(AcrossRuns):
    """Two results, paired by deal. `compare_results` makes it.

    Attributes:
        names: What the two are called.
        a: The first result, or its combined runs.
        b: The one that is taken from it.
        inputs: The files that were read, which no output may replace. They are never saved.
    """

    names: tuple[str, str]
    a: Scored | CombinedRuns = field(repr=False)
    b: Scored | CombinedRuns = field(repr=False)
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def difference(self) -> Estimate:
        """The first's points a round minus the second's, over deals, and over the runs of any method."""
        return self._estimate(self._tables)

    @property
    def scores(self) -> tuple[Estimate, ...]:
        """The score of each, on the deals that they share."""
        count = len(runs_of(self.a))
        parts = independent_parts(self._tables)
        first_scores, second_scores = self._scores_by_method(parts)
        first = _mean_of_runs([part[:count] for part in parts], first_scores)
        second = _mean_of_runs([part[count:] for part in parts], second_scores)
        return first, second

    @property
    def probability_of_improvement(self) -> Estimate | None:
        """The chance that a run of the first beats a run of the second. None if neither has several."""
        parts, (first, second) = self._measure(self._tables)
        sampled = [len(runs) for runs in (first, second) if len(runs) > 1]
        if not sampled:
            return None
        leads = np.subtract.outer(first, second)
        return chance_of_a_lead(leads, runs=min(sampled), luck=estimate(*parts).margin)

    @property
    def _methods(self) -> list[Method]:
        return [(1, runs_of(self.a)), (-1, runs_of(self.b))]


AnyResult = Result | CombinedRuns | ComparedResults


def runs_of(result: Scored | CombinedRuns) -> tuple[Scored, ...]:
    """Return the results that were combined, or else this one alone."""
    return result.runs if isinstance(result, CombinedRuns) else (result,)


def labelled_runs(result: Scored | CombinedRuns, label: str) -> list[Given]:
    """Return its runs, each with what an error calls it."""
    if isinstance(result, CombinedRuns):
        return [Given(run, f"run {number} of {label}") for number, run in enumerate(result.runs, 1)]
    return [Given(result, label)]


def _mean_of_runs(parts: Sequence[Sequence[Measured]], scores: Samples) -> Estimate:
    means = [weighted_sum(part, [1 / len(part)] * len(part)) for part in parts]
    return estimate_over_runs(means, [scores] if len(scores) > 1 else [])
