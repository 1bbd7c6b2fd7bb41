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

# The name of a kept match's file, which is neither hidden nor set aside as damaged.
_KEPT = re.compile(r"(?!\.|.*\.damaged-).*\.json")
_MOST_POINTS = 1000  # that a file may say were lost in one round, or by one choice


class Summary(NamedTuple):
    """What can be said of a kept match without going through its moves.

    Attributes:
        path: Its file.
        started: When it was dealt.
        rules: Its rules.
        company: Who sits at the table.
        orders: The seats of each finished round, first to last.
        lost: The points that the first seat lost to mistakes, in each round that has been reviewed.
        losses: The cost of each choice that the first seat made without help.
        was_helped: Whether it had a hint or an undo, so that `losses` leaves some choices out.
    """

    path: Path
    started: datetime
    rules: Rules
    company: Company
    orders: list[list[int]]
    lost: list[float]
    losses: Sequence[float] = ()
    was_helped: bool = False

    @property
    def unfinished(self) -> bool:
        return len(self.orders) < self.rules.rounds

    @property
    def accuracies(self) -> list[float]:
        """The accuracy of each choice in `losses`."""
        return accuracies(self.losses, self.rules.players)

    @property
    def scores(self) -> list[int]:
        """Each seat's total over the finished rounds."""
        points = self.rules.points
        return [sum(points[order.index(seat)] for order in self.orders) for seat in range(len(points))]


class Unreadable(NamedTuple):
    """A kept match's file that cannot be used, and why."""

    path: Path
    cause: str


class Library:
    """The kept matches of one data folder, and the match that is being played.

    Attributes:
        folder: The data folder.
        path: The folder inside it that has a file for each match.
        current: The match that `match.json` holds, once one has been loaded or played.
    """

    def __init__(self, folder: DataFolder) -> None:
        self.folder = folder
        self.path = folder.path / "matches"
        self.current: Match | None = None
        self._reviews: dict[Path, Review] = {}  # of the matches that have been opened or played
        self._summaries: dict[tuple[Path, int, int], Summary] = {}  # by path, size and time of change
        self._writing = threading.Lock()
        self._closed = False

    def load_current(self) -> Match | None:
        """Load the match in `match.json`, if there is one, and return the current match."""
        if match := self.folder.load_match():
            self._take_up(match)
        return self.current

    def play(self, match: Match, bots: dict[int, SeatedBot], table: Host) -> None:
        """Play a match at a table, saving each move and reviewing each round as it ends."""
        match, review = self._take_up(match)

        def save(game: Game) -> None:
            self.current = replace(match, game=game, helped=review.helped)
            self.folder.save_match(self.current)
            if game.round != review.game.round or game.turn is None:
                review.follow(game)

        table.seats = match.seats
        table.on_move = save
        table.review = review
        table.hints = match.hints
        table.undo = len(review.people) == 1
        try:
            table.play(match.game, bots)
        finally:
            latest = self.current or match
            review.follow(latest.game)
            review.save()

    def open(self, path: Path) -> tuple[Match, Review]:
        """Return a kept match and its review. Raise BadFileError or OSError if its file cannot be used."""
        match, review = read(path, MATCH, _match_and_review)
        review = self._reviews.get(path) or self._adopt(path, match, review)
        # The review has the latest moves, even where a failed save has left the file behind.
        return replace(match, game=review.game.copy(), helped=review.helped), review

    def summaries(self) -> Iterator[Summary | Unreadable]:
        """Yield a summary of each kept match, the newest first."""
        paths = []
        with suppress(OSError):  # There is no folder before the first match.
            paths = [path for path in self.path.iterdir() if _KEPT.fullmatch(path.name)]
        for path in sorted(paths, key=lambda path: path.name, reverse=True):
            try:
                yield self._summary_of(path)
            except (BadFileError, OSError) as error:
                yield Unreadable(path, cause_of(error))

    def close(self) -> None:
        """Stop the reviews' threads, and write nothing more."""
        for review in self._reviews.values():
            review.stop()
        with self._writing:
            self._closed = True

    def _summary_of(self, path: Path) -> Summary:
        """Return a file's summary. The file is read again only if it has changed."""
        status = path.stat()
        key = (path, status.st_size, status.st_mtime_ns)
        if key not in self._summaries:
            self._summaries[key] = read(path, MATCH, partial(_summary, path))
        return self._summaries[key]

    def _take_up(self, match: Match) -> tuple[Match, Review]:
        """Make a match the current one, and return it with its review.

        A match may have parted ways with its kept file, as one from a backup does. It then gets a new
        starting time, and so a file of its own.
        """
        path = self.path / f"{match.started:%Y-%m-%d-%H%M%S-%f}.json"
        kept = self._reviews.get(path) or self.folder.load(path, MATCH, _review)
        if kept and not _goes_on_from(match.game, kept.game):
            match = replace(match, started=datetime.now().astimezone())
            self.folder.save_match(match)
            return self._take_up(match)
        self.current = match
        file_is_behind = not kept or len(kept.game.moves) < len(match.game.moves)  # as it is after a kill
        review = self._adopt(path, match, kept or Review(match.game, match.seats, match.bots))
        if file_is_behind:
            review.save()
        return match, review

    def _adopt(self, path: Path, match: Match, review: Review) -> Review:
        """Bring a review up to date with its match, and have it save itself in this file from now on."""
        review.save = partial(self._write, path, match, review)
        review.helped = match.helped
        review.follow(match.game)
        return self._reviews.setdefault(path, review)

    def _write(self, path: Path, match: Match, review: Review) -> None:
        with self._writing:
            review = review.snapshot()
            if self._closed or not review.game.moves:
                return
            data = _to_dict(match, review)
            self.folder.save(path, lambda path: write_json(path, data))


def _goes_on_from(game: Game, earlier: Game) -> bool:
    """Return whether a game has the same start as an earlier one, and begins with all of its moves."""
    moves = earlier.moves
    return game.moves[: len(moves)] == moves and game.at(0).to_dict() == earlier.at(0).to_dict()


def _to_dict(match: Match, review: Review) -> dict[str, Any]:
    accounts = [review.account(each, HUMAN_SEAT) for each in review.rounds if each.order]
    return {
        **match_header(replace(match, helped=review.helped)),
        "orders": review.game.orders,
        "lost": [round(abs(account.mistakes), 3) for account in accounts if account],
        "losses": review.losses(HUMAN_SEAT),
        "game": review.game.to_dict(),
        "review": stored.to_list(review),
    }


def _match_and_review(data: dict[str, Any]) -> tuple[Match, Review]:
    match = Match.from_dict(data)
    review = Review(match.game, match.seats, match.bots)
    stored.restore(review, data.get("review", []))
    return match, review


def _review(data: dict[str, Any]) -> Review:
    _, review = _match_and_review(data)
    return review


def _summary(path: Path, data: dict[str, Any]) -> Summary:
    game = data.get("game")
    if not isinstance(game, dict):
        game = {}
    rules = Rules.from_dict(game.get("rules", ()))
    orders = data.get("orders")
    if not isinstance(orders, list) or not all(_is_order(order, rules.players) for order in orders):
        raise ValueError('"orders" must list the seats of each round, first to last')
    lost = _points(data, "lost")
    losses = _points(data, "losses")
    company = Company.from_dict(data, rules.players)
    was_helped = bool(data.get("hinted") or data.get("undone"))
    return Summary(path, start_of(data), rules, company, orders, lost, losses, was_helped)


def _is_order(order: Any, players: int) -> bool:
    """Return whether a stored value lists each seat once."""
    if not isinstance(order, list) or not all(type(seat) is int for seat in order):
        return False
    return sorted(order) == list(range(players))


def _points(data: dict[str, Any], name: str) -> list[float]:
    points = data.get(name)
    if not isinstance(points, list) or not all(stored.is_number(each, _MOST_POINTS) for each in points):
        raise ValueError(f'"{name}" must list the points that were lost')
    return points
