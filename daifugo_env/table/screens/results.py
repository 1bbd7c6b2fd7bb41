import math
import random
from collections.abc import Mapping

from pygame import FRect

from ..board.board import draw_avatar
from ..frame import Action, Frame, footer
from ..paint import theme
from ..scene import Scene
from ..standings import Row, Standings
from ..window import Screen
from ..words import ordinal

WIDTH, ROW_HEIGHT, NOTE_SIZE = 560, 48, 12.5
CONFETTI_SECONDS = 3.5


class Results(Screen):
    """The standings. The last button goes on, and any before it do as they are told."""

    overlay = True

    def __init__(
        self, scene: Scene, standings: Standings, onward: str = "", others: Mapping[str, Action] | None = None
    ) -> None:
        self.scene, self.standings = scene, standings
        self.buttons = {**(others or {}), onward: self.finish} if onward else {}
        self.focus = self._onward = onward
        self._since = 0.0  # when it was first drawn

    def draw(self, frame: Frame) -> None:
        standings = self.standings
        notes = sum(frame.height(note, NOTE_SIZE, WIDTH - 48) + 6 for note in standings.notes)
        inside = frame.sheet(WIDTH, 112 + ROW_HEIGHT * len(standings.rows) + notes + 52 * bool(self.buttons))
        heading = inside.centerx, inside.top + 16
        frame.text(standings.heading, heading, 22, theme.GOLD, "center", bold=True, room=inside.width)
        box = FRect(inside.left, inside.top + 60, inside.width, ROW_HEIGHT - 6)
        frame.text("TOTAL", (box.right - 40, box.top - 11), 9.5, theme.FAINT, "center", bold=True)
        for row in standings.rows:
            self._draw_row(frame, row, box)
            box.top += ROW_HEIGHT
        box.top += 8
        for note in standings.notes:
            box.top += frame.paragraph(note, box, NOTE_SIZE, centred=True) + 6
        if self.buttons:
            for (label, act), place in zip(
                self.buttons.items(), footer(inside, len(self.buttons)), strict=True
            ):
                frame.button(label, place, act, primary=label == self._onward)
        if standings.won:
            self._since = self._since or frame.now or 0
            _draw_confetti(frame, frame.progress(self._since, CONFETTI_SECONDS))

    def _draw_row(self, frame: Frame, row: Row, box: FRect) -> None:
        seat, y = self.scene.seats[row.seat], box.centery
        own = row.seat == self.scene.viewer
        frame.plate(box, theme.GOLD + "1e" if own else "#ffffff0c", theme.GOLD + "80" if own else theme.NONE)
        if row.place == 1:
            frame.icon("crown", (box.left + 28, y), 23, theme.GOLD)
        else:
            frame.text(ordinal(row.place), (box.left + 28, y), 14, theme.MUTED, "center", bold=True)
        draw_avatar(frame, self.scene, row.seat, FRect(box.left + 56, y - 14, 28, 28))
        width = frame.text(seat.name, (box.left + 94, y), 15, bold=True)
        frame.text(seat.level, (box.left + 101 + width, y + 1), 11, theme.MUTED, room=118 - width)
        width = frame.text(row.remark, (box.left + 228, y), 14, theme.GOLD)
        if row.gain is not None:
            frame.text(
                f"+{row.gain}", (box.right - 92, y), 14, theme.MINT if row.gain else theme.FAINT, "center"
            )
            if seat.exit in ("foul", "dethroned"):
                frame.tag(
                    seat.exit.capitalize(), (box.left + 236 + width, y), theme.CORAL, "midleft", size=10
                )
        frame.text(str(seat.score), (box.right - 40, y), 18, anchor="center", bold=True)


def _draw_confetti(frame: Frame, progress: float) -> None:
    """Suits that start above the window and end below it."""
    lots, whole = random.Random(0), frame.whole
    for _ in range(70):
        x = lots.uniform(0, whole.width) + 18 * math.sin(14 * progress + lots.uniform(0, math.tau))
        y = lots.uniform(-0.8, 0) * whole.height - 12 + progress * lots.uniform(1.9, 2.6) * whole.height
        frame.icon(
            lots.choice("♠♥♦♣"), (x, y), 16, lots.choice(theme.SEAT_COLOURS), lots.choice((-25, 0, 25))
        )
