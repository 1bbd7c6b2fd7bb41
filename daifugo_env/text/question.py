"""One decision put to a model: the prompt, and each error that goes back for another try."""

import numpy as np

from ..core.errors import IllegalMoveError
from ..core.moves import Move
from ..match.describing import describe_view
from ..match.view import View
from .reading import read_reply
from .rules import describe_rules

Message = dict[str, str]  # "role" and "content"

ASK = "Choose one legal move, and end your reply with it between <answer> and </answer>."


def prompt(view: View, list_moves: bool = True) -> list[Message]:
    """The messages that ask for this seat's move: the rules, and then the position."""
    return [
        {"role": "system", "content": describe_rules(view.rules)},
        {"role": "user", "content": f"{describe_view(view, list_moves)}\n\n{ASK}"},
    ]


class Question:
    """While it `is_open`, send its `messages` to the model and `take` the reply."""

    def __init__(self, view: View, retries: int, list_moves: bool) -> None:
        self.view, self.retries, self.messages = view, retries, prompt(view, list_moves)
        self.answer: Move | None = None
        self.illegal = 0  # replies

    @property
    def is_open(self) -> bool:
        return self.answer is None and self.illegal <= self.retries

    def take(self, reply: str) -> None:
        self.messages.append({"role": "assistant", "content": reply})
        try:
            self.answer = read_reply(reply, self.view)
        except IllegalMoveError as error:
            self.illegal += 1
            if self.is_open:
                self.messages.append({"role": "user", "content": f"Try again: {error}. {ASK}"})

    def move(self, rng: np.random.Generator) -> Move:
        """The answer or, if none was legal, a random legal move."""
        if self.answer is not None:
            return self.answer
        moves = self.view.legal_moves()
        return moves[rng.integers(len(moves))]
