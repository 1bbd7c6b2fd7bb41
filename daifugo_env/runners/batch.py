"""The turns of many matches at once: all of one bot's positions go to it in one call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from .._support.arrays import Ints, OwnArrays
from ..batch.games import Games
from ..batch.loop import BY_MATCH, NO_MOVE, SKIP_OTHERS, SKIP_SEAT_0, first_illegal
from ..batch.step import Step, Stepper
from ..core.errors import IllegalMoveError
from ..core.rules import MAX_PLAYERS
from ..encoding.history import Tokens
from ..match.checking import check_move
from ..match.internal import ends_round
from .contract import BotFailure, SeatedBot
from .match import show_round_end
from .pools import Pool
from .seating import Lineups, bots_in, drawn

NO_BOT = -1


def needs_log(bots: Sequence[SeatedBot]) -> bool:
    """Whether their games must keep the round's turns, for views or for histories."""
    return any(bot.history or not bot.batched for bot in bots)


class BatchRunner(OwnArrays):
    """A `BotFailure` from it names the `games` in which the bot was asked."""

    def __init__(self, games: Games) -> None:
        self.games = games
        self.bots: list[SeatedBot] = []
        # [game, seat]: an index into `bots`. The last column is for seat -1, when a match is over.
        self._seats = np.full((len(games.rows), MAX_PLAYERS + 1), NO_BOT)
        self._pooled: Lineups = {}  # the games in which some seat is drawn for each match

    def seat(self, lineups: Lineups) -> None:
        """In place of whoever sat in these games. A pool's seat is empty until `draw` fills it."""
        self.bots = list(dict.fromkeys([*self.bots, *bots_in(lineups)]))
        indexes = self._fill(lineups)
        self._pooled = {
            game: lineup
            for game, lineup in (self._pooled | lineups).items()
            if any(isinstance(each, Pool) for each in lineup)
        }
        # Those who have left every game are forgotten. NO_BOT sorts first, and so stays -1.
        kept = np.union1d(self._seats, [NO_BOT, *map(indexes.__getitem__, bots_in(self._pooled))])
        self.bots, self._seats = [self.bots[index] for index in kept[1:]], kept.searchsorted(self._seats) - 1
        self.games.keep_past(max((bot.history for bot in self.bots if bot.across_rounds), default=0))

    def draw(self, games: Iterable[int], rng_for: Callable[[int], np.random.Generator]) -> None:
        """From the pools, for the new matches of these games."""
        if self._pooled:
            self._fill(
                {game: [*drawn(self._pooled[game], rng_for(game))] for game in games if game in self._pooled}
            )

    def _fill(self, lineups: Lineups) -> dict[object, int]:
        indexes: dict[object, int] = {bot: index for index, bot in enumerate(self.bots)}
        for game, lineup in lineups.items():
            self._seats[game, : len(lineup)] = [indexes.get(bot, NO_BOT) for bot in lineup]
        return indexes

    def run(
        self, chosen: Ints, actions: Ints, *, skip_forced: bool = True, by_match: bool = False
    ) -> np.typing.NDArray[np.float64]:
        """Make these moves, and then the bots', until each game is over or waits for seat 0's caller.

        Returns seat 0's rewards, by game. With `skip_forced` the caller's forced moves are made too.
        """
        # Compiled code makes forced moves unseen, which will not do for a bot that plays from views.
        skips = (SKIP_OTHERS | SKIP_SEAT_0 * skip_forced) * all(bot.batched for bot in self.bots)
        history = max((bot.history for bot in self.bots), default=0)
        stepper = Stepper(self.games.rules, skips | BY_MATCH * by_match, history=history)
        rewards = np.zeros(len(self._seats))
        while len(chosen):
            self.show_round_ends(chosen, actions)
            step = stepper.step(self.games, chosen, actions)
            rewards[chosen] += step.rewards[:, 0]
            actions = self.choose(step, chosen)
            if skip_forced and not skips:
                forced = (actions == NO_MOVE) & (np.diff(step.offsets) == 1)
                actions[forced] = step.legal[step.offsets[:-1][forced]]
            going = actions != NO_MOVE
            chosen, actions = chosen[going], actions[going]
        return rewards

    def choose(self, step: Step, chosen: Ints) -> Ints:
        """For a step of these games: a legal action where a bot is to move, and `NO_MOVE` elsewhere."""
        movers, actions = self._seats[chosen, step.seat], np.full(len(chosen), NO_MOVE)
        is_forced = step.offsets[1:] - step.offsets[:-1] == 1
        for index in np.bincount(movers - NO_BOT)[1:].nonzero()[0].tolist():
            bot, turns = self.bots[index], movers == index
            if bot.batched:
                if (forced := turns & is_forced).any():
                    actions[forced], turns = step.legal[step.offsets[:-1][forced]], turns ^ forced
                if len(games := chosen[turns]):
                    actions[turns] = self._ask_at_once(bot, step, turns, games)
                continue
            for turn in np.flatnonzero(turns).tolist():
                with _naming(chosen[turn : turn + 1]):
                    view = self.games.view(chosen[turn], int(step.seat[turn]))
                    history = self._match_history(bot, chosen[turn : turn + 1], step.seat[turn : turn + 1])
                    actions[turn] = bot.act(view, int(step.episode_ids[turn]), history)
        return actions

    def show_round_ends(self, chosen: Ints, actions: Ints) -> None:
        """Call it before each step. No forced move may be skipped in the games of a bot that watches."""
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

    def _ask_at_once(
        self, bot: SeatedBot, step: Step, turns: np.typing.NDArray[np.bool_], games: Ints
    ) -> Ints:
        if bot.is_compiled:  # which is legal by construction
            return bot.bot.act_where(step, turns)
        with _naming(games):
            actions = bot.act_batch(step, turns, self._match_history(bot, games, step.seat[turns]))
        if (index := first_illegal(self.games.rows, games, actions)) >= 0:
            try:
                check_move(self.games.rows[games[index]], int(actions[index]))
            except IllegalMoveError as error:
                with _naming(games[index : index + 1]):
                    raise BotFailure(bot.name, error) from error
        return actions


@contextmanager
def _naming(games: Ints | Sequence[int]) -> Iterator[None]:
    try:
        yield
    except BotFailure as failure:
        failure.games = list(map(int, games))
        raise
