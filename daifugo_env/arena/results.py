"""What a contest found. Every figure follows from the bots' places and wins in each deal."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.mixes import UNSEEN_MIXES
from ..core.rules import Rules
from ..text.question import Replies
from .estimates import Estimate, Measured, Samples, estimate, weighted_sum
from .meetings import EVERY_ROUND, Meeting, MeetingTable
from .names import short_names

Key = TypeVar("Key")
NO_MEETINGS = "it holds no figures by opponent or by round, which results keep from version 4 of their format"
_MIX_NAMES = {rules: name for name, rules in UNSEEN_MIXES.items()}


@dataclass(frozen=True)
class Identity:
    name: str
    weights: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256


class Shown:
    """A result that shows itself in Jupyter."""

    def _repr_html_(self: Any) -> str:
        from .reports.showing import result_as_html  # which builds on the results

        return result_as_html(self)


class SplitByOpponentAndRound(Shown, ABC):
    """A result whose main figure can be read by opponent and by round, as `meetings` describes.

    Each of these figures raises `ValueError` if the result is from a file that is too old to hold it.
    """

    @abstractmethod
    def part(self, opponent: str | None = None, rounds: slice = EVERY_ROUND) -> Estimate:
        """Return the figure against one opponent, in some rounds of the match, or both.

        Args:
            opponent: One of the names in `by_opponent`. None stands for all.
            rounds: Which rounds, counting from 0. `slice(-10, None)` is the last ten.
        """

    @property
    @abstractmethod
    def _split_arena(self) -> "ArenaResult":
        """The arena whose opponents and rounds these are."""

    @property
    def by_opponent(self) -> dict[str, Estimate]:
        """The figure against each player of a pool or a mixed table."""
        return {name: self.part(name) for name in _opponents_of(self._split_arena)}

    @property
    def by_round(self) -> tuple[Estimate, ...]:
        """The figure in each round of the match."""
        return self._each_round(None)

    @property
    def by_opponent_and_round(self) -> dict[str, tuple[Estimate, ...]]:
        """The figure against each player, in each round."""
        return {name: self._each_round(name) for name in _opponents_of(self._split_arena)}

    def _each_round(self, opponent: str | None) -> tuple[Estimate, ...]:
        rounds = range(self._split_arena.rules.rounds)
        return tuple(self.part(opponent, slice(index, index + 1)) for index in rounds)


@dataclass(frozen=True)
class ArenaResult(SplitByOpponentAndRound):
    """One bot against a table of others."""

    bot: Identity
    opponent: Identity
    rules: Rules
    seed: int
    planned_deals: int
    places: tuple[tuple[int, ...], ...] = field(repr=False)  # [deal][place]: rounds that the bot ended there
    versions: dict[str, str] = field(repr=False)  # of the packages that played
    wins: tuple[float, ...] | None = field(default=None, repr=False)  # [deal]: matches that the bot won
    track: str = ""  # of the benchmark
    batch_size: int = 1  # deals in a row that one copy of a bot played, and that make one sample
    mirror: bool = False  # whether the same player had every seat
    skipped: tuple[int, ...] = ()  # the numbers of deals that had not finished, though later ones had
    replies: Replies | None = None  # if the bot is a `TextBot`
    opponent_replies: Replies | None = None
    opponent_names: tuple[str, ...] = field(default=(), repr=False)  # each player who could sit against it
    # [deal]: one for each opponent that sat. None from a file that does not hold them.
    meetings: tuple[tuple[Meeting, ...], ...] | None = field(default=None, repr=False)
    # These two are of the machine that played, and are never saved.
    public_names: dict[str, str] = field(default_factory=dict, repr=False, compare=False)  # by name
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)  # the bots' files

    @property
    def arenas(self) -> tuple["ArenaResult", ...]:
        return (self,)

    @property
    def deals(self) -> int:
        return len(self.places)

    @property
    def matches(self) -> int:
        return self.deals * self.rules.players

    @property
    def rounds(self) -> int:
        return self.matches * self.rules.rounds

    @property
    def points_by_deal(self) -> Samples:
        points = np.array(self.rules.points)
        return self._per_round(self._places() @ (points - points.mean()))

    @property
    def measured_points(self) -> Measured:
        reach = (self.rules.players - 1) / 2
        return Measured(self.points_by_deal, -reach, reach, self.rules.players, self.batch_size)

    @property
    def points(self) -> Estimate:
        """The bot's points a round above level, which is what equal players average."""
        return self._estimate(self.measured_points)

    @property
    def reward(self) -> Estimate:
        """The same on the environment's scale, from +1 for first place to −1 for last."""
        return self._estimate(self.measured_points.times(2 / (self.rules.players - 1)))

    @property
    def titles(self) -> dict[str, Estimate]:
        """The share of rounds in which the bot took each title, first to last."""
        shares = self._per_round(self._places())
        return {title: self._share(shares[:, place]) for place, title in enumerate(self.rules.titles)}

    @property
    def matches_won(self) -> Estimate | None:
        """The bot's share of them; those who tie share one. None from a file that does not hold the wins."""
        return None if self.wins is None else self._share(np.array(self.wins) / self.rules.players)

    @property
    def rules_name(self) -> str:
        """The preset's, or the unseen mix's."""
        return _MIX_NAMES.get(self.rules, self.rules.name)

    def part(self, opponent: str | None = None, rounds: slice = EVERY_ROUND) -> Estimate:
        """Return the bot's points a round above level against one opponent, in some rounds, or both."""
        return self._estimate(self.measured_part(opponent, rounds))

    def measured_part(self, opponent: str | None, rounds: slice) -> Measured:
        """Return the same, deal by deal."""
        names = _opponents_of(self)
        count = self.rules.rounds
        if opponent is not None and opponent not in names:
            raise ValueError(f"unknown opponent {opponent!r:.60}; choose from {', '.join(names)}")
        if not isinstance(rounds, slice) or not range(count)[rounds]:
            raise ValueError(f"rounds must be a slice with some of the {count} rounds, not {rounds!r:.60}")
        return self._meeting_table.points(None if opponent is None else names.index(opponent), rounds)

    @property
    def _split_arena(self) -> "ArenaResult":
        return self

    @cached_property
    def _meeting_table(self) -> MeetingTable:
        return MeetingTable(self.meetings or (), self.rules, self.batch_size)

    def _share(self, by_deal: Samples) -> Estimate:
        return self._estimate(Measured(by_deal, 0, 1, self.rules.players, self.batch_size))

    def _estimate(self, measured: Measured) -> Estimate:
        """A player is level with itself, so deals that all show just that are exact."""
        is_constant = measured.deals > 1 and np.ptp(measured.values) < 1e-12
        if self.mirror and is_constant and not self.points_by_deal.any():
            return Estimate(measured.mean, 0.0)
        return estimate(measured)

    def _places(self) -> Samples:
        return np.array(self.places, dtype=np.float64).reshape(self.deals, self.rules.players)

    def _per_round(self, totals: NDArray[np.float64]) -> Samples:
        return totals / (self.rules.players * self.rules.rounds)


@dataclass(frozen=True)
class ComparisonResult(SplitByOpponentAndRound):
    """Two bots' arenas against the same table, on the same deals."""

    arenas: tuple[ArenaResult, ...]

    @property
    def difference(self) -> Estimate:
        """The first's points a round minus the second's. Deal by deal, the luck that they share cancels."""
        return estimate(_combined(self.arenas, (1, -1)))

    def part(self, opponent: str | None = None, rounds: slice = EVERY_ROUND) -> Estimate:
        """Return the difference against one opponent, in some rounds, or both. Both met the same draws."""
        points = [arena.measured_part(opponent, rounds) for arena in self.arenas]
        return estimate(weighted_sum(on_shared_deals(self.arenas, points), (1, -1)))

    @property
    def _split_arena(self) -> ArenaResult:
        return self.arenas[0]


@dataclass(frozen=True)
class RoundRobinResult(Shown):
    """An arena for each ordered pair of bots, all on the same deals."""

    arenas: tuple[ArenaResult, ...]

    @property
    def cross_table(self) -> dict[tuple[str, str], Estimate]:
        """(bot, opponent) -> the bot's points a round above level against a table of that opponent."""
        return {(arena.bot.name, arena.opponent.name): arena.points for arena in self.arenas}

    @property
    def ratings(self) -> dict[str, Estimate]:
        """Best first: the ratings, averaging zero, whose differences fit the cross-table by least squares.

        The fit is linear, so each deal has ratings of its own, and those give the intervals.
        """
        names, ratings = list(dict.fromkeys(arena.bot.name for arena in self.arenas)), {}
        for name in names:
            signs = [(arena.bot.name == name) - (arena.opponent.name == name) for arena in self.arenas]
            ratings[name] = estimate(_combined(self.arenas, signs).times(1 / (2 * len(names))))
        return dict(sorted(ratings.items(), key=lambda item: -item[1].mean))


class SplitByTable(Shown, ABC):
    """A result whose main figure is an average over arenas, and can be read for some of them alone."""

    @abstractmethod
    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        """Return the figure of each group of arenas that have the same key."""

    @property
    def by_track(self) -> dict[str, Estimate]:
        """Empty for the results of a suite without tracks."""
        return {track: points for track, points in self._by(lambda arena: arena.track).items() if track}

    @property
    def by_opponent(self) -> dict[str, Estimate]:
        return self._by(lambda arena: arena.opponent.name)

    @property
    def by_preset(self) -> dict[str, Estimate]:
        return self._by(lambda arena: arena.rules_name)

    @property
    def by_players(self) -> dict[int, Estimate]:
        return dict(sorted(self._by(lambda arena: arena.rules.players).items()))

    @property
    def parts(self) -> tuple[dict[str, Estimate], ...]:
        """The splits of the score, labelled for a reader."""
        groups = (
            {f"{track} track": points for track, points in self.by_track.items()},
            {f"against {name}": points for name, points in self.by_opponent.items()},
            {f"{name} rules": points for name, points in self.by_preset.items()},
            {f"{count} players": points for count, points in self.by_players.items()},
        )
        return tuple(filter(None, groups))


@dataclass(frozen=True)
class BenchmarkResult(SplitByTable):
    """One bot's arenas in a suite, each on deals of its own."""

    suite: str
    arenas: tuple[ArenaResult, ...]

    @property
    def bot(self) -> Identity:
        return self.arenas[0].bot

    @property
    def score(self) -> Estimate:
        """Points a round above level, averaged over each track's arenas, and then over the tracks."""
        return _average(self.arenas)

    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        groups: dict[Key, list[ArenaResult]] = {}
        for arena in self.arenas:
            groups.setdefault(key(arena), []).append(arena)
        return {name: _average(arenas) for name, arenas in groups.items()}


def _opponents_of(arena: ArenaResult) -> tuple[str, ...]:
    if arena.meetings is None:
        raise ValueError(f"this result is from an older file: {NO_MEETINGS}. Play the arena again")
    return arena.opponent_names


def deal_numbers(arena: ArenaResult) -> NDArray[np.int64]:
    """Return the numbers of the deals that it holds."""
    return np.delete(np.arange(arena.deals + len(arena.skipped)), arena.skipped)


def shared_deals(arenas: Sequence[ArenaResult]) -> NDArray[np.int64]:
    """Return the numbers of the deals that all of them have played."""
    return reduce(np.intersect1d, map(deal_numbers, arenas))


def on_shared_deals(arenas: Sequence[ArenaResult], figures: Sequence[Measured]) -> list[Measured]:
    """Return a figure of each arena, cut down to the deals that all of them have played."""
    shared = shared_deals(arenas)
    pairs = zip(arenas, figures, strict=True)
    return [figure.only(np.isin(deal_numbers(arena), shared)) for arena, figure in pairs]


def _combined(arenas: Sequence[ArenaResult], signs: Sequence[int]) -> Measured:
    """Return their points added or taken away deal by deal, as far as all have played."""
    return weighted_sum(on_shared_deals(arenas, [arena.measured_points for arena in arenas]), signs)


def _average(arenas: Sequence[ArenaResult]) -> Estimate:
    """Return their points, averaged over each track and then over the tracks."""
    return estimate(*(only for (only,) in independent_parts([(arena,) for arena in arenas])))


def independent_parts(tables: Sequence[Sequence[ArenaResult]]) -> list[list[Measured]]:
    """Cut some runs' scores into parts that share no luck. Each run's parts add up to its score.

    Args:
        tables: [table][run]: the arena that each run played with one table's opponent, rules and seed.

    Returns:
        [part][run]: points, on the deals that all the runs share.
    """
    groups: dict[tuple[str, object], list[ArenaResult]] = {}
    for index, table in enumerate(tables):
        # A batch holds deals of each of a track's arenas against one opponent, which makes those one part.
        is_batched = any(arena.batch_size > 1 for arena in table)
        key = table[0].track, table[0].opponent.name if is_batched else index
        groups.setdefault(key, []).extend(table)
    sizes = Counter(table[0].track for table in tables)
    runs = len(tables[0])
    parts = []
    for (track, _), arenas in groups.items():
        points = on_shared_deals(arenas, [arena.measured_points for arena in arenas])
        totals = [weighted_sum(points[run::runs], [1] * (len(arenas) // runs)) for run in range(runs)]
        parts.append([total.times(1 / (len(sizes) * sizes[track])) for total in totals])
    return parts


Result = ArenaResult | ComparisonResult | RoundRobinResult | BenchmarkResult
Kind = TypeVar("Kind", bound=Result)


def is_complete(arenas: Sequence[ArenaResult]) -> bool:
    """Whether they have played all the deals that were planned."""
    return all(arena.deals == arena.planned_deals for arena in arenas)


def has_meetings(result: Result) -> bool:
    """Whether it can be read by opponent and by round, as one from an older file cannot."""
    return all(arena.meetings is not None for arena in result.arenas)


def without_local_paths(result: Kind) -> Kind:
    """Return the result with its players' names as saved files have them."""
    names = [who.name for each in result.arenas for who in (each.bot, each.opponent)]
    names += [name for each in result.arenas for name in each.opponent_names]
    known = {name: public for each in result.arenas for name, public in each.public_names.items()}
    # A result that was loaded, or put together from several runs, may still have a path among its names.
    public = dict(zip(names, short_names([known.get(name, name) for name in names]), strict=True))
    if len(set(public.values())) < len(public):  # Runs that knew nothing of each other chose the same name.
        public = dict(zip(names, short_names(names), strict=True))

    def renamed(arena: ArenaResult) -> ArenaResult:
        return replace(
            arena,
            bot=replace(arena.bot, name=public[arena.bot.name]),
            opponent=replace(arena.opponent, name=public[arena.opponent.name]),
            opponent_names=tuple(public[name] for name in arena.opponent_names),
        )

    arenas = tuple(map(renamed, result.arenas))
    whole: Result = result
    return cast(Kind, arenas[0] if isinstance(whole, ArenaResult) else replace(whole, arenas=arenas))
