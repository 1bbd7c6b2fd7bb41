"""The benchmark. Published scores rest on everything here, so any change needs a new suite."""

from collections.abc import Mapping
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
from .play.forecast import FEWEST_DEALS, warn_if_slow
from .play.pairings import Pairing
from .play.run import Run
from .play.sides import Side, hashes_of
from .results import ArenaResult, BenchmarkResult, Identity, is_complete


class Track(NamedTuple):
    """Some rules, each of which is played against each of the opponents."""

    tables: tuple[Rules, ...]
    first_seed: int  # Each arena takes the next seed, which makes the parts of the score independent.
    deals: int  # in each arena


class Fixture(NamedTuple):
    """What the suite fixes of one arena."""

    rules: Rules
    opponent: str
    seed: int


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

    If the bot is slow, a line on standard error first says how long it will take.

    Args:
        bot: Any player that `arena` takes.
        suite: A guard, so that code which names a suite never gets another's scores.
        track: "standard", "presets" or "unseen", to play that one alone. It scores the same either way.
        deals: How many each arena plays, from 2 up. By default, the suite's own numbers. More measure the
            same score with a narrower interval.
        name: What the result calls `bot`.
        workers: How many processes play.
        executor: Plays the deals in place of `workers`, and is left open.
        records: A folder in which to save every game.
        progress: Whether to show a bar on standard error.

    Returns:
        The arenas, with their `score` and its splits, such as `by_track`.

    Raises:
        ValueError: The suite or the track is unknown, another argument is wrong, or the bot cannot be loaded.
        BotError: A bot raised or moved illegally.
        Interrupted: Ctrl-C was pressed. Its `result` holds the finished deals.

    Example:
        >>> result = benchmark("random-v0", track="standard", deals=4)
        >>> list(result.by_opponent)
        ['heuristic-v0', 'normal-v0', 'selfplay-v0']
        >>> print(result.score.high < 0)
        True
    """
    check_suite_name(suite)
    tracks = _tracks(track)
    count = None if deals is None else as_count(deals, "deals", least=FEWEST_DEALS)
    pairings = pairings_for(Side(bot, name), {label: count or each.deals for label, each in tracks.items()})
    warn_if_slow(pairings, as_count(workers, "workers"))
    return Run(workers, executor, records, progress).play(pairings, partial(BenchmarkResult, SUITE))


def fixtures_of(track: str) -> list[Fixture]:
    """Return what each arena of a track is played with, in order."""
    tables, first_seed, _ = TRACKS[track]
    numbered = enumerate(product(tables, OPPONENTS), first_seed)
    return [Fixture(rules, opponent, seed) for seed, (rules, opponent) in numbered]


def pairings_for(bot: Side, deals: Mapping[str, int]) -> list[Pairing]:
    """Return a bot's pairings in some tracks. `deals` has the number for each arena, by the track's name."""
    pairings = []
    for track, count in deals.items():
        # Opponents of its own keep a track's batches apart, so that it scores the same alone.
        opponents = {name: Side(name) for name in OPPONENTS}
        for rules, opponent, seed in fixtures_of(track):
            pairings.append(Pairing(bot, (opponents[opponent],), rules, seed, count, track))
    return pairings


def opponent_identities() -> dict[str, Identity]:
    """Return the suite's opponents as results record them, by name."""
    return {name: Identity(name, hashes_of(name)) for name in OPPONENTS}


def arenas_by_track(result: BenchmarkResult) -> dict[str, list[ArenaResult]]:
    """Return the arenas of each track that was played, in their order."""
    tracks: dict[str, list[ArenaResult]] = {}
    for arena in result.arenas:
        tracks.setdefault(arena.track, []).append(arena)
    return tracks


def check_is_of_suite(result: BenchmarkResult, label: str) -> None:
    """Raise ValueError unless one bot played whole tracks, as the suite has them. Errors say `label`."""
    if result.suite != SUITE:
        raise ValueError(f"{label} is of suite {result.suite!r:.60}; the only one now is {SUITE}")
    if any(arena.bot != result.bot for arena in result.arenas):
        raise ValueError(f"{label} has the arenas of more than one bot")
    if not is_complete(result.arenas):
        raise ValueError(f"{label} stopped before its last deal; run the benchmark to its end")
    opponents = opponent_identities()
    for track, arenas in arenas_by_track(result).items():
        if track not in TRACKS:
            raise ValueError(f"{label} has a track {track!r:.60}, which suite {SUITE} does not")
        played = [(arena.rules, arena.opponent, arena.seed) for arena in arenas]
        if played != [(rules, opponents[name], seed) for rules, name, seed in fixtures_of(track)]:
            raise ValueError(
                f"the {track} track of {label} has other rules, opponents or seeds than the suite's"
            )
        deals = {arena.deals for arena in arenas}
        if len(deals) > 1 or min(deals) < FEWEST_DEALS:
            raise ValueError(
                f"every arena in the {track} track of {label} must have the same number of deals, "
                f"and at least {FEWEST_DEALS}"
            )


def check_suite_name(suite: str) -> None:
    """Raise ValueError unless this names the suite that can be played."""
    suite = usual_spelling(str(suite))
    if suite == "v0":
        raise retired("suite v0", f"run suite {SUITE}, which is the default")
    if suite != SUITE:
        raise ValueError(f"unknown suite {suite!r:.60}; the only one is {SUITE}")


def _tracks(track: str | None) -> dict[str, Track]:
    if track is None:
        return TRACKS
    name = usual_spelling(str(track))
    if name not in TRACKS:
        raise ValueError(f"unknown track {track!r:.60}; choose from {', '.join(TRACKS)}")
    return {name: TRACKS[name]}
