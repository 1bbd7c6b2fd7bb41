"""The arena's unit of work: some deals of the same entrants, each played from every seat.

Each task has new copies of the bots, as many as `runners.sharing` says. So no result depends on which worker
played what before.
"""

import operator
import traceback
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..._support.seeds import derive_seed
from ...batch.games import Games
from ...batch.loop import NO_MOVE
from ...core.rules import MAX_PLAYERS, Rules
from ...engine.state import FIELDS
from ...match.game import Game
from ...match.internal import Past
from ...match.records import Seating
from ...runners.batch import BatchRunner, needs_log
from ...runners.contract import BotFailure, SeatedBot, first_episode
from ...runners.copies import global_generators_seeded
from ...runners.match import MatchRunner
from ...runners.seating import Lineups, bots_in
from ...runners.sharing import scope_in_arena
from ...text.bot import TextBot, Transcript
from ...text.question import NO_REPLIES, Replies
from ..meetings import Meeting
from .pairings import Deal
from .sides import Contestant

_GLOBALS = MAX_PLAYERS  # in place of a seat, for the seed of the global generators


@dataclass(frozen=True)
class Failure:
    """A bot's fault, in a form that crosses between processes whatever was raised."""

    name: str
    cause: str
    seat: int | None
    traceback: str
    game: Game  # stopped before the move
    seating: Seating | None = None

    @classmethod
    def of(cls, failure: BotFailure, game: Game, detail: str = "") -> "Failure":
        """Describe a bot's fault in this game. `detail` is added to its cause."""
        seat = game.turn if failure.seat is None else failure.seat
        trace = "".join(traceback.format_exception(failure.error))
        return cls(failure.name, failure.cause + detail, seat, trace, game)


@dataclass
class PlayedDeal:
    """What happened in all the matches of one deal."""

    places: list[int]  # how many rounds the bot finished in each place, first to last
    wins: float = 0.0  # how many matches it won; those who tie share one
    meetings: dict[int, Meeting] = field(default_factory=dict)  # by the opponent's number
    games: list[Game] = field(default_factory=list)  # by the bot's seat, if they were to be kept
    transcripts: list[Transcript] = field(default_factory=list)  # likewise
    replies: Replies = NO_REPLIES
    opponent_replies: Replies = NO_REPLIES

    def meet(self, opponent: int, ahead: Iterable[int]) -> None:
        """Count one seat of an opponent's. `ahead` says for each round whether the bot finished before it."""
        seats = 1
        if before := self.meetings.get(opponent):
            seats += before.seats
            ahead = map(operator.add, before.ahead, ahead)
        self.meetings[opponent] = Meeting(opponent, seats, tuple(map(int, ahead)))


class ScheduledMatch(NamedTuple):
    """One match of a deal, and the record that it will be added to."""

    deal: Deal
    bot_seat: int
    seated: list[Contestant]  # by seat
    played: PlayedDeal

    def tally(self, places: Sequence[Sequence[int]], scores: Sequence[int]) -> None:
        """Add the finished match to its deal. `places[seat][round]` is where each seat finished."""
        own = places[self.bot_seat]
        for place in own:
            self.played.places[place] += 1
        best = max(scores)
        if scores[self.bot_seat] == best:
            self.played.wins += 1 / scores.count(best)
        numbers = self.deal.pairing.opponent_numbers
        for seat, opponent in enumerate(self.seated):
            if seat != self.bot_seat:
                self.played.meet(numbers[opponent.name], map(operator.lt, own, places[seat]))

    @property
    def rules(self) -> Rules:
        """The rules that it is played under."""
        return self.deal.pairing.rules

    def failed(self, fault: BotFailure, game: Game, detail: str = "") -> Failure:
        """Return a bot's fault in this match, whose record is then about the seat at fault."""
        failure = Failure.of(fault, game, detail)
        names = self.deal.pairing.seating(self.bot_seat, self.deal.seed).players
        return replace(failure, seating=Seating(names, failure.seat or 0))


@dataclass(frozen=True)
class Task:
    """Some deals of the same entrants, which one worker plays by calling it."""

    deals: list[Deal] = field(repr=False)
    num_actions: int  # the width of mask that the widest rules in play need
    keep_games: bool

    @property
    def has_text_bot(self) -> bool:
        """Whether a language model plays in it."""
        return self.deals[0].pairing.has_text_bot

    def __call__(self) -> list[PlayedDeal] | Failure:
        """Play the deals, and return what happened in each, or else the first fault of a bot's."""
        played = [PlayedDeal([0] * deal.pairing.rules.players) for deal in self.deals]
        matches = [
            ScheduledMatch(deal, bot_seat, deal.pairing.by_seat(bot_seat, deal.seed), outcome)
            for deal, outcome in zip(self.deals, played, strict=True)
            for bot_seat in range(deal.pairing.rules.players)
        ]
        for entrant in self.deals[0].pairing.entrants:
            entrant.load()
        with global_generators_seeded(derive_seed(self.deals[0].seed, 0, _GLOBALS)):
            play = self._side_by_side if self.deals[0].pairing.side_by_side else self._one_by_one
            failure = play(matches)
        return failure or played

    def _one_by_one(self, matches: list[ScheduledMatch]) -> Failure | None:
        copies: dict[Hashable, SeatedBot] = {}
        for match in matches:
            game = Game(match.rules, match.deal.cards(match.bot_seat))
            lineup = self._lineup(match, copies, [match.rules])
            transcript: Transcript = []
            models = text_bots(lineup, transcript if self.keep_games else None)
            try:
                MatchRunner(game, lineup).run()
            except BotFailure as failure:
                return match.failed(failure, game)
            orders = game.orders
            places = [[order.index(seat) for order in orders] for seat in range(match.rules.players)]
            match.tally(places, game.scores)
            if self.keep_games:
                match.played.games.append(game)
                match.played.transcripts.append(transcript)
            for seat, model in models.items():
                if seat == match.bot_seat:
                    match.played.replies = match.played.replies.plus(model.replies)
                else:
                    match.played.opponent_replies = match.played.opponent_replies.plus(model.replies)
        return None

    def _side_by_side(self, matches: list[ScheduledMatch]) -> Failure | None:
        copies: dict[Hashable, SeatedBot] = {}
        tables = [match.rules for match in matches]
        everyone = np.arange(len(matches))
        in_play = list(dict.fromkeys(tables))
        lineups: Lineups = {
            index: [*self._lineup(match, copies, in_play)] for index, match in enumerate(matches)
        }
        logged = needs_log(bots_in(lineups))
        games = Games.blank(
            tables, len(matches), 0, logged=logged, whole_matches=True, first_episode=first_episode()
        )
        games.start(everyone, np.array([match.deal.cards(match.bot_seat) for match in matches]))
        runner = BatchRunner(games)
        runner.seat(lineups)
        try:
            runner.run(everyone, np.full(len(matches), NO_MOVE))
        except BotFailure as failure:
            return _traced(failure, matches, games, self.num_actions)
        scores = games.rows[:, FIELDS["scores"]].tolist()
        for index, match in enumerate(matches):
            places = games.places[index, : match.rules.rounds].T.tolist()
            match.tally(places, scores[index][: match.rules.players])
            if self.keep_games:
                match.played.games.append(games.whole_match(index))
        return None

    def _lineup(
        self, match: ScheduledMatch, copies: dict[Hashable, SeatedBot], tables: list[Rules]
    ) -> list[SeatedBot | None]:
        """Return the match's bots by seat. `copies` holds those that the task has made so far."""
        deal = match.deal
        lineup: list[SeatedBot | None] = []
        for seat, entrant in enumerate(match.seated):
            scope = scope_in_arena(entrant.traits, deal.pairing.side_by_side)
            # The bot's seat is part of the key, or one copy would see the same deal from two seats.
            key = entrant, scope.served((deal.arena, deal.number), (match.bot_seat, seat))
            if key not in copies:
                seed = derive_seed(deal.seed, match.bot_seat, seat)
                copies[key] = entrant.spawn(seed, tables, self.num_actions)
            lineup.append(copies[key])
        return lineup


def text_bots(lineup: Sequence[SeatedBot | None], transcript: Transcript | None) -> dict[int, TextBot]:
    """Return each language model by its first seat, once it is set to count afresh and keep `transcript`."""
    models: dict[int, TextBot] = {}
    for seat, each in enumerate(lineup):
        if each and isinstance(each.bot, TextBot) and each.bot not in models.values():
            each.bot.replies = NO_REPLIES
            each.bot.transcript = transcript
            models[seat] = each.bot
    return models


def _traced(failure: BotFailure, matches: list[ScheduledMatch], games: Games, num_actions: int) -> Failure:
    """Find the position that made a batch fail, by showing each one alone to a new copy of the bot."""
    first = failure.games[0]
    if len(failure.games) == 1:
        return matches[first].failed(failure, games.whole_match(first))
    for index in failure.games:
        game = games.whole_match(index)
        match = matches[index]
        seat = game.turn or 0
        bot = match.seated[seat].spawn(0, [match.rules], num_actions)
        past = Past(game, bot.history) if bot.across_rounds else None
        try:
            bot.act_in(game, seat, first_episode(), past)
        except BotFailure as alone:
            return match.failed(alone, game)
    detail = f" on a batch of {len(failure.games)}, but on no position alone. The first was"
    return matches[first].failed(failure, games.whole_match(first), detail)
