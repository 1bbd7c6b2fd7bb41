"""From a bot to its report: its answers, the yardsticks' beside them, and a kind for each loss."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace

from .._support.files import StrPath
from ..arena.play.run import Run
from ..arena.play.sides import Side
from ..arena.results import Identity
from ..bots.loading import latest_name
from ..puzzles import PuzzleScore, PuzzleSet, load_puzzles
from ..puzzles.results import Answer
from ..puzzles.scoring import own_scores, score_side
from ..runners.seating import Player, Weighted
from .mistakes import NAMED, SLIGHT, Mistake, mistake_in
from .results import Exhibit, Report
from .yardsticks import REFERENCE, yardstick_answers

WORST = 6  # how many of the costliest decisions are drawn, whatever their kind


def make_report(
    bot: Player | Weighted,
    puzzles: StrPath | PuzzleSet = "standard",
    *,
    count: int | None = None,
    seed: int = 0,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    progress: bool = False,
) -> Report:
    """Put a set of puzzles to a bot, and find what it does wrong.

    Args:
        bot: Any agent: a name, a file, a factory, an object or a function.
        puzzles: `standard`, `house`, or a set from `make_puzzles` or its file.
        count: How many puzzles to ask, from the start of the set. None stands for all.
        seed: Fixes the bot's random choices.
        name: What the report calls the bot, in place of its own name.
        workers: How many processes ask the bot. The report is the same for any number.
        executor: Runs that work, in place of `workers`.
        progress: Whether to show progress bars.

    Returns:
        The report, which `save` writes as HTML.

    Raises:
        ValueError: If the bot, the set or an argument cannot be used.
        BotError: If the bot raises or moves illegally. Its `result` is the score so far.

    Example:
        >>> report = make_report("easy-v1", count=100)
        >>> list(report.by_mistake)[0]  # the costliest kind
        'Spends a top card early'
        >>> report.score.loss.mean > report.yardsticks["selfplay-v1"].loss.mean
        True
    """
    puzzles = load_puzzles(puzzles)
    side = Side(bot, name)
    run = Run(workers, executor, None, progress)
    return report_on(score_side(side, puzzles, count, seed, run), side, puzzles, run)


def report_on(score: PuzzleScore, side: Side, puzzles: PuzzleSet, run: Run) -> Report:
    """Return the report on a side's score, which may be of a run that stopped early."""
    numbers = [each.puzzle for each in score.answers]
    yardsticks = {}
    for bot, answers in yardstick_answers(puzzles, max(numbers) + 1, run.progress).items():
        to_the_same = tuple(answers[number] for number in numbers)
        yardsticks[bot] = replace(score, bot=Identity(bot), seed=0, answers=to_the_same, replies=None)
    with run.counting("Reasons", 2 * len(numbers)) as advance:
        mistakes = _mistakes_among(score.answers, puzzles, advance)
        reference = _mistakes_among(yardsticks[REFERENCE].answers, puzzles, advance)
    exhibits = tuple(_exhibit(each, side, puzzles, score) for each in _worth_drawing(mistakes))
    return Report(_versioned_name(side), score, yardsticks, mistakes, reference, exhibits)


def _mistakes_among(
    answers: Sequence[Answer], puzzles: PuzzleSet, advance: Callable[[int], None]
) -> tuple[Mistake, ...]:
    mistakes = []
    for answer in answers:
        if answer.loss:
            puzzle = puzzles[answer.puzzle]
            mistakes.append(mistake_in(answer.puzzle, puzzle, puzzle.view.check(answer.move)))
        advance(1)
    return tuple(mistakes)


def _worth_drawing(mistakes: Sequence[Mistake]) -> list[Mistake]:
    """Return the worst few, and the worst of each named kind that is not among them."""
    clear = sorted((each for each in mistakes if each.kind != SLIGHT), key=lambda each: -each.loss)
    drawn = clear[:WORST]
    for mistake in clear[WORST:]:
        if mistake.kind in NAMED and all(each.kind != mistake.kind for each in drawn):
            drawn.append(mistake)
    return drawn


def _exhibit(mistake: Mistake, side: Side, puzzles: PuzzleSet, score: PuzzleScore) -> Exhibit:
    scores = own_scores(side, puzzles, score, mistake.puzzle)
    # A bot whose luck no seed fixes may score otherwise when it is asked again.
    if scores and scores[mistake.move] < max(scores.values()):
        scores = {}
    return Exhibit(mistake, puzzles[mistake.puzzle], scores)


def _versioned_name(side: Side) -> str:
    """Return the side's public name. A bare `easy` moves to each new version, so it becomes `easy-v1`."""
    is_own_name = side.public_name == side.pool.members[0].source  # and not one that the caller chose
    return latest_name(side.public_name) if is_own_name else side.public_name
