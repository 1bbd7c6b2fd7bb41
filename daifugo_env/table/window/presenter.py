"""Showing a game's events at a pace that people can follow, and asking them for their moves."""

import math
from abc import abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from ...match.events import Event
from ...match.game import Game
from ..errors import MatchLeft
from ..flow import Aids, Host
from ..saves.settings import Settings
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Scene, banner
from ..text.language import tr
from .loop import Result, Window, require_display
from .screen import Screen
from .screens.match import MatchScreen
from .screens.results import Results


class Cue(NamedTuple):
    """An event's sound, and how many seconds it is left to be seen at normal speed."""

    sound: str
    seconds: float


CUES = {
    "deal": Cue("deal", 1.1),
    "tribute": Cue("card", 1.3),
    "return": Cue("card", 0.9),
    "play": Cue("card", 0.85),
    "pass": Cue("pass", 0.5),
    "give": Cue("card", 0.7),
    "discard": Cue("card", 0.7),
    "bombed": Cue("sweep", 0.7),
    "clear": Cue("sweep", 0.55),
    "out": Cue("cheer", 1.3),
    "foul": Cue("groan", 1.3),
    "dethroned": Cue("groan", 1.3),
    "round_over": Cue("rule", 3),
    "match_over": Cue("cheer", 3),
}
BANNER_CUE = Cue("rule", 1.3)  # also for each kind of event that is not listed
BRIEF_SECONDS = 0.3  # for the last event before a person's turn
FORCED_SECONDS = 0.6  # before an automatic pass


class Presenter(Host):
    """The window's side of the flow of turns. A subclass gives the screen for play, and the standings."""

    def __init__(self, render_mode: str, human_seat: int | None = None, window: Window | None = None) -> None:
        super().__init__(human_seat)
        self.render_mode = render_mode
        self._window = window
        self._in_app = window is not None  # the window is then the caller's to close
        self._screen: MatchScreen | None = None

    @property
    def settings(self) -> Settings:
        """The window's settings."""
        return self.window.settings

    def wait_for(self, work: Callable[[], Result]) -> Result:
        """Do slow work, such as an agent's thinking, in a thread while the window stays alive.

        Args:
            work: A function that takes no arguments.

        Returns:
            What it returns.
        """
        if self._screen is None:
            return work()
        self._screen.thinking_since = self.window.now
        try:
            return self.window.wait_for(work, self._screen)
        finally:
            self._screen.thinking_since = None

    def close(self) -> None:
        """Close the window, unless it was passed in. Another opens if anything more is shown."""
        if self._window and not self._in_app:
            self._window.close()
            self._window = None
        self._screen = None

    @property
    def window(self) -> Window:
        """The window, which opens when it is first needed."""
        if self._window is None:
            if self.human_seat is not None:  # with no display, the wait for their move would never end
                require_display()
            self._window = Window()
        return self._window

    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        self._screen = None
        if game.moves:  # a match that is under way is taken up where it stands
            scenes = scenes[-1:]
        for scene in scenes:
            self._present(scene, game)

    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        *steps, waiting = scenes
        is_persons_turn = game.turn in self._audience_of(game).people
        for scene in steps:
            # The person need not wait to look at a play that they are about to answer.
            self._present(scene, game, brief=is_persons_turn and scene is steps[-1])
        self._present(waiting, game)

    def _show_forced_pass(self, scene: Scene) -> None:
        screen = self._screen_for(scene)
        screen.aside = tr("You cannot beat the pile, so you pass")
        self._hold(screen, FORCED_SECONDS)
        screen.aside = ""

    def _wait_for_taker(self, scene: Scene) -> None:
        self.window.sound("turn")
        self._screen_for(scene).wait_for_taker()

    def _choose(self, scene: Scene, choice: Choice, is_handed_over: bool) -> Plan:
        if not is_handed_over:
            self.window.sound("turn")
        return self._screen_for(scene).ask(choice, self.aids)

    def _screen_for(self, scene: Scene) -> MatchScreen:
        """Return the screen for play, set to show this scene."""
        if self._screen is None:
            self._screen = self._new_screen(scene)
            self._screen.aids = Aids() if self.hints else Aids(on_hint=None)
        self._screen.scene = scene
        return self._screen

    def _present(self, scene: Scene, game: Game, brief: bool = False) -> None:
        """Show the scene with its event's sound, for as long as that event needs to be seen."""
        if self.render_mode != "human":
            return
        screen = self._screen_for(scene)
        event = scene.event
        if event is None:
            self.window.draw(screen)
            return
        cue = CUES.get(event.kind, BANNER_CUE)
        if event.kind in ("round_over", "match_over"):
            screen.skipping = False
            self.window.draw(screen)
            self.window.sound(cue.sound)
            results = self._results(scene, event, game)
            self._hold(results, math.inf if results.buttons else cue.seconds)
        elif not screen.skipping:
            self.window.sound(cue.sound)
            if banner(scene):
                self._hold(screen, BANNER_CUE.seconds)
            elif brief:
                self._hold(screen, BRIEF_SECONDS)
            else:
                self._hold(screen, cue.seconds)

    def _hold(self, screen: Screen, seconds: float) -> None:
        """Show the screen for this long at normal speed, unless it finishes or the person skips ahead."""
        window = self.window
        start = window.now

        def is_over() -> bool:
            is_skipping = self._screen is not None and self._screen.skipping
            return is_skipping or window.now - start >= seconds * window.settings.pace

        window.run(screen, until=is_over)

    @abstractmethod
    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        """Return the screen with the standings, for the event that ends a round or the match."""

    @abstractmethod
    def _new_screen(self, scene: Scene) -> MatchScreen:
        """Return a screen for play that starts at this scene."""


def leave() -> None:
    """Leave the table without asking. This is the action of a button."""
    raise MatchLeft
