"""A person's match against bots, played through the PettingZoo environment."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeVar

from .._support.seeds import spread
from .._support.terminal import printable
from ..bots import Bot, load_bot
from ..bots.loading import weights_files
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..envs.aec import env
from ..match.game import Game
from .scene import PERSON, Seat
from .settings import bot_list
from .words import NAMES, level_name, listed, rules_name

HUMAN_SEAT = 0
Result = TypeVar("Result")


class Host(Protocol):
    """What a match needs of the window's table or the terminal's, besides what the environment calls."""

    seats: tuple[Seat, ...]
    on_move: Callable[[Game], None]

    def wait_for(self, work: Callable[[], Result]) -> Result: ...


@dataclass(frozen=True)
class Match:
    game: Game
    opponents: tuple[str, ...]

    @property
    def unfinished(self) -> bool:
        return self.game.turn is not None

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (PERSON, *map(Seat, NAMES[1:], map(level_name, self.opponents)))

    @property
    def summary(self) -> str:
        rules = self.game.rules
        levels = ", ".join(map(level_name, self.opponents))
        progress = f"round {self.game.round + 1} of {rules.rounds}"
        return f"{progress}, {rules_name(rules)}, against {levels}"

    def again(self) -> "Match":
        return Match(Game(self.game.rules), self.opponents)

    def code_warning(self, trusted: Collection[str]) -> str | None:
        """A file is data: the person is shown this, and must agree, before any code that it names is run."""
        names = [name for name in dict.fromkeys(self.opponents) if name not in trusted and _is_code(name)]
        if not names:
            return None
        return (
            f"A saved file asks to seat {printable(listed(names))}. "
            "That runs Python code, which can do anything that you can."
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Match":
        game = Game.from_dict(data.get("game", {}))
        return cls(game, bot_list(data, "opponents", game.rules.players - 1))

    def prepare(self) -> dict[int, Bot]:
        """Do all that may be slow before the first move, and return the bots by seat."""
        _compile_engine(self.game.rules)
        # A bot that had the game's own seed could work out the deals.
        seeds = spread(self.game.seed, self.game.rules.players).tolist()
        try:
            return {seat: load_bot(name, seed=seeds[seat]) for seat, name in enumerate(self.opponents, 1)}
        except (ValueError, OSError) as error:  # which repeat the stored name
            raise ValueError(printable(str(error))) from None

    def play(self, bots: dict[int, Bot], table: Host, save: Callable[["Match"], None]) -> None:
        table.seats = self.seats
        table.on_move = lambda game: save(replace(self, game=game))
        aec = env(rules=self.game.rules, render_mode="human", human_seat=HUMAN_SEAT)
        aec.unwrapped.table = table
        aec.reset(options={"game": self.game})
        game = aec.unwrapped.game
        while game.turn is not None:
            seat = game.turn
            try:
                aec.step(table.wait_for(partial(bots[seat].act, game.view(seat))))
            except IllegalMoveError as error:
                name = printable(self.opponents[seat - 1])
                raise ValueError(f"the bot {name} broke the rules: {error}") from None


def _is_code(bot: str) -> bool:
    with suppress(ValueError, OSError):  # what names no bot is reported when it is loaded
        return ":" in bot and not weights_files(bot)
    return False


def _compile_engine(rules: Rules) -> None:
    """Make each call that the table makes of the engine, which compiles them if they are not cached."""
    game = Game(rules, seed=0)
    view, move = game.view(game.turn or 0), game.legal_moves()[-1]
    view.would_foul(move)
    game.play(move)
    game.view(view.seat).sample_game(seed=0)
