"""What a contest found. Every figure follows from the places that the bots took in each deal."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..core.rules import Rules
from .estimates import Estimate, Samples, estimate, estimate_average

Key = TypeVar("Key")


@dataclass(frozen=True)
class Identity:
    name: str
    weights: dict[str, str] = field(default_factory=dict)  # file name -> SHA-256


@dataclass(frozen=True)
class ArenaResult:
    """One bot against a table of another."""

    bot: Identity
    opponent: Identity
    rules: Rules
    seed: int
    planned_deals: int
    places: tuple[tuple[int, ...], ...] = field(repr=False)  # [deal][place]: rounds that the bot ended there
    versions: dict[str, str] = field(repr=False)  # of the packages that played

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
    def titles(self) -> dict[str, Estimate]:
        """The share of rounds in which the bot took each title, first to last."""
        shares = self._per_round(self._places())
        return {title: estimate(shares[:, place]) for place, title in enumerate(self.rules.titles)}

    def _places(self) -> Samples:
        return np.array(self.places, dtype=np.float64).reshape(self.deals, self.rules.players)

    def _per_round(self, totals: NDArray[np.float64]) -> Samples:
        return totals / (self.rules.players * self.rules.rounds)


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
        """Points a round above level, averaged with equal weight over the suite's arenas."""
        return estimate_average([arena.points_by_deal for arena in self.arenas])

    @property
    def by_opponent(self) -> dict[str, Estimate]:
        return self._by(lambda arena: arena.opponent.name)

    @property
    def by_preset(self) -> dict[str, Estimate]:
        return self._by(lambda arena: arena.rules.name)

    @property
    def by_players(self) -> dict[int, Estimate]:
        return self._by(lambda arena: arena.rules.players)

    @property
    def parts(self) -> tuple[dict[str, Estimate], ...]:
        """The three splits of the score, labelled for a reader."""
        return (
            {f"against {name}": points for name, points in self.by_opponent.items()},
            {f"{name} rules": points for name, points in self.by_preset.items()},
            {f"{count} players": points for count, points in self.by_players.items()},
        )

    def _by(self, key: Callable[[ArenaResult], Key]) -> dict[Key, Estimate]:
        groups: dict[Key, list[Samples]] = {}
        for arena in self.arenas:
            groups.setdefault(key(arena), []).append(arena.points_by_deal)
        return {name: estimate_average(parts) for name, parts in groups.items()}


Result = ArenaResult | RoundRobinResult | BenchmarkResult


def is_complete(result: Result) -> bool:
    return all(arena.deals == arena.planned_deals for arena in result.arenas)
