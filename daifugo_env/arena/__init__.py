"""Score bots against each other, with intervals, and publish the results."""

from .best_response import exploitability
from .contests import arena, compare, round_robin
from .estimates import Estimate
from .exports import load_json, save_csv, save_json
from .plots import save_plot
from .results import ArenaResult, BenchmarkResult, ComparisonResult, Result, RoundRobinResult
from .runner import BotError, Interrupted
from .suite import benchmark
from .tables import print_result

__all__ = [
    "ArenaResult",
    "BenchmarkResult",
    "BotError",
    "ComparisonResult",
    "Estimate",
    "Interrupted",
    "Result",
    "RoundRobinResult",
    "arena",
    "benchmark",
    "compare",
    "exploitability",
    "load_json",
    "print_result",
    "round_robin",
    "save_csv",
    "save_json",
    "save_plot",
]
