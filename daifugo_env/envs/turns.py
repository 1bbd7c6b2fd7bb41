"""The bots' turns in many games at once."""

from collections.abc import Mapping, Sequence

import numpy as np

from .._support.arrays import Ints
from .._support.copies import OwnArrays
from ..batch.games import Games
from ..batch.loop import BY_MATCH, NO_MOVE, SKIP_OTHERS, SKIP_SEAT_0, first_illegal
from ..batch.step import Stepper
from ..bots import BatchBot, Bot
from ..bots.adapters import BatchPlayer, actions_of, inputs_of, narrowed
from ..bots.rows import CompiledBot
from ..core.errors import IllegalMoveError
from ..core.moves import MoveLike
from ..core.rules import MAX_PLAYERS
from ..encoding.decisions import Decisions
from ..engine.state import fields_of
from ..match.checking import check_move
from .one_seat import LEARNER, OneSeatEnv

NO_BOT = -1


class BotTurns(OwnArrays):
    """Which bot has each seat of each game. It plays their turns, all of one bot's in one call."""

    def __init__(self, games: Games, single: OneSeatEnv) -> None:
        self._games, self._version, self._skip_forced = games, single.version, single.skip_forced
        self._by_match = single.scoring.by_match
        self._bots: list[Bot] = []
        # [game, seat]: an index into `_bots`. The last column is for seat -1, when a match is over.
        self._places = np.full((len(games.rows), MAX_PLAYERS + 1), NO_BOT)

    def seat(self, tables: Mapping[int, Sequence[Bot]]) -> None:
        """For each of these games, the bots in seats 1 and up."""
        bots = {id(bot): bot for table in [self._bots, *tables.values()] for bot in table}
        indexes = {key: index for index, key in enumerate(bots)}
        for game, table in tables.items():
            self._places[game, 1 : len(table) + 1] = [indexes[id(bot)] for bot in table]
        # Those who have left every table are forgotten. NO_BOT sorts first, and so stays -1.
        kept, places = np.unique(self._places, return_inverse=True)
        self._bots, self._places = [list(bots.values())[index] for index in kept[1:]], places - 1

    def play(self, chosen: Ints, actions: Ints, rewards: np.typing.NDArray[np.floating]) -> None:
        """Make these moves, and all up to the learner's next. Its rewards are added to `rewards`."""
        asked = np.array([*map(self._is_asked_when_forced, self._bots), not self._skip_forced])  # NO_BOT last
        batched = {
            index: inputs_of(bot, "an opponent", *self._games.rules)
            for index, bot in enumerate(self._bots)
            if isinstance(bot, BatchPlayer)
        }
        stepper = Stepper(
            self._games.rules,
            (BY_MATCH * self._by_match)
            | (SKIP_OTHERS * (not asked[:-1].any()))
            | (SKIP_SEAT_0 * (not asked.any())),
            version=max((version for version, _ in batched.values()), default=None),
            history=max((history for _, history in batched.values()), default=0),
        )
        while len(chosen):
            step = stepper.step(self._games, chosen, actions)
            rewards[chosen] += step.rewards[:, LEARNER]
            movers, counts = self._places[chosen, step.seat], step.offsets[1:] - step.offsets[:-1]
            forced = (counts == 1) & ~asked[movers]
            actions = np.full(len(chosen), NO_MOVE)
            actions[forced], movers[forced] = step.legal[step.offsets[:-1][forced]], NO_BOT
            for index in np.flatnonzero(np.bincount(movers - NO_BOT)[1:]).tolist():
                turns, bot = movers == index, self._bots[index]
                if isinstance(bot, CompiledBot):
                    actions[turns] = bot.act_where(step, turns)
                elif isinstance(bot, BatchPlayer):
                    actions[turns] = self._in_one_call(
                        bot, narrowed(step.select(turns), *batched[index]), chosen[turns]
                    )
                else:
                    actions[turns] = [self._from_a_view(bot, game) for game in chosen[turns].tolist()]
            going = actions != NO_MOVE
            chosen, actions = chosen[going], actions[going]

    def _is_asked_when_forced(self, bot: Bot) -> bool:
        if isinstance(bot, BatchBot):  # under version 0, such a bot may spend luck on a forced move
            return not (self._version or isinstance(bot, CompiledBot))
        return not isinstance(bot, BatchPlayer)

    def _in_one_call(self, bot: BatchPlayer, decisions: Decisions, games: Ints) -> Ints:
        actions = actions_of(bot, decisions)
        if (index := first_illegal(self._games.rows, games, actions)) >= 0:
            self._checked(games[index], actions[index])
        return actions

    def _from_a_view(self, bot: Bot, game: int) -> int:
        position = self._games.game(game)
        return self._checked(game, bot.act(position.view(position.turn or 0)))

    def _checked(self, game: int, move: MoveLike) -> int:
        row = self._games.rows[game]
        try:
            return check_move(row, move).action
        except IllegalMoveError as error:  # never a forfeit, which would reward the learner
            raise error.within(f"game {game}: the bot in seat {fields_of(row).turn}") from None
