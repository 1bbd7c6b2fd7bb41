"""What `arena`, `round-robin` and `benchmark` share: how they run, and where their results go."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..arena import BotError, Interrupted, Result, print_result, save_csv, save_json, save_plot
from ..arena.plots import check_plot_path


@dataclass(frozen=True, kw_only=True)
class RunFlags:
    workers: int = 1
    """Processes that play. The result is the same for any number."""
    json: Path | None = None
    """Save the results, with every deal, to this JSON file."""
    csv: Path | None = None
    """Save the figures to this CSV file."""
    plot: Path | None = None
    """Draw the results in this .png, .svg or .pdf file. Needs the `train` extra."""
    records: Path | None = None
    """Keep every game in this folder, for `daifugo replay`."""


def run(contest: Callable[..., Result], flags: RunFlags) -> None:
    """Play the contest, then print and save as much of it as has finished."""
    if flags.plot is not None:
        check_plot_path(flags.plot)
    requested = ((save_json, flags.json), (save_csv, flags.csv), (save_plot, flags.plot))
    outputs = [(save, path) for save, path in requested if path is not None]
    for _, path in outputs:
        _prepare(path)

    stop: Interrupted | BotError | None = None
    try:
        result = contest(workers=flags.workers, records=flags.records, progress=True)
    except (Interrupted, BotError) as error:
        result, stop = error.result, error

    if any(arena.deals for arena in result.arenas):
        print_result(result)
        for save, path in outputs:
            save(result, path)
    else:
        print("Stopped before any deal had finished.", file=sys.stderr)
    if stop is not None:
        raise stop


def _prepare(path: Path) -> None:
    """Find out before a long run that its results would have nowhere to go."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"{path} cannot be written: its folder is read-only")
