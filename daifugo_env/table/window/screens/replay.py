"""Stepping through the events of a saved game."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import pygame
from pygame import FRect

from ...scenes.scene import Scene
from ...text.language import tr
from ...text.words import pretty
from ..board import Board, Layout
from ..board.board import draw_status
from ..frame import ESCAPE, Frame, columns
from ..loop import Screen


class ReplayScreen(Screen):
    def __init__(self, scenes: Iterator[tuple[str, Scene]]) -> None:
        """Each scene has a caption. A long match is unfolded only as far as it is looked at."""
        self._rest = scenes
        self._scenes: list[tuple[str, Scene]] = []
        self._board = Board()
        self.step = 0

    @property
    def scene(self) -> Scene:
        self._exists(self.step)
        return self._scenes[self.step][1]

    def draw(self, frame: Frame) -> None:
        scene = self.scene
        layout = Layout(frame.area, scene.rules.players, scene.near_seat)
        self._board.draw(frame, scene, layout)
        draw_status(frame, layout.status, scene.headline(pretty), self._scenes[self.step][0])
        back, forward = columns(layout.buttons, 2, gap=6)
        self._button(frame, "back", tr("Back"), back, -1, lambda _: True, pygame.K_LEFT, caption="←")
        self._button(frame, "forward", tr("Forward"), forward, 1, lambda _: True, pygame.K_RIGHT, caption="→")
        ways = [
            ("start", tr("Start"), -1, pygame.K_HOME),
            ("previous_round", tr("↑ Round"), -1, pygame.K_UP),
            ("next_round", tr("↓ Round"), 1, pygame.K_DOWN),
            ("end", tr("End"), 1, pygame.K_END),
        ]
        width = 92 * (len(ways) + 1)
        *boxes, last = columns(
            layout.bar.move_to(x=layout.bar.right - width, width=width), len(ways) + 1, gap=6
        )
        for (id, label, way, key), box in zip(ways, boxes, strict=True):
            self._button(frame, id, label, box, way, _is_deal if "round" in id else lambda _: False, key)
        frame.button("close", tr("Close"), last, self.finish, ESCAPE, size=11.5)

    def _button(
        self,
        frame: Frame,
        id: str,
        label: str,
        box: FRect,
        way: int,
        stop: Callable[[Scene], bool],
        key: int,
        caption: str = "",
    ) -> None:
        act = partial(self._go, way, stop) if self._exists(self.step + way) else None
        frame.button(id, label, box, act, [key], caption=caption, size=14 if caption else 11.5)

    def _go(self, way: int, stop: Callable[[Scene], bool]) -> None:
        while self._exists(self.step + way):
            self.step += way
            if stop(self.scene):
                break

    def _exists(self, step: int) -> bool:
        self._scenes += islice(self._rest, max(step + 1 - len(self._scenes), 0))
        return 0 <= step < len(self._scenes)


def _is_deal(scene: Scene) -> bool:
    return scene.event is not None and scene.event.kind == "deal"
