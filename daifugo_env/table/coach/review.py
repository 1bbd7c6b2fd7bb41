"""The review of a match: a ranking for each decision, worked out in a thread behind the table."""

import threading
from collections.abc import Callable, Mapping
from copy import copy
from typing import NamedTuple

from ...match.game import Game
from ..scenes.scene import Seat
from ..warmup import NETWORK_STEP, SEARCH, SEARCH_STEP, Warmup, warm_up
from .ranking import Option, Ranking, option_for, rank, shown
from .rounds import Decision, Helped, Round, rounds_of

LATEST = 10  # rounds that are reviewed unasked
POLL_SECONDS = 0.1  # between looks at the queue, while the thread waits for the coach to compile
PARTING_SECONDS = 1  # that `stop` waits for the thread


class Account(NamedTuple):
    """Where a round's points came from. They are counted from the table's average."""

    deal: float  # as expected at the seat's first turn, with the best play
    mistakes: float  # what the marked moves cost, as a negative number
    result: float | None  # None until the round is over


class Review:
    """A match's decisions with their rankings, which a thread fills in as they are asked for.

    Attributes:
        game: A copy of the match, as far as the review has followed it.
        seats: Who sits in each seat.
        bots: The bots' names, by seat.
        people: The seats in which people sit.
        rankings: Each judged decision's ranking, by the number of its first move in the match.
        helped: The moves at which the first seat had a hint or an undo.
        judged: A count that grows whenever a ranking is added or replaced.
        save: Called when a round's review is complete.
    """

    def __init__(self, game: Game, seats: tuple[Seat, ...], bots: Mapping[int, str] | None = None) -> None:
        self.game = game.copy()
        self.seats = seats
        self.bots = bots or {}
        self.people = [index for index, seat in enumerate(seats) if seat.is_person]
        self.rankings: dict[int, Ranking] = {}
        self.helped = Helped()
        self.judged = 0
        self.save: Callable[[], None] = lambda: None
        self._rounds = rounds_of(game)
        self._wanted: list[tuple[Round, int]] = []  # each round with a seat, the most urgent first
        self._queueing = threading.Lock()
        self._judging = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopped = False

    @property
    def rounds(self) -> list[Round]:
        """The rounds that may be shown. Among friends, one that is under way would give a hand away."""
        alone = len(self.people) <= 1
        return [round for round in self._rounds if round.order or (alone and round.numbers)]

    @property
    def is_busy(self) -> bool:
        """Whether the thread still has rounds to judge."""
        return bool(self._wanted)

    def follow(self, game: Game) -> None:
        """Catch up with the match, and start on the people's latest rounds."""
        rounds = rounds_of(game, self._rounds)
        self.game = game.copy()
        self._rounds = rounds
        # The last round is usually under way, so one more than `LATEST` is looked at.
        finished = [round for round in rounds[-LATEST - 1 :] if round.order]
        for round in finished:
            for seat in reversed(self.people):
                self.ask_for(round, seat)

    def last_choice(self, game: Game, seat: int) -> int | None:
        """Return the number of the seat's latest move in the round under way that was not forced, if any."""
        under_way = rounds_of(game, self._rounds)[-1]
        unforced = [each.number for each in under_way.decisions(seat) if len(each.view.legal_actions()) > 1]
        return max(unforced, default=None)

    def go_back(self, game: Game) -> None:
        """Go back to an earlier move of the round under way, and forget the rankings of later ones."""
        made = len(game.moves)
        with self._queueing:
            self._wanted = [(round, seat) for round, seat in self._wanted if round.order]
            self.rankings = {number: ranking for number, ranking in self.rankings.items() if number <= made}
        self.helped = self.helped.back_to(made + 1)
        self.follow(game)

    def snapshot(self) -> "Review":
        """Return a copy whose answers agree with each other, while the thread works on in this one."""
        # The rankings are copied first, so that the copy's game has every move that they name.
        rankings = self.rankings.copy()
        snapshot = copy(self)
        snapshot.rankings = rankings
        return snapshot

    def played(self, decision: Decision) -> Option | None:
        """Return the option that was played at a decision, or None until the search has judged it."""
        ranking = self.rankings.get(decision.number)
        return option_for(ranking, decision.played) if ranking and ranking[0].places else None

    def progress(self, round: Round, seat: int) -> float:
        """Return the share of a seat's decisions in a round that the search has judged."""
        done = [self.played(decision) is not None for decision in round.decisions(seat)]
        return sum(done) / len(done) if done else 1

    def losses(self, seat: int, helped: bool = False) -> list[float]:
        """List the costs of the real choices, judged so far, that the seat made without help, or with it."""
        losses = []
        for round in filter(self._has_rankings, self.rounds):
            for decision in round.decisions(seat):
                option = self.played(decision)
                if not option:
                    continue
                is_real_choice = len(shown(self.rankings[decision.number], decision.played)) > 1
                if is_real_choice and self.helped.spoils(round, decision.number) == helped:
                    losses.append(option.loss)
        return losses

    def account(self, round: Round, seat: int) -> Account | None:
        """Split a seat's points for a round. Return None if it had no turn, or not all are judged yet."""
        if not self._has_rankings(round):
            return None
        decisions = round.decisions(seat)
        if not decisions or self.progress(round, seat) < 1:
            return None

        points = self.game.rules.points
        average = sum(points) / len(points)
        best_at_first = self.rankings[decisions[0].number][0]
        expected = sum(chance * gain for chance, gain in zip(best_at_first.places, points, strict=True))
        lost = sum(option.loss for option in map(self.played, decisions) if option and option.grade)
        result = points[round.order.index(seat)] - average if round.order else None
        return Account(deal=expected - average, mistakes=-lost, result=result)

    def ask_for(self, round: Round, seat: int) -> None:
        """Have the thread judge a seat's round, ahead of all that was asked before. This returns at once."""
        with self._queueing:
            self._wanted = list(dict.fromkeys([(round, seat), *self._wanted]))
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="daifugo-review", daemon=True)
                self._thread.start()

    def complete(self, round: Round, seat: int, coach: str = SEARCH) -> None:
        """Judge a seat's round now, in the caller's thread."""
        while self._judge_next(round, seat, coach):
            pass

    def stop(self) -> None:
        """Tell the thread to stop, and wait a moment for it."""
        self._stopped = True
        thread = self._thread  # The thread clears this attribute as it ends, so it is read only once.
        if thread:
            thread.join(PARTING_SECONDS)

    def _has_rankings(self, round: Round) -> bool:
        """Return whether any of a round is judged. This is far quicker than finding its decisions."""
        return any(number in self.rankings for number in round.numbers)

    def _work(self) -> None:
        """Judge one decision at a time with the strongest coach that is ready, until nothing is wanted."""
        warmup = warm_up(self.game.rules)
        while wanted := self._still_wanted():
            has_judged = warmup.done >= NETWORK_STEP and self._judge_most_urgent(wanted, warmup)
            if not has_judged:
                warmup.wait(SEARCH_STEP, POLL_SECONDS)

    def _still_wanted(self) -> list[tuple[Round, int]]:
        """Drop what is done from the queue, and return the rest. If none is left, the thread must end."""
        with self._queueing:
            if self._stopped:
                self._wanted = []
            self._wanted = [(round, seat) for round, seat in self._wanted if self.progress(round, seat) < 1]
            if not self._wanted:
                self._thread = None
            return self._wanted

    def _judge_most_urgent(self, wanted: list[tuple[Round, int]], warmup: Warmup) -> bool:
        """Judge one decision of the first round that the coach can add to. Return whether there was one."""
        for round, seat in wanted:
            is_still_wanted = (round, seat) in self._wanted  # An undo may have dropped it meanwhile.
            if is_still_wanted and self._judge_next(round, seat, warmup.coach):
                return True
        return False

    def _judge_next(self, round: Round, seat: int, coach: str) -> bool:
        """Judge one more of a seat's decisions. Return False if this coach has nothing left to add."""
        with self._judging:
            # `go_back` replaces the dictionary, and so drops a ranking that was still being worked out.
            rankings = self.rankings
            for view, played, number in round.decisions(seat):
                known = rankings.get(number)
                is_quick_look = known and not known[0].places
                if not known or (is_quick_look and coach == SEARCH):
                    rankings[number] = rank(view, coach, played)
                    self.judged += 1
                    if self.progress(round, seat) == 1:
                        self.save()
                    return True
        return False
