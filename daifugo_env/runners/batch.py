"""The turns of many matches at once: all of one bot's positions go to it in one call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np

from .._support.arrays import Flags, Ints, OwnArrays
from .._support.threads import in_parts
from ..batch.games import Games
from ..batch.loop import BY_MATCH, NO_MOVE, SKIP_FORCED, SKIP_OTHERS, first_illegal
from ..batch.step import Step, Stepper
from ..bots.compiled import HEAD_START
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS
from ..encoding.history import Tokens
from ..match.checking import check_move
from ..match.internal import ends_round
from .contract import BotFailure, SeatedBot
from .match import show_round_end
from .pools import NO_SEAT, Pool, draw_seats
from .seating import Lineups, bots_in

NO_BOT = -1
# With fewer games each, threads that play on by themselves would mostly queue for the GIL.
GAMES_FOR_A_THREAD = 512

Advance = Callable[[Ints, Ints], Step]  # gets some games, and an action for each
OwnMoves = Callable[[Step, Ints], Ints]


def needs_log(bots: Sequence[SeatedBot]) -> bool:
    """Whether their games must keep the round's turns, for views or for histories."""
    return any(bot.history or not bot.batched for bot in bots)


class BatchRunner(OwnArrays):
    """Plays the bots' turns in many games. Its `BotFailure` names the `games` in which the bot was asked."""

    def __init__(self, games: Games) -> None:
        self.games = games
        self.bots: list[SeatedBot] = []
        # [game, seat]: an index into `bots`. The last column is for seat -1, when a match is over.
        self._seats = np.full((len(games.rows), MAX_PLAYERS + 1), NO_BOT)
        self.pool_ids = np.full((len(games.rows), MAX_PLAYERS), NO_SEAT)  # [game, seat], as last drawn
        self._pooled: Lineups = {}  # the games in which some seat is drawn for each match

    def seat(self, lineups: Lineups) -> None:
        """Replace whoever sat in these games. A pool's seat is empty until `draw` fills it."""
        self.bots = list(dict.fromkeys([*self.bots, *bots_in(lineups)]))
        indexes = self._fill(lineups)
        for game, lineup in lineups.items():
            self.pool_ids[game, : len(lineup)] = 0
        self._pooled = {
            game: lineup
            for game, lineup in (self._pooled | lineups).items()
            if any(isinstance(each, Pool) for each in lineup)
        }
        # Those who have left every game are forgotten. NO_BOT sorts first, and so stays -1.
        kept = np.union1d(self._seats, [NO_BOT, *map(indexes.__getitem__, bots_in(self._pooled))])
        self.bots = [self.bots[index] for index in kept[1:]]
        self._seats = kept.searchsorted(self._seats) - 1
        self.games.keep_past(max((bot.history for bot in self.bots if bot.across_rounds), default=0))

    def draw(self, games: Iterable[int], rng_for: Callable[[int], np.random.Generator]) -> None:
        """Draw from the pools, for the new matches of these games."""
        if not self._pooled:
            return
        lineups: Lineups = {}
        for game in games:
            if game in self._pooled:
                bots, ids = draw_seats(self._pooled[game], rng_for(game))
                lineups[game] = [*bots]
                self.pool_ids[game, : len(ids)] = ids
        self._fill(lineups)

    def _fill(self, lineups: Lineups) -> dict[object, int]:
        indexes: dict[object, int] = {bot: index for index, bot in enumerate(self.bots)}
        for game, lineup in lineups.items():
            self._seats[game, : len(lineup)] = [indexes.get(bot, NO_BOT) for bot in lineup]
        return indexes

    def play(
        self,
        advance: Advance,
        chosen: Ints,
        actions: Ints,
        own_moves: OwnMoves | None = None,
        threads: int = 1,
    ) -> Iterator[tuple[Ints, Step]]:
        """Play games turn after turn. This is the one loop of the arena, the environments and the trainer.

        A game drops out once it is over, or waits for a move that nobody makes.

        Args:
            advance: Makes a move in each of some games, and describes them.
            chosen: The games to play.
            actions: The first move of each, or `NO_MOVE`.
            own_moves: Gets each step with the bots' actions, and returns them with the caller's added.
            threads: How many threads share each turn's decisions of the compiled bots.

        Yields:
            The games that have just moved and their step, before anybody is asked about it.
        """
        while len(chosen):
            self._show_round_ends(chosen, actions)
            step = advance(chosen, actions)
            yield chosen, step
            actions = self._choose(step, chosen, threads)
            if own_moves:
                actions = own_moves(step, actions)
            going = actions != NO_MOVE
            chosen = chosen[going]
            actions = actions[going]

    def run(
        self,
        chosen: Ints,
        actions: Ints,
        *,
        skip_forced: bool = True,
        by_match: bool = False,
        threads: int = 1,
    ) -> np.typing.NDArray[np.float64]:
        """Make these moves, and then the bots', until each game is over or waits for seat 0's caller.

        Returns seat 0's rewards, by game. With `skip_forced` the caller's forced moves are made too.

        `threads` share the stepping, and the decisions of this package's compiled bots. Every other bot is
        asked on the calling thread, about the same positions in the same order as without threads.
        """
        options = BY_MATCH if by_match else 0
        own_moves = None
        # Compiled code makes forced moves unseen, which will not do for a bot that plays from views.
        if all(bot.batched for bot in self.bots):
            options |= SKIP_FORCED if skip_forced else SKIP_OTHERS
        elif skip_forced:
            own_moves = _with_forced_moves
        rewards = np.zeros(len(self._seats))

        def play_part(start: int, stop: int, threads: int = 1) -> None:
            advance = self.stepping(options, threads)
            for moved, step in self.play(
                advance, chosen[start:stop], actions[start:stop], own_moves, threads
            ):
                rewards[moved] += step.rewards[:, 0]

        if len(chosen) >= threads * GAMES_FOR_A_THREAD and all(bot.is_compiled for bot in self.bots):
            # No game depends on another, so each thread plays its own to the end, with a single hand-off.
            in_parts(play_part, len(chosen), threads, HEAD_START)
        else:
            play_part(0, len(chosen), threads)
        return rewards

    def stepping(self, options: int = 0, threads: int = 1) -> Advance:
        """Return the usual way to advance the games, with as much history as any of the bots reads."""
        history = max((bot.history for bot in self.bots), default=0)
        stepper = Stepper(self.games.rules, options, history=history, threads=threads)
        return partial(stepper.step, self.games)

    def _choose(self, step: Step, chosen: Ints, threads: int) -> Ints:
        """Return a legal action for each game in which a bot is to move, and `NO_MOVE` for the rest."""
        movers, actions = self._seats[chosen, step.seat], np.full(len(chosen), NO_MOVE)
        is_forced = step.offsets[1:] - step.offsets[:-1] == 1
        for index in np.bincount(movers - NO_BOT)[1:].nonzero()[0].tolist():
            bot, turns = self.bots[index], movers == index
            if bot.batched:
                if (forced := turns & is_forced).any():
                    actions[forced], turns = step.legal[step.offsets[:-1][forced]], turns ^ forced
                if len(games := chosen[turns]):
                    actions[turns] = self._ask_at_once(bot, threads, step, turns, games)
                continue
            for turn in np.flatnonzero(turns).tolist():
                with _naming(chosen[turn : turn + 1]):
                    view = self.games.view(chosen[turn], int(step.seat[turn]))
                    history = self._match_history(bot, chosen[turn : turn + 1], step.seat[turn : turn + 1])
                    actions[turn] = bot.act(view, int(step.episode_ids[turn]), history)
        return actions

    def _show_round_ends(self, chosen: Ints, actions: Ints) -> None:
        """Show the watching bots each round that these actions end. Their games may skip no forced move."""
        if not any(watching := [bot.watches for bot in self.bots]):
            return
        watched = np.append(watching, False)[self._seats[chosen]].any(axis=1) & (actions != NO_MOVE)
        for game, action in zip(chosen[watched].tolist(), actions[watched].tolist(), strict=True):
            if ends_round(self.games.rows[game], action):
                lineup = [None if index == NO_BOT else self.bots[index] for index in self._seats[game]]
                with _naming([game]):
                    show_round_end(lineup, self.games.game(game), action)

    def _match_history(self, bot: SeatedBot, games: Ints, seats: Ints) -> Tokens | None:
        return self.games.match_histories(games, seats, bot.history) if bot.across_rounds else None

    def _ask_at_once(self, bot: SeatedBot, threads: int, step: Step, turns: Flags, games: Ints) -> Ints:
        if bot.is_compiled:  # which is legal by construction
            return bot.bot.act_where(step, turns, threads)
        with _naming(games):
            actions = bot.act_batch(step, turns, self._match_history(bot, games, step.seat[turns]))
        if (index := first_illegal(self.games.rows, games, actions)) >= 0:
            try:
                check_move(self.games.rows[games[index]], int(actions[index]))
            except IllegalMoveError as error:
                with _naming(games[index : index + 1]):
                    raise BotFailure(bot.name, error) from error
        return actions


def _with_forced_moves(step: Step, actions: Ints) -> Ints:
    """Add the caller's move wherever it has no choice."""
    is_forced = (actions == NO_MOVE) & (np.diff(step.offsets) == 1)
    actions[is_forced] = step.legal[step.offsets[:-1][is_forced]]
    return actions


@contextmanager
def _naming(games: Ints | Sequence[int]) -> Iterator[None]:
    try:
        yield
    except BotFailure as failure:
        failure.games = list(map(int, games))
        raise
