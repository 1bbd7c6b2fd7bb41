"""`daifugo play` in a window: the menus before and after a match."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from ...core.rules import Rules
from ..errors import MatchLeft
from ..language import tr
from ..match import HUMAN_SEAT, Match, Result
from ..storage import DataFolder
from ..warmup import ENGINE_STEP, steps_for, warm_up
from .loop import UNNOTICED_SECONDS, Window
from .screens.dialog import Dialog
from .screens.help import Help
from .screens.options import Options
from .screens.setup import Setup
from .screens.shuffling import Shuffling
from .screens.title import Title
from .table import Table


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
        rules = self.window.settings.rules
        warm_up(rules)
        if self.folder.has_match:
            self._match = self._wait_for(self.folder.load_match, rules, ENGINE_STEP)
        self.folder.warn = self.window.notify
        self.window.draw(self._title())
        for warning in warnings:
            Dialog(tr("Trouble with a file"), warning, {"ok": "OK"}).ask(self.window)
        answer = "new_match" if set_up else self._title().ask(self.window)
        while answer != "quit":
            if answer == "help":
                self.window.run(Help(self.window.settings.rules))
            elif answer == "settings":
                self.window.run(Options(self.window, with_language=True))
            elif answer == "continue" and self._match:
                self._play(self._match)
            elif Setup(self.window).ask(self.window) == "deal" and self._may_replace():
                self._play(self._deal())
            answer = self._title().ask(self.window)

    def _title(self) -> Title:
        answers = {
            "new_match": tr("New match"),
            "help": tr("How to play"),
            "settings": tr("Settings"),
            "quit": tr("Quit"),
        }
        if self._match and self._match.unfinished:
            return Title(
                tr("Saved: {summary}.", summary=self._match.summary), {"continue": tr("Continue")} | answers
            )
        return Title(tr("New to the game? Read How to play, then start with the Simple rules."), answers)

    def _may_replace(self) -> bool:
        if not (self._match and self._match.unfinished):
            return True
        question = tr(
            "A new match replaces the one that you have not finished: {summary}.", summary=self._match.summary
        )
        answers = {"keep": tr("Keep it"), "replace": tr("Replace it")}
        return Dialog(tr("Replace your match?"), question, answers).ask(self.window) == "replace"

    def _may_seat(self, match: Match) -> bool:
        if warning := match.code_warning(self._trusted):
            answers = {"refuse": tr("Do not run it"), "run": tr("Run it")}
            if Dialog(tr("Run this code?"), warning, answers).ask(self.window) != "run":
                return False
            self._trusted.update(match.bots.values())
        return True

    def _deal(self) -> Match:
        settings, seed, self._seed = self.window.settings, self._seed, None
        bots = (bot for bot, name in zip(settings.opponents, settings.people[1:], strict=False) if not name)
        return self._wait_for(lambda: Match.deal(settings, seed), settings.rules, steps_for(bots))

    def _play(self, match: Match) -> None:
        """This match and, for as long as the person asks for them, more."""
        if not self._may_seat(match):
            return
        with suppress(MatchLeft):
            while True:
                try:
                    bots = self._wait_for(match.prepare, match.game.rules, steps_for(match.bots.values()))
                except (ValueError, OSError, ImportError) as error:
                    self.window.draw(self._title())
                    Dialog(tr("An opponent is missing"), str(error), {"ok": "OK"}).ask(self.window)
                    return
                match.play(bots, Table("human", HUMAN_SEAT, self.window), self._save)
                match = match.again()

    def _save(self, match: Match) -> None:
        self._match = match
        self.folder.save_match(match)

    def _wait_for(self, work: Callable[[], Result], rules: Rules, steps: int) -> Result:
        """Do work that needs so many steps of the warm-up."""
        warmup = warm_up(rules)
        screen = Shuffling(self.window, warmup, steps)
        if not warmup.wait(steps, UNNOTICED_SECONDS):
            self.window.run(screen, until=lambda: warmup.done >= steps)
        return self.window.wait_for(work, screen)
