"""The command `daifugo report`."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from .._support.files import stream_at
from .._support.outputs import check_not_an_input
from .._support.terminal import printable
from ..arena.play.run import Run
from ..arena.play.sides import Side
from ..puzzles import PuzzleScore, load_puzzles
from ..puzzles.scoring import score_side
from ..report.making import report_on
from ..report.page import headline
from .evaluation import RunFlags, files_of_bots, prepare_output, run
from .flags import parse
from .puzzles import REPORTS


@dataclass(frozen=True)
class ReportFlags:
    """Write a page that shows what a bot does wrong: its kinds of mistake, and its worst decisions."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors or .onnx file, or module:factory[@FILE]."""
    out: Annotated[Path, arg(metavar="FILE")]
    """The HTML file to write. It needs no network."""
    name: str | None = None
    """What the page calls the bot."""
    set: Annotated[str, arg(metavar="SET")] = "standard"
    """The puzzles: standard, house, or a file from `daifugo puzzles --make`."""
    count: int | None = None
    """Use only this many puzzles, from the start of the set. By default, all are used."""
    seed: int = 0
    """Fixes the bot's random choices."""
    workers: int = 1
    """How many processes ask the bot. The report is the same for any number."""


def main(argv: list[str]) -> None:
    """Put the puzzles to the bot, write its page, and print the headline."""
    flags = parse(ReportFlags, argv, "report")
    puzzles = load_puzzles(flags.set)
    check_not_an_input(flags.out, [puzzles.path, *files_of_bots([flags.bot])])
    side = Side(flags.bot, flags.name)
    prepare_output(flags.out)
    how = Run(flags.workers, None, None, progress=True)

    def write(score: PuzzleScore) -> None:
        report = report_on(score, side, puzzles, how)
        report.save(flags.out)
        lines = [
            f"{report.name} loses {score.loss:.3f} points a decision, model-labelled by {puzzles.judge}.",
            headline(report),
            f"The report is in {flags.out}",
        ]
        page_is_on_stdout = stream_at(flags.out) == 1
        print(*map(printable, lines), sep="\n", file=sys.stderr if page_is_on_stdout else sys.stdout)

    # A run that stops early still gets its page, of the puzzles that were answered.
    run(
        lambda **_: score_side(side, puzzles, flags.count, flags.seed, how),
        RunFlags(),
        REPORTS._replace(print=write),
    )
