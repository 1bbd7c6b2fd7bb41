from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from ...language import tr
from ...words import rank_face
from ..frame import Frame
from ..paint import theme

COLUMNS = 7
TILE, GAP = 42, 6
HEIGHT = 148  # it covers the pile and its caption, however few the ranks


class RankPicker:
    """The ranks that may be bombed, laid over the pile. It takes the keys that the hand has otherwise."""

    def __init__(self, ranks: Sequence[int]) -> None:
        self.ranks = ranks
        self.selected: list[int] = []
        self.cursor = 0

    def toggle(self, rank: int) -> None:
        if rank in self.ranks:
            self.selected, self.cursor = sorted({*self.selected} ^ {rank}), self.ranks.index(rank)

    def draw(self, frame: Frame, oval: FRect, gone: Sequence[int]) -> None:
        rows = [self.ranks[start : start + COLUMNS] for start in range(0, len(self.ranks), COLUMNS)]
        step = min(TILE + GAP, oval.width / COLUMNS)  # a hint leaves less room
        panel = FRect(0, 0, COLUMNS * step + 22, HEIGHT).move_to(center=oval.center)
        frame.plate(panel, theme.PANEL, theme.GOLD + "80", radius=14)
        frame.text(tr("RANKS TO BOMB"), (panel.centerx, panel.top + 19), 10, theme.GOLD, "center", bold=True)
        top = panel.centery + 14 - len(rows) * (TILE + GAP) / 2
        for down, row in enumerate(rows):
            left = panel.centerx - (len(row) * step - GAP) / 2
            for along, rank in enumerate(row):
                box = FRect(left + along * step, top + down * (TILE + GAP), step - GAP, TILE)
                frame.button(
                    f"rank {rank}",
                    rank_face(rank),
                    box,
                    partial(self.toggle, rank),
                    primary=rank in self.selected,
                    size=17,
                    caption=tr("gone") * (rank in gone),
                )
                if frame.by_keyboard and rank == self.ranks[self.cursor]:
                    frame.plate(box.inflate(6, 6), theme.NONE, theme.WHITE, radius=13, line=2)
        for key, places in ((pygame.K_LEFT, -1), (pygame.K_RIGHT, 1)):
            frame.bind([key], partial(setattr, self, "cursor", (self.cursor + places) % len(self.ranks)))
        other_row = min((self.cursor + COLUMNS) % (len(rows) * COLUMNS), len(self.ranks) - 1)
        frame.bind([pygame.K_UP, pygame.K_DOWN], partial(setattr, self, "cursor", other_row))
        frame.bind([pygame.K_SPACE], partial(self.toggle, self.ranks[self.cursor]))
        frame.bind([pygame.K_BACKSPACE], self.selected.clear)
