"""The pages of help: how to play under the rules in force, and the keys."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....core.moves import readings
from ....core.rules import Rules
from ...text import lessons
from ...text.language import tr
from ...text.words import faces
from ..frame import ENTER, ESCAPE, FOOTER_HEIGHT, HELP, WHEEL_DOWN, WHEEL_UP, Frame, columns, footer
from ..paint import theme
from ..screen import Screen

HEADING_WIDTH = 240
TEXT_SIZE = 13
LEAST_GAP = 6  # between entries
WIDEST_GAP = 30
EXAMPLE_HEIGHT = 60  # of an entry that has cards under its heading
CARD_WIDTH = 26
CARD_STEP = 19
TRY_WIDTH, TRY_HEIGHT = 64, 36  # of the button that plays a rule's guided hand
MOST_TRIES = 9  # on show at once, since each has a digit for its key
Teach = Callable[[str | None], None]  # plays the guided hand with an id, or offers them all


class Help(Screen):
    """The pages, each under a tab. With `teach`, it also offers the guided hands."""

    overlay = True

    def __init__(self, rules: Rules, teach: Teach | None = None) -> None:
        self._teach = teach
        self.pages = lessons.pages(rules) | {"keys": (tr("Keys"), lessons.translated(lessons.KEYS))}
        self.open = "basics"  # the id of the page that is shown
        self._first = 0  # the first entry shown of a page that is too long for the sheet

    def draw(self, frame: Frame) -> None:
        inside = frame.sheet(760, 570)
        tabs = columns(inside.move_to(height=34), len(self.pages))
        for id, box in zip(self.pages, tabs, strict=True):
            title, _ = self.pages[id]
            frame.button(id, title, box, partial(self._show, id), primary=id == self.open)
        frame.bind([pygame.K_LEFT], partial(self._turn, -1))
        frame.bind([pygame.K_RIGHT, pygame.K_TAB], partial(self._turn, 1))
        self._draw_page(frame, FRect(inside.left, inside.top + 44, inside.width, inside.height - 92))
        if self._teach:
            box = FRect(inside.left, inside.bottom - FOOTER_HEIGHT, 150, FOOTER_HEIGHT)
            offer_all = partial(self._teach, None)
            frame.button("hands", tr("Guided hands"), box, offer_all, [pygame.K_g], caption="G")
        frame.text(tr("← →  turn the page"), (inside.centerx + 95, inside.bottom - 20), 11, theme.MUTED)
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, (*ESCAPE, *ENTER, *HELP))

    def _show(self, id: str, first: int = 0) -> None:
        self.open = id
        self._first = first

    def _turn(self, step: int) -> None:
        ids = list(self.pages)
        index = (ids.index(self.open) + step) % len(ids)
        self._show(ids[index])

    def _draw_page(self, frame: Frame, box: FRect) -> None:
        _, entries = self.pages[self.open]
        is_about_rules = bool(entries[0].rule)
        teach = self._teach if is_about_rules else None
        text_width = box.width - HEADING_WIDTH
        if teach:
            text_width -= TRY_WIDTH + 8
        heights = _heights_that_fit(frame, entries[self._first :], text_width, box.height, bool(teach))
        end = self._first + len(heights)
        shown = entries[self._first : end]
        self._offer_scrolling(frame, box, end, len(entries))

        gap = min((box.height - sum(heights)) / len(shown), WIDEST_GAP)
        top = box.top
        for number, (entry, height) in enumerate(zip(shown, heights, strict=True), 1):
            if top > box.top:
                frame.plate(FRect(box.left, top, box.width, 1), theme.GLASS)
            top += gap / 2
            frame.text(
                entry.heading, (box.left, top + 9), 12.5, theme.GOLD, bold=True, room=HEADING_WIDTH - 4
            )
            text_box = FRect(box.left + HEADING_WIDTH, top, text_width, height)
            frame.paragraph(entry.text, text_box, TEXT_SIZE, theme.WHITE)
            _draw_example(frame, entry.example, box.left, top + 40)
            if teach and entry.rule:
                place = FRect(box.right - TRY_WIDTH, top, TRY_WIDTH, TRY_HEIGHT)
                play = partial(teach, entry.rule)
                keys = [pygame.K_0 + number]
                frame.button(
                    f"try {entry.rule}", tr("Try it"), place, play, keys, size=12, caption=str(number)
                )
            top += height + gap / 2

    def _offer_scrolling(self, frame: Frame, box: FRect, end: int, count: int) -> None:
        """Add the controls that scroll a page of `count` entries, which is shown as far as `end`."""
        has_more_above = self._first > 0
        has_more_below = end < count
        if has_more_above or has_more_below:
            more = partial(self._show, self.open, end if has_more_below else 0)
            place = FRect(box.right - 100, box.bottom + 8, 100, FOOTER_HEIGHT)
            frame.button("more", tr("More ↓"), place, more, [pygame.K_DOWN])
        if has_more_above:
            frame.bind(WHEEL_UP, partial(self._show, self.open, self._first - 1))
        if has_more_below:
            frame.bind(WHEEL_DOWN, partial(self._show, self.open, self._first + 1))


def _heights_that_fit(
    frame: Frame, entries: lessons.Page, text_width: float, room: float, has_tries: bool
) -> list[float]:
    """Return the heights of as many of the entries as fit in the room. The first is always among them."""
    if has_tries:
        entries = entries[:MOST_TRIES]
    heights = []
    for entry in entries:
        height = frame.height(entry.text, TEXT_SIZE, text_width)
        if entry.example:
            height = max(height, EXAMPLE_HEIGHT)
        elif has_tries:
            height = max(height, TRY_HEIGHT)
        heights.append(height)
    while len(heights) > 1 and sum(heights) + LEAST_GAP * len(heights) > room:
        heights.pop()
    return heights


def _draw_example(frame: Frame, plays: tuple[str, ...], x: float, y: float) -> None:
    """Draw the cards of each play, from left to right, with an arrow from each play to the next."""
    for index, play in enumerate(plays):
        if index:
            x += frame.text("→", (x, y), 13, theme.MUTED) + 4
        for face in faces(readings(play)[0]):
            frame.card(face, (x + CARD_WIDTH / 2, y), CARD_WIDTH)
            x += CARD_STEP
        x += CARD_WIDTH - CARD_STEP + 4  # past the rest of the last card
