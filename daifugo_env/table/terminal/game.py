"""`daifugo play --text`: the same match in a terminal."""

import unicodedata
from collections.abc import Collection

from ...match.events import Event
from ...match.game import Game
from ..coach.level import accuracy_note
from ..coach.ranking import rank
from ..coach.review import LATEST
from ..errors import TableClosed, Undo
from ..flow import Host, load_bots
from ..saves.library import Library
from ..saves.match import HUMAN_SEAT, Match
from ..saves.settings import Settings
from ..scenes import standings
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Scene
from ..text import lessons
from ..text.language import mark, tr
from ..text.words import explain, round_name
from ..warmup import ENGINE_STEP, SEARCH, steps_for, warm_up
from .printing import (
    print_position,
    print_ranking,
    print_review,
    print_standings,
    say,
    wait_until_ready,
    wipe,
    wrapped,
)
from .reading import read_plan

TYPING = mark(
    "Type a move (7S 7H, 7H 8H JK=9H, pick 4C, pass), or one of: moves, hint, figures, undo, help, quit."
)


class TerminalTable(Host):
    """The terminal's side of the flow of turns."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(HUMAN_SEAT)
        self._settings = settings
        self._private = False  # a shared screen has a hand on it

    @property
    def settings(self) -> Settings:
        return self._settings

    def cover(self) -> None:
        if self._private:
            wipe()
        self._private = False

    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        print(
            *map(wrapped, [tr(TYPING), "", round_name(game.round, game.rules), *scenes[-1].lines()]), sep="\n"
        )

    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        if self._audience_of(game).covered:
            self.cover()
        for scene in scenes:
            match scene.event:
                case Event(kind="deal"):
                    print(f"\n{round_name(game.round, game.rules)}")
                case Event(kind="round_over", order=order):
                    print_standings(scene, standings.after_round(scene, order))
                    if _read(tr("Enter to go on, or review: ")) == "review":
                        self._print_review()
                case Event(kind="match_over"):
                    print_standings(scene, standings.after_match(scene, game.orders))
                    self._print_accuracy()
                case Event():
                    say(scene.headline())

    def _show_forced_pass(self, scene: Scene) -> None:
        """The pass is printed like any other."""

    def _wait_for_taker(self, scene: Scene) -> None:
        print()
        _read(tr("Pass the device to {name}, then press Enter: ", name=self.seats[scene.turn or 0].name))

    def _choose(self, scene: Scene, choice: Choice, is_handed_over: bool) -> Plan:
        if is_handed_over:
            self._private = True
            wipe()
            print(round_name(scene.round, scene.rules), *map(wrapped, scene.lines()), sep="\n")
        print_position(scene.arranged(self._settings), self._settings.counter)
        if choice.ranks:
            print(" ", tr("Type the ranks, such as 7 K, or pass."))
        while not (plan := self._handle_line(_read(f"{choice.prompt}: "), choice)):
            pass
        return plan

    def _handle_line(self, line: str, choice: Choice) -> Plan:
        """The moves that the line makes: none if it is a command or a mistake."""
        if line == "moves":
            say(", ".join(map(str, choice.view.legal_moves())))
        elif line == "hint" and self.aids.on_hint:
            self.aids.on_hint()
            print_ranking(choice, rank(choice.view, warm_up(choice.view.rules).coach), self._settings.figures)
        elif line == "undo" and self.aids.can_undo:
            raise Undo
        elif line in ("hint", "undo"):
            say(
                tr("Hints are off in this match.") if line == "hint" else tr("There is no move to take back.")
            )
        elif line == "figures":
            self._settings.update(figures=not self._settings.figures)
            say(
                tr("Hints and reviews now have figures.")
                if self._settings.figures
                else tr("Hints and reviews are now in words.")
            )
        elif line in ("help", "?"):
            for title, page in lessons.pages(choice.view.rules).values():
                print(f"\n{title.upper()}")
                for heading, text, example, _ in page:
                    say(f"{heading}: {text} {' → '.join(example)}")
            print(f"\n{wrapped(tr(TYPING))}")
        elif not line:
            say(tr(TYPING))
        else:
            try:
                plan = read_plan(line, choice)
            except ValueError as error:
                say(explain(error))
            else:
                if _means_it(plan, choice):
                    return plan
        return ()

    def _print_accuracy(self) -> None:
        assert self.review
        if len(self.review.people) == 1 and warm_up(self.review.game.rules).coach == SEARCH:
            for round in self.review.rounds[-LATEST:]:
                self.review.complete(round, HUMAN_SEAT)
            say(accuracy_note(self.review, HUMAN_SEAT))

    def _print_review(self) -> None:
        """Of the round that has just ended."""
        assert self.review
        round = self.review.rounds[-1]
        for seat in self.review.people:
            self.review.complete(round, seat, warm_up(round.game.rules).coach)
            print_review(self.review, round, seat, self._settings.figures)


def play_in_terminal(
    library: Library, settings: Settings, seed: int | None, trusted: Collection[str] = (), *, set_up: bool
) -> None:
    """`trusted` has the bots named on the command line. `set_up` says that a new match was asked for."""
    wait_until_ready(settings.rules, ENGINE_STEP)
    saved = library.load_current()
    match = saved if saved and saved.unfinished else None
    if match:
        say(tr("You have an unfinished match: {summary}.", summary=match.summary(settings)))
        if set_up or not _agrees(tr("Continue it?"), default=True):
            if not _agrees(tr("Start a new match? This one stays in Matches.")):
                return
            match = None
    match = match or Match.deal(settings, seed)
    if warning := match.code_warning(trusted):
        say(warning)
        if not _agrees(tr("Run it?")):
            say(tr("Nothing was run. To play against others, name them with --opponents."))
            return
    wait_until_ready(match.game.rules, steps_for(match.bots.values()))
    while True:
        table = TerminalTable(settings)
        try:
            library.play(match, load_bots(match.game, match.bots), table)
        finally:
            table.cover()
        if not _agrees(tr("Play again?")):
            return
        match = match.again()


def _means_it(plan: Plan, choice: Choice) -> bool:
    if choice.fouls(plan):
        return _agrees(tr("That is a forbidden finish, a foul. Play it anyway?"))
    return not choice.strands(plan) or _agrees(tr("That leaves only a forbidden finish. Play it anyway?"))


def _read(prompt: str) -> str:
    try:
        line = unicodedata.normalize("NFKC", input(prompt)).strip().lower()  # full-width letters too
    except (EOFError, KeyboardInterrupt):
        print()
        raise TableClosed from None
    if line in ("quit", "exit"):
        raise TableClosed
    return line


def _agrees(question: str, default: bool = False) -> bool:
    answers = {"": default, "y": True, "yes": True, "n": False, "no": False, "はい": True, "いいえ": False}
    while (line := _read(f"{question} [{'Y/n' if default else 'y/N'}] ")) not in answers:
        print(tr("Answer y or n."))
    return answers[line]
