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

HUMAN_SEAT = 0


class Company(NamedTuple):
    """Who sits at the table."""

    opponents: tuple[str, ...]
    names: tuple[str, ...] = ()  # by seat, as `Settings.people`

    @classmethod
    def from_dict(cls, data: dict[str, Any], players: int) -> "Company":
        return cls(bot_list(data, "opponents", players - 1), checked_people(data.get("people"), players))

    @property
    def bots(self) -> dict[int, str]:
        """By seat."""
        return {
            seat: bot for seat, bot in enumerate(self.opponents, 1) if not (self.names and self.names[seat])
        }

    @property
    def seats(self) -> tuple[Seat, ...]:
        bots, alone = self.bots, len(self.bots) == len(self.opponents)
        first = you() if alone else Seat(default_name(0), is_person=True, badge="1")
        seats = {seat: Seat(tr(NAMES[seat]), level_name(bot)) for seat, bot in bots.items()}
        seats |= {seat: Seat(name, is_person=True) for seat, name in enumerate(self.names) if name}
        return tuple(seats.get(seat, first) for seat in range(len(self.opponents) + 1))

    @property
    def rivals(self) -> str:
        """The first seat's."""
        counts = Counter(seat.level or seat.name for seat in self.seats[1:])
        return tr(", ").join(
            tr("{name} ×{count}", name=name, count=count) if count > 1 else name
            for name, count in counts.items()
        )


@dataclass(frozen=True)
class Match:
    game: Game
    opponents: tuple[str, ...]
    names: tuple[str, ...] = ()
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())  # no two are the same
    hints: bool = True
    helped: Helped = field(default_factory=Helped)

    @classmethod
    def deal(cls, settings: Settings, seed: int | None) -> "Match":
        people = settings.people[: settings.rules.players]
        return cls(Game(settings.rules, seed), settings.opponents, people, hints=settings.hints)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Match":
        game = Game.from_dict(data.get("game", {}))
        if not isinstance(hints := data.get("hints"), bool):
            raise ValueError('"hints" must be true or false')
        helped = Helped(*(_move_numbers(data, name) for name in Helped._fields))
        return cls(game, *Company.from_dict(data, game.rules.players), start_of(data), hints, helped)

    @property
    def bots(self) -> dict[int, str]:
        return Company(self.opponents, self.names).bots

    @property
    def seats(self) -> tuple[Seat, ...]:
        return Company(self.opponents, self.names).seats

    @property
    def unfinished(self) -> bool:
        return self.game.turn is not None

    def summary(self, settings: Settings) -> str:
        rules, levels = self.game.rules, Company(self.opponents, self.names).rivals
        progress = tr("round {round} of {rounds}", round=self.game.round + 1, rounds=rules.rounds)
        name = rules_name(rules, settings.rule_sets)
        return tr("{progress}, {rules}, against {levels}", progress=progress, rules=name, levels=levels)

    def again(self) -> "Match":
        return Match(Game(self.game.rules), self.opponents, self.names, hints=self.hints)

    def code_warning(self, trusted: Collection[str]) -> str | None:
        """A file is data: the person is shown this, and must agree, before any code that it names is run."""
        names = [
            name for name in dict.fromkeys(self.bots.values()) if name not in trusted and is_factory(name)
        ]
        if not names:
            return None
        return tr(
            "A saved file asks to seat {names}. That runs Python code, which can do anything that you can.",
            names=printable(listed(names)),
        )


def _move_numbers(data: dict[str, Any], name: str) -> tuple[int, ...]:
    if not isinstance(numbers := data.get(name), list) or not all(type(each) is int for each in numbers):
        raise ValueError(f'"{name}" must list the numbers of moves')
    return tuple(numbers)


def start_of(data: dict[str, Any]) -> datetime:
    try:
        started = datetime.fromisoformat(data.get("started", ""))
        return started if started.tzinfo else started.astimezone()
    except (TypeError, ValueError, OverflowError):
        raise ValueError('"started" must be a time, such as 2027-01-31T20:15:00+09:00') from None


def is_shipped(bot: str) -> bool:
    with suppress(ValueError, OSError):
        weights_files(bot)  # which refuses an unknown name or version
        return bare_name(bot) in bot_names()
    return False
