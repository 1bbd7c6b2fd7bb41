"""The shipped puzzles that have one clear answer, from easy to hard, and one for each day."""

from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from ...bots import load_bot
from ...core.moves import Move
from ...puzzles.sets import SHIPPED, Puzzle, shipped_set
from ..coach.ranking import Ranking, analysed, best_of, without_suits
from ..saves.settings import Settings
from ..scenes.choice import Plan
from ..scenes.scene import named_seats
from ..text.language import mark, tr
from .exercises import Exercise

LEVELS = {"beginner": mark("Beginner"), "intermediate": mark("Intermediate"), "advanced": mark("Advanced")}
SOLVERS = {"beginner": "normal-v1", "intermediate": "selfplay-v1"}  # neither solves the advanced ones
LEAST_COST, CLEAR = 0.15, 3  # of any other move: in points, and in standard errors
DAYS = 100  # before a day's puzzle comes again
_loaded = cache(shipped_set)


class Listed(NamedTuple):
    level: str
    name: str
    puzzle: Puzzle

    @property
    def key(self) -> str:
        return f"puzzle {self.level} {self.name}"


def at_level(level: str, settings: Settings) -> Iterator[Exercise]:
    """The new ones, and then those that were not solved at the first try."""
    label = tr("Practice: {level}", level=tr(LEVELS[level]))
    for state in (None, False):
        for each in listed():
            if each.level == level and settings.practised.get(each.key) is state:
                yield _exercise(each.puzzle, each.key, label)


def of_the_day(day: date) -> Iterator[Exercise]:
    """The hardest of that day's share of the sets."""
    share = listed(slice(day.toordinal() % DAYS, None, DAYS))
    hardest = max(share, key=lambda each: ([*LEVELS].index(each.level), len(each.puzzle.points)))
    yield _exercise(hardest.puzzle, day_key(day), tr("Practice: today"))


def day_key(day: date) -> str:
    return f"daily {day}"


def listed(share: slice = slice(None)) -> Iterator[Listed]:
    """Those under the standard rules come first."""
    solvers = {level: load_bot(name) for level, name in SOLVERS.items()}
    for name in SHIPPED:
        for number in range(len(puzzles := _loaded(name)))[share]:
            if is_clear(puzzle := puzzles[number]):
                solved = (level for level, bot in solvers.items() if _is_answer(puzzle, bot.act(puzzle.view)))
                yield Listed(next(solved, "advanced"), f"{name} {number}", puzzle)


def is_clear(puzzle: Puzzle) -> bool:
    """Whether it asks for a play, and every move of other ranks than the best is surely much worse."""
    others = [move for move in puzzle.points if not _is_answer(puzzle, move)]
    costly = (puzzle.loss(move) > max(LEAST_COST, CLEAR * puzzle.loss_error(move)) for move in others)
    return puzzle.view.phase == "play" and bool(others) and all(costly)


def _is_answer(puzzle: Puzzle, move: Move) -> bool:
    return without_suits((move,)) == without_suits((puzzle.best,))


def _exercise(puzzle: Puzzle, key: str, label: str) -> Exercise:
    view = puzzle.view
    seats, question = named_seats(view.rules.players, view.seat), tr("Find the best move.")
    return Exercise(key, label, question, view.sample_game(0), seats, (puzzle.best,), partial(_judge, puzzle))


def _judge(puzzle: Puzzle, played: Plan) -> Ranking:
    """The costs are the set's, from its deeper analysis. The chances and the lines are worked out now."""
    options = [
        option._replace(loss=puzzle.loss(option.plan[0]), error=puzzle.loss_error(option.plan[0]))
        for option in analysed(puzzle.view, (puzzle.best,), played)
    ]
    return best_of(sorted(options, key=lambda option: option.loss), played)
