"""A position to find the best move in: a puzzle, or one of the person's own mistakes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import NamedTuple

from ..._support.files import BadFileError
from ...match.game import Game
from ..coach.ranking import Option, Ranking, option_for, rank
from ..coach.remarks import GRADE_NAMES
from ..coach.review import Review
from ..coach.rounds import Decision, Round
from ..saves.library import Library, Summary
from ..saves.match import HUMAN_SEAT
from ..saves.settings import Settings
from ..scenes.choice import Choice, Plan
from ..scenes.scene import Seat
from ..text.language import tr
from ..warmup import SEARCH


class Exercise(NamedTuple):
    """A position in which the person is asked for the best move.

    Attributes:
        key: Its name in `Settings.practised`.
        label: What the table is called while it is shown.
        question: What the person is asked.
        game: The game at the decision.
        seats: Who sits in each seat.
        answer: The best move.
        judge: Given the move that was tried, it returns a ranking that has that move in it.
        played: The move that was made in the match, if it comes from one.
        comes_back: Whether it is set again until it is solved, so that a later first try counts too.
    """

    key: str
    label: str
    question: str
    game: Game
    seats: tuple[Seat, ...]
    answer: Plan
    judge: Callable[[Plan], Ranking]
    played: Option | None = None
    comes_back: bool = True


class Mistake(NamedTuple):
    """A marked move in one of the person's matches."""

    key: str  # its name in `Settings.practised`
    loss: float
    round: Round
    decision: Decision


def mistakes(library: Library, settings: Settings) -> Iterator[Exercise]:
    """Yield the first seat's marked moves that it has not yet put right, from the newest match on."""
    for summary in library.summaries():
        if not (isinstance(summary, Summary) and any(summary.lost)):
            continue
        with suppress(BadFileError, OSError):  # The page of matches reports these.
            _, review = library.open(summary.path)
            yield from exercises_of(review, open_mistakes(review, summary.started, settings))


def open_mistakes(review: Review, started: datetime, settings: Settings) -> list[Mistake]:
    """List one match's marked moves that the first seat has not yet put right, as they were made."""
    found = []
    for round in review.rounds:
        for decision in round.decisions(HUMAN_SEAT):
            option = review.played(decision)
            key = f"mistake {started:%Y-%m-%d-%H%M%S} {decision.number}"
            if option and option.grade and not settings.practised.get(key):
                found.append(Mistake(key, option.loss, round, decision))
    return found


def exercises_of(review: Review, found: list[Mistake]) -> Iterator[Exercise]:
    """Yield an exercise for each of these mistakes that is still marked.

    Each is judged again, since an earlier release may have marked what this one does not.
    """
    for mistake in found:
        view, played, number = mistake.decision
        ranking = rank(view, SEARCH, played)
        option = option_for(ranking, played)
        if not option.grade:
            continue
        question = tr(
            "In the match you chose “{move}” ({grade}). Find a better move.",
            move=Choice(view).name(played),
            grade=tr(GRADE_NAMES[option.grade]).lower(),
        )
        earlier_moves = number - 1 - mistake.round.before  # in its round
        yield Exercise(
            key=mistake.key,
            label=tr("Practice: your mistakes"),
            question=question,
            game=mistake.round.game.at(earlier_moves),
            seats=review.seats,
            answer=ranking[0].plan,
            judge=partial(rank, view, SEARCH),
            played=option,
        )
