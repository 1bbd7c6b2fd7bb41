"""Score bots against each other, with intervals, and publish the results."""

from .across_runs import CombinedRuns, ComparedResults
from .combining import combine_runs, compare_results
from .contests import arena, compare, round_robin
from .estimates import Estimate
from .exact.best_response import exploitability
from .play.run import BotError, Interrupted
from .reports.files import load_json, save_json
from .reports.plots import save_plot
from .reports.spreadsheets import save_csv
from .reports.text import print_result
from .results import ArenaResult, BenchmarkResult, ComparisonResult, Result, RoundRobinResult
from .suite import benchmark

__all__ = [
    "ArenaResult",
    "BenchmarkResult",
    "BotError",
    "CombinedRuns",
    "ComparedResults",
    "ComparisonResult",
    "Estimate",
    "Interrupted",
    "Result",
    "RoundRobinResult",
    "arena",
    "benchmark",
    "combine_runs",
    "compare",
    "compare_results",
    "exploitability",
    "load_json",
    "print_result",
    "round_robin",
    "save_csv",
    "save_json",
    "save_plot",
]
