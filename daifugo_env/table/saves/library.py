"""Every match, finished or not, kept with its review in a file of its own.

`match.json` gets each move at once. A match's file here catches up after each round's review, when the
table is left and, after a kill, at the next start.
"""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..._support.files import BadFileError, write_json
from ...core.rules import Rules
from ...formats import MATCH
from ...match.game import Game
from ...runners.contract import SeatedBot
from ..coach import stored
from ..coach.level import accuracies
from ..coach.review import Review
from ..flow import Host
from .match import HUMAN_SEAT, Company, Match, start_of
from .storage import DataFolder, cause_of, match_header, read

_KEPT = re.compile(r"(?!\.|.*\.damaged-).*\.json")  # neither hidden nor set aside


class Summary(NamedTuple):
    """What can be said of a kept match without going through its moves."""

    path: Path
    started: datetime
    rules: Rules
    company: Company
    orders: list[list[int]]
    lost: list[float]  # to the first seat's mistakes, in each round that has been reviewed
    losses: Sequence[float] = ()  # of each choice that it made without help
    was_helped: bool = False  # by a hint or an undo, so that some choices are left out of those

    @property
    def unfinished(self) -> bool:
        return len(self.orders) < self.rules.rounds

    @property
    def accuracies(self) -> list[float]:
        return accuracies(self.losses, self.rules.players)

    @property
    def scores(self) -> list[int]:
        points = self.rules.points
        return [sum(points[order.index(seat)] for order in self.orders) for seat in range(len(points))]


class Unreadable(NamedTuple):
    path: Path
    cause: str


class Library:
    def __init__(self, folder: DataFolder) -> None:
        self.folder, self.path = folder, folder.path / "matches"
        self.current: Match | None = None
        self._reviews: dict[Path, Review] = {}
        self._summaries: dict[tuple[Path, int, int], Summary] = {}  # by path, size and time of change
        self._writing = threading.Lock()
        self._closed = False

    def load_current(self) -> Match | None:
        if match := self.folder.load_match():
            self._take_up(match)
        return self.current

    def play(self, match: Match, bots: dict[int, SeatedBot], table: Host) -> None:
        def save(game: Game) -> None:
            self.current = replace(match, game=game, helped=review.helped)
            self.folder.save_match(self.current)
            if game.round != review.game.round or game.turn is None:
                review.follow(game)

        match, review = self._take_up(match)
        table.seats, table.on_move, table.review = match.seats, save, review
        table.hints, table.undo = match.hints, len(review.people) == 1
        try:
            table.play(match.game, bots)
        finally:
            review.follow((self.current or match).game)
            review.save()

    def open(self, path: Path) -> tuple[Match, Review]:
        """Raises BadFileError or OSError."""
        match, review = read(path, MATCH, _match_and_review)
        review = self._reviews.get(path) or self._adopt(path, match, review)
        # The file is behind if a save has failed.
        return replace(match, game=review.game.copy(), helped=review.helped), review

    def summaries(self) -> Iterator[Summary | Unreadable]:
        """The newest first. A file is read again only if it has changed."""
        paths = []
        with suppress(OSError):  # there is no folder before the first match
            paths = [path for path in self.path.iterdir() if _KEPT.fullmatch(path.name)]
        for path in sorted(paths, key=lambda path: path.name, reverse=True):
            try:
                status = path.stat()
                if (key := (path, status.st_size, status.st_mtime_ns)) not in self._summaries:
                    self._summaries[key] = read(path, MATCH, partial(_summary, path))
                yield self._summaries[key]
            except (BadFileError, OSError) as error:
                yield Unreadable(path, cause_of(error))

    def close(self) -> None:
        for review in self._reviews.values():
            review.stop()
        with self._writing:
            self._closed = True

    def _take_up(self, match: Match) -> tuple[Match, Review]:
        """Make it current. If it has parted ways with its file, as a backup may, it gets another."""
        path = self.path / f"{match.started:%Y-%m-%d-%H%M%S-%f}.json"
        kept = self._reviews.get(path) or self.folder.load(
            path, MATCH, lambda data: _match_and_review(data)[1]
        )
        if kept and not _goes_on_from(match.game, kept.game):
            self.folder.save_match(match := replace(match, started=datetime.now().astimezone()))
            return self._take_up(match)
        self.current = match
        is_behind = not kept or len(kept.game.moves) < len(match.game.moves)  # as after a kill
        review = self._adopt(path, match, kept or Review(match.game, match.seats, match.bots))
        if is_behind:
            review.save()
        return match, review

    def _adopt(self, path: Path, match: Match, review: Review) -> Review:
        review.save, review.helped = partial(self._write, path, match, review), match.helped
        review.follow(match.game)
        return self._reviews.setdefault(path, review)

    def _write(self, path: Path, match: Match, review: Review) -> None:
        with self._writing:
            review = review.snapshot()
            game = review.game
            if self._closed or not game.moves:
                return
            entries = stored.to_list(review)
            accounts = (review.account(each, HUMAN_SEAT) for each in review.rounds if each.order)
            lost = [round(abs(account.mistakes), 3) for account in accounts if account]
            data = match_header(replace(match, helped=review.helped))
            data |= {"orders": game.orders, "lost": lost, "losses": review.losses(HUMAN_SEAT)}
            data |= {"game": game.to_dict(), "review": entries}
            self.folder.save(path, lambda path: write_json(path, data))


def _goes_on_from(game: Game, earlier: Game) -> bool:
    moves = earlier.moves
    return game.moves[: len(moves)] == moves and game.at(0).to_dict() == earlier.at(0).to_dict()


def _match_and_review(data: dict[str, Any]) -> tuple[Match, Review]:
    match = Match.from_dict(data)
    review = Review(match.game, match.seats, match.bots)
    stored.restore(review, data.get("review", []))
    return match, review


def _summary(path: Path, data: dict[str, Any]) -> Summary:
    game, orders = data.get("game"), data.get("orders")
    rules = Rules.from_dict((game if isinstance(game, dict) else {}).get("rules", ()))
    if not isinstance(orders, list) or not all(
        isinstance(order, list)
        and all(type(seat) is int for seat in order)
        and sorted(order) == list(range(rules.players))
        for order in orders
    ):
        raise ValueError('"orders" must list the seats of each round, first to last')
    for name in ("lost", "losses"):
        if not isinstance(lost := data.get(name), list) or not all(stored.is_number(p, 1000) for p in lost):
            raise ValueError(f'"{name}" must list the points that were lost')
    company = Company.from_dict(data, rules.players)
    was_helped = bool(data.get("hinted") or data.get("undone"))
    return Summary(path, start_of(data), rules, company, orders, data["lost"], data["losses"], was_helped)
