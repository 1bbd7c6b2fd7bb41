"""Showing a game's events at a pace that people can follow, and asking them for their moves."""

from abc import abstractmethod
from collections.abc import Callable

from ...match.events import Event
from ...match.game import Game
from ..errors import MatchLeft
from ..flow import Aids, Host
from ..saves.settings import Settings
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Scene, banner
from ..text.language import tr
from .loop import Result, Screen, Window, require_display
from .screens.match import MatchScreen
from .screens.results import Results

# For each kind of event: its sound, and how many seconds it is left to be seen at normal speed.
CUES = {
    "deal": ("deal", 1.1),
    "tribute": ("card", 1.3),
    "return": ("card", 0.9),
    "play": ("card", 0.85),
    "pass": ("pass", 0.5),
    "give": ("card", 0.7),
    "discard": ("card", 0.7),
    "bombed": ("sweep", 0.7),
    "clear": ("sweep", 0.55),
    "out": ("cheer", 1.3),
    "foul": ("groan", 1.3),
    "dethroned": ("groan", 1.3),
    "round_over": ("rule", 3),
    "match_over": ("cheer", 3),
}
BANNER_CUE = ("rule", 1.3)
BRIEF_SECONDS = 0.3
FORCED_SECONDS = 0.6  # before an automatic pass


class Presenter(Host):
    """The window's side of the flow of turns."""

    def __init__(self, render_mode: str, human_seat: int | None = None, window: Window | None = None) -> None:
        super().__init__(human_seat)
        self.render_mode, self._window, self._in_app = render_mode, window, window is not None
        self._screen: MatchScreen | None = None

    @property
    def settings(self) -> Settings:
        return self.window.settings

    def wait_for(self, work: Callable[[], Result]) -> Result:
        """Do slow work, such as an agent's thinking, in a thread while the window stays alive."""
        if self._screen is None:
            return work()
        self._screen.thinking_since = self.window.now
        try:
            return self.window.wait_for(work, self._screen)
        finally:
            self._screen.thinking_since = None

    def close(self) -> None:
        if self._window and not self._in_app:
            self._window.close()
            self._window = None
        self._screen = None

    @property
    def window(self) -> Window:
        if self._window is None:
            if self.human_seat is not None:  # who could otherwise be waited for without end
                require_display()
            self._window = Window()
        return self._window

    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        self._screen = None
        # A match that is under way is taken up where it stands.
        for scene in scenes[-1:] if game.moves else scenes:
            self._present(scene, game)

    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        *steps, waiting = scenes
        for scene in steps:
            # The person need not wait to look at a play that they are about to answer.
            self._present(
                scene, game, brief=scene is steps[-1] and game.turn in self._audience_of(game).people
            )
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
        if self._screen is None:
            self._screen = self._new_screen(scene)
            self._screen.aids = Aids() if self.hints else Aids(on_hint=None)
        self._screen.scene = scene
        return self._screen

    def _present(self, scene: Scene, game: Game, brief: bool = False) -> None:
        if self.render_mode != "human":
            return
        screen, event = self._screen_for(scene), scene.event
        if event is None:
            self.window.draw(screen)
            return
        sound, seconds = CUES.get(event.kind, BANNER_CUE)
        if event.kind in ("round_over", "match_over"):
            screen.skipping = False
            self.window.draw(screen)
            self.window.sound(sound)
            results = self._results(scene, event, game)
            self._hold(results, float("inf") if results.buttons else seconds)
        elif not screen.skipping:
            self.window.sound(sound)
            self._hold(screen, BANNER_CUE[1] if banner(scene) else BRIEF_SECONDS if brief else seconds)

    def _hold(self, screen: Screen, seconds: float) -> None:
        window, start = self.window, self.window.now

        def seen() -> bool:
            skipping = self._screen is not None and self._screen.skipping
            return skipping or window.now - start >= seconds * window.settings.pace

        window.run(screen, until=seen)

    @abstractmethod
    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        """The standings at the end of a round or the match."""

    @abstractmethod
    def _new_screen(self, scene: Scene) -> MatchScreen: ...


def leave() -> None:
    raise MatchLeft
