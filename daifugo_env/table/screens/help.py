from functools import partial

import pygame
from pygame import FRect

from ...core.rules import Rules
from .. import lessons
from ..frame import ENTER, ESCAPE, HELP, Frame, columns, footer
from ..paint import theme
from ..window import Screen

HEADING_WIDTH = 228
TEXT_SIZE = 13


class Help(Screen):
    overlay = True

    def __init__(self, rules: Rules) -> None:
        self.pages = lessons.pages(rules) | {"Keys": lessons.KEYS}
        self.open = "Basics"

    def draw(self, frame: Frame) -> None:
        inside = frame.sheet(760, 570)
        tabs = columns(inside.move_to(height=34), len(self.pages))
        for name, box in zip(self.pages, tabs, strict=True):
            frame.button(name, box, partial(setattr, self, "open", name), primary=name == self.open)
        frame.bind([pygame.K_LEFT], partial(self._turn, -1))
        frame.bind([pygame.K_RIGHT, pygame.K_TAB], partial(self._turn, 1))
        self._draw_page(frame, FRect(inside.left, inside.top + 44, inside.width, inside.height - 92))
        frame.text("← →  turn the page", (inside.left, inside.bottom - 20), 11, theme.MUTED)
        frame.button("Close", footer(inside, 1)[0], self.finish, (*ESCAPE, *ENTER, *HELP))

    def _turn(self, step: int) -> None:
        names = list(self.pages)
        self.open = names[(names.index(self.open) + step) % len(names)]

    def _draw_page(self, frame: Frame, box: FRect) -> None:
        page = self.pages[self.open]
        room = box.width - HEADING_WIDTH
        heights = [frame.height(text, TEXT_SIZE, room) for _, text in page]
        gap = min((box.height - sum(heights)) / len(page), 30)
        top = box.top
        for (heading, text), height in zip(page, heights, strict=True):
            if top > box.top:
                frame.plate(FRect(box.left, top, box.width, 1), theme.GLASS)
            top += gap / 2
            frame.text(heading, (box.left, top + 9), 12.5, theme.GOLD, bold=True, room=HEADING_WIDTH - 4)
            frame.paragraph(text, FRect(box.right - room, top, room, height), TEXT_SIZE, theme.WHITE)
            top += height + gap / 2
