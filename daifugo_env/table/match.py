"""A match of people and bots, played through the PettingZoo environment."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeVar

from .._support.seeds import spread
from .._support.terminal import printable
from ..bots import Bot, load_bot
from ..bots.adapters import prepare
from ..bots.loading import weights_files
from ..core.errors import IllegalMoveError
from ..core.moves import Move
from ..envs.aec import env
from ..match.game import Game
from .language import tr
from .names import checked_people
from .scene import Seat, you
from .settings import Settings, bot_list
from .words import NAMES, default_name, level_name, listed, rules_name

HUMAN_SEAT = 0
Result = TypeVar("Result")


class Host(Protocol):
    """What a match needs of the window's table or the terminal's, besides what the environment calls."""

    seats: tuple[Seat, ...]
    on_move: Callable[[Game], None]

    def ask(self, game: Game) -> Move: ...

    def wait_for(self, work: Callable[[], Result]) -> Result: ...


@dataclass(frozen=True)
class Match:
    game: Game
    opponents: tuple[str, ...]
    names: tuple[str, ...] = ()  # by seat, as `Settings.people`

    @classmethod
    def deal(cls, settings: Settings, seed: int | None) -> "Match":
        return cls(Game(settings.rules, seed), settings.opponents, settings.people[: settings.rules.players])

    @property
    def bots(self) -> dict[int, str]:
        """By seat."""
        return {
            seat: bot for seat, bot in enumerate(self.opponents, 1) if not (self.names and self.names[seat])
        }

    @property
    def unfinished(self) -> bool:
        return self.game.turn is not None

    @property
    def seats(self) -> tuple[Seat, ...]:
        bots, alone = self.bots, len(self.bots) == len(self.opponents)
        first = you() if alone else Seat(default_name(0), is_person=True, badge="1")
        seats = {seat: Seat(tr(NAMES[seat]), level_name(bot)) for seat, bot in bots.items()}
        seats |= {seat: Seat(name, is_person=True) for seat, name in enumerate(self.names) if name}
        return tuple(seats.get(seat, first) for seat in range(self.game.rules.players))

    @property
    def summary(self) -> str:
        rules = self.game.rules
        levels = tr(", ").join(seat.level or seat.name for seat in self.seats[1:])
        progress = tr("round {round} of {rounds}", round=self.game.round + 1, rounds=rules.rounds)
        return tr(
            "{progress}, {rules}, against {levels}", progress=progress, rules=rules_name(rules), levels=levels
        )

    def again(self) -> "Match":
        return replace(self, game=Game(self.game.rules))

    def code_warning(self, trusted: Collection[str]) -> str | None:
        """A file is data: the person is shown this, and must agree, before any code that it names is run."""
        names = [name for name in dict.fromkeys(self.bots.values()) if name not in trusted and _is_code(name)]
        if not names:
            return None
        return tr(
            "A saved file asks to seat {names}. That runs Python code, which can do anything that you can.",
            names=printable(listed(names)),
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Match":
        game = Game.from_dict(data.get("game", {}))
        players = game.rules.players
        names = () if data.get("version") == 1 else checked_people(data.get("people"), players)
        return cls(game, bot_list(data, "opponents", players - 1), names)

    def prepare(self) -> dict[int, Bot]:
        """Do all that may be slow before the first move, and return the bots by seat."""
        # A bot that had the game's own seed could work out the deals.
        seeds = spread(self.game.seed, self.game.rules.players).tolist()
        try:
            bots = {seat: load_bot(name, seed=seeds[seat]) for seat, name in self.bots.items()}
            for seat, name in self.bots.items():
                prepare(bots[seat], self.game.rules, name)
            return bots
        except (ValueError, OSError) as error:  # which repeat the stored name
            raise ValueError(printable(str(error))) from None

    def play(self, bots: dict[int, Bot], table: Host, save: Callable[["Match"], None]) -> None:
        table.seats = self.seats
        table.on_move = lambda game: save(replace(self, game=game))
        aec = env(rules=self.game.rules, render_mode="human")
        aec.unwrapped.table = table
        aec.reset(options={"game": self.game})
        game = aec.unwrapped.game
        while game.turn is not None:
            seat = game.turn
            if seat not in bots:
                aec.step(table.ask(game))
                continue
            try:
                aec.step(table.wait_for(partial(bots[seat].act, game.view(seat))))
            except IllegalMoveError as error:
                name = printable(self.opponents[seat - 1])
                raise ValueError(f"the bot {name} broke the rules: {error}") from None


def _is_code(bot: str) -> bool:
    with suppress(ValueError, OSError):  # what names no bot is reported when it is loaded
        return ":" in bot and not weights_files(bot)
    return False
