"""What a contest found. Every figure follows from the bots' places and wins in each deal."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..core.mixes import UNSEEN_MIXES
from ..core.rules import Rules
from .estimates import Estimate, Samples, estimate, estimate_average

Key = TypeVar("Key")
_MIX_NAMES = {rules: name for name, rules in UNSEEN_MIXES.items()}


@dataclass(frozen=True)
class Identity:
    name: str
    weights: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256


@dataclass(frozen=True)
class ArenaResult:
    """One bot against a table of others."""

    bot: Identity
    opponent: Identity
    rules: Rules
    seed: int
    planned_deals: int
    places: tuple[tuple[int, ...], ...] = field(repr=False)  # [deal][place]: rounds that the bot ended there
    versions: dict[str, str] = field(repr=False)  # of the packages that played
    wins: tuple[float, ...] | None = field(default=None, repr=False)  # [deal]: matches that the bot won
    track: str = ""  # of a suite that has tracks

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
    def points(self) -> Estimate:
        """The bot's points a round above level, which is what equal players average."""
        return estimate(self.points_by_deal)

    @property
    def reward(self) -> Estimate:
        """The same on the environment's scale, from +1 for first place to −1 for last."""
        return estimate(self.points_by_deal * 2 / (self.rules.players - 1))

    @property
    def titles(self) -> dict[str, Estimate]:
        """The share of rounds in which the bot took each title, first to last."""
        shares = self._per_round(self._places())
        return {title: estimate(shares[:, place]) for place, title in enumerate(self.rules.titles)}

    @property
    def matches_won(self) -> Estimate | None:
        """The bot's share of them; those who tie share one. None from a file that does not hold the wins."""
        return None if self.wins is None else estimate(np.array(self.wins) / self.rules.players)

    @property
    def rules_name(self) -> str:
        """The preset's, or the unseen mix's."""
        return _MIX_NAMES.get(self.rules, self.rules.name)

    def _places(self) -> Samples:
        return np.array(self.places, dtype=np.float64).reshape(self.deals, self.rules.players)

    def _per_round(self, totals: NDArray[np.float64]) -> Samples:
        return totals / (self.rules.players * self.rules.rounds)


@dataclass(frozen=True)
class ComparisonResult:
    """Two bots' arenas against the same table, on the same deals."""

    arenas: tuple[ArenaResult, ...]

    @property
    def difference(self) -> Estimate:
        """The first's points a round minus the second's. Deal by deal, the luck that they share cancels."""
        deals = min(arena.deals for arena in self.arenas)
        first, second = (arena.points_by_deal[:deals] for arena in self.arenas)
        return estimate(first - second)


@dataclass(frozen=True)
class RoundRobinResult:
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
        deals = min(arena.deals for arena in self.arenas)
        balance = {arena.bot.name: np.zeros(deals) for arena in self.arenas}
        for arena in self.arenas:
            points = arena.points_by_deal[:deals]
            balance[arena.bot.name] += points
            balance[arena.opponent.name] -= points
        best_first = sorted(balance, key=lambda name: -balance[name].sum())
        return {name: estimate(balance[name] / (2 * len(balance))) for name in best_first}


@dataclass(frozen=True)
class BenchmarkResult:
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

    @property
    def by_track(self) -> dict[str, Estimate]:
        """Empty for a suite without tracks."""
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

    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        groups: dict[Key, list[ArenaResult]] = {}
        for arena in self.arenas:
            groups.setdefault(key(arena), []).append(arena)
        return {name: _average(arenas) for name, arenas in groups.items()}


def _average(arenas: Sequence[ArenaResult]) -> Estimate:
    sizes = Counter(arena.track for arena in arenas)
    weights = {track: len(arenas) / (len(sizes) * size) for track, size in sizes.items()}
    return estimate_average([arena.points_by_deal * weights[arena.track] for arena in arenas])


Result = ArenaResult | ComparisonResult | RoundRobinResult | BenchmarkResult


def is_complete(result: Result) -> bool:
    return all(arena.deals == arena.planned_deals for arena in result.arenas)
