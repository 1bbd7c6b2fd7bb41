from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....core.moves import readings
from ....core.rules import Rules
from ...text import lessons
from ...text.language import tr
from ...text.words import faces
from ..frame import ENTER, ESCAPE, HELP, WHEEL_DOWN, WHEEL_UP, Frame, columns, footer
from ..loop import Screen
from ..paint import theme

HEADING_WIDTH = 240
TEXT_SIZE = 13
LEAST_GAP = 6
EXAMPLE_HEIGHT, CARD, CARD_STEP = 60, 26, 19
TRY_WIDTH = 64
Teach = Callable[[str | None], None]  # plays a guided hand, or offers them all


class Help(Screen):
    overlay = True

    def __init__(self, rules: Rules, teach: Teach | None = None) -> None:
        self._teach = teach
        self.pages = lessons.pages(rules) | {"keys": (tr("Keys"), lessons.translated(lessons.KEYS))}
        self.open = "basics"
        self._first = 0  # the first entry shown of a page that is too long for the sheet

    def draw(self, frame: Frame) -> None:
        inside = frame.sheet(760, 570)
        tabs = columns(inside.move_to(height=34), len(self.pages))
        for (id, (title, _)), box in zip(self.pages.items(), tabs, strict=True):
            frame.button(id, title, box, partial(self._show, id), primary=id == self.open)
        frame.bind([pygame.K_LEFT], partial(self._turn, -1))
        frame.bind([pygame.K_RIGHT, pygame.K_TAB], partial(self._turn, 1))
        self._draw_page(frame, FRect(inside.left, inside.top + 44, inside.width, inside.height - 92))
        if self._teach:
            box = FRect(inside.left, inside.bottom - 40, 150, 40)
            frame.button(
                "hands", tr("Guided hands"), box, partial(self._teach, None), [pygame.K_g], caption="G"
            )
        frame.text(tr("← →  turn the page"), (inside.centerx + 95, inside.bottom - 20), 11, theme.MUTED)
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, (*ESCAPE, *ENTER, *HELP))

    def _show(self, id: str, first: int = 0) -> None:
        self.open, self._first = id, first

    def _turn(self, step: int) -> None:
        ids = list(self.pages)
        self._show(ids[(ids.index(self.open) + step) % len(ids)])

    def _draw_page(self, frame: Frame, box: FRect) -> None:
        _, entries = self.pages[self.open]
        teach = self._teach if entries[0].rule else None
        room = box.width - HEADING_WIDTH - (TRY_WIDTH + 8 if teach else 0)
        heights = [
            max(
                frame.height(entry.text, TEXT_SIZE, room),
                EXAMPLE_HEIGHT if entry.example else 36 * bool(teach),
            )
            for entry in entries[self._first :]
        ]
        most = 9 if teach else len(heights)  # each has a digit for its key
        while len(heights) > most or (sum(heights) + LEAST_GAP * len(heights) > box.height and heights[1:]):
            heights.pop()
        page = entries[self._first : self._first + len(heights)]
        if len(page) < len(entries):
            more = partial(self._show, self.open, (self._first + len(page)) % len(entries))
            frame.button(
                "more", tr("More ↓"), FRect(box.right - 100, box.bottom + 8, 100, 40), more, [pygame.K_DOWN]
            )
        if self._first:
            frame.bind(WHEEL_UP, partial(self._show, self.open, self._first - 1))
        if self._first + len(page) < len(entries):
            frame.bind(WHEEL_DOWN, partial(self._show, self.open, self._first + 1))
        gap = min((box.height - sum(heights)) / len(page), 30)
        top = box.top
        for index, ((heading, text, example, rule), height) in enumerate(zip(page, heights, strict=True)):
            if top > box.top:
                frame.plate(FRect(box.left, top, box.width, 1), theme.GLASS)
            top += gap / 2
            frame.text(heading, (box.left, top + 9), 12.5, theme.GOLD, bold=True, room=HEADING_WIDTH - 4)
            frame.paragraph(text, FRect(box.left + HEADING_WIDTH, top, room, height), TEXT_SIZE, theme.WHITE)
            _draw_example(frame, example, box.left, top + 40)
            if teach and rule:
                place, key = FRect(box.right - TRY_WIDTH, top, TRY_WIDTH, 36), [pygame.K_1 + index]
                frame.button(
                    f"try {rule}",
                    tr("Try it"),
                    place,
                    partial(teach, rule),
                    key,
                    size=12,
                    caption=str(index + 1),
                )
            top += height + gap / 2


def _draw_example(frame: Frame, plays: tuple[str, ...], x: float, y: float) -> None:
    for index, play in enumerate(plays):
        if index:
            x += frame.text("→", (x, y), 13, theme.MUTED) + 4
        for face in faces(readings(play)[0]):
            frame.card(face, (x + CARD / 2, y), CARD)
            x += CARD_STEP
        x += CARD - CARD_STEP + 4
