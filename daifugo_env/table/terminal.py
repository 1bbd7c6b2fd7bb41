"""`daifugo play --text`: the same match in a terminal."""

import textwrap
from collections import deque
from collections.abc import Callable, Collection, Sequence

from ..core.cards import parse_cards, split_words, write_cards
from ..core.moves import Move
from ..match.events import Event
from ..match.game import Game
from . import lessons, standings
from .choice import Choice, Plan
from .coach import COACH_NAME, agreement, decisions, hint, judge, largest_losses
from .errors import TableClosed
from .match import HUMAN_SEAT, Match, Result
from .scene import Scene, Seat, story_of_round
from .settings import Settings
from .storage import DataFolder
from .words import ordinal, plural, rank_face

WIDTH = 100
TYPING = "Type a move (7S 7H, 7H 8H JK=9H, pick 4C, pass), or one of: moves, hint, help, quit."


class TerminalTable:
    """Stands in for `Table` in the environment."""

    def __init__(self) -> None:
        self.seats: tuple[Seat, ...] = ()
        self.on_move: Callable[[Game], None] = lambda _: None
        self._picks: deque[Move] = deque()

    def reset(self, game: Game) -> None:
        self.on_move(game)
        self._scene = deque(story_of_round(game, self.seats, HUMAN_SEAT), maxlen=1)[0]
        print(TYPING, f"\nRound {game.round + 1} of {game.rules.rounds}", *self._scene.log, sep="\n")

    def show(self, game: Game, events: Sequence[Event]) -> None:
        self.on_move(game)
        for scene in self._scene.unfold(events, game):
            self._scene = scene
            match scene.event:
                case Event(kind="deal"):
                    print(f"\nRound {game.round + 1} of {game.rules.rounds}")
                case Event(kind="round_over", order=order):
                    _print_standings(scene, standings.after_round(scene, order))
                    if _read("Enter to go on, or review: ") == "review":
                        self._review(game, scene.round)
                case Event(kind="match_over"):
                    _print_standings(scene, standings.after_match(scene, game.orders))
                case Event():
                    print(scene.log[-1])

    def ask(self, game: Game) -> Move:
        if not self._picks:
            choice = Choice(game.view(HUMAN_SEAT), self._scene.names)
            _print_position(self._scene)
            if choice.ranks:
                print("  Type the ranks, such as 7 K, or pass.")
            while not self._picks:
                self._picks += self._handle_line(_read(f"{choice.prompt}: "), choice)
        return self._picks.popleft()

    def wait_for(self, work: Callable[[], Result]) -> Result:
        return work()

    def _handle_line(self, line: str, choice: Choice) -> Plan:
        """The moves that the line makes: none if it is a command or a mistake."""
        if line == "moves":
            print(_wrapped(", ".join(map(str, choice.view.legal_moves()))))
        elif line == "hint":
            print(f"{COACH_NAME}'s choice: {', '.join(map(str, hint(choice.view)))}")
        elif line in ("help", "?"):
            for title, page in lessons.pages(choice.view.rules).values():
                print(
                    f"\n{title.upper()}",
                    *(_wrapped(f"{heading}: {text}") for heading, text in page),
                    sep="\n",
                )
            print(f"\n{TYPING}")
        elif not line:
            print(TYPING)
        else:
            try:
                plan = _plan(line, choice)
            except ValueError as error:
                print(error)
            else:
                if not choice.fouls(plan) or _agrees("That is a forbidden finish, a foul. Play it anyway?"):
                    return plan
        return ()

    def _review(self, game: Game, round: int) -> None:
        verdicts = [judge(view, move) for view, move in decisions(game, HUMAN_SEAT, round)]
        print(agreement(verdicts))
        for remark in largest_losses(verdicts):
            view = remark.view
            print(f"  Holding {write_cards(view.hand)}" + (f", on {view.pile}:" if view.pile else ":"))
            print(f"    you chose {remark.played}; it prefers {remark.better} ({remark.gain_label})")


def play_in_terminal(
    folder: DataFolder, settings: Settings, seed: int | None, trusted: Collection[str] = (), *, set_up: bool
) -> None:
    """`trusted` has the bots named on the command line. `set_up` says that a new match was asked for."""
    saved = folder.load_match()
    match = saved if saved and saved.unfinished else None
    if match:
        print(f"You have an unfinished match: {match.summary}.")
        if set_up or not _agrees("Continue it?", default=True):
            if not _agrees("Replace it with a new one?"):
                return
            match = None
    match = match or Match(Game(settings.rules, seed), settings.opponents)
    if warning := match.code_warning(trusted):
        print(warning)
        if not _agrees("Run it?"):
            print("Nothing was run. To play against others, name them with --opponents.")
            return
    while True:
        match.play(match.prepare(), TerminalTable(), folder.save_match)
        if not _agrees("Play again?"):
            return
        match = match.again()


def _plan(line: str, choice: Choice) -> Plan:
    """Besides the notation, bare cards will do for picks and bare ranks for bombs, several at once."""
    if not choice.picking or line.split()[0] in ("pick", "name", "pass"):
        return (choice.view.check(line),)
    if choice.ranks:
        return choice.bombing({choice.view.check(f"name {word}").rank or 0 for word in split_words(line)})
    return choice.plans(parse_cards(line))[0]


def _read(prompt: str) -> str:
    try:
        line = input(prompt).strip().lower()
    except (EOFError, KeyboardInterrupt):
        print()
        raise TableClosed from None
    if line in ("quit", "exit"):
        raise TableClosed
    return line


def _agrees(question: str, default: bool = False) -> bool:
    answers = {"": default, "y": True, "yes": True, "n": False, "no": False}
    while (line := _read(f"{question} [{'Y/n' if default else 'y/N'}] ")) not in answers:
        print("Answer y or n.")
    return answers[line]


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent="    ")


def _print_position(scene: Scene) -> None:
    print()
    for seat in scene.seats:
        state = seat.exit or ("passed" if seat.passed else "")
        facts = f"{plural(len(seat.hand), 'card'):>8}  {plural(seat.score, 'point'):>9}  {seat.title or '':9}"
        print(f"  {seat.name:6}{facts}{state}".rstrip())
    in_force = {
        "revolution": scene.revolution,
        "jack back": scene.jack_back,
        "low cards win": scene.reversed,
        f"locked to {' and '.join(scene.locked_suits)}": scene.locked_suits,
        "numbers locked": scene.number_locked,
        f"bombed: {' '.join(map(rank_face, scene.bombed_ranks))}": scene.bombed_ranks,
        plural(scene.rules.blind, "blind card"): scene.rules.blind,
        "play runs up this list": scene.direction < 0,
    }
    if any(in_force.values()):
        print("  In force:", ", ".join(fact for fact, holds in in_force.items() if holds))
    if scene.trick:
        owner, move = scene.trick[-1]
        print(f"  Pile: {move} ({scene.names[owner]})")
    print("  Hand:", write_cards(filter(None, scene.hand(HUMAN_SEAT))))


def _print_standings(scene: Scene, result: standings.Standings) -> None:
    print(f"\n{result.heading}")
    for row in result.rows:
        seat, gain = scene.seats[row.seat], "" if row.gain is None else f"+{row.gain}"
        print(f"  {ordinal(row.place)}  {seat.name:6} {row.remark:14}{gain:3} total {seat.score}")
    for note in result.notes:
        print(_wrapped(note))
