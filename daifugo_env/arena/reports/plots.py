"""Results as figures. These need matplotlib, from the `train` extra."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..._support.errors import require
from ..._support.files import StrPath, write_atomically
from ..._support.terminal import printable
from ..across_runs import AnyResult, CombinedRuns, ComparedResults
from ..estimates import Estimate
from ..results import ArenaResult, BenchmarkResult, ComparisonResult, RoundRobinResult
from .files import prepared_for
from .text import conditions, heading, runs_by_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
POINTS = "Points a round above level"
BLUE = "#2166ac"
GREY = "#777777"
PALE = "#dddddd"
STYLE = {
    "text.parse_math": False,  # A bot's name may hold dollar signs.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.use": True,
}


def check_plot_path(path: Path) -> None:
    """Raise now what `save_plot` would raise after a long run."""
    if path.suffix.lower() not in FORMATS:
        raise ValueError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}")
    require("matplotlib")


def save_plot(result: AnyResult, path: StrPath) -> None:
    """Draw a result with its 95% intervals, and save the picture.

    Args:
        result: Any kind of result.
        path: The file to write, whose name ends in `.png`, `.svg` or `.pdf`.

    Raises:
        ValueError: The name has another ending, or `path` is a file that one of the bots was read from.
        ImportError: Matplotlib is missing. It comes with the `train` extra.
    """
    result = prepared_for(result, path)
    path = Path(path)
    check_plot_path(path)
    with require("matplotlib").rc_context(STYLE):
        figure = require("matplotlib.figure").Figure()
        title = f"{printable(heading(result))}\n{conditions(result)}; 95% intervals"
        figure.suptitle(title, x=0.01, ha="left", fontsize="medium")
        match result:
            case ArenaResult():
                _draw_arena(figure, result)
            case ComparisonResult():
                _draw_comparison(figure, result)
            case RoundRobinResult():
                _draw_round_robin(figure, result)
            case BenchmarkResult():
                _draw_parts(figure, "Score", result.score, result.parts, POINTS)
            case CombinedRuns():
                _draw_parts(figure, "Score", result.score, [runs_by_label(result), *result.parts], POINTS)
            case ComparedResults():
                _draw_parts(figure, "Difference", result.difference, result.parts, "Points a round")
        image = io.BytesIO()
        figure.savefig(image, format=path.suffix[1:].lower(), dpi=150, bbox_inches="tight")
    write_atomically(path, image.getvalue())


def _draw_arena(figure: Figure, result: ArenaResult) -> None:
    figure.set_size_inches(7.5, 4.2)
    axes = figure.subplots()
    shares = result.titles
    means, reaches = _means_and_reaches(shares)
    bars = axes.bar(list(shares), means, yerr=reaches, color=BLUE, width=0.6, capsize=4)
    axes.bar_label(bars, fmt="{:.1%}", padding=3)
    axes.axhline(1 / len(shares), color=GREY, linestyle="--", linewidth=1, label="level")
    won = f"\nMatches won: {result.matches_won:.1%}" if result.matches_won else ""
    axes.set(title=f"{POINTS}: {result.points}{won}", ylabel="Share of rounds", ymargin=0.15)
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(frameon=False)


def _draw_comparison(figure: Figure, result: ComparisonResult) -> None:
    figure.set_size_inches(7.5, 3.2)
    axes = figure.subplots()
    first, second = result.arenas
    rows = {first.bot.name: first.points, second.bot.name: second.points}
    axes.axhline(len(rows) - 0.5, color=PALE, linewidth=1)
    _draw_intervals(axes, rows | {f"{first.bot.name} minus {second.bot.name}": result.difference})
    axes.get_yticklabels()[-1].set_fontweight("bold")
    axes.set(title=f"Difference: {result.difference}", xlabel="Points a round")


def _draw_round_robin(figure: Figure, result: RoundRobinResult) -> None:
    ratings = result.ratings
    figure.set_size_inches(6.5 + 0.8 * len(ratings), 2.4 + 0.5 * len(ratings))
    left, right = figure.subplots(ncols=2, sharey=True, width_ratios=(4, 1 + 0.8 * len(ratings)))
    _draw_intervals(left, ratings)
    left.set(title="Rating", xlabel="Points a round")
    _draw_cross_table(right, list(ratings), result.cross_table)


def _draw_cross_table(axes: Axes, names: list[str], cells: dict[tuple[str, str], Estimate]) -> None:
    means = np.full((len(names), len(names)), np.nan)
    for (bot, opponent), points in cells.items():
        row = names.index(bot)
        column = names.index(opponent)
        means[row, column] = points.mean
        on_several_lines = f"{points:+.2f}".replace(" ", "\n", 1).replace(" to ", " to\n")
        axes.text(column, row, on_several_lines, ha="center", va="center", size="small")
    reach = 2 * np.nanmax(np.abs(means), initial=0.1)  # Only the pale half of the colours, for black text.
    axes.imshow(means, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto")
    axes.set_xticks(
        range(len(names)), list(map(printable, names)), rotation=30, ha="right", rotation_mode="anchor"
    )
    axes.set(title=POINTS, xlabel="against a table of")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _draw_parts(
    figure: Figure, label: str, whole: Estimate, groups: Iterable[dict[str, Estimate]], unit: str
) -> None:
    """Draw one figure, and its splits below it."""
    axes = figure.subplots()
    rows = {label: whole}
    for group in groups:
        axes.axhline(len(rows) - 0.5, color=PALE, linewidth=1)
        rows |= group
    figure.set_size_inches(7.5, max(5, 2 + 0.23 * len(rows)))
    _draw_intervals(axes, rows)
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.set(title=f"{label}: {whole}", xlabel=unit)


def _draw_intervals(axes: Axes, rows: dict[str, Estimate]) -> None:
    means, reaches = _means_and_reaches(rows)
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1)
    axes.errorbar(means, range(len(rows)), xerr=reaches, fmt="o", color=BLUE, capsize=3)
    axes.set_yticks(range(len(rows)), list(map(printable, rows)))
    axes.set_ylim(len(rows) - 0.5, -0.5)


def _means_and_reaches(estimates: dict[str, Estimate]) -> tuple[list[float], np.typing.NDArray[np.float64]]:
    """Return the means, and how far each interval reaches down and up. NaN, if unknown, draws no bar."""
    reaches = np.array([(each.mean - each.low, each.high - each.mean) for each in estimates.values()]).T
    return [each.mean for each in estimates.values()], np.where(np.isfinite(reaches), reaches, math.nan)
