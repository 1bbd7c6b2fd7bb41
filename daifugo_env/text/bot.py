"""A language model in a seat."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._support.arguments import as_count, as_switch
from .._support.seeds import as_seed
from ..bots.base import check_turn
from ..core.moves import Move
from ..match.view import View
from ..runners.copies import Shared
from .question import NO_REPLIES, Message, Question

Transcript = list[dict[str, Any]]  # for each move that was asked: the seat, the messages and what was played


class TextBot:
    """A bot that asks a language model for each move.

    A forced move is not asked. A reply with no legal move gets its error back, up to `retries` times, and
    then a random legal move is played. Copies in one process share `complete`, which may hold a connection.

    Args:
        complete: Calls the model. It gets a list of messages, each a dictionary with "role" and "content",
            and returns the reply. None, which chat APIs give when thinking uses up the tokens, is an empty
            reply.
        retries: How many times a move is asked again.
        list_moves: Whether the prompt lists the legal moves.
        seed: Fixes the random moves.

    Attributes:
        replies: How this copy's turns have gone so far, as `Replies`.

    Raises:
        TypeError: If `complete` cannot be called.
        ValueError: If another argument is not one of those described.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game.from_hands("standard", ["4S 9H", "5S 6H", "7S TD", "3H KC"], leader=0)
        >>> bot = TextBot(lambda messages: "I will lead low. <answer>4S</answer>")
        >>> print(bot.act(game.view(0)))
        4S
        >>> bot.replies
        Replies(forced=0, asked=1, illegal=0, random=0)
    """

    def __init__(
        self,
        complete: Callable[[list[Message]], str | None],
        retries: int = 2,
        *,
        list_moves: bool = True,
        seed: int | None = 0,
    ) -> None:
        if not callable(complete):
            raise TypeError(f"complete must be a function from messages to a reply, not {complete!r:.60}")
        self._complete = Shared(complete)
        self.retries = as_count(retries, "retries", 0)
        self.list_moves = as_switch(list_moves, "list_moves")
        self.in_puzzle = False  # while it is set, the prompt says that only this round counts
        self.rng = np.random.default_rng(as_seed(seed))
        self.replies = NO_REPLIES
        self.transcript: Transcript | None = None  # set a list to keep each conversation

    def act(self, view: View) -> Move:
        """Ask the model for a move, unless there is only one.

        Args:
            view: The view of the seat to move.

        Returns:
            The legal move that the model marked or, once its retries are spent, a random legal move.

        Raises:
            ValueError: If it is not that seat's turn.
        """
        check_turn(view)
        question = Question(view, self.retries, self.list_moves, puzzle=self.in_puzzle)
        while question.is_open:
            messages = [dict(message) for message in question.messages]  # copies, which `complete` may change
            question.take(self._complete.value(messages))
        move = question.move(self.rng)
        self.replies = self.replies.plus(question.replies)
        if self.transcript is not None and question.messages:
            played = {"move": str(move), "random": question.answer is None}
            self.transcript.append({"seat": view.seat, "messages": question.messages, **played})
        return move
