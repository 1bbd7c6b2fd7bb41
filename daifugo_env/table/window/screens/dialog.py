from collections.abc import Mapping, Sequence
from functools import partial

from pygame import FRect

from ..frame import ESCAPE, Frame, footer
from ..loop import Screen, Window
from ..paint import theme

WIDTH = 520


class Question(Screen):
    """A screen that ends with one of its answers, which map ids to labels. The first has the focus."""

    def __init__(self, answers: Mapping[str, str]) -> None:
        self.answers = answers
        self.focus = self._answer = self._default = next(iter(answers))

    def ask(self, window: Window) -> str:
        """The id of the answer given."""
        window.run(self)
        return self._answer

    def draw_answer(self, frame: Frame, answer: str, box: FRect, keys: Sequence[int] = ()) -> None:
        frame.button(
            answer,
            self.answers[answer],
            box,
            partial(self._give, answer),
            keys,
            primary=answer == self._default,
        )

    def _give(self, answer: str) -> None:
        self._answer = answer
        self.finish()


class Dialog(Question):
    """A message with buttons. The first must be the safe answer, since Escape gives it too."""

    overlay = True

    def __init__(self, title: str, message: str, answers: Mapping[str, str]) -> None:
        super().__init__(answers)
        self.title, self.message = title, message

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog(self.title, WIDTH, 144 + frame.height(self.message, 14, WIDTH - 48))
        frame.paragraph(self.message, inside.move(0, 42), 14, theme.WHITE, centred=True)
        frame.bind(ESCAPE, self.finish)
        for answer, box in zip(self.answers, footer(inside, len(self.answers)), strict=True):
            self.draw_answer(frame, answer, box)
