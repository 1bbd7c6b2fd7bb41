"""Many deals played side by side, so that `act_batch` decides all their positions in one call.

The deals are played with the bot in seat 0, then by new copies with the bot in seat 1, and so on. So no copy
meets a deal twice. If a bot that has `act` proves to use luck or memory, the work is done again singly.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from .._support.arrays import Ints
from ..batch.games import Games
from ..batch.loop import NO_MOVE, SKIP_FORCED, first_illegal
from ..batch.step import Stepper
from ..bots.adapters import BatchPlayer, actions_of, inputs_of, narrowed
from ..bots.base import decision_for
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS
from ..encoding.decisions import Decisions
from ..engine.state import FIELDS
from ..match.checking import legal_actions
from ..match.game import Game
from ..match.internal import advance, state_row
from .copies import TRIES_TO_LEAVE_GLOBALS, global_generators_seeded, global_states, state_of
from .deals import FAULTS, GLOBALS, Deal, Failure, Outcomes, PlayedDeal, PlayedMatch, play_singly
from .entrants import Batching


class _Failed(Exception):
    def __init__(self, deal: Deal, failure: Failure) -> None:
        self.deal, self.failure = deal, failure


class _Changed(Exception):
    """One match has left a trace that another could have felt."""


def play_batch(deals: Sequence[Deal], batched: Sequence[int], keep_games: bool) -> Outcomes:
    """The deals differ, and have the same entrants. `batched` lists the sides that use `act_batch`."""
    played = [PlayedDeal([0] * deal.rules.players) for deal in deals]
    try:
        for bot_seat in range(max((deal.rules.players for deal in deals), default=0)):
            seated = [index for index, deal in enumerate(deals) if bot_seat < deal.rules.players]
            matches = _play_from(bot_seat, [deals[index] for index in seated], batched, keep_games)
            for index, match in zip(seated, matches, strict=True):
                played[index].add(bot_seat, match)
    except _Changed:
        return play_singly(deals, keep_games)
    except _Failed as failed:  # The deals before it still count, and one of them may fail later in its play.
        played, earlier = play_batch(deals[: deals.index(failed.deal)], batched, keep_games)
        return played, earlier or failed.failure
    return played, None


def _play_from(
    bot_seat: int, deals: list[Deal], batched: Sequence[int], keep_games: bool
) -> list[PlayedMatch]:
    entrants = deals[0].pairing.entrants
    play = _play_compiled if len(batched) == len(entrants) else _play_with_views
    watched = [side for side in batched if entrants[side].batching is Batching.IF_UNCHANGED]
    # A bot with `act_batch` alone is free to draw from the global generators, and shipped ones never do.
    watch_globals = len(watched) == len(batched) and not all(entrant.shipped for entrant in entrants)
    for _ in range(TRIES_TO_LEAVE_GLOBALS):
        deciders = {side: _Decider(deals, bot_seat, side) for side in batched}
        with global_generators_seeded(deals[0].luck(bot_seat, GLOBALS)):
            states, globals_before = [state_of(deciders[side].bot) for side in watched], global_states()
            try:
                matches, failed = play(deals, bot_seat, deciders, keep_games), None
            except _Failed as error:
                matches, failed = [], error
            if [state_of(deciders[side].bot) for side in watched] != states:
                break
            if watch_globals and global_states() != globals_before:
                continue
        if failed:
            raise failed
        return matches
    raise _Changed


class _Decider:
    """The one copy of a bot that plays its side of all these deals."""

    def __init__(self, deals: list[Deal], bot_seat: int, side: int) -> None:
        self.deals, self.entrant = deals, deals[0].pairing.entrants[side]
        self._seed, self._tables = deals[0].luck(bot_seat, side), list(dict.fromkeys(d.rules for d in deals))
        self.bot = self._spawn()
        self.version, self.history = inputs_of(self.bot, self.entrant.identity.name, *self._tables)

    def decide(self, decisions: Decisions, matches: Ints, game_of: Callable[[int], Game]) -> Ints:
        """An action for each position, of which `matches` gives the index among the deals."""
        try:
            return actions_of(self.bot, narrowed(decisions, self.version, self.history))
        except FAULTS as error:
            for match in matches:
                self._try_alone(match, game_of(match))
            failure = Failure.of(self.entrant, error, game_of(matches[0]))
            cause = f"{failure.cause} on a batch of {len(matches)}, but on no position alone. The first was"
            raise _Failed(self.deals[matches[0]], replace(failure, cause=cause)) from None

    def play(self, match: int, game: Game, action: int) -> None:
        try:
            advance(game, action)
        except IllegalMoveError as error:
            raise _Failed(self.deals[match], Failure.of(self.entrant, error, game)) from None

    def _try_alone(self, match: int, game: Game) -> None:
        bot = self._spawn()
        try:
            actions_of(bot, decision_for(bot, game.view(cast(int, game.turn))))
        except FAULTS as error:
            raise _Failed(self.deals[match], Failure.of(self.entrant, error, game)) from None

    def _spawn(self) -> BatchPlayer:
        return cast(BatchPlayer, self.entrant.spawn(self._seed, *self._tables))


def _play_compiled(
    deals: list[Deal], bot_seat: int, deciders: dict[int, _Decider], keep_games: bool
) -> list[PlayedMatch]:
    """All sides decide in batches, so no `Game` is needed unless one is to be shown."""
    tables, everyone = [deal.rules for deal in deals], np.arange(len(deals))
    stepper = Stepper(
        tables,
        SKIP_FORCED,
        version=max(decider.version for decider in deciders.values()),
        history=max(decider.history for decider in deciders.values()),
    )
    games = Games.blank(tables, len(deals), stepper.bytes_a_game, logged=stepper.history > 0)
    games.start(everyone, np.array([deal.seed for deal in deals]))
    choices: list[Ints] = []  # [step][match]

    def game_of(match: int) -> Game:
        game = _past_forced_moves(Game(tables[match], seed=deals[match].seed))
        for actions in choices:
            if actions[match] != NO_MOVE:
                advance(game, int(actions[match]))
                _past_forced_moves(game)
        return game

    sides = np.zeros((len(deals), MAX_PLAYERS), np.int64)  # [match, seat]
    for match, deal in enumerate(deals):
        sides[match, : deal.rules.players] = deal.pairing.sides(bot_seat)
    live, actions = everyone, np.full(len(deals), NO_MOVE)
    while len(live):
        step, actions = stepper.step(games, live, actions[live]), np.full(len(deals), NO_MOVE)
        going, movers = ~step.done, sides[live, step.seat]
        for side, decider in deciders.items():
            moves = going & (movers == side)
            if len(matches := live[moves]):
                chosen = actions[matches] = decider.decide(step.select(moves), matches, game_of)
                if (index := first_illegal(games.rows, matches, chosen)) >= 0:
                    decider.play(matches[index], game_of(matches[index]), int(chosen[index]))
        choices.append(actions)
        live = live[going]
    scores = games.rows[:, FIELDS["scores"]].tolist()
    return [
        PlayedMatch(
            games.places[match, : rules.rounds, bot_seat].tolist(),
            scores[match][: rules.players],
            game_of(match) if keep_games else None,
        )
        for match, rules in enumerate(tables)
    ]


def _play_with_views(
    deals: list[Deal], bot_seat: int, deciders: dict[int, _Decider], keep_games: bool
) -> list[PlayedMatch]:
    """Some sides decide in batches. Each other has a copy for each match, which is asked for every move."""
    others = {side: each for side, each in enumerate(deals[0].pairing.entrants) if side not in deciders}
    bots = [
        {side: each.spawn(deal.luck(bot_seat, side), deal.rules) for side, each in others.items()}
        for deal in deals
    ]
    games = [Game(deal.rules, seed=deal.seed) for deal in deals]
    sides = [deal.pairing.sides(bot_seat) for deal in deals]

    def next_decision(match: int, asker: int) -> Decisions | None:
        """Play on until a side that decides in batches has a choice. None unless that is the asker."""
        game, decider = games[match], deciders[asker]
        while (seat := game.turn) is not None:
            if (side := sides[match][seat]) in others:
                try:
                    advance(game, bots[match][side].act(game.view(seat)))
                except FAULTS as error:
                    raise _Failed(deals[match], Failure.of(others[side], error, game)) from None
            elif len(legal := legal_actions(state_row(game))) == 1:
                advance(game, int(legal[0]))
            else:
                return (
                    game.view(seat).decision(decider.version, decider.history or None)
                    if side == asker
                    else None
                )
        return None

    while any(game.turn is not None for game in games):
        for side, decider in deciders.items():
            if waiting := {
                match: found for match in range(len(games)) if (found := next_decision(match, side))
            }:
                actions = decider.decide(
                    _joined(list(waiting.values())), np.array(list(waiting)), games.__getitem__
                )
                for match, action in zip(waiting, actions.tolist(), strict=True):
                    decider.play(match, games[match], action)
    return [PlayedMatch.of(game, bot_seat, keep_games) for game in games]


def _past_forced_moves(game: Game) -> Game:
    while game.turn is not None and len(legal := legal_actions(state_row(game))) == 1:
        advance(game, int(legal[0]))
    return game


def _joined(parts: list[Decisions]) -> Decisions:
    histories = [part.history for part in parts if part.history is not None]
    return Decisions(
        np.concatenate([part.observation for part in parts]),
        np.concatenate([part.legal for part in parts]),
        np.cumsum([0, *(len(part.legal) for part in parts)]),
        history=np.concatenate(histories) if histories else None,
    )
