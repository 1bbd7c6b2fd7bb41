"""The flow of turns at a table. The window and the terminal supply only how to show and how to ask."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from .._support.seeds import spread
from .._support.terminal import printable
from ..core.moves import Move
from ..match.events import Event
from ..match.game import Game
from ..runners.contract import BotFailure, SeatedBot
from ..runners.match import MatchRunner
from ..runners.seating import as_bot
from .coach.review import Review
from .errors import Undo
from .saves.settings import Settings
from .scenes.choice import Choice, Plan
from .scenes.scene import ONLOOKER, Scene, Seat, scenes_of_round, seats_for

Result = TypeVar("Result")


def load_bots(game: Game, names: dict[int, str]) -> dict[int, SeatedBot]:
    """One for each of these seats. This does all that may be slow before the first move."""
    # A bot that had the game's own seed could work out the deals.
    seeds = spread(game.seed, game.rules.players).tolist()
    try:
        return {
            seat: SeatedBot(as_bot(name, seeds[seat]), name, [game.rules]) for seat, name in names.items()
        }
    except (ValueError, OSError) as error:  # which repeat the stored name
        raise ValueError(printable(str(error))) from None


class Aids(NamedTuple):
    """What the person may ask for at a decision."""

    on_hint: Callable[[], None] | None = lambda: None  # None if hints are off
    can_undo: bool = False


class Audience:
    """Whose eyes the screen is for. With several people, it is for nobody's until one of them takes it."""

    def __init__(self, seats: tuple[Seat, ...], people: Sequence[int], label: str = "") -> None:
        self.people, self.shared = people, len(people) > 1
        self.seats, self._label = seats, label
        self._near = people[0] if people else 0
        self._viewer = ONLOOKER if self.shared else people[0] if people else None
        self._viewers = list(dict.fromkeys([None, self._viewer, *people]))
        self._scenes: dict[int | None, Scene] = {}

    @property
    def scene(self) -> Scene:
        return replace(self._scenes[self._viewer], near_seat=self._near, label=self._label)

    @property
    def covered(self) -> bool:
        return self._viewer == ONLOOKER

    def begin(self, game: Game) -> list[Scene]:
        """The round so far."""
        return list(self._watch([scenes_of_round(game, self.seats, viewer) for viewer in self._viewers]))

    def follow(self, game: Game, events: Sequence[Event]) -> list[Scene]:
        """The scenes of a move. A shared screen is covered first, if another person may come to need it."""
        others = any(game.in_round[seat] for seat in self.people if seat != self._viewer)
        if self.shared and (game.round != self.scene.round or (game.turn != self._viewer and others)):
            self._viewer = ONLOOKER
        return list(self._watch([scene.unfold(events, game) for scene in self._scenes.values()]))

    def hand_to(self, seat: int) -> None:
        self._viewer = self._near = seat

    def _watch(self, by_viewer: list[Iterator[Scene]]) -> Iterator[Scene]:
        for scenes in zip(*by_viewer, strict=True):
            self._scenes = dict(zip(self._viewers, scenes, strict=True))
            scene = self.scene
            over = scene.event and scene.event.kind == "round_over"  # the hands that are left are shown
            yield replace(scene, seats=self._scenes[None].seats) if over else scene


class Host(ABC):
    """With `human_seat` it shows only what the people know, and without it every hand.

    `play` runs a whole match. An environment runs its own, and calls `reset`, `show` and `ask`.
    """

    def __init__(self, human_seat: int | None) -> None:
        self.human_seat = human_seat
        self.seats: tuple[Seat, ...] = ()  # by default "You", "Player 1" and so on
        self.label = ""  # of practice
        self.on_move: Callable[[Game], None] = lambda _: None
        self.review: Review | None = None  # `daifugo play` sets it, and keeps it up to date
        self.hints, self.undo = True, False  # whether they are allowed; an undo needs the review
        self.aids = Aids()
        self._audience: Audience | None = None
        self._picks: deque[Move] = deque()

    def play(self, start: Game, bots: dict[int, SeatedBot]) -> None:
        """From a copy of this position to the match's end. People have the seats that have no bot."""
        game = start.copy()
        while True:
            try:
                return self._play_on(game, bots)
            except Undo:
                assert self.review
                game = game.at((self.review.last_choice(game, game.turn or 0) or 1) - 1)
                self.review.go_back(game)
                self.on_move(game)
                self.review.save()

    def _play_on(self, game: Game, bots: dict[int, SeatedBot]) -> None:
        self.reset(game)
        runner = MatchRunner(
            game,
            [bots.get(seat) for seat in range(game.rules.players)],
            make=lambda game, move: self.show(game, game.play(move)),
            consult=lambda call, *arguments: self.wait_for(partial(call, *arguments)),
        )
        try:
            runner.run()
            while game.turn is not None:
                runner.play(self.ask(game))
                runner.run()
        except BotFailure as failure:
            raise ValueError(printable(f"the bot {failure}")) from failure.error

    def reset(self, game: Game) -> None:
        self.on_move(game)
        seats = self.seats or seats_for(game.rules.players, self.human_seat)
        people = [n for n, seat in enumerate(seats) if seat.is_person or n == self.human_seat]
        self._audience = Audience(seats, [] if self.human_seat is None else people, self.label)
        self._picks.clear()
        self._show_opening(game, self._audience.begin(game))

    def show(self, game: Game, events: Sequence[Event]) -> None:
        """A move that has just been made."""
        self.on_move(game)
        self._show_move(game, self._audience_of(game).follow(game, events))

    def ask(self, game: Game) -> Move:
        """The person's move. They choose the whole of a return, a gift, a discard or a bomb at once."""
        audience, seat = self._audience_of(game), game.turn or 0
        if not self._picks:
            choice = Choice(game.view(seat), audience.scene.names)
            if choice.forced and self.settings.auto_pass and not audience.shared:
                self._show_forced_pass(audience.scene)
                return choice.passing[0]
            if is_handed_over := audience.covered:
                self._wait_for_taker(audience.scene)
                audience.hand_to(seat)
            can_undo = self.undo and self.review and self.review.last_choice(game, seat)
            self.aids = Aids(partial(self._count_hint, game) if self.hints else None, bool(can_undo))
            self._picks += self._choose(audience.scene, choice, is_handed_over)
        return self._picks.popleft()

    def wait_for(self, work: Callable[[], Result]) -> Result:
        """Do slow work, such as an agent's thinking."""
        return work()

    def _count_hint(self, game: Game) -> None:
        review, number = self.review, len(game.moves) + 1
        if review and game.turn == self.human_seat and number not in review.helped.hinted:
            review.helped = review.helped._replace(hinted=(*review.helped.hinted, number))
            self.on_move(game)

    def _audience_of(self, game: Game) -> Audience:
        if self._audience is None:
            self.reset(game)
        assert self._audience is not None
        return self._audience

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @abstractmethod
    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        """The round so far."""

    @abstractmethod
    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        """A scene for each event, and then one that waits for the next move."""

    @abstractmethod
    def _show_forced_pass(self, scene: Scene) -> None:
        """Before it is made for the person."""

    @abstractmethod
    def _wait_for_taker(self, scene: Scene) -> None:
        """Until the person who is to move has the shared screen."""

    @abstractmethod
    def _choose(self, scene: Scene, choice: Choice, is_handed_over: bool) -> Plan: ...
