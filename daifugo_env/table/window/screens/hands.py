"""The list of the guided hands."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from ...practice.hands import BASICS, HANDS
from ...saves.settings import Settings
from ...text.language import tr
from ..frame import ESCAPE, Frame, columns, footer
from ..paint import theme
from ..screen import Screen

RULE_COLUMNS = 4
HEADING_HEIGHT = 26
ROW_HEIGHT = 42
GAP = 6


class Hands(Screen):
    """A button for each guided hand, ticked once it is done. `teach` plays the hand with an id."""

    overlay = True

    def __init__(self, settings: Settings, teach: Callable[[str], None]) -> None:
        self._settings = settings
        self._teach = teach
        self.focus = self._next()

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog(tr("Guided hands"), 760, 570)
        room = inside.move(0, 36)
        room.top += self._draw_group(frame, room, tr("Basics"), BASICS, across=len(BASICS))
        rules = [id for id in HANDS if id not in BASICS]
        self._draw_group(frame, room, tr("House rules"), rules, across=RULE_COLUMNS)
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _draw_group(self, frame: Frame, room: FRect, heading: str, ids: Sequence[str], across: int) -> float:
        """Draw a heading and these hands at the top of the room, and return the height that they took."""
        frame.text(heading.upper(), (room.left + 4, room.top + 12), 10, theme.GOLD, bold=True)
        row = FRect(room.left, room.top + HEADING_HEIGHT, room.width, ROW_HEIGHT - GAP)
        next_id = self._next()
        for start in range(0, len(ids), across):
            for id, box in zip(ids[start : start + across], columns(row, across, GAP), strict=False):
                icon = "tick" if self._is_done(id) else None
                play = partial(self._play, id)
                frame.button(id, HANDS[id].name, box, play, primary=id == next_id, size=13, icon=icon)
            row.top += ROW_HEIGHT
        return row.top - room.top

    def _is_done(self, id: str) -> bool:
        return HANDS[id].key in self._settings.practised

    def _next(self) -> str:
        """Return the id of the first hand that is not done, or else that of the Close button."""
        return next((id for id in HANDS if not self._is_done(id)), "close")

    def _play(self, id: str) -> None:
        self._teach(id)
        self.focus = self._next()
