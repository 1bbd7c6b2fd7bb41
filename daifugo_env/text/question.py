"""One decision put to a model: the prompt, and each error that goes back for another try."""

from typing import NamedTuple

import numpy as np

from ..core.errors import IllegalMoveError
from ..core.moves import Move
from ..match.describing import describe_view
from ..match.view import View
from .reading import read_reply
from .rules import describe_rules

Message = dict[str, str]  # "role" and "content"

ASK = "Choose one legal move, and end your reply with it between <answer> and </answer>."
PUZZLE = "Your move is graded only on the points that it can be expected to win in this round."


def prompt(view: View, list_moves: bool = True, *, puzzle: bool = False) -> list[Message]:
    """Return the messages that ask for a seat's move.

    Args:
        view: The view of the seat to move.
        list_moves: Whether to list its legal moves.
        puzzle: Whether to say that only this round counts, as it does in a puzzle's grades.

    Returns:
        Two dictionaries with "role" and "content": the rules as the system message, and the position as the
        user's.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game.from_hands("standard", ["4S 9H", "5S 6H", "7S TD", "3H KC"], leader=0)
        >>> system, user = prompt(game.view(0))
        >>> print(user["content"].partition("To move: ")[2])
        you, to lead.
        Your hand: 4S 9H
        Your legal moves: 4S, 9H
        <BLANKLINE>
        Choose one legal move, and end your reply with it between <answer> and </answer>.
    """
    request = f"{PUZZLE} {ASK}" if puzzle else ASK
    return [
        {"role": "system", "content": describe_rules(view.rules)},
        {"role": "user", "content": f"{describe_view(view, list_moves)}\n\n{request}"},
    ]


class Replies(NamedTuple):
    """The counts of how a model's turns went.

    Attributes:
        forced: Moves that had no alternative, for which it was not asked.
        asked: Moves for which it was asked.
        illegal: Replies that marked no legal move, unreadable ones too.
        random: Moves that were made for it at random, once its retries were spent.
    """

    forced: int = 0
    asked: int = 0
    illegal: int = 0
    random: int = 0

    def plus(self, *others: "Replies") -> "Replies":
        """Add other counts to these.

        Args:
            *others: The counts to add.

        Returns:
            New counts, summed field by field.
        """
        return Replies(*map(sum, zip(self, *others, strict=True)))

    @property
    def calls(self) -> int:
        """How many times the model was called, which is how many replies it gave."""
        legal = self.asked - self.random
        return legal + self.illegal


NO_REPLIES = Replies()


class Question:
    """The conversation with a model about one move.

    While it `is_open`, send its `messages` to the model and `take` the reply. A forced move has no messages.
    """

    def __init__(self, view: View, retries: int, list_moves: bool, *, puzzle: bool = False) -> None:
        self.view = view
        self.retries = retries
        self._moves = view.legal_moves()
        self.answer = self._moves[0] if len(self._moves) == 1 else None
        self.messages = prompt(view, list_moves, puzzle=puzzle) if self.answer is None else []
        self.illegal = 0  # how many replies were refused

    @property
    def is_open(self) -> bool:
        """Whether the model must be asked: there is no answer yet, and it has a try left."""
        return self.answer is None and self.illegal <= self.retries

    @property
    def replies(self) -> Replies:
        """The counts of this move, once it is no longer open."""
        if not self.messages:
            return Replies(forced=1)
        return Replies(asked=1, illegal=self.illegal, random=int(self.answer is None))

    def take(self, reply: str | None) -> None:
        """Read a reply, and send it back if it has no legal move. None is an empty one."""
        try:
            self.answer = read_reply(reply, self.view)
        except IllegalMoveError as error:
            self.send_back(reply or "", str(error))
        else:
            self.messages.append({"role": "assistant", "content": reply or ""})

    def send_back(self, reply: str, reason: str) -> None:
        """Refuse a reply, and ask again if a retry is left."""
        self.messages.append({"role": "assistant", "content": reply})
        self.illegal += 1
        if self.is_open:
            self.messages.append({"role": "user", "content": f"Try again: {reason}. {ASK}"})

    def move(self, rng: np.random.Generator) -> Move:
        """Return the answer or, if none was legal, a random legal move."""
        if self.answer is not None:
            return self.answer
        return self._moves[rng.integers(len(self._moves))]
