"""What the commands that score bots share: how they run, and where their results go."""

import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..arena import Result, print_result, save_csv, save_json, save_plot
from ..arena.reports.plots import check_plot_path
from . import describe
from .flags import RuleFlags

Output = tuple[Callable[[Result, Path], None], Path]

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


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


@dataclass(frozen=True, kw_only=True)
class ContestFlags:
    rules: RuleFlags
    run: RunFlags
    matches: int | None = None
    """For each bot against each table, rounded up to whole deals. Left out: about 1,600 rounds."""
    margin: float | None = None
    """In place of --matches: the interval to aim for, such as 0.02. A pilot sizes the run."""
    seed: int = 0
    """Fixes the deals and the bots' random choices."""

    def play(self, contest: Callable[..., Result], *players: object) -> None:
        sizes = {"matches": self.matches, "margin": self.margin}
        run(partial(contest, *players, self.rules.build(), **sizes, seed=self.seed), self.run)


def run(contest: Callable[..., Result], flags: RunFlags) -> None:
    """Play the contest, then save and print as much of it as has finished, whatever ended it."""
    outputs = _outputs(flags)
    result: Result | None
    stop: BaseException | None = None
    with _Signals() as signals:
        try:
            with signals.interrupting():
                result = contest(workers=flags.workers, records=flags.records, progress=True)
        except BaseException as error:
            if (result := getattr(error, "result", None)) is None:
                raise
            stop = error
        played = any(arena.deals for arena in result.arenas)
        if played and (unsaved := _save(result, outputs)):
            causes = [describe(stop)] if isinstance(stop, Exception) else []
            stop = OSError("; ".join([*causes, *unsaved]))
    if isinstance(stop, KeyboardInterrupt) and signals.first not in (0, signal.SIGINT):
        stop = SystemExit(128 + signals.first)
    try:
        if played:
            print_result(result)
        else:
            print("Stopped before any deal had finished.", file=sys.stderr)
    finally:
        if stop is not None:  # It matters more than a failure to print.
            raise stop


class _Signals:
    """A request to stop acts as Ctrl-C does, but does not cut the saving short."""

    def __init__(self) -> None:
        self.first, self._armed = 0, False

    def __enter__(self) -> "_Signals":
        numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
        heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # as by nohup
        self._before = {number: signal.signal(number, self._handle) for number in heeded}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)

    @contextmanager
    def interrupting(self) -> Iterator[None]:
        self._armed = True
        try:
            yield
        finally:
            self._armed = False

    def _handle(self, number: int, frame: object) -> None:
        if self._armed:
            self.first = self.first or number
            raise KeyboardInterrupt


def _outputs(flags: RunFlags) -> list[Output]:
    if flags.plot is not None:
        check_plot_path(flags.plot)
    requested = ((save_json, flags.json), (save_csv, flags.csv), (save_plot, flags.plot))
    outputs: list[Output] = [(save, path) for save, path in requested if path is not None]
    if len({os.path.realpath(path) for _, path in outputs}) < len(outputs):
        raise ValueError("--json, --csv and --plot must name different files")
    for _, path in outputs:
        _prepare(path)
    return outputs


def _save(result: Result, outputs: list[Output]) -> list[str]:
    """Write every file that can be written, and say what became of the others."""
    unsaved = {}
    for save, path in outputs:
        try:
            save(result, path)
        except Exception as error:
            unsaved[save] = describe(error)
    notes = list(unsaved.values())
    if unsaved and (save_json in unsaved or outputs[0][0] is not save_json):
        with suppress(OSError):
            rescue = Path(tempfile.mkdtemp(prefix="daifugo-")) / "results.json"
            save_json(result, rescue)
            notes.append(f"the results are saved as {rescue}")
    return notes


def _prepare(path: Path) -> None:
    """Find out before a long run that its results would have nowhere to go."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"{path} cannot be written: its folder is read-only")
