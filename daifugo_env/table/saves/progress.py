"""How the first seat has fared over the kept matches."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from ..coach.level import Level
from .library import Summary
from .match import HUMAN_SEAT

MOST_PERIODS = 30  # With more reviewed matches than this, a period holds several.


class Margin(NamedTuple):
    """How far the first seat has been ahead of one kind of bot."""

    points: float  # a round, more than one such bot at the same table
    rounds: int  # that were played with such a bot


class Period(NamedTuple):
    """A reviewed match, or a run of them."""

    started: datetime
    lost: float  # points a round, to mistakes


class Statistics(NamedTuple):
    """The first seat's record."""

    titles: Counter[str]  # how often it has won each
    margins: dict[str, Margin]  # by bot
    periods: list[Period]  # oldest first
    level: Level | None  # None if it has made too few choices

    @classmethod
    def of(cls, matches: Sequence[Summary]) -> "Statistics":
        """Work out the record over these matches, in any order."""
        oldest_first = sorted(matches, key=lambda match: match.started)
        reviewed = [match for match in oldest_first if match.lost]
        choices = [(accuracy, match.rules) for match in oldest_first for accuracy in match.accuracies]
        return cls(_titles(matches), _margins(matches), _periods(reviewed), Level.of(choices))


def _titles(matches: Sequence[Summary]) -> Counter[str]:
    titles: Counter[str] = Counter()
    for match in matches:
        names = match.rules.titles
        titles.update(names[order.index(HUMAN_SEAT)] for order in match.orders)
    return titles


def _margins(matches: Sequence[Summary]) -> dict[str, Margin]:
    points_ahead: Counter[str] = Counter()
    seat_rounds: Counter[str] = Counter()  # A round counts here once for each seat that the bot had.
    rounds: Counter[str] = Counter()
    for match in matches:
        bots = match.company.bots
        scores = match.scores
        for seat, bot in bots.items():
            points_ahead[bot] += scores[HUMAN_SEAT] - scores[seat]
            seat_rounds[bot] += len(match.orders)
        for bot in set(bots.values()):
            rounds[bot] += len(match.orders)
    return {
        bot: Margin(points / seat_rounds[bot], rounds[bot])
        for bot, points in points_ahead.items()
        if rounds[bot]
    }


def _periods(reviewed: list[Summary]) -> list[Period]:
    """Cut the matches into at most `MOST_PERIODS` runs of about the same length."""
    count = min(len(reviewed), MOST_PERIODS)
    ends = [len(reviewed) * number // count for number in range(1, count + 1)]
    periods = []
    for start, end in pairwise([0, *ends]):
        lost = [points for match in reviewed[start:end] for points in match.lost]
        periods.append(Period(reviewed[start].started, sum(lost) / len(lost)))
    return periods
