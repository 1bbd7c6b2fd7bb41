"""The benchmark. Published scores rest on everything here, so any change needs a new suite."""

from concurrent.futures import Executor
from functools import partial
from itertools import product
from typing import NamedTuple

from .._support.arguments import as_count, usual_spelling
from .._support.files import StrPath
from ..bots.seating import Player
from ..core.mixes import UNSEEN_MIXES
from ..core.rules import Rules
from .deals import Pairing
from .entrants import enter
from .results import BenchmarkResult
from .runner import Runner


class Track(NamedTuple):
    tables: tuple[Rules, ...]
    first_seed: int  # Each arena takes the next seed, which makes the parts of the score independent.
    deals: int  # in each arena


class _SuitesOwn(int):
    """Tells a number that was left out from the same number given."""


DEALS = _SuitesOwn(3)
OPPONENTS = ("heuristic-v0", "normal-v0", "selfplay-v0")
_EVERYDAY = ("simple", "standard", "tournament", "all-in")
_UECDA = Rules.preset("uecda", rounds=4)
_EVERY_SIZE = [Rules.preset(preset, players=players) for preset in _EVERYDAY for players in (3, 4, 5)]
_PRESETS = [*_EVERYDAY, "president", "party", "local", "mini"]
SUITES = {
    "v0": {"": Track((*_EVERY_SIZE, _UECDA), 7_000_000, 3)},
    "v1": {
        "standard": Track((Rules.preset("standard"),), 7_100_000, 384),
        "presets": Track((*map(Rules.preset, _PRESETS), _UECDA), 7_200_000, 40),
        "unseen": Track(tuple(UNSEEN_MIXES.values()), 7_300_000, 32),
    },
}


def benchmark(
    bot: Player,
    *,
    suite: str = "v0",
    track: str | None = None,
    deals: int = DEALS,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> BenchmarkResult:
    """Play `bot` against each frozen opponent at each table of the suite, or of one `track` of suite v1.

    `deals` is for each arena, and by default the suite's own number. More measure the same score with a
    narrower interval. The rest is as in `arena`.
    """
    suite = usual_spelling(str(suite))
    tracks = _tracks(suite, track)
    count = None if isinstance(deals, _SuitesOwn) else as_count(deals, "deals", least=2)
    entrant, pairings = enter(bot, name), []
    for label, (tables, first_seed, usual) in tracks.items():
        # Opponents of its own keep a track's batches apart, so that it scores the same alone.
        for seed, (rules, opponent) in enumerate(product(tables, map(enter, OPPONENTS)), first_seed):
            pairings.append(Pairing(entrant, (opponent,), rules, seed, count or usual, label))
    return Runner(workers, executor, records, progress).run(pairings, partial(BenchmarkResult, suite))


def _tracks(suite: str, track: str | None) -> dict[str, Track]:
    if suite not in SUITES:
        raise ValueError(f"unknown suite {suite!r:.60}; choose from {', '.join(SUITES)}")
    tracks = SUITES[suite]
    if track is None:
        return tracks
    if "" in tracks:
        raise ValueError(f"suite {suite} has no tracks; suite v1 has")
    if (name := usual_spelling(str(track))) not in tracks:
        raise ValueError(f"unknown track {track!r:.60}; choose from {', '.join(tracks)}")
    return {name: tracks[name]}
