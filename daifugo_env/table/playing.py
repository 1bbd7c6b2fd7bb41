"""Seating the bots, and playing through the PettingZoo environment."""

from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from .._support.seeds import spread
from .._support.terminal import printable
from ..bots import Bot, load_bot
from ..bots.adapters import prepare
from ..core.errors import IllegalMoveError
from ..core.moves import Move
from ..envs.aec import env
from ..match.game import Game
from .coach.review import Review
from .scene import Seat

Result = TypeVar("Result")


class Host(Protocol):
    """What a match needs of the window's table or the terminal's, besides what the environment calls."""

    seats: tuple[Seat, ...]
    on_move: Callable[[Game], None]
    review: Review | None

    def ask(self, game: Game) -> Move: ...

    def wait_for(self, work: Callable[[], Result]) -> Result: ...


def load_bots(game: Game, names: dict[int, str]) -> dict[int, Bot]:
    """By seat. This does all that may be slow before the first move."""
    # A bot that had the game's own seed could work out the deals.
    seeds = spread(game.seed, game.rules.players).tolist()
    try:
        bots = {seat: load_bot(name, seed=seeds[seat]) for seat, name in names.items()}
        for seat, name in names.items():
            prepare(bots[seat], game.rules, name)
        return bots
    except (ValueError, OSError) as error:  # which repeat the stored name
        raise ValueError(printable(str(error))) from None


def play(game: Game, bots: dict[int, Bot], names: dict[int, str], table: Host) -> None:
    """From this position to the match's end. The table is asked for the moves of seats with no bot."""
    aec = env(rules=game.rules, render_mode="human")
    aec.unwrapped.table = table
    aec.reset(options={"game": game})
    game = aec.unwrapped.game
    while game.turn is not None:
        seat = game.turn
        if seat not in bots:
            aec.step(table.ask(game))
            continue
        try:
            aec.step(table.wait_for(partial(bots[seat].act, game.view(seat))))
        except IllegalMoveError as error:
            raise ValueError(f"the bot {printable(names[seat])} broke the rules: {error}") from None
