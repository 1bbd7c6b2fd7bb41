"""The arena's unit of work: one deal, played from every seat."""

import traceback
from dataclasses import dataclass, field

from ..bots import Bot
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..match.game import Game
from .copies import derive_seed, global_generators_seeded
from .entrants import Entrant


@dataclass(frozen=True)
class Pairing:
    """One bot against a table of another."""

    bot: Entrant
    opponent: Entrant
    rules: Rules
    seed: int

    def entrant_at(self, seat: int, bot_seat: int) -> Entrant:
        return self.bot if seat == bot_seat else self.opponent


@dataclass(frozen=True)
class Failure:
    """A bot's fault, in a form that crosses between processes whatever was raised."""

    name: str
    cause: str
    traceback: str
    game: Game  # stopped at the bot's turn


@dataclass
class PlayedDeal:
    places: list[int]  # how many rounds the bot finished in each place, first to last
    games: list[Game] = field(default_factory=list)  # by the bot's seat, if they were to be kept


def play_deal(pairing: Pairing, deal: int, keep_games: bool) -> PlayedDeal | Failure:
    """Play the same cards once for each seat, with the bot in that seat."""
    seats = range(pairing.rules.players)
    deal_seed = derive_seed(pairing.seed, deal)
    played = PlayedDeal(places=[0 for _ in seats])
    for bot_seat in seats:
        game = Game(pairing.rules, seed=deal_seed)
        bot = pairing.bot.spawn(derive_seed(deal_seed, bot_seat, 0))
        opponent = pairing.opponent.spawn(derive_seed(deal_seed, bot_seat, 1))
        with global_generators_seeded(derive_seed(deal_seed, bot_seat, 2)):
            while (seat := game.turn) is not None:
                try:
                    _take_turn(game, seat, bot if seat == bot_seat else opponent)
                except (Exception, SystemExit) as error:
                    name = pairing.entrant_at(seat, bot_seat).identity.name
                    return Failure(name, _describe(error), traceback.format_exc(), game)
        for order in game.orders:
            played.places[order.index(bot_seat)] += 1
        if keep_games:
            played.games.append(game)
    return played


def _take_turn(game: Game, seat: int, bot: Bot) -> None:
    game.play(bot.act(game.view(seat)))


def _describe(error: BaseException) -> str:
    if isinstance(error, IllegalMoveError):
        return f"moved illegally ({error})"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"raised {type(error).__name__} ({error}; {frame.filename}, line {frame.lineno})"
