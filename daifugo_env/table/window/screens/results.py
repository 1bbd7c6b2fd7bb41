import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from pygame import FRect

from ...scenes.scene import Scene
from ...scenes.standings import Row, Standings
from ...text.language import tr
from ...text.words import EXIT_NAMES, ordinal, pretty
from ..board.board import draw_leave
from ..board.layout import Layout, spread
from ..board.seats import draw_avatar
from ..frame import Action, Frame, footer
from ..loop import Screen
from ..paint import theme

WIDTH, ROW_HEIGHT, NOTE_SIZE = 560, 48, 12.5
HAND_WIDTH, CARD = 210, 25  # what the hands that are left add to the width, and one of their cards
CONFETTI_SECONDS = 3.5


class Button(NamedTuple):
    id: str
    label: str
    act: Action | None = None  # by default it closes the standings


class Results(Screen):
    """The standings. The last button has the focus."""

    overlay = True
    spare = 0.0  # the height that `draw_more` gets, between the notes and the buttons

    def __init__(
        self, scene: Scene, standings: Standings, buttons: Sequence[Button] = (), leave: Action | None = None
    ) -> None:
        self.scene, self.standings, self.buttons, self.leave = scene, standings, buttons, leave
        self.focus = self.suggested = buttons[-1].id if buttons else None
        self._since = 0.0  # when it was first drawn

    def draw(self, frame: Frame) -> None:
        standings = self.standings
        width = WIDTH + HAND_WIDTH * (standings.rows[0].gain is not None)
        notes = sum(frame.height(note, NOTE_SIZE, width - 48) + 6 for note in standings.notes)
        notes += self.spare
        inside = frame.sheet(width, 112 + ROW_HEIGHT * len(standings.rows) + notes + 52 * bool(self.buttons))
        heading = inside.centerx, inside.top + 16
        frame.text(standings.heading, heading, 22, theme.GOLD, "center", bold=True, room=inside.width)
        box = FRect(inside.left, inside.top + 60, inside.width, ROW_HEIGHT - 6)
        if not self.scene.label:
            frame.text(tr("TOTAL"), (box.right - 40, box.top - 11), 9.5, theme.FAINT, "center", bold=True)
        for row in standings.rows:
            self._draw_row(frame, row, box)
            box.top += ROW_HEIGHT
        box.top += 8
        for note in standings.notes:
            box.top += frame.paragraph(note, box, NOTE_SIZE, centred=True) + 6
        self.draw_more(frame, box.move_to(height=self.spare))
        if self.buttons:
            for button, place in zip(self.buttons, footer(inside, len(self.buttons)), strict=True):
                primary = button.id == self.suggested
                frame.button(button.id, button.label, place, button.act or self.finish, primary=primary)
        if self.leave:
            draw_leave(frame, Layout(frame.area, len(self.scene.seats), 0).bar, self.leave)
        if standings.won:
            self._since = self._since or frame.now or 0
            _draw_confetti(frame, frame.progress(self._since, CONFETTI_SECONDS))

    def draw_more(self, frame: Frame, box: FRect) -> None:
        """Draw whatever a kind of standings adds. These have nothing."""

    def _draw_row(self, frame: Frame, row: Row, box: FRect) -> None:
        seat, y = self.scene.seats[row.seat], box.centery
        own = row.seat == self.scene.viewer
        frame.plate(box, theme.GOLD + "1e" if own else "#ffffff0c", theme.GOLD + "80" if own else theme.NONE)
        if row.place == 1:
            frame.icon("crown", (box.left + 28, y), 23, theme.GOLD)
        else:
            frame.text(ordinal(row.place), (box.left + 28, y), 14, theme.MUTED, "center", bold=True)
        draw_avatar(frame, self.scene, row.seat, FRect(box.left + 56, y - 14, 28, 28))
        width = frame.text(seat.name, (box.left + 94, y), 15, bold=True, room=128)
        frame.text(seat.level, (box.left + 101 + width, y + 1), 11, theme.MUTED, room=118 - width)
        width = frame.text(row.remark, (box.left + 228, y), 14, theme.GOLD)
        if row.gain is not None:
            at = box.right - (40 if self.scene.label else 92), y
            frame.text(f"+{row.gain}", at, 14, theme.MINT if row.gain else theme.FAINT, "center")
            hand = list(filter(None, self.scene.hand(row.seat)))
            for card, x in zip(hand, spread(len(hand), box.left + 460, 290, CARD, step=20), strict=True):
                frame.card(pretty(card), (x, y), CARD)
            if seat.exit in ("foul", "dethroned"):
                frame.tag(
                    tr(EXIT_NAMES[seat.exit]), (box.left + 236 + width, y), theme.CORAL, "midleft", size=10
                )
        if not self.scene.label:
            frame.text(str(seat.score), (box.right - 40, y), 18, anchor="center", bold=True)


def _draw_confetti(frame: Frame, progress: float) -> None:
    """Suits that start above the window and end below it."""
    rng, whole = random.Random(0), frame.whole
    for _ in range(70):
        x = rng.uniform(0, whole.width) + 18 * math.sin(14 * progress + rng.uniform(0, math.tau))
        y = rng.uniform(-0.8, 0) * whole.height - 12 + progress * rng.uniform(1.9, 2.6) * whole.height
        frame.icon(rng.choice("♠♥♦♣"), (x, y), 16, rng.choice(theme.SEAT_COLOURS), rng.choice((-25, 0, 25)))
