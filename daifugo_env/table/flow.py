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
    """Load the bot that `names` gives for each seat. This does all that may be slow before the first move."""
    # A bot that had the game's own seed could work out the deals.
    seeds = spread(game.seed, game.rules.players).tolist()
    bots = {}
    for seat, name in names.items():
        try:
            bots[seat] = SeatedBot(as_bot(name, seeds[seat]), name, [game.rules])
        except (ValueError, OSError) as error:
            # The message repeats the name, which may come from a file and hold any characters.
            raise ValueError(printable(str(error))) from None
    return bots


class Aids(NamedTuple):
    """What the person may ask for at a decision."""

    on_hint: Callable[[], None] | None = lambda: None  # None if hints are off
    can_undo: bool = False


class Audience:
    """The people at the screen, and whose hand it shows now.

    With several people, it shows nobody's hand until one of them takes the screen. With none, it shows all.

    Attributes:
        people: The seats in which people sit.
        shared: Whether several people share the screen.
        seats: Who sits in each seat.
    """

    def __init__(self, seats: tuple[Seat, ...], people: Sequence[int], label: str = "") -> None:
        self.people = people
        self.shared = len(people) > 1
        self.seats = seats
        self._label = label
        self._near_seat = people[0] if people else 0
        self._viewer: int | None = None
        if self.shared:
            self._viewer = ONLOOKER
        elif people:
            self._viewer = people[0]
        # A scene is kept for everybody who may get the screen. That of None has every hand.
        self._viewers = list(dict.fromkeys([None, self._viewer, *people]))
        self._scenes: dict[int | None, Scene] = {}

    @property
    def scene(self) -> Scene:
        """The latest scene, as whoever has the screen sees it."""
        return replace(self._scenes[self._viewer], near_seat=self._near_seat, label=self._label)

    @property
    def covered(self) -> bool:
        """Whether a shared screen is showing nobody's hand."""
        return self._viewer == ONLOOKER

    def begin(self, game: Game) -> list[Scene]:
        """Start to watch a game, and return the scenes of its round so far."""
        by_viewer = [scenes_of_round(game, self.seats, viewer) for viewer in self._viewers]
        return list(self._watch(by_viewer))

    def follow(self, game: Game, events: Sequence[Event]) -> list[Scene]:
        """Return the scenes of a move. A shared screen is covered first, if another person may need it."""
        if self.shared and self._may_change_hands(game):
            self._viewer = ONLOOKER
        by_viewer = [scene.unfold(events, game) for scene in self._scenes.values()]
        return list(self._watch(by_viewer))

    def hand_to(self, seat: int) -> None:
        """Give the screen to the person in this seat."""
        self._viewer = seat
        self._near_seat = seat

    def _may_change_hands(self, game: Game) -> bool:
        if game.round != self.scene.round:
            return True
        others_are_in = any(game.in_round[seat] for seat in self.people if seat != self._viewer)
        return others_are_in and game.turn != self._viewer

    def _watch(self, by_viewer: list[Iterator[Scene]]) -> Iterator[Scene]:
        """Step through all the viewers' scenes together, and yield those of whoever has the screen."""
        for scenes in zip(*by_viewer, strict=True):
            self._scenes = dict(zip(self._viewers, scenes, strict=True))
            scene = self.scene
            if scene.event and scene.event.kind == "round_over":
                # Everybody may now see the hands that are left.
                scene = replace(scene, seats=self._scenes[None].seats)
            yield scene


class Host(ABC):
    """Runs the turns at a table: it shows each move, and asks the people for theirs.

    `play` runs a whole match. An environment runs its own, and calls `reset`, `show` and `ask`.

    Attributes:
        human_seat: With it, the table shows only what the people know. With None, it shows every hand.
        seats: Who sits in each seat. If it is empty, they are "You", "Player 1" and so on.
        label: What the table is called during practice. It is empty in a match.
        on_move: Called with the game whenever there is something new to save.
        review: The match's review. `daifugo play` sets it, and keeps it up to date.
        hints: Whether hints are allowed.
        undo: Whether a move may be taken back. That needs the review too.
        aids: What the person may ask for at the present decision.
    """

    def __init__(self, human_seat: int | None) -> None:
        self.human_seat = human_seat
        self.seats: tuple[Seat, ...] = ()
        self.label = ""
        self.on_move: Callable[[Game], None] = lambda _: None
        self.review: Review | None = None
        self.hints = True
        self.undo = False
        self.aids = Aids()
        self._audience: Audience | None = None
        self._chosen: deque[Move] = deque()  # the moves of the person's plan that are still to be made

    def play(self, start: Game, bots: dict[int, SeatedBot]) -> None:
        """Play a match to its end.

        Args:
            start: The position to play from. It is copied, and stays as it is.
            bots: The bots, by seat. People have the other seats.
        """
        game = start.copy()
        while True:
            try:
                return self._play_on(game, bots)
            except Undo:
                game = self._take_back(game)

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

    def _take_back(self, game: Game) -> Game:
        """Go back to just before the person's last choice, save the match, and return it."""
        assert self.review
        number = self.review.last_choice(game, game.turn or 0) or 1
        earlier = game.at(number - 1)
        self.review.go_back(earlier)
        self.on_move(earlier)
        self.review.save()
        return earlier

    def reset(self, game: Game) -> None:
        """Start to show a game, from the deal of its present round.

        Args:
            game: The match as it stands.
        """
        self.on_move(game)
        seats = self.seats or seats_for(game.rules.players, self.human_seat)
        people = []
        if self.human_seat is not None:
            people = [index for index, seat in enumerate(seats) if seat.is_person or index == self.human_seat]
        self._audience = Audience(seats, people, self.label)
        self._chosen.clear()
        self._show_opening(game, self._audience.begin(game))

    def show(self, game: Game, events: Sequence[Event]) -> None:
        """Show a move that has just been made.

        Args:
            game: The match after the move.
            events: What `Game.play` returned for it.
        """
        self.on_move(game)
        self._show_move(game, self._audience_of(game).follow(game, events))

    def ask(self, game: Game) -> Move:
        """Ask the person whose turn it is for a move.

        A person chooses the whole of a return, a gift, a discard or a bomb at once. The calls that follow
        return the rest of its moves without asking again.

        Args:
            game: The match, with a person to move.

        Returns:
            Their move, which is legal and not yet made.
        """
        audience = self._audience_of(game)
        if not self._chosen:
            self._chosen.extend(self._ask_for_plan(game, audience))
        return self._chosen.popleft()

    def wait_for(self, work: Callable[[], Result]) -> Result:
        """Do slow work, such as an agent's thinking, and return its result."""
        return work()

    def _ask_for_plan(self, game: Game, audience: Audience) -> Plan:
        seat = game.turn or 0
        choice = Choice(game.view(seat), audience.scene.names)
        # On a shared screen, an automatic pass would show the others that it was forced.
        if choice.forced and self.settings.auto_pass and not audience.shared:
            self._show_forced_pass(audience.scene)
            return choice.passing

        is_handed_over = audience.covered
        if is_handed_over:
            self._wait_for_taker(audience.scene)
            audience.hand_to(seat)
        on_hint = partial(self._count_hint, game) if self.hints else None
        can_undo = bool(self.undo and self.review and self.review.last_choice(game, seat))
        self.aids = Aids(on_hint, can_undo)
        return self._choose(audience.scene, choice, is_handed_over)

    def _count_hint(self, game: Game) -> None:
        """Record that the coming move had a hint, so that it does not count towards the accuracy."""
        review = self.review
        number = len(game.moves) + 1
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
    def settings(self) -> Settings:
        """The person's settings."""

    @abstractmethod
    def _show_opening(self, game: Game, scenes: list[Scene]) -> None:
        """Show the round so far."""

    @abstractmethod
    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        """Show a move. It has a scene for each event, and then one that waits for the next move."""

    @abstractmethod
    def _show_forced_pass(self, scene: Scene) -> None:
        """Tell the person that they must pass, before the pass is made for them."""

    @abstractmethod
    def _wait_for_taker(self, scene: Scene) -> None:
        """Wait until the person who is to move has the shared screen."""

    @abstractmethod
    def _choose(self, scene: Scene, choice: Choice, is_handed_over: bool) -> Plan:
        """Ask the person for the moves of one decision. `is_handed_over` if they just took the screen."""
