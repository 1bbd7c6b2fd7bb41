"""What a contest found. Every figure follows from the bots' places and wins in each deal."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ..core.mixes import UNSEEN_MIXES
from ..core.rules import Rules
from ..text.question import Replies
from .estimates import Estimate, Measured, Samples, estimate, weighted_sum
from .meetings import EVERY_ROUND, Meeting, MeetingTable
from .names import short_names
from .pairing import average_over_tracks, on_shared_deals, signed_sum

Key = TypeVar("Key")
NO_MEETINGS = "it holds no figures by opponent or by round, which results keep from version 4 of their format"
_MIX_NAMES = {rules: name for name, rules in UNSEEN_MIXES.items()}


@dataclass(frozen=True)
class Identity:
    """A player as results record it: by its name, and by the hashes of any weights."""

    name: str
    weights: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256


class Shown:
    """A result that shows itself in Jupyter."""

    def _repr_html_(self: Any) -> str:
        from .reports.showing import result_as_html  # not at the top, since that module imports this one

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
    """The result of one bot against a table of others. `arena` makes it.

    Attributes:
        bot: The bot's `name`, and under `weights` the SHA-256 of each of its files.
        opponent: The same for the rest of the table.
        rules: The rules that were played.
        seed: The seed of the deals.
        planned_deals: How many deals were asked for. A run that stopped early has fewer.
        places: `places[deal][place]` counts the rounds that the bot finished in that place.
        versions: The versions of the packages that played.
        wins: `wins[deal]` counts the matches that the bot won. None from a file that does not hold them.
        track: The benchmark's track, or an empty string.
        batch_size: How many deals in a row one copy of a bot played. Together they are one sample.
        mirror: Whether the same player had every seat.
        skipped: The numbers of the deals that had not finished when the run stopped, though later ones had.
        replies: The counts of the bot's replies, if it is a `TextBot`.
        opponent_replies: The same for its opponents.
        opponent_names: The name of each player who could sit against the bot.
        meetings: `meetings[deal]` has the bot's record against each opponent that sat in that deal.
            None from a file that does not hold them.
        public_names: What saved files call each player, by its name here. It is never saved itself.
        inputs: The bots' files, which no output may replace. They are never saved either.
    """

    bot: Identity
    opponent: Identity
    rules: Rules
    seed: int
    planned_deals: int
    places: tuple[tuple[int, ...], ...] = field(repr=False)
    versions: dict[str, str] = field(repr=False)
    wins: tuple[float, ...] | None = field(default=None, repr=False)
    track: str = ""
    batch_size: int = 1
    mirror: bool = False
    skipped: tuple[int, ...] = ()
    replies: Replies | None = None
    opponent_replies: Replies | None = None
    opponent_names: tuple[str, ...] = field(default=(), repr=False)
    meetings: tuple[tuple[Meeting, ...], ...] | None = field(default=None, repr=False)
    public_names: dict[str, str] = field(default_factory=dict, repr=False, compare=False)
    inputs: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def arenas(self) -> tuple["ArenaResult", ...]:
        """This arena alone, so that every kind of result has `arenas`."""
        return (self,)

    @property
    def deals(self) -> int:
        """The number of deals that were finished."""
        return len(self.places)

    @property
    def matches(self) -> int:
        """The number of matches: for each deal, one with the bot in each seat."""
        return self.deals * self.rules.players

    @property
    def rounds(self) -> int:
        """The number of rounds in all the matches."""
        return self.matches * self.rules.rounds

    @property
    def points_by_deal(self) -> Samples:
        """The bot's points a round above level in each deal, as an array of shape [deals]."""
        points = np.array(self.rules.points)
        return self._per_round(self._places() @ (points - points.mean()))

    @property
    def measured_points(self) -> Measured:
        """The points of each deal, with all else that their interval depends on."""
        reach = (self.rules.players - 1) / 2
        return Measured(self.points_by_deal, -reach, reach, self.rules.players, self.batch_size)

    @property
    def points(self) -> Estimate:
        """The bot's points a round above level, which is what equal players average."""
        return self._estimate(self.measured_points)

    @property
    def reward(self) -> Estimate:
        """The bot's points on the environment's scale, from +1 for first place to −1 for last."""
        return self._estimate(self.measured_points.times(2 / (self.rules.players - 1)))

    @property
    def titles(self) -> dict[str, Estimate]:
        """The share of rounds in which the bot took each title, first to last."""
        shares = self._per_round(self._places())
        return {title: self._share(shares[:, place]) for place, title in enumerate(self.rules.titles)}

    @property
    def matches_won(self) -> Estimate | None:
        """The share of matches that the bot won, or None from a file that does not hold the wins.

        Those who tie for the highest total share that match.
        """
        if self.wins is None:
            return None
        return self._share(np.array(self.wins) / self.rules.players)

    @property
    def rules_name(self) -> str:
        """The name of the preset, or of the unseen mix."""
        return _MIX_NAMES.get(self.rules, self.rules.name)

    def part(self, opponent: str | None = None, rounds: slice = EVERY_ROUND) -> Estimate:
        """Return the bot's points a round above level against one opponent, in some rounds, or both.

        Args:
            opponent: One of the names in `by_opponent`. None stands for all.
            rounds: Which rounds, counting from 0. `slice(-10, None)` is the last ten.

        Returns:
            The points, which are "not played" if that opponent never sat.

        Raises:
            ValueError: The opponent is unknown, the slice holds no round, or the result is from a file that
                is too old to hold this figure.
        """
        return self._estimate(self.measured_part(opponent, rounds))

    def measured_part(self, opponent: str | None, rounds: slice) -> Measured:
        """Return what `part` estimates, deal by deal.

        Args:
            opponent: As in `part`.
            rounds: As in `part`.

        Returns:
            The points of each deal, with all else that their interval depends on.
        """
        names = _opponents_of(self)
        count = self.rules.rounds
        if opponent is not None and opponent not in names:
            raise ValueError(f"unknown opponent {opponent!r:.60}; choose from {', '.join(names)}")
        if not isinstance(rounds, slice) or not range(count)[rounds]:
            raise ValueError(f"rounds must be a slice with some of the {count} rounds, not {rounds!r:.60}")
        number = None if opponent is None else names.index(opponent)
        return self._meeting_table.points(number, rounds)

    @property
    def _split_arena(self) -> "ArenaResult":
        return self

    @cached_property
    def _meeting_table(self) -> MeetingTable:
        return MeetingTable(self.meetings or (), self.rules, self.batch_size)

    def _share(self, by_deal: Samples) -> Estimate:
        return self._estimate(Measured(by_deal, 0, 1, self.rules.players, self.batch_size))

    def _estimate(self, measured: Measured) -> Estimate:
        """Estimate a figure. A player is level with itself, so deals that all show just that are exact."""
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
    """Two bots' arenas against the same table, on the same deals. `compare` makes it.

    Attributes:
        arenas: The first bot's result, and the second's.
    """

    arenas: tuple[ArenaResult, ...]

    @property
    def difference(self) -> Estimate:
        """The first's points a round minus the second's. Deal by deal, the luck that they share cancels."""
        return estimate(signed_sum(self.arenas, (1, -1)))

    def part(self, opponent: str | None = None, rounds: slice = EVERY_ROUND) -> Estimate:
        """Return the difference against one opponent, in some rounds, or both.

        The two bots met the same draws from any pool, so this too is taken deal by deal.

        Args:
            opponent: One of the names in `by_opponent`. None stands for all.
            rounds: Which rounds, counting from 0. `slice(-10, None)` is the last ten.

        Returns:
            The first's points a round minus the second's.

        Raises:
            ValueError: As `ArenaResult.part` does.
        """
        points = [arena.measured_part(opponent, rounds) for arena in self.arenas]
        return estimate(weighted_sum(on_shared_deals(self.arenas, points), (1, -1)))

    @property
    def _split_arena(self) -> ArenaResult:
        return self.arenas[0]


@dataclass(frozen=True)
class RoundRobinResult(Shown):
    """An arena for each ordered pair of bots, all on the same deals. `round_robin` makes it.

    Attributes:
        arenas: The result of each bot against a table of each other.
    """

    arenas: tuple[ArenaResult, ...]

    @property
    def cross_table(self) -> dict[tuple[str, str], Estimate]:
        """Each bot's points a round above level against a table of each other, by `(bot, opponent)`."""
        return {(arena.bot.name, arena.opponent.name): arena.points for arena in self.arenas}

    @property
    def ratings(self) -> dict[str, Estimate]:
        """Each bot's rating in points a round, best first.

        The ratings average zero, and their differences fit the cross-table by least squares. That fit is
        linear, so each deal has ratings of its own, and those give the intervals.
        """
        names = list(dict.fromkeys(arena.bot.name for arena in self.arenas))
        ratings = {}
        for name in names:
            signs = [_sign_for(name, arena) for arena in self.arenas]
            ratings[name] = estimate(signed_sum(self.arenas, signs).times(1 / (2 * len(names))))
        return dict(sorted(ratings.items(), key=lambda item: -item[1].mean))


class SplitByTable(Shown, ABC):
    """A result whose main figure is an average over arenas, and can be read for some of them alone."""

    @abstractmethod
    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        """Return the figure of each group of arenas that have the same key."""

    @property
    def by_track(self) -> dict[str, Estimate]:
        """The figure in each track. It is empty for the results of a suite without tracks."""
        return {track: points for track, points in self._by(lambda arena: arena.track).items() if track}

    @property
    def by_opponent(self) -> dict[str, Estimate]:
        """The figure against each opponent."""
        return self._by(lambda arena: arena.opponent.name)

    @property
    def by_preset(self) -> dict[str, Estimate]:
        """The figure under each preset or unseen mix."""
        return self._by(lambda arena: arena.rules_name)

    @property
    def by_players(self) -> dict[int, Estimate]:
        """The figure at each size of table, smallest first."""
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
    """One bot's arenas in a suite, each on deals of its own. `benchmark` makes it.

    Attributes:
        suite: The suite's name, such as "v1".
        arenas: The result against each opponent under each set of rules, track by track.
    """

    suite: str
    arenas: tuple[ArenaResult, ...]

    @property
    def bot(self) -> Identity:
        """The bot's `name`, and under `weights` the SHA-256 of each of its files."""
        return self.arenas[0].bot

    @property
    def score(self) -> Estimate:
        """The points a round above level, averaged over each track's arenas, and then over the tracks."""
        return average_over_tracks(self.arenas)

    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        groups: dict[Key, list[ArenaResult]] = {}
        for arena in self.arenas:
            groups.setdefault(key(arena), []).append(arena)
        return {name: average_over_tracks(arenas) for name, arenas in groups.items()}


def _sign_for(name: str, arena: ArenaResult) -> int:
    """Return 1 if this player won the arena's points, -1 if it gave them, and 0 if it took no part."""
    if name == arena.bot.name:
        return 1
    return -1 if name == arena.opponent.name else 0


def _opponents_of(arena: ArenaResult) -> tuple[str, ...]:
    if arena.meetings is None:
        raise ValueError(f"this result is from an older file: {NO_MEETINGS}. Play the arena again")
    return arena.opponent_names


Result = ArenaResult | ComparisonResult | RoundRobinResult | BenchmarkResult
"""The result of any contest that plays: an arena, a comparison, a round robin or a benchmark."""

Kind = TypeVar("Kind", bound=Result)


def is_complete(arenas: Sequence[ArenaResult]) -> bool:
    """Return whether these arenas have played all the deals that were asked for."""
    return all(arena.deals == arena.planned_deals for arena in arenas)


def has_meetings(result: Result) -> bool:
    """Return whether a result can be read by opponent and by round. One from an older file cannot."""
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
    whole: Result = result  # which mypy can narrow, as it cannot `Kind`
    if isinstance(whole, ArenaResult):
        return cast(Kind, arenas[0])
    return cast(Kind, replace(whole, arenas=arenas))
