"""The arena's unit of work: one deal, played from every seat."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..match.game import Game
from ..match.internal import advance
from .copies import derive_seed, global_generators_seeded
from .entrants import Entrant

BOT, OPPONENT, GLOBALS = range(3)  # the two sides, and who else has luck in a match
FAULTS = (Exception, SystemExit)  # what counts as a bot's failure


@dataclass(frozen=True)
class Pairing:
    """One bot against a table of another."""

    bot: Entrant
    opponent: Entrant
    rules: Rules
    seed: int

    @property
    def entrants(self) -> tuple[Entrant, Entrant]:
        return self.bot, self.opponent


@dataclass(frozen=True)
class Deal:
    pairing: Pairing
    arena: int  # the pairing's index in its contest
    number: int

    @property
    def rules(self) -> Rules:
        return self.pairing.rules

    @cached_property
    def seed(self) -> int:
        return derive_seed(self.pairing.seed, self.number)

    def luck(self, bot_seat: int, whose: int) -> int:
        return derive_seed(self.seed, bot_seat, whose)


@dataclass(frozen=True)
class Failure:
    """A bot's fault, in a form that crosses between processes whatever was raised."""

    name: str
    cause: str
    traceback: str
    game: Game  # stopped at the bot's turn

    @classmethod
    def of(cls, entrant: Entrant, error: BaseException, game: Game) -> "Failure":
        frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"raised {type(error).__name__} ({error}; {frame.filename}, line {frame.lineno})"
        if isinstance(error, IllegalMoveError):
            cause = f"moved illegally ({error})"
        return cls(entrant.identity.name, cause, "".join(traceback.format_exception(error)), game)


@dataclass
class PlayedDeal:
    places: list[int]  # how many rounds the bot finished in each place, first to last
    games: list[Game] = field(default_factory=list)  # by the bot's seat, if they were to be kept

    def add(self, places: Sequence[int], game: Game | None) -> None:
        """Count one match, given the bot's place in each round."""
        for place in places:
            self.places[place] += 1
        if game is not None:
            self.games.append(game)


Outcomes = tuple[list[PlayedDeal], Failure | None]  # of the deals in order, as far as the first that failed


def play_singly(deals: Sequence[Deal], keep_games: bool) -> Outcomes:
    """One match after another, each by fresh copies of the bots."""
    finished: list[PlayedDeal] = []
    for deal in deals:
        played = PlayedDeal([0] * deal.rules.players)
        for bot_seat in range(deal.rules.players):
            game = Game(deal.rules, seed=deal.seed)
            if failure := _play_match(game, deal, bot_seat):
                return finished, failure
            played.add(places_of(bot_seat, game), game if keep_games else None)
        finished.append(played)
    return finished, None


def places_of(seat: int, game: Game) -> list[int]:
    return [order.index(seat) for order in game.orders]


def _play_match(game: Game, deal: Deal, bot_seat: int) -> Failure | None:
    entrants = deal.pairing.entrants
    bots = [entrants[side].spawn(deal.luck(bot_seat, side), deal.rules) for side in (BOT, OPPONENT)]
    with global_generators_seeded(deal.luck(bot_seat, GLOBALS)):
        while (seat := game.turn) is not None:
            side = BOT if seat == bot_seat else OPPONENT
            try:
                advance(game, bots[side].act(game.view(seat)))
            except FAULTS as error:
                return Failure.of(entrants[side], error, game)
    return None
