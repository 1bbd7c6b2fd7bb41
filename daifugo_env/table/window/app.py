"""`daifugo play` in a window: the menus before and after a match."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ...match.game import Game
from ..errors import MatchLeft
from ..match import HUMAN_SEAT, Match, Result
from ..storage import DataFolder
from .frame import Frame
from .loop import Screen, Window
from .paint import theme
from .screens.dialog import Dialog
from .screens.help import Help
from .screens.setup import Setup
from .screens.title import Title
from .table import Table


class Shuffling(Screen):
    """Shown while bots load and, on the very first run, while the engine compiles."""

    def draw(self, frame: Frame) -> None:
        frame.felt()
        x, y = frame.area.center
        for angle in (-12, 0, 12):
            frame.card(None, (x + 2 * angle, y - 40 + abs(angle) / 3), 80, angle=angle)
        frame.text("Shuffling…", (x, y + 52), 20, theme.GOLD, "center", bold=True)
        frame.text("The very first time, this takes some seconds.", (x, y + 80), 12, theme.MUTED, "center")


class App:
    def __init__(
        self, window: Window, folder: DataFolder, seed: int | None = None, trusted: Iterable[str] = ()
    ) -> None:
        """`trusted` has the bots that were named on the command line."""
        self._trusted = set(trusted)
        self.window, self.folder = window, folder
        self._seed = seed  # for the first new match
        self._match: Match | None = None

    def run(self, warnings: list[str], *, set_up: bool = False) -> None:
        """`warnings` collects the folder's warnings until the title shows. `set_up` skips the title."""
        self._match = self._wait_for(self.folder.load_match)
        self.folder.warn = self.window.notify
        self.window.draw(self._title())
        for warning in warnings:
            Dialog("Trouble with a file", warning, {"ok": "OK"}).ask(self.window)
        answer = "new_match" if set_up else self._title().ask(self.window)
        while answer != "quit":
            if answer == "help":
                self.window.run(Help(self.window.settings.rules))
            elif answer == "continue" and self._match:
                self._play(self._match)
            elif Setup(self.window).ask(self.window) == "deal" and self._may_replace():
                self._play(self._deal())
            answer = self._title().ask(self.window)

    def _title(self) -> Title:
        answers = {"new_match": "New match", "help": "How to play", "quit": "Quit"}
        if self._match and self._match.unfinished:
            return Title(f"Saved: {self._match.summary}.", {"continue": "Continue"} | answers)
        return Title("New to the game? Read How to play, then start with the Simple rules.", answers)

    def _may_replace(self) -> bool:
        if not (self._match and self._match.unfinished):
            return True
        question = f"A new match replaces the one that you have not finished: {self._match.summary}."
        answers = {"keep": "Keep it", "replace": "Replace it"}
        return Dialog("Replace your match?", question, answers).ask(self.window) == "replace"

    def _may_seat(self, match: Match) -> bool:
        if warning := match.code_warning(self._trusted):
            answers = {"refuse": "Do not run it", "run": "Run it"}
            if Dialog("Run this code?", warning, answers).ask(self.window) != "run":
                return False
            self._trusted.update(match.opponents)
        return True

    def _deal(self) -> Match:
        settings, seed, self._seed = self.window.settings, self._seed, None
        return Match(self._wait_for(lambda: Game(settings.rules, seed)), settings.opponents)

    def _play(self, match: Match) -> None:
        """This match and, for as long as the person asks for them, more."""
        if not self._may_seat(match):
            return
        with suppress(MatchLeft):
            while True:
                try:
                    bots = self._wait_for(match.prepare)
                except (ValueError, OSError, ImportError) as error:
                    self.window.draw(self._title())
                    Dialog("An opponent is missing", str(error), {"ok": "OK"}).ask(self.window)
                    return
                match.play(bots, Table("human", HUMAN_SEAT, self.window), self._save)
                match = match.again()

    def _save(self, match: Match) -> None:
        self._match = match
        self.folder.save_match(match)

    def _wait_for(self, work: Callable[[], Result]) -> Result:
        return self.window.wait_for(work, Shuffling())
