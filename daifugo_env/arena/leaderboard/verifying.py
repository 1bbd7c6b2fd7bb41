"""Check that a bot made the results in a file, by playing some of their deals again.

Only the bot that the caller gives is loaded. The names in the file are compared with its name, as text.

Another processor may round a network's numbers otherwise, and so break a near tie the other way. That
changes a few deals, each as likely for the better as for the worse. So a file fails if many deals differ,
or if those that differ favour it. With a bot that draws its moves, one such change shifts the draws of the
whole batch, so that bot's worst batch is excused from the count.
"""

import itertools
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._support.files import StrPath
from ..._support.seeds import as_seed
from ...bots.loading import latest_name
from ..across_runs import CombinedRuns, labelled_runs
from ..matching import Scored
from ..play.deals import PlayedDeal, Task
from ..play.pairings import Pairing
from ..play.run import Run, tasks_of
from ..play.sides import Side, hashes_of
from ..reports.text import Summary
from ..results import ArenaResult, BenchmarkResult, Identity
from ..suite import arenas_by_track, pairings_for
from .entries import checked_benchmark
from .files import load_saved, misstatements

USUAL_SHARE = 0.25  # of the batches, to replay
LEAST_AGREEMENT = 0.9  # of the replayed deals of each track
# Give some numbers a random sign each. The chance that their sum is more than this many times the root of
# the sum of their squares is under exp(-3.5**2 / 2), about 1 in 450, whatever they are (Hoeffding).
MOST_LEAD = 3.5


class Replayed(NamedTuple):
    """One deal that was played again."""

    track: str
    batch: int  # its number among those that were replayed
    agrees: bool  # in all that the file keeps of it
    lead: float  # the file's points a round, less the replay's


@dataclass(frozen=True)
class Verification:
    """What a replay found, once the bot's hash and the file's figures had been checked."""

    label: str  # the file, or one of its runs
    run: BenchmarkResult
    batches: int  # that were replayed
    all_batches: int
    deals: tuple[Replayed, ...]
    is_stateless: bool  # whether the bot is, so that no deal's play depends on another's

    @property
    def by_track(self) -> dict[str, list[Replayed]]:
        """The replayed deals of each track."""
        tracks = arenas_by_track(self.run)
        return {track: [deal for deal in self.deals if deal.track == track] for track in tracks}

    @property
    def fault(self) -> str | None:
        """Why the replay shows that the bot did not make these results, or None if it does not."""
        excused = self._excused_batch()
        for track, deals in self.by_track.items():
            if _agreement([deal for deal in deals if deal.batch != excused]) < LEAST_AGREEMENT:
                return (
                    f"only {_agreement(deals):.1%} of the replayed deals agree in the {track} track, "
                    f"and {LEAST_AGREEMENT:.0%} must"
                )
        leads = [deal.lead for deal in self.deals]
        if sum(leads) > MOST_LEAD * math.hypot(*leads):
            return "the deals that differ favour the file too often to be ties that were broken otherwise"
        return None

    def _excused_batch(self) -> int | None:
        """Return the batch in which most deals differ, if one broken tie could have changed them all."""
        differing = Counter(deal.batch for deal in self.deals if not deal.agrees)
        if self.is_stateless or not differing:
            return None
        return max(differing, key=differing.__getitem__)

    def summary(self) -> Summary:
        """Return what was checked and found, for a reader."""
        checked = "hash" if self.run.bot.weights else "name"
        agreeing = sum(deal.agrees for deal in self.deals)
        lines = [
            f"The bot's {checked} is the file's, and every figure follows from the file's deals.",
            f"Score: {self.run.score} points a round above level (95% interval)",
            f"Deals that agree: {_agreement(self.deals):.2%} ({agreeing:,} of {len(self.deals):,})",
        ]
        header = ["Track", "Deals replayed", "Agree", "File minus replay"]
        rows = []
        for track, deals in self.by_track.items():
            lead = np.mean([deal.lead for deal in deals])
            rows.append([track, f"{len(deals):,}", f"{_agreement(deals):.2%}", f"{lead:+z.3f}"])
        subtitle = f"{self.batches:,} of its {self.all_batches:,} batches, drawn at random"
        return Summary(f"Replay of {self.label}", subtitle, lines, [[[header], rows]])


def verify(
    bot: str, path: StrPath, *, share: float = USUAL_SHARE, workers: int = 1, progress: bool = False
) -> Verification:
    """Check a bot against a benchmark's results, combined runs or an entry.

    Args:
        bot: A bot's name, a weights file or "module:factory". Among several runs, it picks out its own.
        path: The file.
        share: How many of the batches to replay, of each track against each opponent, rounded up.
        workers: How many processes play.
        progress: Whether to show a bar on standard error.

    Returns:
        What the replay found. Its `fault` says whether the file fails.

    Raises:
        ValueError: The file fails before any replay: it is another bot's, it is not of the suite, or one
            of its figures does not follow from its deals.
    """
    if not 0 < share <= 1:
        raise ValueError(f"share must be above 0 and at most 1, not {share}")
    label, run = _run_of(Identity(bot, hashes_of(bot)), path)

    tracks = arenas_by_track(run)
    arenas = [arena for each in tracks.values() for arena in each]
    pairings = pairings_for(Side(bot), {track: each[0].deals for track, each in tracks.items()})
    for arena, pairing in zip(arenas, pairings, strict=True):
        if arena.batch_size < pairing.batch_size:
            raise ValueError(
                f"{label} fails: its intervals take {arena.batch_size} deals as one sample, "
                f"where this bot needs {pairing.batch_size}"
            )

    tasks = list(tasks_of(pairings, keep_games=False))
    drawn = _drawn_from(tasks, share)
    deals = _replay(drawn, pairings, arenas, Run(workers, None, None, progress))
    is_stateless = pairings[0].traits[0].stateless
    return Verification(label, run, len(drawn), len(tasks), tuple(deals), is_stateless)


def _run_of(bot: Identity, path: StrPath) -> tuple[str, BenchmarkResult]:
    """Return what to call the file's run that is this bot's, and that run, once the figures are checked."""
    name = os.fspath(path)
    saved = load_saved(path)
    if not isinstance(saved.result, Scored | CombinedRuns):
        raise ValueError(f"{name} is not the score of one bot; give a benchmark's results or an entry")
    runs = [(run.label, checked_benchmark(run)) for run in labelled_runs(saved.result, name)]
    if wrong := misstatements(saved):
        raise ValueError(f"{name} fails: {wrong[0]}")

    own = [(label, run) for label, run in runs if _is_same_bot(run.bot, bot)]
    if not own:
        theirs = "; ".join(_described(run.bot) for _, run in runs)
        raise ValueError(f"{name} fails: it is not of {_described(bot)}, but of {theirs}")
    if len(own) > 1:
        raise ValueError(
            f"{name} has {len(own)} runs of {bot.name}, with no weights to tell them apart; "
            "give each its file, as module:factory@FILE, and run the benchmark again"
        )
    return own[0]


def _is_same_bot(recorded: Identity, given: Identity) -> bool:
    """Whether they have the same weights, under any file names. Without weights, the name must do."""
    if recorded.weights:
        return sorted(recorded.weights.values()) == sorted(given.weights.values())
    return latest_name(recorded.name) == latest_name(given.name)


def _described(bot: Identity) -> str:
    hashes = ", ".join(digest[:12] for digest in bot.weights.values())
    return f"{bot.name!r} (SHA-256 {hashes})" if hashes else repr(bot.name)


def _drawn_from(tasks: Sequence[Task], share: float) -> list[Task]:
    """Draw a share of each track's tasks against each opponent. Nobody can know beforehand which."""
    groups: dict[tuple[str, str], list[Task]] = {}
    for task in tasks:
        pairing = task.deals[0].pairing
        groups.setdefault((pairing.track, pairing.opponent.name), []).append(task)
    rng = np.random.default_rng(as_seed(None))
    drawn = []
    for group in groups.values():
        chosen = rng.choice(len(group), math.ceil(share * len(group)), replace=False)
        drawn += [group[index] for index in chosen]
    return drawn


def _replay(
    tasks: Sequence[Task], pairings: Sequence[Pairing], arenas: Sequence[ArenaResult], run: Run
) -> list[Replayed]:
    """Play the tasks, and compare each of their deals with the same one in `arenas`."""
    replayed: list[Replayed] = []
    numbers = itertools.count()

    def keep(task: Task, finished: list[PlayedDeal]) -> None:
        batch = next(numbers)
        for deal, outcome in zip(task.deals, finished, strict=True):
            replayed.append(_compared(arenas[deal.arena], deal.number, outcome, batch))
        count(len(finished))

    entrants = [each for pairing in pairings for each in pairing.entrants]
    total = sum(len(task.deals) for task in tasks)
    with run.started(entrants, lambda: None) as in_order, run.counting("Deals", total) as count:
        run.finish(in_order, tasks, keep, lambda: None)
    return replayed


def _compared(arena: ArenaResult, number: int, outcome: PlayedDeal, batch: int) -> Replayed:
    agrees = arena.places[number] == tuple(outcome.places)
    if arena.wins is not None:
        agrees &= math.isclose(arena.wins[number], outcome.wins)
    if arena.meetings is not None:
        agrees &= arena.meetings[number] == tuple(outcome.meetings.values())
    rules = arena.rules
    points = np.subtract(arena.places[number], outcome.places) @ np.array(rules.points)
    return Replayed(arena.track, batch, agrees, float(points) / (rules.players * rules.rounds))


def _agreement(deals: Sequence[Replayed]) -> float:
    return sum(deal.agrees for deal in deals) / len(deals)
