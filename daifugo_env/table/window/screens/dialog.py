"""Screens that ask for a choice among buttons."""

from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect

from ..frame import ESCAPE, SHEET_SIDES, Frame, footer
from ..loop import Window
from ..paint import theme
from ..screen import Screen

LEAST_WIDTH = 520
ANSWER_WIDTH = 125  # what each button needs of a dialog's width
BARE_HEIGHT = 144  # of a dialog with no message
TEXT_SIZE = 14


class Prompt(Screen):
    """A screen that ends with one of its answers, which map ids to labels. The first has the focus."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self.answers = answers
        first = next(iter(answers))
        self.focus = first
        self._primary = first  # the one that stands out
        self._answer = first  # which stands if the screen ends with no button pressed

    def ask(self, window: Window) -> str:
        """Show the screen until it ends, and return the id of the answer."""
        window.run(self)
        return self._answer

    def draw_answer(self, frame: Frame, answer: str, box: FRect, keys: Sequence[int] = ()) -> None:
        give = partial(self._give, answer)
        frame.button(answer, self.answers[answer], box, give, keys, primary=answer == self._primary)

    def _give(self, answer: str) -> None:
        self._answer = answer
        self.finish()


class Dialog(Prompt):
    """A message with buttons. The first must be the safe answer, since Escape gives it too.

    A `suggested` answer stands out and has the focus, in place of the first.
    """

    overlay = True

    def __init__(self, title: str, message: str, answers: Mapping[str, str], suggested: str = "") -> None:
        super().__init__(answers)
        self.title = title
        self.message = message
        if suggested:
            self.focus = suggested
            self._primary = suggested

    def draw(self, frame: Frame) -> None:
        width = max(LEAST_WIDTH, ANSWER_WIDTH * len(self.answers))
        message_height = frame.height(self.message, TEXT_SIZE, width - SHEET_SIDES)
        inside = frame.dialog(self.title, width, BARE_HEIGHT + message_height)
        frame.paragraph(self.message, inside.move(0, 42), TEXT_SIZE, theme.WHITE, centred=True)
        frame.bind(ESCAPE, self.finish)
        for answer, box in zip(self.answers, footer(inside, len(self.answers)), strict=True):
            self.draw_answer(frame, answer, box)
