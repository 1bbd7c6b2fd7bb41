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
OwnMoves = Callable[[Step, Ints], Ints]  # gets a step and the bots' actions, and adds the caller's


def needs_log(bots: Sequence[SeatedBot]) -> bool:
    """Return whether these bots' games must keep the round's turns, for views or for histories."""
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
        # Forget the bots that have left every game, and renumber the rest. NO_BOT sorts first, and stays -1.
        in_pools = [indexes[bot] for bot in bots_in(self._pooled)]
        kept = np.union1d(self._seats, [NO_BOT, *in_pools])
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
        """Put these bots in their seats, and return every bot's index in `bots`."""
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

        Args:
            chosen: The games to play.
            actions: The first move of each, or `NO_MOVE`.
            skip_forced: Whether the caller's forced moves are made too.
            by_match: Whether rewards come at the match's end, and not at each round's.
            threads: How many threads share the stepping, and the decisions of this package's compiled bots.
                Any other bot is asked on the calling thread, just as it would be without threads.

        Returns:
            Seat 0's reward in every game, chosen or not.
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
        movers = self._seats[chosen, step.seat]
        actions = np.full(len(chosen), NO_MOVE)
        is_forced = step.offsets[1:] - step.offsets[:-1] == 1
        turns_of_each_bot = np.bincount(movers - NO_BOT)[1:]  # The first count would be NO_BOT's.
        for index in turns_of_each_bot.nonzero()[0].tolist():
            bot = self.bots[index]
            turns = movers == index
            if not bot.batched:
                for turn in np.flatnonzero(turns).tolist():
                    actions[turn] = self._ask_singly(bot, step, turn, chosen.item(turn))
                continue
            forced = turns & is_forced
            if forced.any():
                actions[forced] = step.legal[step.offsets[:-1][forced]]
                turns &= ~forced
            games = chosen[turns]
            if len(games):
                actions[turns] = self._ask_at_once(bot, threads, step, turns, games)
        return actions

    def _ask_singly(self, bot: SeatedBot, step: Step, turn: int, game: int) -> int:
        """Return a bot's action in the step's position `turn`, which is that of `game`, from its view."""
        view = self.games.view(game, step.seat.item(turn))
        history = self._match_history(bot, np.array([game]), step.seat[turn : turn + 1])
        with _naming([game]):
            return bot.act(view, step.episode_ids.item(turn), history)

    def _show_round_ends(self, chosen: Ints, actions: Ints) -> None:
        """Show the watching bots each round that these actions end. Their games may skip no forced move."""
        watching = [bot.watches for bot in self.bots]
        if not any(watching):
            return
        by_seat = np.append(watching, False)[self._seats[chosen]]  # NO_BOT, which is -1, picks the False.
        watched = by_seat.any(axis=1) & (actions != NO_MOVE)
        for game, action in zip(chosen[watched].tolist(), actions[watched].tolist(), strict=True):
            if ends_round(self.games.rows[game], action):
                lineup = [None if index == NO_BOT else self.bots[index] for index in self._seats[game]]
                with _naming([game]):
                    show_round_end(lineup, self.games.game(game), action)

    def _match_history(self, bot: SeatedBot, games: Ints, seats: Ints) -> Tokens | None:
        return self.games.match_histories(games, seats, bot.history) if bot.across_rounds else None

    def _ask_at_once(self, bot: SeatedBot, threads: int, step: Step, turns: Flags, games: Ints) -> Ints:
        """Return a bot's legal actions in the positions that `turns` picks, which are those of `games`."""
        if bot.is_compiled:  # It picks from the legal moves, so its actions need no check.
            return bot.bot.act_where(step, turns, threads)
        with _naming(games):
            actions = bot.act_batch(step, turns, self._match_history(bot, games, step.seat[turns]))
        index = first_illegal(self.games.rows, games, actions)
        if index >= 0:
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
    """Note these games on any `BotFailure` that is raised inside."""
    try:
        yield
    except BotFailure as failure:
        failure.games = list(map(int, games))
        raise
