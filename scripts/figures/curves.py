"""Draw the baselines' learning curves for docs/training.md: `python -m scripts.figures.curves`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import tyro
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from daifugo_env import learn
from daifugo_env._support.files import write_atomically
from daifugo_env.arena import arena, exploitability
from daifugo_env.cli import run_politely
from training import dmc

from .markdown import heading, line

GAMES = 512  # for every method, so all make as many updates
SIXTEENTHS = (2, 4, 8, 12, 16)  # of the budget, at which a run is measured
YARDSTICK = "heuristic-v0"
MATCHES = 512
ARENA_SEED = 1_000_000

Watch = Callable[[int, Any], None]  # gets the decisions so far, and the bot
Curves = dict[str, np.typing.NDArray[np.float64]]  # by method: [seed, point, decisions and figure]


def ppo(out: Path, watch: Watch, **run: Any) -> None:
    """Train by PPO, and show the bot to `watch` at each score."""
    settings = learn.Settings(out=out, **run)

    def on_score(decisions: int, weights: Path) -> None:
        watch(decisions, f"{settings.network}@{weights}" if settings.network else weights)

    if not learn.train(settings, on_score):
        raise KeyboardInterrupt


def deep_monte_carlo(out: Path, watch: Watch, **run: Any) -> None:
    dmc.train(dmc.Config(out=out / "dmc.pt", **run), watch)


METHODS: dict[str, Callable[..., None]] = {
    "PPO": ppo,
    "PPO, the example that reads the history": partial(ppo, network="training.examples.recurrent:Recurrent"),
    "PPO, plain move features": partial(ppo, move_features="plain"),
    "Deep Monte Carlo": deep_monte_carlo,
}
# By rules: the axis's label, and how a bot is measured.
MEASURES: dict[str, tuple[str, Callable[[Any], float]]] = {
    "standard": (
        f"points a round against {YARDSTICK}",
        lambda bot: arena(bot, YARDSTICK, matches=MATCHES, seed=ARENA_SEED).points.mean,
    ),
    "mini": ("exploitability", exploitability),
}


def curve(method: str, rules: str, decisions: int, seed: int, folder: Path) -> list[list[float]]:
    """Return one run's points, each of which is the decisions so far and the figure there.

    A finished run is read back from `folder`. Any other starts again, and its seed repeats it.
    """
    method_name = method.lower().replace(",", "").replace(" ", "-")
    path = folder / f"{rules}-{decisions}-{method_name}-{seed}.json"
    if not path.exists():
        _, measure = MEASURES[rules]
        marks = [decisions * part / 16 for part in SIXTEENTHS]
        points: list[list[float]] = []

        def watch(spent: int, bot: Any) -> None:
            before = points[-1][0] if points else 0
            if any(before < mark <= spent for mark in marks):
                points.append([spent, measure(bot)])

        with TemporaryDirectory() as out:
            METHODS[method](Path(out), watch, rules=(rules,), decisions=decisions, seed=seed, games=GAMES)
        write_atomically(path, json.dumps(points).encode())
    return json.loads(path.read_bytes())


def draw(axes: Axes, rules: str, curves: Curves) -> None:
    """Draw each method's mean over its seeds, in a band from the lowest to the highest."""
    label, _ = MEASURES[rules]
    axes.axhline(0, color="grey", linewidth=0.8)
    for (method, runs), marker in zip(curves.items(), "oDs^", strict=True):
        decisions = runs[0, :, 0]
        figures = runs[:, :, 1]
        (mean,) = axes.plot(decisions, figures.mean(0), marker=marker, markersize=4, label=method)
        axes.fill_between(decisions, figures.min(0), figures.max(0), color=mean.get_color(), alpha=0.2, lw=0)
    axes.set(title=rules, xlabel="decisions", ylabel=label, xlim=(0, None))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)


def main(
    decisions: int = 2**19,
    mini_decisions: int = 2**16,
    seeds: int = 3,
    runs: Path = Path("runs/curves"),
    plot: Path = Path("docs/images/curves.png"),
) -> None:
    """Train each baseline with each seed, draw the curves, and print where they end.

    Args:
        decisions: The budget of a run under standard rules.
        mini_decisions: The budget of a run under mini.
        seeds: How many runs of each.
        runs: The folder that keeps each finished run's curve.
        plot: The picture to write.
    """
    if seeds < 1:
        raise ValueError(f"--seeds must be 1 or more, not {seeds}")
    runs.mkdir(parents=True, exist_ok=True)
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    rows = {method: [method] for method in METHODS}
    for axes, rules, budget in zip(figure.subplots(1, 2), MEASURES, (decisions, mini_decisions), strict=True):
        curves = {
            method: np.array([curve(method, rules, budget, seed, runs) for seed in range(seeds)])
            for method in METHODS
        }
        draw(axes, rules, curves)
        for method, each in curves.items():
            ends = each[:, -1, 1]
            rows[method].append(f"{ends.mean():.3f} ({ends.min():.3f} to {ends.max():.3f})")
    figure.axes[0].legend(loc="lower right", frameon=False)
    figure.savefig(plot, dpi=110)
    print(heading(["Method", "Points under `standard`", "Exploitability under `mini`"]))
    for row in rows.values():
        print(line(row))


if __name__ == "__main__":
    raise SystemExit(run_politely("curves", lambda: tyro.cli(main)))
