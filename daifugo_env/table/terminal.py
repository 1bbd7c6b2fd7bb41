"""`daifugo play --text`: the same match in a terminal."""

import unicodedata
from collections import deque
from collections.abc import Callable, Collection, Sequence

from rich.cells import cell_len

from ..core.cards import JOKER, parse_cards, split_words, write_cards
from ..core.moves import Move
from ..core.rules import Rules
from ..match.events import Event
from ..match.game import Game
from . import lessons, standings
from .audience import Audience
from .choice import Choice, Plan
from .coach import COACH_NAMES, agreement, decisions, hint, judge, largest_losses
from .errors import TableClosed
from .language import mark, plural, tr
from .match import Match, Result
from .scene import Scene, Seat
from .settings import Settings
from .storage import DataFolder
from .warmup import ENGINE_STEP, STEPS, steps_for, warm_up
from .words import EXIT_NAMES, explain, ordinal, rank_face, sentence, suit_list
from .wrapping import wrap

WIDTH = 100
WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it
UNNOTICED_SECONDS = 1
TYPING = mark("Type a move (7S 7H, 7H 8H JK=9H, pick 4C, pass), or one of: moves, hint, help, quit.")


class TerminalTable:
    """Stands in for `Table` in the environment."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._private = False  # a shared screen has a hand on it
        self.seats: tuple[Seat, ...] = ()
        self.on_move: Callable[[Game], None] = lambda _: None
        self._picks: deque[Move] = deque()

    def reset(self, game: Game) -> None:
        self.on_move(game)
        self._audience = Audience(self.seats, [n for n, seat in enumerate(self.seats) if seat.is_person])
        print(tr(TYPING), "", _round(game), *self._audience.begin(game)[-1].lines(), sep="\n")

    def show(self, game: Game, events: Sequence[Event]) -> None:
        self.on_move(game)
        scenes = self._audience.follow(game, events)
        if self._audience.covered:
            self.cover()
        for scene in scenes:
            match scene.event:
                case Event(kind="deal"):
                    print(f"\n{_round(game)}")
                case Event(kind="round_over", order=order):
                    _print_standings(scene, standings.after_round(scene, order))
                    if _read(tr("Enter to go on, or review: ")) == "review":
                        for seat in self._audience.people:
                            self._review(game, seat, scene.round)
                case Event(kind="match_over"):
                    _print_standings(scene, standings.after_match(scene, game.orders))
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
                print(WIPE + _round(game), *audience.scene.lines(), sep="\n")
            _print_position(audience.scene.arranged(self._settings), self._settings.counter)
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
            print(_wrapped(", ".join(map(str, choice.view.legal_moves()))))
        elif line == "hint":
            coach = warm_up(choice.view.rules).coach
            print(
                tr(
                    "{coach}'s choice: {move}",
                    coach=tr(COACH_NAMES[coach]),
                    move=", ".join(map(str, hint(choice.view, coach))),
                )
            )
        elif line in ("help", "?"):
            for title, page in lessons.pages(choice.view.rules).values():
                print(f"\n{title.upper()}")
                for heading, text, example in page:
                    print(_wrapped(f"{heading}: {text} {' → '.join(example)}"))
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

    def _review(self, game: Game, seat: int, round: int) -> None:
        coach = warm_up(game.rules).coach
        verdicts = [judge(*decision, coach) for decision in decisions(game, seat, round)]
        print(f"{self.seats[seat].name}: " * self._audience.shared + agreement(verdicts, coach))
        for remark in largest_losses(verdicts):
            view = remark.view
            held = tr("Move {number}, holding {cards}", number=remark.number, cards=write_cards(view.hand))
            print("  " + held + (tr(", on {pile}:", pile=view.pile) if view.pile else ":"))
            print(
                "   ",
                tr("you chose {played}; it prefers {better}", played=remark.played, better=remark.better),
                remark.gain_label,
            )


def play_in_terminal(
    folder: DataFolder, settings: Settings, seed: int | None, trusted: Collection[str] = (), *, set_up: bool
) -> None:
    """`trusted` has the bots named on the command line. `set_up` says that a new match was asked for."""
    _wait_for(settings.rules, ENGINE_STEP)
    saved = folder.load_match()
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
    _wait_for(match.game.rules, steps_for(match.bots.values()))
    while True:
        table = TerminalTable(settings)
        try:
            match.play(match.prepare(), table, folder.save_match)
        finally:
            table.cover()
        if not _agrees(tr("Play again?")):
            return
        match = match.again()


def _wait_for(rules: Rules, steps: int) -> None:
    warmup = warm_up(rules)
    for number, step in enumerate(STEPS[:steps], 1):
        if not warmup.wait(number, UNNOTICED_SECONDS):
            print(f"{tr(step.label)}… ({number}/{len(STEPS)})", flush=True)
            warmup.wait(number)


def _round(game: Game) -> str:
    return tr("Round {round} of {rounds}", round=game.round + 1, rounds=game.rules.rounds)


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


def _wrapped(text: str) -> str:
    return "\n    ".join(wrap(text, lambda line: cell_len(line) <= WIDTH - 4))


def _print_columns(rows: list[list[str]]) -> None:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        print(" ", "  ".join(cells).rstrip())


def _print_position(scene: Scene, counter: bool) -> None:
    print()
    rows = []
    for seat in scene.seats:
        state = tr(EXIT_NAMES[seat.exit]) if seat.exit else tr("Passed") * seat.passed
        rows.append(
            [
                seat.name,
                plural(len(seat.hand), "card"),
                plural(seat.score, "point"),
                tr(seat.title or ""),
                state,
            ]
        )
    _print_columns(rows)
    in_force = {
        tr("revolution"): scene.revolution,
        tr("jack back"): scene.jack_back,
        tr("low cards win"): scene.reversed,
        tr("locked to {suits}", suits=suit_list(scene.locked_suits or [""])): scene.locked_suits,
        tr("numbers locked"): scene.number_locked,
        tr("bombed: {ranks}", ranks=" ".join(map(rank_face, scene.bombed_ranks))): scene.bombed_ranks,
        plural(scene.rules.blind, "blind card"): scene.rules.blind,
        tr("play runs up this list"): scene.direction < 0,
    }
    if any(in_force.values()):
        print(" ", tr("In force:"), tr(", ").join(fact for fact, holds in in_force.items() if holds))
    if scene.trick:
        owner, move = scene.trick[-1]
        print(" ", tr("Pile: {move} ({name})", move=move, name=scene.names[owner]))
    if counter:
        counts = sorted(scene.unseen.items())
        print(
            " ",
            tr("Unseen:"),
            *(f"{'JK' if rank == JOKER.rank else rank_face(rank)}×{n}" for rank, n in counts),
        )
    print(" ", tr("Hand:"), write_cards(filter(None, scene.hand(scene.near_seat))))


def _print_standings(scene: Scene, result: standings.Standings) -> None:
    print(f"\n{result.heading}")
    rows = []
    for row in result.rows:
        seat, gain = scene.seats[row.seat], "" if row.gain is None else f"+{row.gain}"
        rows.append([ordinal(row.place), seat.name, row.remark, gain, tr("total {score}", score=seat.score)])
    _print_columns(rows)
    for index, seat in enumerate(scene.seats):
        if left := write_cards(filter(None, scene.hand(index))) * (result.rows[0].gain is not None):
            print(sentence(tr("{name} still held {cards}", name=seat.mention, cards=left)))
    for note in result.notes:
        print(_wrapped(note))
