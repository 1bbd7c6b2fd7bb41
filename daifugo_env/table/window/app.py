"""`daifugo play` in a window: the menus before and after a match."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..._support.files import BadFileError
from ..._support.terminal import printable
from ...runners.contract import SeatedBot
from ..coach.review import Review
from ..errors import MatchLeft
from ..flow import load_bots
from ..practice.hands import BASICS, HANDS
from ..saves.library import Library
from ..saves.match import HUMAN_SEAT, Match
from ..saves.settings import Settings
from ..saves.storage import cause_of
from ..scenes.scene import Scene
from ..scenes.standings import Standings
from ..text.language import tr
from ..warmup import ENGINE_STEP, steps_for, warm_up
from .ending import Ending
from .loop import Window
from .practising import practise
from .screens.dialog import Dialog
from .screens.help import Help
from .screens.matches import Matches
from .screens.options import Options
from .screens.setup import Setup
from .screens.shuffling import when_compiled
from .screens.title import Title
from .study import study
from .table import Table
from .teaching import teach, teach_in_turn


class App:
    """Shows the title, and runs whatever the person chooses there.

    `seed` is for the first new match. `trusted` has the bots that were named on the command line, whose
    code may be run without asking.
    """

    def __init__(
        self, window: Window, library: Library, seed: int | None = None, trusted: Iterable[str] = ()
    ) -> None:
        self.window = window
        self.library = library
        self._seed = seed
        self._trusted = set(trusted)

    def run(self, warnings: list[str], *, set_up: bool = False) -> None:
        """Run until the person quits.

        `warnings` is the list that collects the data folder's warnings until the title shows, when they are
        told. With `set_up`, it starts on the New match page, and not on the title.
        """
        window = self.window
        library = self.library
        warm_up(window.settings.rules)
        if library.folder.has_match:
            when_compiled(window, window.settings.rules, ENGINE_STEP, library.load_current)
        library.folder.warn = window.notify
        window.draw(self._title())
        for warning in warnings:
            self._tell(tr("Trouble with a file"), warning)
        answer = "new_match" if set_up else self._title().ask(window)
        while answer != "quit":
            self._follow(answer)
            answer = self._title().ask(window)

    def _follow(self, answer: str) -> None:
        """Do what the title's button with this id offers."""
        window = self.window
        if answer == "learn":
            self._learn()
        elif answer == "practice":
            practise(window, self.library)
        elif answer == "help":
            window.run(Help(window.settings.rules, partial(teach, window)))
        elif answer == "settings":
            window.run(Options(window, with_language=True))
        elif answer == "matches":
            self._browse()
        elif answer == "continue" and self.library.current:
            self._play(self.library.current)
        else:
            self._set_up()

    def _set_up(self) -> None:
        setup = Setup(self.window, partial(teach, self.window))
        if setup.ask(self.window) == "deal" and self._may_replace():
            self._play(self._deal(self.window.settings))

    def _title(self) -> Title:
        is_new = bool(self._basics_left()) and not self.library.current
        return Title(self._unfinished(), is_new=is_new)

    def _basics_left(self) -> list[str]:
        return [id for id in BASICS if HANDS[id].key not in self.window.settings.practised]

    def _learn(self) -> None:
        """Take a newcomer through the basics, and then offer a first match. Show others the guided hands."""
        window = self.window
        if not self._title().is_new:
            teach(window)
            return
        if not teach_in_turn(window, self._basics_left(), tr("Next: a first match")):
            return
        window.draw(self._title())
        offer = tr(
            "You know the basics now. Try the Simple rules against three Easy opponents, "
            "and ask for a hint whenever you are in doubt."
        )
        answers = {"later": tr("Later"), "deal": tr("Deal")}
        dialog = Dialog(tr("Ready for a first match?"), offer, answers, suggested="deal")
        if dialog.ask(window) == "deal":
            self._play(self._deal(Settings()))

    def _unfinished(self) -> str:
        """Return the summary of the match that Continue opens, or "" if there is none."""
        match = self.library.current
        return match.summary(self.window.settings) if match and match.unfinished else ""

    def _tell(self, title: str, message: str) -> None:
        Dialog(title, message, {"ok": "OK"}).ask(self.window)

    def _browse(self) -> None:
        """Show the kept matches, and go on with one if the person asks to."""
        page = Matches(self.window, self.library, self._review)
        self.window.run(page)
        if not page.resumed:
            return
        if opened := self._open(page.resumed):
            match, _ = opened
            if match.unfinished:
                self._play(match)

    def _review(self, path: Path) -> None:
        if opened := self._open(path):
            _, review = opened
            if rounds := review.rounds:
                study(self.window, review, rounds[0])
            else:
                self._tell(tr("Review"), tr("The hands stay hidden until the first round is over."))

    def _open(self, path: Path) -> tuple[Match, Review] | None:
        """Return a kept match with its review. If its file cannot be used, say why and return None."""
        window = self.window
        page = window.screen
        try:
            return when_compiled(window, window.settings.rules, ENGINE_STEP, partial(self.library.open, path))
        except (BadFileError, OSError) as error:
            cause = cause_of(error)
        finally:
            window.draw(page)  # for any dialog to lie over
        message = tr("Cannot use {path}: {cause}. {outcome}", path=path, cause=cause, outcome="")
        self._tell(tr("Trouble with a file"), printable(message))
        return None

    def _may_replace(self) -> bool:
        """Return whether a new match may start. If one is unfinished, ask first."""
        summary = self._unfinished()
        if not summary:
            return True
        question = tr(
            "You have an unfinished match: {summary}. You can go back to it from Matches.", summary=summary
        )
        answers = {"keep": tr("Go back"), "replace": tr("Deal")}
        return Dialog(tr("Start a new match?"), question, answers).ask(self.window) == "replace"

    def _may_seat(self, match: Match) -> bool:
        """Return whether the match's bots may be loaded. If that would run code not yet trusted, ask."""
        if warning := match.code_warning(self._trusted):
            answers = {"refuse": tr("Do not run it"), "run": tr("Run it")}
            if Dialog(tr("Run this code?"), warning, answers).ask(self.window) != "run":
                return False
            self._trusted.update(match.bots.values())
        return True

    def _deal(self, settings: Settings) -> Match:
        seed = self._seed
        self._seed = None
        other_seats = zip(settings.opponents, settings.people[1:], strict=False)
        bots = [bot for bot, friend in other_seats if not friend]
        deal = partial(Match.deal, settings, seed)
        return when_compiled(self.window, settings.rules, steps_for(bots), deal)

    def _play(self, match: Match) -> None:
        """Play this match and, for as long as the person asks for them, more."""
        if not self._may_seat(match):
            return
        window = self.window
        with suppress(MatchLeft):
            while True:
                load = partial(load_bots, match.game, match.bots)
                try:
                    bots = when_compiled(window, match.game.rules, steps_for(match.bots.values()), load)
                except (ValueError, OSError, ImportError) as error:
                    window.draw(self._title())
                    self._tell(tr("An opponent is missing"), str(error))
                    return
                match = self._play_one(match, bots)

    def _play_one(self, match: Match, bots: dict[int, SeatedBot]) -> Match:
        """Play a match to its end, and return the next one. Raise `MatchLeft` if the person wants none."""
        table = Table("human", HUMAN_SEAT, self.window)
        ending: Ending | None = None

        def show_ending(scene: Scene, standings: Standings) -> Ending:
            nonlocal ending
            assert table.review
            assert self.library.current
            ending = Ending(self.window, scene, standings, self.library.current, table.review)
            return ending

        table.after_match = show_ending
        self.library.play(match, bots, table)
        assert ending
        return ending.following
