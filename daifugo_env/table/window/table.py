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
    """The card table, which shows a match and asks a person for their moves.

    An environment makes one for its render mode. It calls `reset` with each new match, `show` after each
    move, and `ask` when the person is to move.

    Args:
        render_mode: "human" shows each move in a window. "rgb_array" only draws when `render` is called.
        human_seat: The person's seat. With one, the table shows only what that seat knows. Without, it
            shows every hand.
        window: The window to use, which `daifugo play` passes. Without one, the table opens its own
            when it needs it.

    Attributes:
        size: The width and the height of "rgb_array" pictures, in pixels.

    Example:
        >>> from daifugo_env import Game
        >>> from daifugo_env.table import Table
        >>> Table("rgb_array").render(Game(seed=0)).shape
        (800, 1280, 3)
    """

    size = SIZE
    # `daifugo play` sets this, to show a screen of its own in place of the final standings.
    after_match: Callable[[Scene, standings.Standings], Results] | None = None

    def render(self, game: Game) -> NDArray[np.uint8] | None:
        """Draw the table as it stands.

        Args:
            game: The match, each of whose moves since `reset` has been passed to `show`.

        Returns:
            None in "human" mode, which draws in the window. Otherwise an RGB picture, of shape
            [height, width, 3].

        Raises:
            TableClosed: If the person has closed the window.
        """
        scene = self._audience_of(game).scene
        if self.render_mode == "human":
            self.window.run(self._screen_for(scene), until=lambda: True)  # for one frame
            return None
        frame = Frame(pygame.Surface(self.size, depth=32))
        layout = Layout(frame.area, scene.rules.players, scene.near_seat)
        Board().draw(frame, scene, layout)
        draw_status(frame, layout.status, scene.headline(pretty))
        if game.turn is None:
            Results(scene, standings.after_match(scene, game.orders)).draw(frame)
        return frame.pixels()

    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        if event.kind == "match_over":
            result = standings.after_match(scene, game.orders)
            if self.after_match:
                return self.after_match(scene, result)
            buttons = [Button("done", tr("Done"))]
        else:
            result = standings.after_round(scene, event.order)
            buttons = [Button("review", tr("Review"), partial(self._study, game, scene))]
            if game.turn is None:
                buttons.append(Button("standings", tr("Final standings")))
            else:
                buttons.append(Button("next_round", tr("Next round")))
        if self.human_seat is None:  # nobody is playing, so the standings go by themselves
            buttons = []
        return Results(scene, result, buttons, self._screen_for(scene).leave)

    def _study(self, game: Game, scene: Scene) -> None:
        """Show the review of the scene's round. Outside `daifugo play`, a review is made just for this."""
        if not self._in_app:
            self.review = Review(game, self._audience_of(game).seats)
        assert self.review
        try:
            round = next(each for each in self.review.rounds if each.index == scene.round)
            study(self.window, self.review, round)
        finally:
            if not self._in_app:
                self.review.stop()

    def _new_screen(self, scene: Scene) -> MatchScreen:
        if self._in_app:
            leave_message = tr("The match is saved: choose Continue to go on with it.")
        else:
            leave_message = tr("This ends the match.")
        return MatchScreen(self.window, scene, leave_message, partial(teach, self.window))
