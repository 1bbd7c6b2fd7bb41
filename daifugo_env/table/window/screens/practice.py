"""The list of what there is to practise on."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect

from ...text.language import tr
from ..frame import ESCAPE, Action, Frame, columns, footer
from ..loop import Screen
from ..paint import theme

ROW_HEIGHT = 84


class Offer(NamedTuple):
    id: str
    label: str
    caption: str
    act: Action
    is_done: bool = False


class PracticeMenu(Screen):
    overlay = True

    def __init__(self, offers: Callable[[], dict[str, list[Offer]]]) -> None:
        """They come in rows, under headings, and change as the person gets on."""
        self._offers = offers
        self.focus = next(iter(offers().values()))[0].id

    def draw(self, frame: Frame) -> None:
        rows = self._offers()
        inside = frame.dialog(tr("Practice"), 620, 136 + ROW_HEIGHT * len(rows))
        row = FRect(inside.left, inside.top + 64, inside.width, 52)
        for heading, offers in rows.items():
            frame.text(heading.upper(), (row.left + 4, row.top - 13), 10, theme.GOLD, bold=True)
            for (id, label, caption, act, is_done), box in zip(
                offers, columns(row, len(offers)), strict=True
            ):
                frame.button(id, label, box, act, icon="tick" if is_done else None, caption=caption)
            row.top += ROW_HEIGHT
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)
