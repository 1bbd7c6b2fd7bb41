"""`daifugo arena`, `compare`, `round-robin` and `benchmark`."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import arena, benchmark, compare, round_robin
from ..arena.leaderboard.verifying import USUAL_SHARE, verify
from ..arena.reports.text import print_summary
from ..arena.suite import OPPONENTS, SUITE, check_suite_name
from .evaluation import CONTESTS, ContestFlags, RunFlags, files_of_bots, run
from .flags import parse


@dataclass(frozen=True, kw_only=True)
class TableFlags(ContestFlags):
    """The flags of a contest against a table of opponents."""

    opponent_weights: tuple[float, ...] = ()
    """One for each opponent. They then make a pool, from which each seat is drawn for each match."""

    def table(self, *names: str) -> list[str] | dict[str, float]:
        """Return the opponents as `arena` takes them: a list by seat, or with weights a pool."""
        weights = self.opponent_weights
        if not weights:
            return list(names)
        if len(weights) != len(names) or len(set(names)) < len(names):
            raise ValueError("--opponent-weights needs one number for each opponent, and each named once")
        return dict(zip(names, weights, strict=True))


@dataclass(frozen=True)
class ArenaFlags(TableFlags):
    """Score one bot against a table of others, with each deal played from every seat."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors or .onnx file, or module:factory[@FILE]."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after the bot's."""


def run_arena(argv: list[str]) -> None:
    """Run `daifugo arena` with these arguments."""
    flags = parse(ArenaFlags, argv, "arena")
    flags.play(arena, flags.bot, flags.table(flags.opponent, *flags.others))


@dataclass(frozen=True)
class CompareFlags(TableFlags):
    """Score bot A minus bot B, each against the same table on the same deals."""

    a: Annotated[Positional[str], arg(metavar="A")]
    """A bot's name, a .safetensors or .onnx file, or module:factory[@FILE]."""
    b: Annotated[Positional[str], arg(metavar="B")]
    """The bot to compare it with."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after theirs."""


def run_compare(argv: list[str]) -> None:
    """Run `daifugo compare` with these arguments."""
    flags = parse(CompareFlags, argv, "compare")
    flags.play(compare, flags.a, flags.b, flags.table(flags.opponent, *flags.others))


@dataclass(frozen=True)
class RoundRobinFlags(ContestFlags):
    """Play each bot against a table of each other bot, for a cross-table and ratings."""

    bots: Annotated[Positional[list[str]], arg(metavar="BOT BOT [BOT ...]")]
    """Two or more, each a name, a .safetensors or .onnx file, or module:factory[@FILE]."""


def run_round_robin(argv: list[str]) -> None:
    """Run `daifugo round-robin` with these arguments."""
    flags = parse(RoundRobinFlags, argv, "round-robin")
    flags.play(round_robin, flags.bots)


@dataclass(frozen=True)
class BenchmarkFlags:
    """Score a bot on a fixed suite: frozen opponents under many rules, at tables of several sizes."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors or .onnx file, or module:factory[@FILE]."""
    run: RunFlags
    suite: str = SUITE
    """A guard: a script that names a suite never gets another's scores."""
    track: str | None = None
    """Run one track alone: standard, presets or unseen."""
    deals: int | None = None
    """Deals in each arena; fewer are quicker, and widen the interval. Left out: the suite's own numbers."""
    verify: Path | None = None
    """In place of a new run, check that the bot made the results or the leaderboard's entry in this file."""
    share: float | None = None
    """With --verify, the share of the batches to play again. Left out: 0.25."""


def run_benchmark(argv: list[str]) -> None:
    """Run `daifugo benchmark` with these arguments: score the bot, or verify a file."""
    flags = parse(BenchmarkFlags, argv, "benchmark")
    if flags.verify is not None:
        _verify(flags, flags.verify)
        return
    if flags.share is not None:
        raise ValueError("--share is for --verify; for a shorter run, give --deals")
    play = partial(benchmark, flags.bot, suite=flags.suite, track=flags.track, deals=flags.deals)
    run(play, flags.run, CONTESTS, files_of_bots([flags.bot, *OPPONENTS]))


def _verify(flags: BenchmarkFlags, file: Path) -> None:
    """Print what a replay finds, and raise ValueError if the file fails."""
    check_suite_name(flags.suite)
    saves_files = flags.run != RunFlags(workers=flags.run.workers)
    if saves_files or flags.track is not None or flags.deals is not None:
        raise ValueError(
            "--verify takes its tracks and deals from the file, and saves nothing: "
            "leave out --track, --deals, --json, --csv, --plot and --records"
        )
    share = USUAL_SHARE if flags.share is None else flags.share
    found = verify(flags.bot, file, share=share, workers=flags.run.workers, progress=True)
    try:
        print_summary(found.summary())
    finally:
        if found.fault:  # A reader that has left must not turn a failure into a success.
            raise ValueError(f"{found.label} fails: {found.fault}")
    print("Verified.")
