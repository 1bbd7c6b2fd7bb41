"""The standings at the end of a round or a match."""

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
from ..frame import SHEET_SIDES, Action, Frame, footer
from ..paint import theme
from ..screen import Screen

WIDTH = 560
HANDS_WIDTH = 210  # what the hands that are left after a round add to the width
CARD_WIDTH = 25
BARE_HEIGHT = 112  # of a sheet with no rows, notes or buttons
ROW_HEIGHT = 48
BUTTONS_HEIGHT = 52
NOTE_SIZE = 12.5
NOTE_GAP = 6
# The middles of the last two columns, from a row's right end.
LAST_COLUMN = 40
COLUMN_BEFORE = 92
CONFETTI_SECONDS = 3.5
CONFETTI_PIECES = 70


class Button(NamedTuple):
    id: str
    label: str
    act: Action | None = None  # by default it closes the standings


class Results(Screen):
    """The standings, over the table. The last button is suggested. With `leave`, the bar's Leave is there.

    Attributes:
        spare: The height that `draw_more` gets, between the notes and the buttons.
        suggested: The id of the button that stands out.
    """

    overlay = True
    spare = 0.0

    def __init__(
        self, scene: Scene, standings: Standings, buttons: Sequence[Button] = (), leave: Action | None = None
    ) -> None:
        self.scene = scene
        self.standings = standings
        self.buttons = buttons
        self.leave = leave
        self.suggested: str | None = None
        if buttons:
            self.suggest(buttons[-1].id)
        self._has_totals = not scene.label  # practice has none
        self._since = 0.0  # when it was first drawn

    def suggest(self, id: str) -> None:
        """Make this button stand out, and give it the focus."""
        self.suggested = id
        self.focus = id

    def draw(self, frame: Frame) -> None:
        standings = self.standings
        inside = frame.sheet(*self._size(frame))
        heading = (inside.centerx, inside.top + 16)
        frame.text(standings.heading, heading, 22, theme.GOLD, "center", bold=True, room=inside.width)
        box = FRect(inside.left, inside.top + 60, inside.width, ROW_HEIGHT - 6)
        if self._has_totals:
            above_totals = (box.right - LAST_COLUMN, box.top - 11)
            frame.text(tr("TOTAL"), above_totals, 9.5, theme.FAINT, "center", bold=True)
        for row in standings.rows:
            self._draw_row(frame, row, box)
            box.top += ROW_HEIGHT
        box.top += 8
        for note in standings.notes:
            box.top += frame.paragraph(note, box, NOTE_SIZE, centred=True) + NOTE_GAP
        self.draw_more(frame, box.move_to(height=self.spare))
        if self.buttons:
            for button, place in zip(self.buttons, footer(inside, len(self.buttons)), strict=True):
                primary = button.id == self.suggested
                frame.button(button.id, button.label, place, button.act or self.finish, primary=primary)
        if self.leave:
            layout = Layout(frame.area, len(self.scene.seats), near_seat=0)
            draw_leave(frame, layout.bar, self.leave)
        if standings.won:
            if not self._since:
                self._since = frame.now or 0
            _draw_confetti(frame, frame.progress(self._since, CONFETTI_SECONDS))

    def draw_more(self, frame: Frame, box: FRect) -> None:
        """Draw whatever a subclass adds under the notes. The plain standings add nothing."""

    def _size(self, frame: Frame) -> tuple[float, float]:
        """Return the width and the height of the sheet."""
        standings = self.standings
        is_of_a_round = standings.rows[0].gain is not None
        width = WIDTH + HANDS_WIDTH if is_of_a_round else WIDTH
        notes = sum(frame.height(note, NOTE_SIZE, width - SHEET_SIDES) + NOTE_GAP for note in standings.notes)
        height = BARE_HEIGHT + ROW_HEIGHT * len(standings.rows) + notes + self.spare
        if self.buttons:
            height += BUTTONS_HEIGHT
        return width, height

    def _draw_row(self, frame: Frame, row: Row, box: FRect) -> None:
        seat = self.scene.seats[row.seat]
        y = box.centery
        if row.seat == self.scene.viewer:
            frame.plate(box, theme.GOLD + "1e", theme.GOLD + "80")
        else:
            frame.plate(box, theme.FAINT_GLASS)
        if row.place == 1:
            frame.icon("crown", (box.left + 28, y), 23, theme.GOLD)
        else:
            frame.text(ordinal(row.place), (box.left + 28, y), 14, theme.MUTED, "center", bold=True)
        draw_avatar(frame, self.scene, row.seat, FRect(box.left + 56, y - 14, 28, 28))
        name_width = frame.text(seat.name, (box.left + 94, y), 15, bold=True, room=128)
        frame.text(seat.level, (box.left + 101 + name_width, y + 1), 11, theme.MUTED, room=118 - name_width)
        remark_width = frame.text(row.remark, (box.left + 228, y), 14, theme.GOLD)
        if row.gain is not None:
            x = box.right - (COLUMN_BEFORE if self._has_totals else LAST_COLUMN)
            frame.text(f"+{row.gain}", (x, y), 14, theme.MINT if row.gain else theme.FAINT, "center")
            self._draw_cards_left(frame, row.seat, box)
            if seat.exit in ("foul", "dethroned"):
                after_remark = (box.left + 236 + remark_width, y)
                frame.tag(tr(EXIT_NAMES[seat.exit]), after_remark, theme.CORAL, "midleft", size=10)
        if self._has_totals:
            frame.text(str(seat.score), (box.right - LAST_COLUMN, y), 18, anchor="center", bold=True)

    def _draw_cards_left(self, frame: Frame, seat: int, box: FRect) -> None:
        hand = [card for card in self.scene.hand(seat) if card]
        centres = spread(len(hand), middle=box.left + 460, room=290, width=CARD_WIDTH, step=20)
        for card, x in zip(hand, centres, strict=True):
            frame.card(pretty(card), (x, box.centery), CARD_WIDTH)


def _draw_confetti(frame: Frame, progress: float) -> None:
    """Draw falling suits, which are all above the window at a progress of 0, and all below it at 1."""
    rng = random.Random(0)  # so that every frame draws the same pieces
    width, height = frame.whole.size
    for _ in range(CONFETTI_PIECES):
        column = rng.uniform(0, width)
        sway = 18 * math.sin(14 * progress + rng.uniform(0, math.tau))
        start = rng.uniform(-0.8, 0) * height - 12
        fallen = progress * rng.uniform(1.9, 2.6) * height
        suit = rng.choice("♠♥♦♣")
        colour = rng.choice(theme.SEAT_COLOURS)
        angle = rng.choice((-25, 0, 25))
        frame.icon(suit, (column + sway, start + fallen), 16, colour, angle)
