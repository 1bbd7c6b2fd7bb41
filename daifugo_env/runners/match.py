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
    """Plays the bots' turns in one match.

    Args:
        game: The match.
        bots: The bot in each seat, or None for a seat whose moves the caller passes to `play`.
        make: Makes every move, so that an environment can pay for it and a table can show it.
        consult: Calls a bot's method with its arguments, so that a window can stay alive meanwhile.
    """

    def __init__(
        self,
        game: Game,
        bots: Sequence[SeatedBot | None],
        make: Callable[[Game, Any], object] = advance,
        consult: Callable[..., Any] = operator.call,
    ) -> None:
        self.game = game
        self.bots = bots
        self._episode = first_episode()
        self._make = make
        self._consult = consult
        self._pasts = [Past(game, bot.history) if bot and bot.across_rounds else None for bot in bots]
        self._watched = any(bot and bot.watches for bot in bots)

    def run(self) -> None:
        """Play the bots' turns, until it is the caller's turn or the match is over."""
        game = self.game
        row = state_row(game)
        while (seat := row.item(_TURN)) != NOBODY:
            bot = self.bots[seat]
            if bot is None:
                return
            if bot.is_compiled and not self._watched:  # Its move takes microseconds, so each call would show.
                self._make(game, bot.bot.act_on_row(row))
            else:
                action = self._consult(bot.act_in, game, seat, self._episode + seat, self._pasts[seat])
                self.play(action)

    def play(self, move: MoveLike) -> None:
        """Make any seat's move."""
        if self._watched:
            action = check_move(state_row(self.game), move).action
            if ends_round(state_row(self.game), action):
                self._consult(show_round_end, self.bots, self.game, action)
        self._make(self.game, move)


def show_round_end(bots: Sequence[SeatedBot | None], game: Game, action: int) -> None:
    """Show the bots that watch how the round will stand once `action` has ended it.

    Call this just before that move is made, since the next deal follows it at once.
    """
    ended = ended_by(game, action)
    for seat, bot in enumerate(bots):
        if bot and bot.watches:
            bot.watch(ended.view(seat))
