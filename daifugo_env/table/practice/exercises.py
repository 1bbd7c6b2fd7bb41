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
    key: str  # in `Settings.practised`
    label: str
    question: str
    game: Game  # at the decision
    seats: tuple[Seat, ...]
    answer: Plan
    judge: Callable[[Plan], Ranking]  # which has that move in it
    played: Option | None = None  # in the match, if it comes from one
    comes_back: bool = True  # so that a later first try counts too


class Mistake(NamedTuple):
    key: str  # in `Settings.practised`
    loss: float
    round: Round
    decision: Decision


def mistakes(library: Library, settings: Settings) -> Iterator[Exercise]:
    """Yield the first seat's marked moves that it has not yet put right, from the newest match on."""
    for summary in library.summaries():
        if not (isinstance(summary, Summary) and any(summary.lost)):
            continue
        with suppress(BadFileError, OSError):  # which the page of matches reports
            review = library.open(summary.path)[1]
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
    """Judge each mistake again, since an earlier release may have marked what this one does not."""
    for key, _, round, (view, played, number) in found:
        ranking = rank(view, SEARCH, played)
        option = option_for(ranking, played)
        if not option.grade:
            continue
        question = tr(
            "In the match you chose “{move}” ({grade}). Find a better move.",
            move=Choice(view).name(played),
            grade=tr(GRADE_NAMES[option.grade]).lower(),
        )
        game = round.game.at(number - round.before - 1)
        judge = partial(rank, view, SEARCH)
        label = tr("Practice: your mistakes")
        yield Exercise(key, label, question, game, review.seats, ranking[0].plan, judge, option)
