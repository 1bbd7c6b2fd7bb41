"""Many games as the arrays that compiled loops work on."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._support.arrays import Ints, OwnArrays
from .._support.recycling import on_huge_pages
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS, Rules
from ..encoding.history import TOKEN_SIZES, Tokens
from ..engine.effects import ROUND_OVER
from ..engine.log import log_size
from ..engine.state import STATE_SIZE, blank_row, fields_of
from ..match.checking import check_move
from ..match.game import Game
from ..match.internal import Past, advance, game_from, round_actions, round_log, state_row
from ..match.view import View, view_of
from .loop import Moves, Places, first_illegal, match_histories, start_matches


@dataclass
class Games(OwnArrays):
    """The state of N games, as arrays with a row for each.

    Game i plays `rules[i % len(rules)]`. Methods trust that indexes of games are in range.
    """

    rules: tuple[Rules, ...]
    rows: Ints  # [N, STATE_SIZE]
    moves: Moves  # [N, 1, turns]: the actions of the round; or [N, rounds, turns], of the whole match
    logs: Ints | None  # [N, turns]: of the round, if histories may be wanted. They cost a tenth of a step.
    places: Places  # [N, rounds, seats]: in the finished rounds
    seeds: Ints  # [N]: of each game's next match
    episodes: Ints  # [N]: the episode id of seat 0. The other seats' follow it.

    def __post_init__(self) -> None:
        self.pasts = np.zeros((len(self.rows), 0), np.int64)  # [N, turns]: of the finished rounds

    @classmethod
    def blank(
        cls,
        rules: Sequence[Rules],
        count: int,
        bytes_a_step: int,
        *,
        logged: bool = True,
        whole_matches: bool = False,
        first_episode: int = 0,
    ) -> "Games":
        """Make `count` games, before their first deal.

        `bytes_a_step` is what a step's results take for each game. `logged` keeps the logs that histories and
        views need, and `whole_matches` keeps the moves of every round.
        """
        turns = max(map(log_size, rules))
        rounds = max(each.rounds for each in rules)
        kept = rounds if whole_matches else 1
        size = 8 * STATE_SIZE + 2 * kept * turns + rounds * MAX_PLAYERS  # bytes of a row, moves and places
        if logged:
            size += 8 * turns
        size += 2 * bytes_a_step  # the caller still holds the last step while the next is made
        _check_memory(count, size)
        rows = on_huge_pages(8 * STATE_SIZE * count).view(np.int64).reshape(count, STATE_SIZE)
        for index, each in enumerate(rules):
            rows[index :: len(rules)] = blank_row(each)
        moves = np.zeros((count, kept, turns), np.int16)
        places = np.zeros((count, rounds, MAX_PLAYERS), np.int8)
        logs = np.zeros((count, turns), np.int64) if logged else None
        episodes = first_episode + MAX_PLAYERS * np.arange(-count, 0)  # each match adds to them
        return cls(tuple(rules), rows, moves, logs, places, np.zeros(count, np.int64), episodes)

    @classmethod
    def without_past(cls, rules: Rules, rows: Ints) -> "Games":
        """Make games from rows of state alone, for a search, which needs no history and no `game`."""
        count = len(rows)
        moves = np.empty((count, 0, 0), np.int16)
        places = np.empty((count, 0, MAX_PLAYERS), np.int8)
        seeds = np.zeros(count, np.int64)
        episodes = MAX_PLAYERS * np.arange(count)
        return cls((rules,), rows, moves, None, places, seeds, episodes)

    def rules_of(self, game: int) -> Rules:
        """Return the rules that this game plays."""
        return self.rules[game % len(self.rules)]

    def keep_past(self, turns: int) -> None:
        """Keep at least this many turns of each match's finished rounds from now on. It needs logs."""
        if turns > self.pasts.shape[1]:
            self.pasts = np.pad(self.pasts, [(0, 0), (turns - self.pasts.shape[1], 0)])

    def match_histories(self, games: Ints, seats: Ints, turns: int) -> Tokens:
        """Return the history across rounds of one seat in each of these games, as [games, turns, columns]."""
        assert self.logs is not None
        words = np.empty((len(games), 2 * turns), np.int64)
        match_histories(self.rows, self.logs, self.pasts, games, seats, words)
        return words.view(np.int16).reshape(len(games), turns, len(TOKEN_SIZES))

    def start(self, games: Ints, seeds: Ints) -> None:
        """Start new matches in these games, dealt as `Game(rules, seed)` deals."""
        self.seeds[games] = seeds
        start_matches(self.rows, self.logs, self.seeds, games)
        self.begin_episodes(games)

    def begin_episodes(self, games: Ints | int) -> None:
        """Give these games' seats new episode ids, and forget their past rounds."""
        self.episodes[games] += MAX_PLAYERS * len(self.episodes)
        if self.pasts.size:
            self.pasts[games] = 0

    def put(self, game: int, start: Game) -> None:
        """Make a game go on from a position that `as_start` has passed."""
        self.rows[game] = state_row(start)
        actions = round_actions(start)
        self.moves[game, 0, : len(actions)] = actions
        self.begin_episodes(game)
        if self.logs is not None:
            self.logs[game, : len(round_log(start))] = round_log(start)
        if self.pasts.size:
            self.pasts[game] = Past(start, self.pasts.shape[1]).turns()
        if start.orders:
            self.places[game, : len(start.orders), : start.rules.players] = np.argsort(start.orders)

    def game(self, game: int) -> Game:
        """Return a copy of one game, which has this round's moves and the earlier rounds' results."""
        state = fields_of(self.rows[game])
        actions = self.moves[game, min(state.round_index, self.moves.shape[1] - 1), : state.moves].tolist()
        return game_from(self.rules_of(game), self.rows[game], actions, self._orders(game))

    def whole_match(self, game: int) -> Game:
        """Return a copy of one game with every move, by playing its match again.

        The game must have been dealt by `start`, among games that keep `whole_matches`.
        """
        state = fields_of(self.rows[game])
        match = Game(self.rules_of(game), int(state.seed))
        for index, actions in enumerate(self.moves[game, : state.round_index + 1].tolist()):
            for action in actions[: state.moves if index == state.round_index else None]:
                if advance(match, action) & ROUND_OVER:
                    break
        return match

    def view(self, game: int, seat: int) -> View:
        """Return a seat's view of a game, which must be logged and not over."""
        assert self.logs is not None
        return view_of(self.rules_of(game), seat, self.rows[game], self._orders(game), self.logs[game])

    def _orders(self, game: int) -> tuple[tuple[int, ...], ...]:
        """Return the finishing order of each round before this one, as seats from first to last."""
        places = self.places[game, : fields_of(self.rows[game]).round_index, : self.rules_of(game).players]
        return tuple(map(tuple, places.argsort().tolist()))

    def check_actions(self, games: Ints, actions: Ints) -> None:
        """Raise an `IllegalMoveError` that names the first of these games whose action is illegal, if any."""
        index = first_illegal(self.rows, games, actions)
        if index >= 0:
            try:
                check_move(self.rows[games[index]], int(actions[index]))
            except IllegalMoveError as error:
                raise error.within(f"game {games[index]}") from None


def as_start(start: object, rules: Rules, name: str) -> Game:
    """Check that a match under these rules can go on from `start`, and return it. Errors call it `name`."""
    if not isinstance(start, Game) or start.rules != rules:
        raise ValueError(
            f"{name} must be a Game under the same rules as the match it starts, not {start!r:.80}"
        )
    if start.turn is None:
        raise ValueError(f"{name} is a match that is already over")
    return start


def _check_memory(count: int, bytes_a_game: int) -> None:
    """Raise a `MemoryError` if the games need more than the machine has, or the container if less.

    Windows does not overcommit, and refuses by itself.
    """
    limits = []
    with suppress(AttributeError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    needed = count * bytes_a_game
    if limits and needed > min(limits):
        raise MemoryError(
            f"{count:,} games would need {needed / 1e9:,.1f} GB, "
            f"and this machine has {min(limits) / 1e9:,.1f} GB"
        )
