"""The turns of one match."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from ..core.moves import MoveLike
from ..engine.state import FIELDS, NOBODY
from ..match.checking import check_move
from ..match.game import Game
from ..match.internal import Past, advance, ended_by, ends_round, state_row
from .contract import SeatedBot, first_episode

_TURN = FIELDS["turn"].start


class MatchRunner:
    """`bots` are by seat, with None for a seat whose moves the caller passes to `play`.

    Every move is made by `make`, so that an environment can pay for it and a table can show it. Every call
    of a bot goes through `consult`, so that a window can stay alive meanwhile.
    """

    def __init__(
        self,
        game: Game,
        bots: Sequence[SeatedBot | None],
        make: Callable[[Game, Any], object] = advance,
        consult: Callable[..., Any] = operator.call,
    ) -> None:
        self.game, self.bots, self._episode = game, bots, first_episode()
        self._make, self._consult = make, consult
        self._pasts = [Past(game, bot.history) if bot and bot.across_rounds else None for bot in bots]
        self._watched = any(bot and bot.watches for bot in bots)

    def run(self) -> None:
        """Play the bots' turns, up to another's turn or the end of the match."""
        game, row, play = self.game, state_row(self.game), self.play
        while (seat := row.item(_TURN)) != NOBODY and (bot := self.bots[seat]):
            if bot.is_compiled and not self._watched:  # It takes microseconds, so each call counts.
                self._make(game, bot.bot.act_on_row(row))
            else:
                play(self._consult(bot.act_in, game, seat, self._episode + seat, self._pasts[seat]))

    def play(self, move: MoveLike) -> None:
        """Make any seat's move."""
        if self._watched:
            action = check_move(state_row(self.game), move).action
            if ends_round(state_row(self.game), action):
                self._consult(show_round_end, self.bots, self.game, action)
        self._make(self.game, move)


def show_round_end(bots: Sequence[SeatedBot | None], game: Game, action: int) -> None:
    """To those that watch, just before the move that ends the round: the next deal follows it at once."""
    ended = ended_by(game, action)
    for seat, bot in enumerate(bots):
        if bot and bot.watches:
            bot.watch(ended.view(seat))
