"""The list of what there is to practise on."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect

from ...text.language import tr
from ..frame import ESCAPE, Action, Frame, columns, footer
from ..paint import theme
from ..screen import Screen

ROW_HEIGHT = 84


class Offer(NamedTuple):
    """A button of the menu. It has a tick if it is done."""

    id: str
    label: str
    caption: str
    act: Action
    is_done: bool = False


class PracticeMenu(Screen):
    """Rows of offers under headings. They change as the person gets on, so each frame calls `offers`."""

    overlay = True

    def __init__(self, offers: Callable[[], dict[str, list[Offer]]]) -> None:
        self._offers = offers
        first_row = next(iter(offers().values()))
        self.focus = first_row[0].id

    def draw(self, frame: Frame) -> None:
        rows = self._offers()
        inside = frame.dialog(tr("Practice"), 620, 136 + ROW_HEIGHT * len(rows))
        row = FRect(inside.left, inside.top + 64, inside.width, 52)
        for heading, offers in rows.items():
            frame.text(heading.upper(), (row.left + 4, row.top - 13), 10, theme.GOLD, bold=True)
            for offer, box in zip(offers, columns(row, len(offers)), strict=True):
                icon = "tick" if offer.is_done else None
                frame.button(offer.id, offer.label, box, offer.act, icon=icon, caption=offer.caption)
            row.top += ROW_HEIGHT
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)
