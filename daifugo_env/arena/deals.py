"""The arena's unit of work: one deal, played from every seat."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..match.game import Game
from ..match.internal import advance
from .copies import derive_seed, global_generators_seeded
from .entrants import Entrant
from .results import Identity

GLOBALS = -1  # in place of a side, for the luck of the global generators
_STREAMS = (0, 1, 3, 4, 5, 2)  # by side, and last for GLOBALS. Published results rest on these numbers.
FAULTS = (Exception, SystemExit)  # what counts as a bot's failure


@dataclass(frozen=True)
class Pairing:
    """One bot against a table of one other, or of one for each seat after its own."""

    bot: Entrant
    opponents: tuple[Entrant, ...]
    rules: Rules
    seed: int
    deals: int
    track: str = ""

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        """By side."""
        return self.bot, *self.opponents

    @property
    def opponent(self) -> Identity:
        """Of the whole table. At a mixed one, each file of weights is named after its seat."""
        if len(self.opponents) == 1:
            return self.opponents[0].identity
        seated = dict(enumerate((each.identity for each in self.opponents), 1))
        weights = {
            f"{seat}/{file}": each.weights[file] for seat, each in seated.items() for file in each.weights
        }
        return Identity(", ".join(each.name for each in seated.values()), weights)

    def sides(self, bot_seat: int) -> list[int]:
        """The side that plays each seat."""
        players = self.rules.players
        return [min((seat - bot_seat) % players, len(self.opponents)) for seat in range(players)]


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

    def luck(self, bot_seat: int, side: int) -> int:
        return derive_seed(self.seed, bot_seat, _STREAMS[side])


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


class PlayedMatch(NamedTuple):
    places: list[int]  # the bot's, in each round
    scores: Sequence[int]  # by seat
    game: Game | None  # if it is kept

    @classmethod
    def of(cls, game: Game, bot_seat: int, keep_game: bool) -> "PlayedMatch":
        return cls([order.index(bot_seat) for order in game.orders], game.scores, game if keep_game else None)


@dataclass
class PlayedDeal:
    places: list[int]  # how many rounds the bot finished in each place, first to last
    wins: float = 0.0  # of matches; those who tie share one
    games: list[Game] = field(default_factory=list)  # by the bot's seat, if they were to be kept

    def add(self, bot_seat: int, match: PlayedMatch) -> None:
        for place in match.places:
            self.places[place] += 1
        if match.scores[bot_seat] == (best := max(match.scores)):
            self.wins += 1 / match.scores.count(best)
        if match.game is not None:
            self.games.append(match.game)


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
            played.add(bot_seat, PlayedMatch.of(game, bot_seat, keep_games))
        finished.append(played)
    return finished, None


def _play_match(game: Game, deal: Deal, bot_seat: int) -> Failure | None:
    entrants, sides = deal.pairing.entrants, deal.pairing.sides(bot_seat)
    bots = [entrant.spawn(deal.luck(bot_seat, side), deal.rules) for side, entrant in enumerate(entrants)]
    with global_generators_seeded(deal.luck(bot_seat, GLOBALS)):
        while (seat := game.turn) is not None:
            side = sides[seat]
            try:
                advance(game, bots[side].act(game.view(seat)))
            except FAULTS as error:
                return Failure.of(entrants[side], error, game)
    return None
