"""What the commands that score bots share: how they run, and where their results go."""

import os
import signal
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from .._support.files import StrPath, stream_at
from .._support.outputs import check_not_an_input, is_same_file
from .._support.terminal import on_stop_signals
from ..arena import Result, print_result, save_csv, save_json, save_plot
from ..arena.play.sides import files_of
from ..arena.reports.plots import check_plot_path
from . import describe
from .flags import RuleFlags

Save = Callable[[Any, Path], None]
Output = tuple[Save, Path]


class Reports(NamedTuple):
    """How one kind of result is told and saved."""

    unit: str  # what it is made of, such as "deal"
    is_begun: Callable[[Any], bool]  # whether a result holds any of those
    print: Callable[[Any], None]
    json: Save
    csv: Save


CONTESTS = Reports(
    "deal", lambda result: any(each.deals for each in result.arenas), print_result, save_json, save_csv
)


@dataclass(frozen=True, kw_only=True)
class FileFlags:
    """The files to save the results in."""

    json: Path | None = None
    """Save the results, with every deal, to this JSON file."""
    csv: Path | None = None
    """Save the figures to this CSV file."""
    plot: Path | None = None
    """Draw the results in this .png, .svg or .pdf file. Needs the `train` extra."""


@dataclass(frozen=True, kw_only=True)
class RunFlags(FileFlags):
    """How to run, and what to save."""

    workers: int = 1
    """Processes that play. The result is the same for any number."""
    records: Path | None = None
    """Keep every game in this folder, for `daifugo replay`, and a language model's transcripts."""


@dataclass(frozen=True, kw_only=True)
class ContestFlags:
    """What to play, and how much of it."""

    rules: RuleFlags
    run: RunFlags
    matches: int | None = None
    """For each bot against each table, rounded up to whole deals. Left out: about 1,600 rounds."""
    margin: float | None = None
    """In place of --matches: the interval to aim for, such as 0.02. A pilot sizes the run."""
    seed: int = 0
    """Fixes the deals and the bots' random choices."""

    def play(self, contest: Callable[..., Result], *sides: str | Collection[str]) -> None:
        """Run a contest whose first arguments are these: each a bot's name, or a list or pool of names."""
        bots: list[str] = []
        for side in sides:
            bots += [side] if isinstance(side, str) else side
        rules = self.rules.build()
        play = partial(contest, *sides, rules, matches=self.matches, margin=self.margin, seed=self.seed)
        run(play, self.run, CONTESTS, files_of_bots(bots))


def files_of_bots(bots: Iterable[str]) -> list[str]:
    """Return the files that these bots are read from."""
    return [file for bot in bots for file in files_of(bot)]


def run(
    contest: Callable[..., Any], flags: RunFlags, reports: Reports, inputs: Collection[StrPath] = ()
) -> None:
    """Play the contest, then save and print as much of it as has finished, whatever ended it.

    It is refused beforehand if an output would replace one of `inputs`, the files that it reads.
    """
    outputs = _outputs(flags, reports, inputs)
    stop: BaseException | None = None
    received: list[int] = []  # the signals' numbers

    def interrupt(number: int) -> None:
        received.append(number)
        raise KeyboardInterrupt

    with on_stop_signals(lambda _: None):  # so that none cuts the saving short
        try:
            with on_stop_signals(interrupt):
                result = contest(workers=flags.workers, records=flags.records, progress=True)
        except BaseException as error:
            result = getattr(error, "result", None)
            if result is None:
                raise
            stop = error
        played = reports.is_begun(result)
        unsaved = _save(result, outputs, reports.json) if played else []
        if unsaved:
            causes = [describe(stop)] if isinstance(stop, Exception) else []
            stop = OSError("; ".join([*causes, *unsaved]))
    if isinstance(stop, KeyboardInterrupt) and received and received[0] != signal.SIGINT:
        stop = SystemExit(128 + received[0])
    try:
        if played:
            # If a file goes to standard output, its reader wants nothing else there.
            to_stdout = any(stream_at(path) == 1 for _, path in outputs)
            with redirect_stdout(sys.stderr if to_stdout else sys.stdout):
                reports.print(result)
        else:
            print(f"Stopped before any {reports.unit} had finished.", file=sys.stderr)
    finally:
        if stop is not None:  # It matters more than a failure to print.
            raise stop


def _outputs(flags: RunFlags, reports: Reports, inputs: Collection[StrPath]) -> list[Output]:
    """Return the files that were asked for, each with what saves it, once all are known to be safe."""
    requested = ((reports.json, flags.json), (reports.csv, flags.csv), (save_plot, flags.plot))
    outputs: list[Output] = [(save, path) for save, path in requested if path is not None]
    written = [path for _, path in outputs]
    if flags.records is not None:
        written.append(flags.records)
    for path in written:
        check_not_an_input(path, inputs)
    if any(is_same_file(one, other) for one, other in combinations(written, 2)):
        raise ValueError("--json, --csv, --plot and --records must name different files")
    if flags.plot is not None:
        check_plot_path(flags.plot)
    for _, path in outputs:
        prepare_output(path)
    return outputs


def _save(result: Any, outputs: list[Output], as_json: Save) -> list[str]:
    """Write every file that can be written, and say what became of the others."""
    unsaved = {}
    for save, path in outputs:
        try:
            save(result, path)
        except Exception as error:
            unsaved[save] = describe(error)
    notes = list(unsaved.values())
    has_json = any(save is as_json for save, _ in outputs) and as_json not in unsaved
    if unsaved and not has_json:
        with suppress(OSError):
            rescue = Path(tempfile.mkdtemp(prefix="daifugo-")) / "results.json"
            as_json(result, rescue)
            notes.append(f"the results are saved as {rescue}")
    return notes


def prepare_output(path: Path) -> None:
    """Make the file's folder, and raise now if a long run's results could not be written there."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; name a file")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not (stream_at(path) or os.access(path.parent, os.W_OK)):
        raise PermissionError(f"{path} cannot be written: its folder is read-only")
