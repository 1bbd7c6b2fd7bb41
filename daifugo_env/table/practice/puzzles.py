"""The shipped puzzles that have one clear answer, from easy to hard, and one for each day."""

from collections.abc import Iterator
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from ...bots import Bot, load_bot
from ...core.moves import Move
from ...core.rules import Rules
from ...match.sampling import any_game_for
from ...match.summary import in_force
from ...puzzles.sets import SHIPPED, Puzzle, shipped_set
from ..coach.ranking import Ranking, analysed, best_of, without_suits
from ..saves.settings import Settings
from ..scenes.choice import Plan
from ..scenes.scene import named_seats
from ..text.glossary import HOUSE_RULES, PRESET_NOTES
from ..text.language import mark, tr
from ..text.words import joined, rule_name
from .exercises import Exercise

LEVELS = {"beginner": mark("Beginner"), "intermediate": mark("Intermediate"), "advanced": mark("Advanced")}
# A puzzle has the first level whose bot solves it. One that neither solves is advanced.
SOLVERS = {"beginner": "normal-v1", "intermediate": "selfplay-v1"}
# An answer is clear if any other move costs more than this many points, and this many standard errors.
LEAST_COST = 0.15
CLEAR = 3
MOST_NAMED = 8  # house rules that a question lists by name


class Listed(NamedTuple):
    """A shipped puzzle that the table offers."""

    level: str  # one of `LEVELS`
    name: str  # its set, and its number there
    puzzle: Puzzle

    @property
    def key(self) -> str:
        """Its name in `Settings.practised`."""
        return f"puzzle {self.level} {self.name}"

    @property
    def is_wide(self) -> bool:
        """Whether it has more than two moves that differ in more than their suits."""
        return len({without_suits((move,)) for move in self.puzzle.points}) > 2


def at_level(level: str, settings: Settings) -> Iterator[Exercise]:
    """Yield the new puzzles, and then those that were not solved at the first try."""
    label = tr("Practice: {level}", level=tr(LEVELS[level]))
    puzzles = in_order(level)
    for each in puzzles:
        if each.key not in settings.practised:
            yield _exercise(each.puzzle, each.key, label)
    # These include any that the person has only just failed.
    for each in puzzles:
        if settings.practised.get(each.key) is False:
            yield _exercise(each.puzzle, each.key, label)


def in_order(level: str) -> list[Listed]:
    """List a level's puzzles. A beginner's begin with a wide choice, under the plainest rules."""
    found = [each for each in listed() if each.level == level]
    if level == "beginner":
        presets = list(PRESET_NOTES)
        found.sort(key=lambda each: (not each.is_wide, presets.index(each.puzzle.view.rules.name)))
    return found


def of_the_day(day: date) -> Iterator[Exercise]:
    """Yield the day's one puzzle. Those that are past a beginner's and have a wide choice take turns."""
    fitting = [each for each in listed() if each.level != "beginner" and each.is_wide]
    puzzle = fitting[day.toordinal() % len(fitting)].puzzle
    yield _exercise(puzzle, day_key(day), tr("Practice: today"))._replace(comes_back=False)


def day_key(day: date) -> str:
    """Return the name of a day's puzzle in `Settings.practised`."""
    return f"daily {day}"


@cache
def listed() -> list[Listed]:
    """List the puzzles that have one clear answer. Those under the standard rules come first."""
    solvers = {level: load_bot(name) for level, name in SOLVERS.items()}
    found = []
    for name in SHIPPED:
        for number, puzzle in enumerate(shipped_set(name)):
            if is_clear(puzzle):
                found.append(Listed(_level_of(puzzle, solvers), f"{name} {number}", puzzle))
    return found


def is_clear(puzzle: Puzzle) -> bool:
    """Return whether it asks for a play, and any move of other ranks than the best is surely much worse."""
    others = [move for move in puzzle.points if not _is_answer(puzzle, move)]
    if puzzle.view.phase != "play" or not others:
        return False
    return all(puzzle.loss(move) > max(LEAST_COST, CLEAR * puzzle.loss_error(move)) for move in others)


def _level_of(puzzle: Puzzle, solvers: dict[str, Bot]) -> str:
    for level, bot in solvers.items():
        if _is_answer(puzzle, bot.act(puzzle.view)):
            return level
    return "advanced"


def _is_answer(puzzle: Puzzle, move: Move) -> bool:
    return without_suits((move,)) == without_suits((puzzle.best,))


def _exercise(puzzle: Puzzle, key: str, label: str) -> Exercise:
    view = puzzle.view
    seats = named_seats(view.rules.players, view.seat)
    question = joined([tr("Find the best move."), _rules_in_words(view.rules)])
    game = any_game_for(view, 0)
    return Exercise(key, label, question, game, seats, answer=(puzzle.best,), judge=partial(_judge, puzzle))


def _rules_in_words(rules: Rules) -> str:
    names = [
        rule_name(rule) for field, rule in HOUSE_RULES.items() if rule.is_switch and in_force(rules, field)
    ]
    if not names:
        return tr("Only the basic rules apply.")
    if len(names) > MOST_NAMED:
        return tr("This table has {count} house rules, which Help explains.", count=len(names))
    return tr("House rules: {names}.", names=tr(", ").join(names))


def _judge(puzzle: Puzzle, played: Plan) -> Ranking:
    """Rank the moves by the set's costs, from its deeper analysis. Their chances are worked out now."""
    options = []
    for option in analysed(puzzle.view, (puzzle.best,), played):
        move = option.plan[0]
        options.append(option._replace(loss=puzzle.loss(move), error=puzzle.loss_error(move)))
    return best_of(sorted(options, key=lambda option: option.loss), played)
