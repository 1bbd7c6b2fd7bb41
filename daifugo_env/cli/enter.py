"""`daifugo enter`, which makes an entry for the leaderboard from saved results."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from .._support.outputs import check_not_an_input
from .._support.terminal import printable
from ..arena.combining import runs_in
from ..arena.leaderboard.entries import Declaration, make_entry
from ..arena.leaderboard.files import save_entry
from .evaluation import prepare_output
from .flags import parse


@dataclass(frozen=True, kw_only=True)
class EnterFlags:
    """Make an entry for the leaderboard, whose rules are in docs/leaderboard.md. Nothing is played."""

    files: Annotated[Positional[list[Path]], arg(metavar="FILE [FILE ...]")]
    """For each training run, what daifugo benchmark saved with --json."""
    out: Path
    """The entry's file, such as docs/leaderboard/mine.json."""
    name: str
    """What to call the method."""
    by: str
    """Who enters it."""
    budget: Literal["1M", "10M", "any"]
    """The class, by the most decisions that a run may take."""
    decisions: int | None = None
    """The most that any run took: every seat's unforced decisions, with any playouts and any that went into
    starting weights. Only the budget any may go without."""
    search: Literal["yes", "no"]
    """Whether the bot looks ahead as it plays."""
    move_features: Literal["yes", "no"]
    """Whether it reads any of the move features that judge a move."""
    trained_under: tuple[str, ...]
    """The rules that it trained under: presets, custom-v1, a few words in quotes, or none."""
    trained_against: tuple[str, ...]
    """The opponents that it trained against: itself, bots' names, or none."""
    command: str
    """One line that trains the runs and scores them again."""

    def declaration(self) -> Declaration:
        """Return what the flags say of the method."""
        return Declaration(
            name=self.name,
            by=self.by,
            budget=self.budget,
            decisions=self.decisions,
            search=self.search == "yes",
            move_features=self.move_features == "yes",
            trained_under=self.trained_under,
            trained_against=self.trained_against,
            command=self.command,
        )


def main(argv: list[str]) -> None:
    """Save the entry, and print its score."""
    flags = parse(EnterFlags, argv, "enter")
    declared = flags.declaration()
    runs, inputs = runs_in(flags.files)
    entry = make_entry(declared, runs)
    check_not_an_input(flags.out, inputs)
    prepare_output(flags.out)
    save_entry(entry, flags.out)
    covered = f"{len(runs)} runs and their deals" if len(runs) > 1 else "deals, from one run"
    print(f"Score: {entry.result.score} points a round above level (95% interval over {covered})")
    print(f"The entry is saved as {printable(str(flags.out))}")
