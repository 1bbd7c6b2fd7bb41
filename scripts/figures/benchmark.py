"""Speed beside other card-game environments and earlier commits, all in one run. Prints Markdown tables.

    pip install -r scripts/figures/benchmark-requirements.txt
    python -m scripts.figures.benchmark --against 1b724a7 compiled

Every path gets several short runs, in turn with the others, and its median counts. A ratio is the
median of those between runs of the same turn, which met the machine in the same state.
"""

import statistics
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import tyro

from daifugo_env._support.errors import require

from . import peers
from .checkouts import COMPILED, FIRSTS, Checkout, checked_out
from .markdown import line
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
TRAINERS = {"trainer": 1, "two trainers": 2}  # the processes of each
TODAY = "today"  # the working tree, among the checkouts

Runs = dict[str, list[float]]  # a figure from each turn


@dataclass
class Settings:
    """Compare this environment's speed with its peers' and with earlier commits'."""

    against: tuple[str, ...] = ()
    """Commits of this project to time as well. `compiled` is the working tree without its shipped code."""
    seconds: float = 0.25
    """The length of one run."""
    runs: int = 15
    """Runs for each path."""
    training: float = 8
    """Seconds for each run of the trainer, which needs the train extra and sb3-contrib; 0 leaves it out."""
    long_runs: int = 3
    """Runs of the trainer, and starts on an empty cache."""
    cold: bool = True
    """Also time the first moves on an empty cache, which takes a minute for a start that compiles."""
    plot: Path | None = None
    """Also save a bar chart to this file."""


def measure(settings: Settings, checkouts: dict[str, Checkout]) -> dict[str, Runs]:
    """Return each checkout's rates. The peers' are among today's."""
    peer_plays = {
        "rlcard": peers.play_rlcard(),
        "openspiel": peers.play_openspiel(),
        "holdem": peers.play_holdem(wrapped=True),
        "raw holdem": peers.play_holdem(wrapped=False),
    }
    rates: dict[str, Runs] = {name: defaultdict(list) for name in checkouts}
    for _ in range(settings.runs):
        for path, name in product(PATHS, checkouts):
            if name in (TODAY, COMPILED) or path not in NEW_PATHS:
                rates[name][path].append(checkouts[name].rate(path, settings.seconds))
        for peer, play in peer_plays.items():
            rates[TODAY][peer].append(steps_a_second(play, settings.seconds))
    if settings.training:
        rates[TODAY]["maskable"].append(peers.maskable_ppo())
        for _, path, name in product(range(settings.long_runs), TRAINERS, checkouts):
            rates[name][path].append(checkouts[name].training_rate(settings.training, TRAINERS[path]))
    return rates


def compared(runs: list[float], others: list[float] | None, form: str = "{:,.0f}") -> list[str]:
    """Return two cells: the others' median in this form, and the median of the ratios to them."""
    if not others:
        return ["", ""]
    ratio = statistics.median(run / other for run, other in zip(runs, others, strict=False))
    return [form.format(statistics.median(others)), f"{ratio:.2f}×"]


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in (heading, ["---"] * len(heading), *rows):
        print(line(cells))
    print()


def print_rates(rates: dict[str, Runs], against: tuple[str, ...]) -> None:
    today = rates[TODAY]
    heading = ["Path", "A second", "Beside", "A second", "Ratio"]
    for name in against:
        heading += [name, "Ratio"]
    rows = []
    for path, peer in ROWS.items():
        runs = today.get(path)
        if not runs:
            continue
        row = [LABELS[path], f"{statistics.median(runs):,.0f}"]
        row += [LABELS[peer], *compared(runs, today.get(peer))] if peer else ["", "", ""]
        for name in against:
            row += compared(runs, rates[name].get(path))
        rows.append(row)
    print_table(heading, rows)


def print_cold_starts(settings: Settings, checkouts: dict[str, Checkout]) -> None:
    seconds: dict[str, Runs] = {name: defaultdict(list) for name in checkouts}
    for _, name in product(range(settings.long_runs), checkouts):
        for first, taken in zip(FIRSTS, checkouts[name].cold_start(), strict=True):
            seconds[name][first].append(taken)
    heading = ["From an empty cache to", "CPU time"]
    for name in settings.against:
        heading += [name, "Ratio"]
    rows = []
    for first, runs in seconds[TODAY].items():
        row = [f"The first {first}", f"{statistics.median(runs):.1f} s"]
        for name in settings.against:
            row += compared(runs, seconds[name][first], "{:.1f} s")
        rows.append(row)
    print_table(heading, rows)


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
        checkouts = {TODAY: stack.enter_context(checked_out(None))}
        for name in settings.against:
            checkouts[name] = stack.enter_context(checked_out(name))
        rates = measure(settings, checkouts)
        print_rates(rates, settings.against)
        if settings.cold:
            print_cold_starts(settings, checkouts)
    if settings.plot:
        save_plot(rates[TODAY], settings.plot)


if __name__ == "__main__":
    main(tyro.cli(Settings))
