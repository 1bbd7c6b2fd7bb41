"""What is chosen over the table when cards do not say it: ranks to bomb, and what a Joker stands for."""

import math
from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from ...scenes.choice import Plan
from ...text.language import tr
from ...text.words import faces, move_name, rank_face
from ..board.layout import spread
from ..frame import ESCAPE, SHEET_SIDES, Frame, columns, footer
from ..paint import theme
from ..screen import Screen

COLUMNS = 7
TILE_SIZE = 42
GAP = 6
PANEL_HEIGHT = 148  # it covers the pile and its caption, however few the ranks
MOST_READINGS_IN_ONE_ROW = 3  # more are split between two rows
READING_WIDTH, READING_HEIGHT = 260, 146
READING_GAP = 10
READING_CARD = 62  # its width


class RankPicker:
    """The ranks that may be bombed, laid over the pile. It takes the keys that the hand has otherwise."""

    def __init__(self, ranks: Sequence[int]) -> None:
        self.ranks = ranks
        self.selected: list[int] = []  # in order
        self.cursor = 0  # the index in `ranks` that the keyboard is on

    def toggle(self, rank: int) -> None:
        if rank not in self.ranks:
            return
        if rank in self.selected:
            self.selected = [other for other in self.selected if other != rank]
        else:
            self.selected = sorted([*self.selected, rank])
        self.cursor = self.ranks.index(rank)

    def draw(self, frame: Frame, oval: FRect, gone: Sequence[int]) -> None:
        """Draw a tile for each rank, and mark those that are `gone`, having been bombed before."""
        rows = [self.ranks[start : start + COLUMNS] for start in range(0, len(self.ranks), COLUMNS)]
        row_height = TILE_SIZE + GAP
        step = min(TILE_SIZE + GAP, oval.width / COLUMNS)  # a hint leaves less room
        panel = FRect(0, 0, COLUMNS * step + 22, PANEL_HEIGHT).move_to(center=oval.center)
        frame.plate(panel, theme.PANEL, theme.GOLD + "80", radius=14)
        frame.text(tr("RANKS TO BOMB"), (panel.centerx, panel.top + 19), 10, theme.GOLD, "center", bold=True)
        top = panel.centery + 14 - len(rows) * row_height / 2
        for down, row in enumerate(rows):
            left = panel.centerx - (len(row) * step - GAP) / 2
            for along, rank in enumerate(row):
                box = FRect(left + along * step, top + down * row_height, step - GAP, TILE_SIZE)
                self._draw_tile(frame, box, rank, is_gone=rank in gone)
        self._bind_keys(frame, len(rows))

    def _draw_tile(self, frame: Frame, box: FRect, rank: int, *, is_gone: bool) -> None:
        toggle = partial(self.toggle, rank)
        is_selected = rank in self.selected
        caption = tr("gone") if is_gone else ""
        frame.button(
            f"rank {rank}", rank_face(rank), box, toggle, primary=is_selected, size=17, caption=caption
        )
        if frame.by_keyboard and rank == self.ranks[self.cursor]:
            frame.plate(box.inflate(6, 6), theme.NONE, theme.WHITE, radius=13, line=2)

    def _bind_keys(self, frame: Frame, rows: int) -> None:
        count = len(self.ranks)
        frame.bind([pygame.K_LEFT], partial(self._move_to, (self.cursor - 1) % count))
        frame.bind([pygame.K_RIGHT], partial(self._move_to, (self.cursor + 1) % count))
        # There are at most two rows, so up and down both lead to the other one. The lower may be shorter.
        in_other_row = (self.cursor + COLUMNS) % (rows * COLUMNS)
        frame.bind([pygame.K_UP, pygame.K_DOWN], partial(self._move_to, min(in_other_row, count - 1)))
        frame.bind([pygame.K_SPACE], partial(self.toggle, self.ranks[self.cursor]))
        frame.bind([pygame.K_BACKSPACE], self.selected.clear)

    def _move_to(self, cursor: int) -> None:
        self.cursor = cursor


class Readings(Screen):
    """A button for each thing that a Joker could stand for. The focus is on `advice`, if that is one."""

    overlay = True

    def __init__(self, plans: list[Plan], advice: Plan) -> None:
        self.plans = plans
        self.chosen: Plan = ()  # it stays empty if the person goes back
        focused = advice if advice in plans else plans[0]
        self.focus = str(focused[0])

    def draw(self, frame: Frame) -> None:
        count = len(self.plans)
        rows = 1 if count <= MOST_READINGS_IN_ONE_ROW else 2
        across = math.ceil(count / rows)
        width = min(SHEET_SIDES + READING_WIDTH * across, 780)
        inside = frame.dialog(tr("What does the Joker stand for?"), width, 144 + READING_HEIGHT * rows)
        for index, plan in enumerate(self.plans):
            down, along = divmod(index, across)
            top = inside.top + 48 + READING_HEIGHT * down
            row = FRect(inside.left, top, inside.width, READING_HEIGHT - READING_GAP)
            self._draw_reading(frame, columns(row, across, READING_GAP)[along], plan)
        frame.button("back", tr("Go back"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _draw_reading(self, frame: Frame, box: FRect, plan: Plan) -> None:
        move = plan[0]
        frame.button(str(move), "", box, partial(self._choose, plan))
        centres = spread(len(move.cards), box.centerx, box.width - 20, READING_CARD, step=34)
        for face, x in zip(faces(move), centres, strict=True):
            frame.card(face, (x, box.top + 56), READING_CARD)
        under_cards = (box.centerx, box.bottom - 19)
        frame.text(move_name(move), under_cards, 12, anchor="center", bold=True, room=box.width - 8)

    def _choose(self, plan: Plan) -> None:
        self.chosen = plan
        self.finish()
