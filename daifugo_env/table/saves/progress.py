"""How the first seat has fared over the kept matches."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from ..coach.level import Level
from .library import Summary
from .match import HUMAN_SEAT

MOST_PERIODS = 30


class Margin(NamedTuple):
    points: float  # a round, more than one such bot at the same table
    rounds: int


class Period(NamedTuple):
    started: datetime
    lost: float  # points a round, to mistakes


class Statistics(NamedTuple):
    titles: Counter[str]
    margins: dict[str, Margin]  # by bot
    periods: list[Period]  # oldest first, each a match or a run of them
    level: Level | None

    @classmethod
    def of(cls, matches: Sequence[Summary]) -> "Statistics":
        titles: Counter[str] = Counter()
        rounds: Counter[str] = Counter()
        margins = defaultdict(list)
        for match in matches:
            names, bots, scores = match.rules.titles, match.company.bots, match.scores
            titles.update(names[order.index(HUMAN_SEAT)] for order in match.orders)
            for seat, bot in bots.items():
                margins[bot].append((scores[HUMAN_SEAT] - scores[seat], len(match.orders)))
            rounds.update(dict.fromkeys(bots.values(), len(match.orders)))
        means = {
            bot: Margin(sum(points for points, _ in each) / sum(count for _, count in each), rounds[bot])
            for bot, each in margins.items()
            if rounds[bot]
        }
        oldest_first = sorted(matches, key=lambda match: match.started)
        level = Level.of([(each, match.rules) for match in oldest_first for each in match.accuracies])
        return cls(titles, means, _periods([match for match in oldest_first if match.lost]), level)


def _periods(reviewed: list[Summary]) -> list[Period]:
    count = min(len(reviewed), MOST_PERIODS)
    ends = [len(reviewed) * number // count for number in range(1, count + 1)]
    periods = []
    for start, end in pairwise([0, *ends]):
        lost = [points for match in reviewed[start:end] for points in match.lost]
        periods.append(Period(reviewed[start].started, sum(lost) / len(lost)))
    return periods
