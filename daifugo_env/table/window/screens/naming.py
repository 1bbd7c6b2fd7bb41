"""The dialog in which a name is typed."""

from collections.abc import Callable

import pygame
from pygame import FRect

from ...saves.settings import LONGEST_NAME
from ...text.language import tr
from ...text.words import sentence
from ..frame import ENTER, ESCAPE, Frame, footer
from ..loop import Window
from ..paint import theme
from ..screen import Screen


class Naming(Screen):
    """Asks for a name, and suggests `name`. `keep` is given it, and raises ValueError if it will not do."""

    overlay = True

    def __init__(self, window: Window, title: str, name: str, keep: Callable[[str], None]) -> None:
        self._window = window
        self._title = title
        self._keep = keep
        self._name = name
        self._is_suggestion = True  # so typing replaces the name
        self._composing = ""  # the text that an input method has not yet settled
        self._fault = ""  # why `keep` refused the name

    def ask(self) -> None:
        """Show the dialog until a name is kept, or the person goes back."""
        pygame.key.start_text_input()
        self._window.run(self)
        pygame.key.stop_text_input()

    def type(self, text: str, composing: bool) -> None:
        if text and self._is_suggestion:
            self._name = ""
            self._is_suggestion = False
        self._fault = ""
        if composing:
            self._composing = text
        else:
            self._composing = ""
            self._name = (self._name + text)[:LONGEST_NAME]

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog(self._title, 460, 216)
        box = FRect(inside.left, inside.top + 48, inside.width, 44)
        self._draw_field(frame, box)
        frame.text(self._fault, (box.centerx, box.bottom + 18), 12, theme.CORAL, "center", room=box.width)
        back, ok = footer(inside, 2)
        # While an input method is composing, Backspace, Escape and Enter belong to it.
        has_keys = not self._composing
        if has_keys:
            frame.bind([pygame.K_BACKSPACE], self._erase)
        frame.button("cancel", tr("Go back"), back, self.finish, ESCAPE if has_keys else ())
        frame.button("ok", "OK", ok, self._submit, ENTER if has_keys else (), primary=True)

    def _draw_field(self, frame: Frame, box: FRect) -> None:
        frame.plate(box, theme.SHADE, theme.GOLD)
        x, y = box.left + 12, box.centery
        x += frame.text(self._name, (x, y), 18, theme.MUTED if self._is_suggestion else theme.WHITE)
        width = frame.text(self._composing, (x, y), 18, theme.SKY, room=box.right - x - 8)
        underline = FRect(x, y + 12, width, 1)
        frame.plate(underline, theme.SKY, radius=0)
        caret = FRect(x + width + 1, y - 11, 2, 22)
        frame.plate(caret, theme.GOLD, radius=0)
        # An input method shows its candidates beside this box, which SDL takes in the window's own points.
        points_a_unit = self._window.native.size[0] / frame.whole.width
        pygame.key.set_text_input_rect([length * points_a_unit for length in box])

    def _erase(self) -> None:
        self._name = "" if self._is_suggestion else self._name[:-1]
        self._is_suggestion = False

    def _submit(self) -> None:
        try:
            self._keep(self._name + self._composing)
        except ValueError as error:
            self._fault = sentence(str(error))
        else:
            self.finish()
