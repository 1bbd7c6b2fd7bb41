"""A match of people and bots: a game, and who sits where."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from ..._support.terminal import printable
from ...bots import bot_names
from ...bots.factories import is_factory
from ...bots.loading import bare_name, weights_files
from ...match.game import Game
from ..coach.rounds import Helped
from ..scenes.scene import Seat, you
from ..text.language import tr
from ..text.words import NAMES, default_name, level_name, listed, rules_name
from .settings import Settings, bot_list, checked_people

HUMAN_SEAT = 0  # The first seat is always a person's.


class Company(NamedTuple):
    """Who sits at the table."""

    opponents: tuple[str, ...]  # a bot for each seat after the first, even where a friend sits in its place
    names: tuple[str, ...] = ()  # the people's, by seat, as in `Settings.people`

    @classmethod
    def from_dict(cls, data: dict[str, Any], players: int) -> "Company":
        """Read the company from a match's file. Raise ValueError if it does not fit this many players."""
        return cls(bot_list(data, "opponents", players - 1), checked_people(data.get("people"), players))

    @property
    def bots(self) -> dict[int, str]:
        """The bots that play, by seat."""
        named = {seat for seat, name in enumerate(self.names) if name}
        return {seat: bot for seat, bot in enumerate(self.opponents, 1) if seat not in named}

    @property
    def seats(self) -> tuple[Seat, ...]:
        """Each seat as the table shows it."""
        bots = self.bots
        is_alone = len(bots) == len(self.opponents)
        seats = []
        for seat in range(len(self.opponents) + 1):
            if seat in bots:
                seats.append(Seat(tr(NAMES[seat]), level_name(bots[seat])))
            elif self.names and self.names[seat]:
                seats.append(Seat(self.names[seat], is_person=True))
            elif is_alone:
                seats.append(you())
            else:
                seats.append(Seat(default_name(HUMAN_SEAT), is_person=True, badge="1"))
        return tuple(seats)

    @property
    def rivals(self) -> str:
        """The first seat's opponents in words, such as "Easy ×2, Ann"."""
        counts = Counter(seat.level or seat.name for seat in self.seats[1:])
        return tr(", ").join(
            tr("{name} ×{count}", name=name, count=count) if count > 1 else name
            for name, count in counts.items()
        )


@dataclass(frozen=True)
class Match:
    """A game with all else that the table keeps of it.

    Attributes:
        game: The game, as far as it has been played.
        opponents: As in `Company`.
        names: As in `Company`.
        started: When it was dealt. No two matches have the same time, so it names the match's file.
        hints: Whether hints are allowed.
        helped: The moves at which the first seat had a hint or an undo.
    """

    game: Game
    opponents: tuple[str, ...]
    names: tuple[str, ...] = ()
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())
    hints: bool = True
    helped: Helped = field(default_factory=Helped)

    @classmethod
    def deal(cls, settings: Settings, seed: int | None) -> "Match":
        """Start a new match with the rules, bots and people of these settings."""
        people = settings.people[: settings.rules.players]
        return cls(Game(settings.rules, seed), settings.opponents, people, hints=settings.hints)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Match":
        """Read a match from its file's data. Raise ValueError if any of it is wrong."""
        game = Game.from_dict(data.get("game", {}))
        hints = data.get("hints")
        if not isinstance(hints, bool):
            raise ValueError('"hints" must be true or false')
        helped = Helped(_move_numbers(data, "hinted"), _move_numbers(data, "undone"))
        company = Company.from_dict(data, game.rules.players)
        return cls(game, company.opponents, company.names, start_of(data), hints, helped)

    @property
    def company(self) -> Company:
        return Company(self.opponents, self.names)

    @property
    def bots(self) -> dict[int, str]:
        return self.company.bots

    @property
    def seats(self) -> tuple[Seat, ...]:
        return self.company.seats

    @property
    def unfinished(self) -> bool:
        return self.game.turn is not None

    def summary(self, settings: Settings) -> str:
        """Say in one line how far the match has got, under what rules, and against whom."""
        rules = self.game.rules
        progress = tr("round {round} of {rounds}", round=self.game.round + 1, rounds=rules.rounds)
        name = rules_name(rules, settings.rule_sets)
        levels = self.company.rivals
        return tr("{progress}, {rules}, against {levels}", progress=progress, rules=name, levels=levels)

    def again(self) -> "Match":
        """Return a new match with the same rules and company."""
        return Match(Game(self.game.rules), self.opponents, self.names, hints=self.hints)

    def code_warning(self, trusted: Collection[str]) -> str | None:
        """Return a warning if any of the match's bots is code that is not `trusted`, and otherwise None.

        A file is data, so the person is shown this, and must agree, before any code that it names is run.
        """
        distinct = dict.fromkeys(self.bots.values())
        names = [name for name in distinct if name not in trusted and is_factory(name)]
        if not names:
            return None
        return tr(
            "A saved file asks to seat {names}. That runs Python code, which can do anything that you can.",
            names=printable(listed(names)),
        )


def _move_numbers(data: dict[str, Any], name: str) -> tuple[int, ...]:
    numbers = data.get(name)
    if not isinstance(numbers, list) or not all(type(each) is int for each in numbers):
        raise ValueError(f'"{name}" must list the numbers of moves')
    return tuple(numbers)


def start_of(data: dict[str, Any]) -> datetime:
    """Return when a stored match started. A time with no zone is taken as local."""
    try:
        started = datetime.fromisoformat(data.get("started", ""))
        return started if started.tzinfo else started.astimezone()
    except (TypeError, ValueError, OverflowError):
        raise ValueError('"started" must be a time, such as 2027-01-31T20:15:00+09:00') from None


def is_shipped(bot: str) -> bool:
    """Return whether a bot comes with the package, and so is neither a file nor code."""
    with suppress(ValueError, OSError):
        weights_files(bot)  # This refuses an unknown name or version.
        return bare_name(bot) in bot_names()
    return False
