"""The benchmark. Published scores rest on everything here, so any change needs a new suite."""

from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import NamedTuple

from .._support.arguments import as_count, usual_spelling
from .._support.errors import retired
from .._support.files import StrPath
from ..core.mixes import UNSEEN_MIXES
from ..core.rules import PRESETS, Rules
from ..runners.seating import Player
from .play.forecast import warn_if_slow
from .play.pairings import Pairing
from .play.run import Run
from .play.sides import Side
from .results import BenchmarkResult


class Track(NamedTuple):
    tables: tuple[Rules, ...]
    first_seed: int  # Each arena takes the next seed, which makes the parts of the score independent.
    deals: int  # in each arena


SUITE = "v1"
OPPONENTS = ("heuristic-v0", "normal-v0", "selfplay-v0")
_PRESETS = ("simple", "standard", "tournament", "all-in", "president", "party", "local", "mini")
TRACKS = {
    "standard": Track((PRESETS["standard"],), 7_100_000, 384),
    "presets": Track((*map(Rules.preset, _PRESETS), Rules.preset("uecda", rounds=4)), 7_200_000, 40),
    "unseen": Track(tuple(UNSEEN_MIXES.values()), 7_300_000, 32),
}


def benchmark(
    bot: Player,
    *,
    suite: str = SUITE,
    track: str | None = None,
    deals: int | None = None,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> BenchmarkResult:
    """Play `bot` against each frozen opponent at each table of the suite, or of one of its tracks.

    `deals` is for each arena, and by default the suite's own number. More measure the same score with a
    narrower interval. If the bot is slow, a line on standard error first says how long it will take.
    The rest is as in `arena`.
    """
    tracks = _tracks(usual_spelling(str(suite)), track)
    count = None if deals is None else as_count(deals, "deals", least=2)
    entrant, pairings = Side(bot, name), []
    for label, (tables, first_seed, usual) in tracks.items():
        # Opponents of its own keep a track's batches apart, so that it scores the same alone.
        for seed, (rules, opponent) in enumerate(product(tables, map(Side, OPPONENTS)), first_seed):
            pairings.append(Pairing(entrant, (opponent,), rules, seed, count or usual, label))
    warn_if_slow(pairings, as_count(workers, "workers"))
    return Run(workers, executor, records, progress).play(pairings, partial(BenchmarkResult, SUITE))


def _tracks(suite: str, track: str | None) -> dict[str, Track]:
    if suite == "v0":
        raise retired("suite v0", f"run suite {SUITE}, which is the default")
    if suite != SUITE:
        raise ValueError(f"unknown suite {suite!r:.60}; the only one is {SUITE}")
    if track is None:
        return TRACKS
    if (name := usual_spelling(str(track))) not in TRACKS:
        raise ValueError(f"unknown track {track!r:.60}; choose from {', '.join(TRACKS)}")
    return {name: TRACKS[name]}
