"""The review of a match: a ranking for each decision, worked out in a thread behind the table."""

import threading
from collections.abc import Callable, Mapping
from copy import copy
from typing import NamedTuple

from ...match.game import Game
from ..scenes.scene import Seat
from ..warmup import NETWORK_STEP, SEARCH, SEARCH_STEP, warm_up
from .ranking import Option, Ranking, option_for, rank, shown
from .rounds import Decision, Helped, Round, rounds_of

LATEST = 10  # rounds that are reviewed unasked
POLL_SECONDS = 0.1
PARTING_SECONDS = 1


class Account(NamedTuple):
    """Where a round's points came from. They are counted from the table's average."""

    deal: float  # as expected at the seat's first turn, with the best play
    mistakes: float
    result: float | None  # None until the round is over


class Review:
    def __init__(self, game: Game, seats: tuple[Seat, ...], bots: Mapping[int, str] | None = None) -> None:
        self.game, self.seats, self.bots = game.copy(), seats, bots or {}
        self.people = [index for index, seat in enumerate(seats) if seat.is_person]
        self.rankings: dict[int, Ranking] = {}  # by the number of the move
        self.helped = Helped()
        self.judged = 0  # it grows whenever they change
        self.save: Callable[[], None] = lambda: None  # called when a round's review is complete
        self._rounds = rounds_of(game)
        self._wanted: list[tuple[Round, int]] = []  # each with a seat, the most urgent first
        self._queueing, self._judging = threading.Lock(), threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopped = False

    @property
    def rounds(self) -> list[Round]:
        """Those that may be shown. One that is under way would show a person's hand to the others."""
        alone = len(self.people) <= 1
        return [round for round in self._rounds if round.order or (alone and round.numbers)]

    @property
    def is_busy(self) -> bool:
        return bool(self._wanted)

    def follow(self, game: Game) -> None:
        """Catch up with the match, and start on the people's latest rounds."""
        self.game, self._rounds = game.copy(), rounds_of(game, self._rounds)
        for round in [round for round in self._rounds[-LATEST - 1 :] if round.order]:
            for seat in reversed(self.people):
                self.ask_for(round, seat)

    def last_choice(self, game: Game, seat: int) -> int | None:
        """The number of the seat's latest move in the round under way that was not forced."""
        decisions = rounds_of(game, self._rounds)[-1].decisions(seat)
        return max((each.number for each in decisions if len(each.view.legal_actions()) > 1), default=None)

    def go_back(self, game: Game) -> None:
        """To an earlier move of the round under way."""
        made = len(game.moves)
        with self._queueing:
            self._wanted = [each for each in self._wanted if each[0].order]
            self.rankings = {number: each for number, each in self.rankings.items() if number <= made}
        self.helped = self.helped.back_to(made + 1)
        self.follow(game)

    def snapshot(self) -> "Review":
        """For whoever asks several things, and needs answers that agree while the thread works on."""
        rankings = self.rankings.copy()
        still = copy(self)  # second, so that its game has every move that they name
        still.rankings = rankings
        return still

    def played(self, decision: Decision) -> Option | None:
        """None until the search has been over it."""
        ranking = self.rankings.get(decision.number)
        return option_for(ranking, decision.played) if ranking and ranking[0].places else None

    def progress(self, round: Round, seat: int) -> float:
        """The share of the decisions that the search has been over."""
        done = [self.played(decision) is not None for decision in round.decisions(seat)]
        return sum(done) / len(done) if done else 1

    def losses(self, seat: int, helped: bool = False) -> list[float]:
        """List the costs of the real choices, judged so far, that the seat made without help, or with it."""
        return [
            option.loss
            for round in self.rounds
            if any(number in self.rankings for number in round.numbers)
            for each in round.decisions(seat)
            if (option := self.played(each)) and shown(self.rankings[each.number], each.played)[1:]
            if self.helped.spoils(round, each.number) == helped
        ]

    def account(self, round: Round, seat: int) -> Account | None:
        if not any(number in self.rankings for number in round.numbers):  # far quicker than what follows
            return None
        decisions, points = round.decisions(seat), self.game.rules.points
        if not decisions or self.progress(round, seat) < 1:
            return None
        average, chances = sum(points) / len(points), self.rankings[decisions[0].number][0].places
        return Account(
            sum(chance * gain for chance, gain in zip(chances, points, strict=True)) - average,
            -sum(option.loss for option in map(self.played, decisions) if option and option.grade),
            points[round.order.index(seat)] - average if round.order else None,
        )

    def ask_for(self, round: Round, seat: int) -> None:
        """It returns at once. What was asked for last is done first."""
        with self._queueing:
            self._wanted = list(dict.fromkeys([(round, seat), *self._wanted]))
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="daifugo-review", daemon=True)
                self._thread.start()

    def complete(self, round: Round, seat: int, coach: str = SEARCH) -> None:
        """Do it now, in this thread."""
        while self._judge_next(round, seat, coach):
            pass

    def stop(self) -> None:
        self._stopped = True
        if thread := self._thread:
            thread.join(PARTING_SECONDS)

    def _work(self) -> None:
        warmup = warm_up(self.game.rules)
        while wanted := self._still_wanted():
            ready = warmup.done >= NETWORK_STEP
            still = (each for each in wanted if each in self._wanted)
            if not (ready and any(self._judge_next(*each, warmup.coach) for each in still)):
                warmup.wait(SEARCH_STEP, POLL_SECONDS)

    def _still_wanted(self) -> list[tuple[Round, int]]:
        with self._queueing:
            self._wanted = [each for each in self._wanted if not self._stopped and self.progress(*each) < 1]
            if not self._wanted:
                self._thread = None
            return self._wanted

    def _judge_next(self, round: Round, seat: int, coach: str) -> bool:
        """False if this coach has nothing left to add."""
        with self._judging:
            rankings = self.rankings  # `go_back` replaces them, and so drops what was under way
            for view, played, number in round.decisions(seat):
                known = rankings.get(number)
                if not known or (coach == SEARCH and not known[0].places):
                    rankings[number] = rank(view, coach, played)
                    self.judged += 1
                    if self.progress(round, seat) == 1:
                        self.save()
                    return True
        return False
