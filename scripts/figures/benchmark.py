"""Speed beside other card-game environments and an earlier commit, all in one run. Prints Markdown tables.

    pip install -r scripts/figures/benchmark-requirements.txt
    python -m scripts.figures.benchmark --against a380a0e

Every path gets several short runs, in turn with the others, and its median counts. A ratio is the
median of those between runs of the same turn, which met the machine in the same state.
"""

import statistics
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import tyro

from daifugo_env._support.errors import require

from . import peers
from .checkouts import COLD_BOTS, Checkout, checked_out
from .paths import PATHS, steps_a_second

LABELS = {
    "features": "`BatchEnv` with move features and state, 1,024 games",
    "features on two threads": "The same, 4,096 games on two threads",
    "features 4096": "the same on one thread",
    "vector": "Vector env, 1,024 games against `normal-v0`",
    "menu": "The same with `menu=32`",
    "vector on two threads": "Vector env, 4,096 games on two threads",
    "vector 4096": "the same on one thread",
    "one seat": "One-seat env against `normal-v0`",
    "trainer": "Our trainer",
    "two trainers": "Our trainer, two processes",
    "arena": "Arena, `selfplay-v0` against `heuristic-v0`, in rounds",
    "aec": "AEC env",
    "batch": "Bare `BatchEnv`, 1,024 games",
    "history": "The same with a history of 48",
    "rlcard": "RLCard `doudizhu`",
    "openspiel": "OpenSpiel `dou_dizhu`",
    "holdem": "PettingZoo `texas_holdem`",
    "raw holdem": "`texas_holdem` without wrappers",
    "maskable": "MaskablePPO with `MenuPolicy`",
}
# Each row of the table, and what it is set beside.
ROWS = {
    "features": "rlcard",
    "features on two threads": "features 4096",
    "vector": "holdem",
    "menu": "vector",
    "vector on two threads": "vector 4096",
    "one seat": "holdem",
    "trainer": "maskable",
    "two trainers": "trainer",
    "arena": None,
    "aec": "raw holdem",
    "batch": "openspiel",
    "history": "batch",
}
NEW_PATHS = ("menu", "vector on two threads")  # whose options an earlier release lacks

Runs = dict[str, list[float]]  # a figure from each turn


@dataclass
class Settings:
    """Compare this environment's speed with its peers' and an earlier commit's."""

    against: str | None = None
    """A commit of this project to time as well."""
    seconds: float = 0.25
    """The length of one run."""
    runs: int = 15
    """Runs for each path."""
    training: float = 8
    """Seconds for each run of the trainer, which needs the train extra and sb3-contrib; 0 leaves it out."""
    long_runs: int = 3
    """Runs of the trainer, and starts on an empty cache."""
    cold: bool = True
    """Also time the first moves on an empty cache, which takes a minute for each start."""
    plot: Path | None = None
    """Also save a bar chart to this file."""


def measure(settings: Settings, now: Checkout, then: Checkout | None) -> tuple[Runs, Runs]:
    """Today's rates with the peers', and the earlier commit's."""
    plays = {"rlcard": peers.play_rlcard(), "openspiel": peers.play_openspiel()}
    plays |= {"holdem": peers.play_holdem(wrapped=True), "raw holdem": peers.play_holdem(wrapped=False)}
    timers: dict[tuple[bool, str], Callable[[float], float]] = {}
    for path in PATHS:
        timers[False, path] = partial(now.rate, path)
        if then and path not in NEW_PATHS:
            timers[True, path] = partial(then.rate, path)
    timers |= {(False, name): partial(steps_a_second, play) for name, play in plays.items()}
    rates: tuple[Runs, Runs] = defaultdict(list), defaultdict(list)
    for _ in range(settings.runs):
        for (earlier, name), timer in timers.items():
            rates[earlier][name].append(timer(settings.seconds))
    if settings.training:
        rates[0]["maskable"].append(peers.maskable_ppo())
        for _, (name, processes) in product(range(settings.long_runs), (("trainer", 1), ("two trainers", 2))):
            for runs, checkout in zip(rates, (now, then), strict=True):
                if checkout:
                    runs[name].append(checkout.training_rate(settings.training, processes))
    return rates


def compared(runs: list[float], others: list[float] | None, unit: str = "") -> str:
    """Two cells: the others' median, and the median of the ratios to them."""
    if not others:
        return "|"
    ratio = statistics.median(run / other for run, other in zip(runs, others, strict=False))
    return f"{statistics.median(others):,.0f}{unit} | {ratio:.2f}×"


def print_rates(rates: Runs, earlier: Runs, commit: str | None) -> None:
    print(f"| Path | A second | {commit or 'Earlier'} | Ratio | Beside | A second | Ratio |")
    print("|---|--:|--:|--:|---|--:|--:|")
    for path, peer in ROWS.items():
        if runs := rates.get(path):
            before = compared(runs, earlier.get(path))
            beside = f"{LABELS[peer] if peer else ''} | {compared(runs, rates.get(peer or ''))}"
            print(f"| {LABELS[path]} | {statistics.median(runs):,.0f} | {before} | {beside} |")


def print_cold_starts(settings: Settings, now: Checkout, then: Checkout | None) -> None:
    checkouts = [now, then] if then else [now]
    with ThreadPoolExecutor() as pool:  # side by side, since they take too long to compare in turn
        starts = [list(pool.map(Checkout.cold_start, checkouts)) for _ in range(settings.long_runs)]
    print(f"\n| Cold cache, first move of | CPU time | {settings.against or 'Earlier'} | Ratio |")
    print("|---|--:|--:|--:|")
    for index, bot in enumerate(COLD_BOTS):
        seconds, before = [each[0][index] for each in starts], [each[1][index] for each in starts if then]
        print(f"| `{bot}` | {statistics.median(seconds):.0f} s | {compared(seconds, before, ' s')} |")


def save_plot(runs: Runs, path: Path) -> None:
    rates = {name: statistics.median(each) for name, each in runs.items()}
    ours, others = ("features", "vector", "one seat", "aec", "batch"), ("rlcard", "openspiel", "holdem")
    names = sorted(ours + others, key=rates.__getitem__)
    figure = require("matplotlib.figure").Figure(figsize=(8.5, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [LABELS[name].replace("`", "") for name in names],
        [rates[name] for name in names],
        color=["#1f6f54" if name in ours else "#a9afb5" for name in names],
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set(xscale="log", xlim=(1000, 5 * max(rates.values())), xlabel="Steps a second (log scale)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=150)


def main(settings: Settings) -> None:
    with ExitStack() as stack:
        now = stack.enter_context(checked_out(None))
        then = stack.enter_context(checked_out(settings.against)) if settings.against else None
        rates, earlier = measure(settings, now, then)
        print_rates(rates, earlier, settings.against)
        if settings.cold:
            print_cold_starts(settings, now, then)
    if settings.plot:
        save_plot(rates, settings.plot)


if __name__ == "__main__":
    main(tyro.cli(Settings))
