"""What is chosen over the table when cards do not say it: ranks to bomb, and what a Joker stands for."""

from collections.abc import Sequence
from functools import partial

import pygame
from pygame import FRect

from ...scenes.choice import Plan
from ...text.language import tr
from ...text.words import faces, move_name, rank_face
from ..board.layout import spread
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Screen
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


class Readings(Screen):
    """A button for each thing that a Joker could stand for."""

    overlay = True

    def __init__(self, plans: list[Plan], advice: Plan) -> None:
        self.plans = plans
        self.chosen: Plan = ()
        self.focus = str((advice if advice in plans else plans[0])[0])

    def draw(self, frame: Frame) -> None:
        across = len(self.plans) if len(self.plans) <= 3 else (len(self.plans) + 1) // 2
        rows = -(-len(self.plans) // across)
        inside = frame.dialog(
            tr("What does the Joker stand for?"), min(48 + 260 * across, 780), 144 + 146 * rows
        )
        for index, plan in enumerate(self.plans):
            row = FRect(inside.left, inside.top + 48 + 146 * (index // across), inside.width, 136)
            box, move = columns(row, across, gap=10)[index % across], plan[0]
            frame.button(str(move), "", box, partial(self._choose, plan))
            for face, x in zip(
                faces(move), spread(len(move.cards), box.centerx, box.width - 20, 62, 34), strict=True
            ):
                frame.card(face, (x, box.top + 56), 62)
            frame.text(
                move_name(move),
                (box.centerx, box.bottom - 19),
                12,
                anchor="center",
                bold=True,
                room=box.width - 8,
            )
        frame.button("back", tr("Go back"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _choose(self, plan: Plan) -> None:
        self.chosen = plan
        self.finish()
