"""`daifugo play --text`: the same match in a terminal."""

import unicodedata
from collections import deque
from collections.abc import Callable, Collection, Sequence

from ..core.cards import parse_cards, split_words
from ..core.moves import Move
from ..match.events import Event
from ..match.game import Game
from . import lessons, standings
from .audience import Audience
from .choice import Choice, Plan
from .coach.ranking import rank
from .coach.review import Review
from .errors import TableClosed
from .language import mark, tr
from .library import Library
from .match import Match
from .playing import Result, load_bots
from .printing import print_position, print_ranking, print_review, print_standings, wait_for_compiler, wrapped
from .scene import Seat
from .settings import Settings
from .warmup import ENGINE_STEP, steps_for, warm_up
from .words import explain, round_name

WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it
TYPING = mark("Type a move (7S 7H, 7H 8H JK=9H, pick 4C, pass), or one of: moves, hint, help, quit.")


class TerminalTable:
    """Stands in for `Table` in the environment."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._private = False  # a shared screen has a hand on it
        self.seats: tuple[Seat, ...] = ()
        self.on_move: Callable[[Game], None] = lambda _: None
        self.review: Review | None = None
        self._picks: deque[Move] = deque()

    def reset(self, game: Game) -> None:
        self.on_move(game)
        self._audience = Audience(self.seats, [n for n, seat in enumerate(self.seats) if seat.is_person])
        print(
            tr(TYPING),
            "",
            round_name(game.round, game.rules),
            *self._audience.begin(game)[-1].lines(),
            sep="\n",
        )

    def show(self, game: Game, events: Sequence[Event]) -> None:
        self.on_move(game)
        scenes = self._audience.follow(game, events)
        if self._audience.covered:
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
                case Event():
                    print(scene.headline())

    def ask(self, game: Game) -> Move:
        audience, seat = self._audience, game.turn or 0
        if not self._picks:
            choice = Choice(game.view(seat), audience.scene.names)
            if choice.forced and self._settings.auto_pass and not audience.shared:
                return choice.passing[0]
            if audience.covered:
                print()
                _read(tr("Pass the device to {name}, then press Enter: ", name=self.seats[seat].name))
                audience.hand_to(seat)
                self._private = True
                print(WIPE + round_name(game.round, game.rules), *audience.scene.lines(), sep="\n")
            print_position(audience.scene.arranged(self._settings), self._settings.counter)
            if choice.ranks:
                print(" ", tr("Type the ranks, such as 7 K, or pass."))
            while not self._picks:
                self._picks += self._handle_line(_read(f"{choice.prompt}: "), choice)
        return self._picks.popleft()

    def cover(self) -> None:
        print(end=WIPE * self._private)
        self._private = False

    def wait_for(self, work: Callable[[], Result]) -> Result:
        return work()

    def _handle_line(self, line: str, choice: Choice) -> Plan:
        """The moves that the line makes: none if it is a command or a mistake."""
        if line == "moves":
            print(wrapped(", ".join(map(str, choice.view.legal_moves()))))
        elif line == "hint":
            print_ranking(choice, rank(choice.view, warm_up(choice.view.rules).coach))
        elif line in ("help", "?"):
            for title, page in lessons.pages(choice.view.rules).values():
                print(f"\n{title.upper()}")
                for heading, text, example in page:
                    print(wrapped(f"{heading}: {text} {' → '.join(example)}"))
            print(f"\n{tr(TYPING)}")
        elif not line:
            print(tr(TYPING))
        else:
            try:
                plan = _plan(line, choice)
            except ValueError as error:
                print(explain(error))
            else:
                if _means_it(plan, choice):
                    return plan
        return ()

    def _print_review(self) -> None:
        """Of the round that has just ended."""
        assert self.review
        round = self.review.rounds[-1]
        for seat in self.review.people:
            self.review.complete(round, seat, warm_up(round.game.rules).coach)
            print_review(self.review, round, seat)


def play_in_terminal(
    library: Library, settings: Settings, seed: int | None, trusted: Collection[str] = (), *, set_up: bool
) -> None:
    """`trusted` has the bots named on the command line. `set_up` says that a new match was asked for."""
    wait_for_compiler(settings.rules, ENGINE_STEP)
    saved = library.load_current()
    match = saved if saved and saved.unfinished else None
    if match:
        print(tr("You have an unfinished match: {summary}.", summary=match.summary))
        if set_up or not _agrees(tr("Continue it?"), default=True):
            if not _agrees(tr("Replace it with a new one?")):
                return
            match = None
    match = match or Match.deal(settings, seed)
    if warning := match.code_warning(trusted):
        print(warning)
        if not _agrees(tr("Run it?")):
            print(tr("Nothing was run. To play against others, name them with --opponents."))
            return
    wait_for_compiler(match.game.rules, steps_for(match.bots.values()))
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


def _plan(line: str, choice: Choice) -> Plan:
    """Besides the notation, bare cards will do for picks and bare ranks for bombs, several at once."""
    if not choice.picking or line.split()[0] in ("pick", "name", "pass"):
        return (choice.view.check(line),)
    if choice.ranks:
        return choice.bombing({choice.view.check(f"name {word}").rank or 0 for word in split_words(line)})
    return choice.plans(parse_cards(line))[0]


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
