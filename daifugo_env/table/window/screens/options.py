from functools import partial

from pygame import FRect

from ..frame import ESCAPE, Frame, footer
from ..loop import Screen, Window
from ..paint import theme

ROW_HEIGHT = 58
SWITCHES = {
    "auto_pass": ("Automatic passes", "When you cannot play. Never with friends, whom it would tell."),
    "counter": ("Card counter", "Under each rank, how many of its cards you have not seen."),
    "by_suit": ("Sort by suit", "Your hand is grouped by suit, and then by rank."),
    "steady_order": ("Steady hand", "Jack back does not turn your hand's order over."),
    "sound": ("Sound", "Effects for cards, rules and your turn."),
}


class Options(Screen):
    overlay = True
    focus = "close"

    def __init__(self, window: Window) -> None:
        self._settings = window.settings

    def draw(self, frame: Frame) -> None:
        inside = frame.dialog("Settings", 600, 140 + ROW_HEIGHT * len(SWITCHES))
        row = FRect(inside.left, inside.top + 46, inside.width, ROW_HEIGHT - 6)
        for name, (label, note) in SWITCHES.items():
            on = getattr(self._settings, name)
            switch = partial(self._settings.update, **{name: not on})
            frame.button(name, "On" if on else "Off", _draw_row(frame, row, label, note), switch, primary=on)
            row.top += ROW_HEIGHT
        frame.button("close", "Close", footer(inside, 1)[0], self.finish, ESCAPE)


def _draw_row(frame: Frame, row: FRect, label: str, note: str) -> FRect:
    """Returns the place for its button."""
    frame.plate(row, "#ffffff0c")
    frame.text(label, (row.left + 14, row.top + 17), 14, bold=True)
    frame.text(note, (row.left + 14, row.top + 36), 11.5, theme.MUTED, room=row.width - 130)
    return FRect(row.right - 106, row.top + 9, 96, row.height - 18)
