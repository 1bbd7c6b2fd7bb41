"""Screens that ask one thing: a choice among buttons, or a name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pygame
from pygame import FRect

from ...saves.settings import LONGEST_NAME
from ...text.language import tr
from ...text.words import sentence
from ..frame import ENTER, ESCAPE, Frame, footer
from ..loop import Screen, Window
from ..paint import theme

WIDTH = 520


class Prompt(Screen):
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


class Dialog(Prompt):
    """A message with buttons. The first must be the safe answer, since Escape gives it too."""

    overlay = True

    def __init__(self, title: str, message: str, answers: Mapping[str, str], suggested: str = "") -> None:
        """A `suggested` answer stands out and has the focus, in place of the first."""
        super().__init__(answers)
        self.title = title
        self.message = message
        self.focus = self._default = suggested or self._default

    def draw(self, frame: Frame) -> None:
        width = max(WIDTH, 125 * len(self.answers))
        inside = frame.dialog(self.title, width, 144 + frame.height(self.message, 14, width - 48))
        frame.paragraph(self.message, inside.move(0, 42), 14, theme.WHITE, centred=True)
        frame.bind(ESCAPE, self.finish)
        for answer, box in zip(self.answers, footer(inside, len(self.answers)), strict=True):
            self.draw_answer(frame, answer, box)


class Naming(Screen):
    """A name to type. `keep` is given it, and raises ValueError to say why it will not do."""

    overlay = True

    def __init__(self, window: Window, title: str, name: str, keep: Callable[[str], None]) -> None:
        self._window, self._title, self._keep = window, title, keep
        self._name, self._composing, self._fault = name, "", ""
        self._suggested = True  # so typing replaces it

    def ask(self) -> None:
        pygame.key.start_text_input()
        self._window.run(self)
        pygame.key.stop_text_input()

    def type(self, text: str, composing: bool) -> None:
        if text and self._suggested:
            self._name, self._suggested = "", False
        self._composing, self._fault = text if composing else "", ""
        if not composing:
            self._name = (self._name + text)[:LONGEST_NAME]

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog(self._title, 460, 216)
        box = FRect(inside.left, inside.top + 48, inside.width, 44)
        frame.plate(box, theme.SHADE, theme.GOLD)
        x, y = box.left + 12, box.centery
        x += frame.text(self._name, (x, y), 18, theme.MUTED if self._suggested else theme.WHITE)
        width = frame.text(self._composing, (x, y), 18, theme.SKY, room=box.right - x - 8)
        frame.plate(FRect(x, y + 12, width, 1), theme.SKY, radius=0)
        frame.plate(FRect(x + width + 1, y - 11, 2, 22), theme.GOLD, radius=0)
        points = self._window.native.size[0] / frame.whole.width
        pygame.key.set_text_input_rect([side * points for side in box])  # where the candidates appear
        frame.text(self._fault, (box.centerx, box.bottom + 18), 12, theme.CORAL, "center", room=box.width)
        back, ok = footer(inside, 2)
        free = not self._composing  # or these keys are the input method's
        frame.bind([pygame.K_BACKSPACE] * free, self._erase)
        frame.button("cancel", tr("Go back"), back, self.finish, ESCAPE * free)
        frame.button("ok", "OK", ok, self._submit, ENTER * free, primary=True)

    def _erase(self) -> None:
        self._name, self._suggested = "" if self._suggested else self._name[:-1], False

    def _submit(self) -> None:
        try:
            self._keep(self._name + self._composing)
        except ValueError as error:
            self._fault = sentence(str(error))
        else:
            self.finish()
