"""`Table`: what the environment calls to show a game and to ask a person for a move."""

from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray

from ...match.events import Event
from ...match.game import Game
from ..coach.level import accuracy_note
from ..coach.review import Review
from ..scenes import standings
from ..scenes.scene import Scene
from ..text.language import tr
from ..text.words import pretty
from .board import Board, Layout
from .board.board import draw_status
from .frame import Frame
from .loop import SIZE
from .presenter import Presenter, leave
from .screens.match import MatchScreen
from .screens.results import Button, Results
from .study import study
from .teaching import teach


class Table(Presenter):
    """With `human_seat` it shows only what that seat knows, and without it every hand.

    It opens a window of its own in "human" mode, unless `daifugo play` passes it one.
    """

    size = SIZE  # of "rgb_array" frames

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
            again = [Button("menu", tr("Menu"), leave), Button("play_again", tr("Play again"))]
            buttons = again if self._in_app else [Button("done", tr("Done"))]
        else:
            result = standings.after_round(scene, event.order)
            over = game.turn is None
            buttons = [
                Button("standings", tr("Final standings")) if over else Button("next_round", tr("Next round"))
            ]
            if seat is not None:
                buttons.insert(0, Button("review", tr("Review"), lambda: self._study(game, scene)))
        results = Results(scene, result, [] if seat is None else buttons, self._screen_for(scene).leave)
        if event.kind == "match_over" and self._in_app and (review := self.review):
            results.leave = leave  # there is nothing to ask
            if len(review.people) == 1:
                results.verdict = lambda: "" if review.is_busy else accuracy_note(review, seat or 0)
        return results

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
