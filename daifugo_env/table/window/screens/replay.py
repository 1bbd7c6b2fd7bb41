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
from ..board.board import BAR_TEXT_SIZE, draw_status
from ..frame import ESCAPE, Action, Frame, columns
from ..screen import Screen

BACK, FORWARD = -1, 1
BAR_BUTTON_WIDTH = 92


class ReplayScreen(Screen):
    """Steps through scenes, each with its caption. A long match is unfolded only as far as it is seen."""

    def __init__(self, scenes: Iterator[tuple[str, Scene]]) -> None:
        self.step = 0  # the index of the scene that is shown
        self._unfolded: list[tuple[str, Scene]] = []
        self._rest = scenes
        self._board = Board()

    @property
    def scene(self) -> Scene:
        self._unfold_to(self.step)
        _, scene = self._unfolded[self.step]
        return scene

    def draw(self, frame: Frame) -> None:
        scene = self.scene
        caption, _ = self._unfolded[self.step]
        layout = Layout(frame.area, scene.rules.players, scene.near_seat)
        self._board.draw(frame, scene, layout)
        draw_status(frame, layout.status, scene.headline(pretty), caption)
        back, forward = columns(layout.buttons, 2, gap=6)
        frame.button("back", tr("Back"), back, self._going(BACK, _anywhere), [pygame.K_LEFT], caption="←")
        go_forward = self._going(FORWARD, _anywhere)
        frame.button("forward", tr("Forward"), forward, go_forward, [pygame.K_RIGHT], caption="→")
        self._draw_bar(frame, layout.bar)

    def _draw_bar(self, frame: Frame, bar: FRect) -> None:
        buttons = [
            ("start", tr("Start"), self._going(BACK, _nowhere), [pygame.K_HOME]),
            ("previous_round", tr("↑ Round"), self._going(BACK, _at_a_deal), [pygame.K_UP]),
            ("next_round", tr("↓ Round"), self._going(FORWARD, _at_a_deal), [pygame.K_DOWN]),
            ("end", tr("End"), self._going(FORWARD, _nowhere), [pygame.K_END]),
            ("close", tr("Close"), self.finish, ESCAPE),
        ]
        width = BAR_BUTTON_WIDTH * len(buttons)
        boxes = columns(bar.move_to(x=bar.right - width, width=width), len(buttons), gap=6)
        for (id, label, act, keys), box in zip(buttons, boxes, strict=True):
            frame.button(id, label, box, act, keys, size=BAR_TEXT_SIZE)

    def _going(self, way: int, stops: Callable[[Scene], bool]) -> Action | None:
        """Return the action of going that way, or None if there is no scene to go to."""
        return partial(self._go, way, stops) if self._exists(self.step + way) else None

    def _go(self, way: int, stops: Callable[[Scene], bool]) -> None:
        """Go that way to the next scene to stop at, or else as far as there are scenes."""
        while self._exists(self.step + way):
            self.step += way
            if stops(self.scene):
                break

    def _exists(self, step: int) -> bool:
        self._unfold_to(step)
        return 0 <= step < len(self._unfolded)

    def _unfold_to(self, step: int) -> None:
        missing = step + 1 - len(self._unfolded)
        if missing > 0:
            self._unfolded.extend(islice(self._rest, missing))


def _anywhere(scene: Scene) -> bool:
    return True


def _nowhere(scene: Scene) -> bool:
    return False


def _at_a_deal(scene: Scene) -> bool:
    return scene.event is not None and scene.event.kind == "deal"
