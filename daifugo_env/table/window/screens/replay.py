"""Stepping through events: those of a saved game, with all hands open, or of the analysis's line."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import pygame
from pygame import FRect

from ....core.moves import Move
from ....match.game import Game
from ....match.view import View
from ...scenes import supposing
from ...scenes.scene import Scene, Seat, numbered_scenes
from ...text.language import tr
from ...text.words import pretty
from ..board import Board, Layout
from ..board.board import draw_status
from ..frame import ESCAPE, Frame, columns
from ..loop import Screen


class EventsScreen(Screen):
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
        ways = [("start", tr("Start"), -1, pygame.K_HOME), ("end", tr("End"), 1, pygame.K_END)]
        if not scene.label:
            ways[1:1] = [
                ("previous_round", tr("↑ Round"), -1, pygame.K_UP),
                ("next_round", tr("↓ Round"), 1, pygame.K_DOWN),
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


class ReplayScreen(EventsScreen):
    def __init__(self, game: Game, seats: tuple[Seat, ...]) -> None:
        scenes = numbered_scenes(game, seats, None)
        super().__init__(
            (tr("Move {number}", number=number) * bool(number), scene)
            for number, scene in scenes
            if scene.event
        )


def line_scenes(scene: Scene, view: View, game: Game, moves: list[Move]) -> Iterator[tuple[str, Scene]]:
    """From the scene at the view, in which the game stands. Every hidden card is marked as a guess."""
    scene = replace(scene, label=tr("One way that it may go"), guessed=supposing.unseen(view))
    yield tr("The others' cards in this line are guesses"), scene
    for move in moves:
        for scene in scene.unfold(game.play(move), game):  # noqa: B020 - each move starts from the last scene
            if event := scene.event:
                is_guess = event.seat != view.seat and bool(event.move or event.cards)
                yield tr("A guess: you cannot see that hand") * is_guess, scene
            if event and event.kind == "round_over":
                return


def _is_deal(scene: Scene) -> bool:
    return scene.event is not None and scene.event.kind == "deal"
