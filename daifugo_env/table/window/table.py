"""`Table`: what the environment calls to show a game and to ask a person for a move."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray

from ...match.events import Event
from ...match.game import Game
from ..coach.review import Review
from ..scenes import standings
from ..scenes.scene import Scene
from ..text.language import tr
from ..text.words import pretty
from .board import Board, Layout
from .board.board import draw_status
from .frame import Frame
from .loop import SIZE
from .presenter import Presenter
from .screens.match import MatchScreen
from .screens.results import Button, Results
from .study import study
from .teaching import teach


class Table(Presenter):
    """With `human_seat` it shows only what that seat knows, and without it every hand.

    It opens a window of its own in "human" mode, unless `daifugo play` passes it one.
    """

    size = SIZE  # of "rgb_array" frames
    after_match: Callable[[Scene, standings.Standings], Results] | None = None  # `daifugo play` sets it

    def render(self, game: Game) -> NDArray[np.uint8] | None:
        scene = self._audience_of(game).scene
        if self.render_mode == "human":
            self.window.run(self._screen_for(scene), until=lambda: True)
            return None
        frame = Frame(pygame.Surface(self.size, depth=32))
        layout = Layout(frame.area, scene.rules.players, scene.near_seat)
        Board().draw(frame, scene, layout)
        draw_status(frame, layout.status, scene.headline(pretty))
        if game.turn is None:
            Results(scene, standings.after_match(scene, game.orders)).draw(frame)
        return frame.pixels()

    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        seat = self.human_seat
        if event.kind == "match_over":
            result = standings.after_match(scene, game.orders)
            if self.after_match:
                return self.after_match(scene, result)
            buttons = [Button("done", tr("Done"))]
        else:
            result = standings.after_round(scene, event.order)
            over = game.turn is None
            buttons = [
                Button("standings", tr("Final standings")) if over else Button("next_round", tr("Next round"))
            ]
            if seat is not None:
                buttons.insert(0, Button("review", tr("Review"), lambda: self._study(game, scene)))
        return Results(scene, result, [] if seat is None else buttons, self._screen_for(scene).leave)

    def _study(self, game: Game, scene: Scene) -> None:
        if not self._in_app:
            self.review = Review(game, self._audience_of(game).seats)
        assert self.review
        try:
            study(self.window, self.review, next(r for r in self.review.rounds if r.index == scene.round))
        finally:
            if not self._in_app:
                self.review.stop()

    def _new_screen(self, scene: Scene) -> MatchScreen:
        saved = tr("The match is saved: choose Continue to go on with it.")
        message = saved if self._in_app else tr("This ends the match.")
        return MatchScreen(self.window, scene, message, partial(teach, self.window))
