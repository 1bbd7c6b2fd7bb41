"""A position to find the best move in: a puzzle, or one of the person's own mistakes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..._support.files import BadFileError
from ...match.game import Game
from ..coach.ranking import Ranking, option_for, rank
from ..coach.remarks import GRADE_NAMES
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


def mistakes(library: Library, settings: Settings) -> Iterator[Exercise]:
    """The first seat's marked moves that it has not yet put right, from the newest match on."""
    for summary in library.summaries():
        if not (isinstance(summary, Summary) and any(summary.lost)):
            continue
        with suppress(BadFileError, OSError):  # which the page of matches reports
            review = library.open(summary.path)[1]
            for round in review.rounds:
                for decision in round.decisions(HUMAN_SEAT):
                    (view, played, number), option = decision, review.played(decision)
                    key = f"mistake {summary.started:%Y-%m-%d-%H%M%S} {number}"
                    if not (option and option.grade) or settings.practised.get(key):
                        continue
                    # An earlier release may have marked what this one does not.
                    ranking = rank(view, SEARCH, played)
                    if grade := option_for(ranking, played).grade:
                        question = tr(
                            "In the match you chose: {move}. {grade}. Find a better move.",
                            move=Choice(view).name(played),
                            grade=tr(GRADE_NAMES[grade]),
                        )
                        game, judge = round.game.at(number - round.before - 1), partial(rank, view, SEARCH)
                        yield Exercise(
                            key,
                            tr("Practice: your mistakes"),
                            question,
                            game,
                            review.seats,
                            ranking[0].plan,
                            judge,
                        )
