"""Draw selfplay-v2's strength against its training time: `python -m scripts.figures.scaling`.

With `--weights`, it first measures that file and adds it to the picture's data, since a run's checkpoints are
not kept in the repository.
"""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tyro
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from daifugo_env.arena import arena
from daifugo_env.cli import run_politely

DATA = Path(__file__).parents[2] / "docs" / "images" / "scaling.csv"
YARDSTICK = "selfplay-v1"
MATCHES = {"standard": 16_384, "local": 4096}  # by rules
SEED = 5001
TICKS = [7.5 * 2**doublings for doublings in range(12)]  # in core-minutes


class Point(NamedTuple):
    """How strong a run's weights were at some time, under some rules."""

    run: str
    core_minutes: float  # of all the training since the yardstick
    rules: str
    points: float
    margin: float  # half the width of the 95% interval


def read_points(path: Path) -> list[Point]:
    with path.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    return [
        Point(run, float(minutes), rules, float(points), float(margin))
        for run, minutes, rules, points, margin in rows
    ]


def add_points(path: Path, weights: Path, run: str, core_minutes: float) -> None:
    """Score some weights against a table of the yardstick, and add a row for each set of rules."""
    for rules, matches in MATCHES.items():
        found = arena(weights, YARDSTICK, rules, matches=matches, seed=SEED).points
        point = Point(run, core_minutes, rules, round(found.mean, 4), round(found.margin, 4))
        with path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerow(point)


def draw(axes: Axes, rules: str, points: Sequence[Point]) -> None:
    """Draw a line for each run, with its intervals."""
    axes.axhline(0, color="grey", linewidth=0.8)
    for run in dict.fromkeys(point.run for point in points):
        own = sorted(point for point in points if (point.run, point.rules) == (run, rules))
        minutes = [point.core_minutes for point in own]
        means = [point.points for point in own]
        margins = [point.margin for point in own]
        axes.errorbar(minutes, means, margins, marker="o", markersize=4, capsize=2, label=run)
    axes.set(title=rules, xscale="log", xlabel=f"core-minutes of training since {YARDSTICK}")
    first, last = axes.get_xlim()
    axes.set_xticks([tick for tick in TICKS if first <= tick <= last])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)


def main(weights: Path | None = None, run: str = "", core_minutes: float = 0, data: Path = DATA) -> None:
    """Draw the picture, beside its data.

    Args:
        weights: A weights file to measure and add first.
        run: The name of the line that it belongs to.
        core_minutes: All the training that it has had since selfplay-v1.
        data: The picture's data.
    """
    if weights is not None:
        if not run or not core_minutes > 0:
            raise ValueError("--weights needs --run, and --core-minutes above 0")
        add_points(data, weights, run, core_minutes)
    points = read_points(data)
    figure = Figure(figsize=(10, 4), layout="constrained")
    for axes, rules in zip(figure.subplots(1, len(MATCHES)), MATCHES, strict=True):
        draw(axes, rules, points)
    figure.axes[0].set_ylabel(f"points a round against {YARDSTICK}")
    lines, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(lines, labels, loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(data.with_suffix(".png"), dpi=110)


if __name__ == "__main__":
    raise SystemExit(run_politely("scaling", lambda: tyro.cli(main)))
