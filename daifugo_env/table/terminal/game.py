"""`daifugo play --text`: the same match in a terminal."""

import unicodedata
from collections.abc import Collection

from ...core.rules import Rules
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
)
from .reading import read_plan

TYPING = mark(
    "Type a move (7S 7H, 7H 8H JK=9H, pick 4C, pass), or one of: moves, hint, figures, undo, help, quit."
)

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "はい": True, "いいえ": False}


class TerminalTable(Host):
    """The terminal's side of the flow of turns."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(HUMAN_SEAT)
        self._settings = settings
        self._private = False  # whether a shared screen has a hand on it

    @property
    def settings(self) -> Settings:
        return self._settings

    def cover(self) -> None:
        """Wipe a shared screen, if it has a hand on it."""
        if self._private:
            wipe()
        self._private = False

    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        say(tr(TYPING))
        print()
        say(round_name(game.round, game.rules))
        for line in scenes[-1].lines():
            say(line)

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
        """Show nothing, since the pass is printed like any other."""

    def _wait_for_taker(self, scene: Scene) -> None:
        print()
        _read(tr("Pass the device to {name}, then press Enter: ", name=self.seats[scene.turn or 0].name))

    def _choose(self, scene: Scene, choice: Choice, is_handed_over: bool) -> Plan:
        if is_handed_over:
            self._private = True
            wipe()
            print(round_name(scene.round, scene.rules))
            for line in scene.lines():
                say(line)
        print_position(scene.arranged(self._settings), self._settings.counter)
        if choice.ranks:
            print(" ", tr("Type the ranks, such as 7 K, or pass."))
        plan: Plan = ()
        while not plan:
            line = _read(f"{choice.prompt}: ")
            plan = self._handle_line(line, choice)
        return plan

    def _handle_line(self, line: str, choice: Choice) -> Plan:
        """Act on a typed line, and return the moves that it makes. A command or a mistake makes none."""
        match line:
            case "moves":
                say(", ".join(map(str, choice.view.legal_moves())))
            case "hint":
                self._print_hint(choice)
            case "undo" if self.aids.can_undo:
                raise Undo
            case "undo":
                say(tr("There is no move to take back."))
            case "figures":
                self._switch_figures()
            case "help" | "?":
                _print_help(choice.view.rules)
            case "":
                say(tr(TYPING))
            case _:
                return _confirmed_plan(line, choice)
        return ()

    def _print_hint(self, choice: Choice) -> None:
        if not self.aids.on_hint:
            say(tr("Hints are off in this match."))
            return
        self.aids.on_hint()
        coach = warm_up(choice.view.rules).coach
        print_ranking(choice, rank(choice.view, coach), self._settings.figures)

    def _switch_figures(self) -> None:
        self._settings.update(figures=not self._settings.figures)
        if self._settings.figures:
            say(tr("Hints and reviews now have figures."))
        else:
            say(tr("Hints and reviews are now in words."))

    def _print_accuracy(self) -> None:
        """Print the match's accuracy, if the person played alone and the search is ready."""
        assert self.review
        if len(self.review.people) == 1 and warm_up(self.review.game.rules).coach == SEARCH:
            for round in self.review.rounds[-LATEST:]:
                self.review.complete(round, HUMAN_SEAT)
            say(accuracy_note(self.review, HUMAN_SEAT))

    def _print_review(self) -> None:
        """Print each person's review of the round that has just ended."""
        assert self.review
        round = self.review.rounds[-1]
        for seat in self.review.people:
            self.review.complete(round, seat, warm_up(round.game.rules).coach)
            print_review(self.review, round, seat, self._settings.figures)


def play_in_terminal(
    library: Library, settings: Settings, seed: int | None, trusted: Collection[str] = (), *, set_up: bool
) -> None:
    """Play matches in the terminal until the person leaves.

    Args:
        library: Keeps the matches, and has the unfinished one if there is one.
        settings: The rules and the company for a new match, and how to show it.
        seed: For the deals of the first new match.
        trusted: The bots that were named on the command line. Their code runs without a question.
        set_up: Whether the command line asked for a new match.
    """
    wait_until_ready(settings.rules, ENGINE_STEP)
    match = _first_match(library, settings, seed, set_up)
    if match is None:
        return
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


def _first_match(library: Library, settings: Settings, seed: int | None, set_up: bool) -> Match | None:
    """Return the unfinished match or a new one, as the person chooses. Return None if they want neither."""
    saved = library.load_current()
    if saved and saved.unfinished:
        say(tr("You have an unfinished match: {summary}.", summary=saved.summary(settings)))
        if not set_up and _agrees(tr("Continue it?"), default=True):
            return saved
        if not _agrees(tr("Start a new match? This one stays in Matches.")):
            return None
    return Match.deal(settings, seed)


def _print_help(rules: Rules) -> None:
    for title, page in lessons.pages(rules).values():
        print(f"\n{title.upper()}")
        for entry in page:
            say(f"{entry.heading}: {entry.text} {' → '.join(entry.example)}")
    print()
    say(tr(TYPING))


def _confirmed_plan(line: str, choice: Choice) -> Plan:
    """Return the moves that a line means. Return none if it is refused, or the person thinks better of it."""
    try:
        plan = read_plan(line, choice)
    except ValueError as error:
        say(explain(error))
        return ()
    return plan if _means_it(plan, choice) else ()


def _means_it(plan: Plan, choice: Choice) -> bool:
    """Ask before a foul, or before a move that leaves only fouls. Return whether to go ahead."""
    if choice.fouls(plan):
        return _agrees(tr("That is a forbidden finish, a foul. Play it anyway?"))
    if choice.strands(plan):
        return _agrees(tr("That leaves only a forbidden finish. Play it anyway?"))
    return True


def _read(prompt: str) -> str:
    """Return a typed line in lower case. Raise TableClosed if the person quits, or the input ends."""
    try:
        typed = input(prompt)
    except (EOFError, KeyboardInterrupt):
        print()
        raise TableClosed from None
    line = unicodedata.normalize("NFKC", typed).strip().lower()  # NFKC turns full-width letters into ASCII.
    if line in ("quit", "exit"):
        raise TableClosed
    return line


def _agrees(question: str, default: bool = False) -> bool:
    """Ask a question until the answer is yes or no. An empty line gives the default."""
    choices = "Y/n" if default else "y/N"
    while True:
        line = _read(f"{question} [{choices}] ")
        if not line:
            return default
        if line in _ANSWERS:
            return _ANSWERS[line]
        print(tr("Answer y or n."))
