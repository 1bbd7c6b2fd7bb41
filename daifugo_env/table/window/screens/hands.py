"""The list of the guided hands."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ...practice.hands import BASICS, HANDS
from ...saves.settings import Settings
from ...text.language import tr
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Screen
from ..paint import theme

COLUMNS, ROW_HEIGHT = 4, 42


class Hands(Screen):
    overlay = True

    def __init__(self, settings: Settings, teach: Callable[[str], None]) -> None:
        self._settings, self._teach = settings, teach
        self.focus = self._next()

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog(tr("Guided hands"), 760, 570)
        row = FRect(inside.left, inside.top + 36, inside.width, ROW_HEIGHT - 6)
        rules = [id for id in HANDS if id not in BASICS]
        for heading, ids, across in (
            (tr("Basics"), BASICS, len(BASICS)),
            (tr("House rules"), rules, COLUMNS),
        ):
            frame.text(heading.upper(), (row.left + 4, row.top + 12), 10, theme.GOLD, bold=True)
            row.top += 26
            for start in range(0, len(ids), across):
                for id, box in zip(ids[start:], columns(row, across, gap=6), strict=False):
                    icon = "tick" if HANDS[id].key in self._settings.practised else None
                    play = partial(self._play, id)
                    frame.button(
                        id, HANDS[id].name, box, play, primary=id == self._next(), size=13, icon=icon
                    )
                row.top += ROW_HEIGHT
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _next(self) -> str:
        return next((id for id, hand in HANDS.items() if hand.key not in self._settings.practised), "close")

    def _play(self, id: str) -> None:
        self._teach(id)
        self.focus = self._next()
