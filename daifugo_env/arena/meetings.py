"""A bot's points, split by opponent and by round.

A round pays a point for each player who finishes later. So a bot's points above level are a sum over the
other seats: +1/2 for each that it beat, and -1/2 for each that beat it. Its points *against* an opponent are
what that opponent's seats gave it on average, times the number of other seats. They are on the scale of the
arena's points, which are their average by seats.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.rules import Rules
from .estimates import Measured

EVERY_ROUND = slice(None)


class Meeting(NamedTuple):
    """How the bot did against one opponent, over all the matches of one deal."""

    opponent: int  # an index into the result's `opponent_names`
    seats: int  # how many the opponent had
    ahead: tuple[int, ...]  # [round]: how many of those seats finished after the bot


class MeetingTable:
    """All the meetings of an arena as arrays, with a row for each."""

    def __init__(self, by_deal: Sequence[Sequence[Meeting]], rules: Rules, batch_size: int) -> None:
        rows = [meeting for meetings in by_deal for meeting in meetings]
        self._players = rules.players
        self._batch_size = batch_size
        self._deal_count = len(by_deal)
        self._deals = np.array([deal for deal, meetings in enumerate(by_deal) for _ in meetings], np.int64)
        self._opponents = np.array([row.opponent for row in rows], np.int64)
        self._seats = np.array([row.seats for row in rows], np.int64)
        self._ahead = np.array([row.ahead for row in rows], np.int64).reshape(len(rows), rules.rounds)

    def points(self, opponent: int | None, rounds: slice) -> Measured:
        """Return the points a round in these rounds, against one opponent or against all."""
        rows = slice(None) if opponent is None else self._opponents == opponent
        deals = self._deals[rows]
        seats = np.bincount(deals, self._seats[rows], self._deal_count).astype(np.float64)
        ahead = np.bincount(deals, self._ahead[:, rounds][rows].mean(axis=1), self._deal_count)
        others = self._players - 1
        values = others * (ahead - seats / 2) / np.maximum(seats, 1)
        # An opponent that is seldom drawn sits in fewer than all of a deal's matches.
        matches = min(self._players, seats[seats > 0].mean()) if seats.any() else 1
        return Measured(values, -others / 2, others / 2, matches, self._batch_size, seats)
