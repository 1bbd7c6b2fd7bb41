"""Putting a set's puzzles to bots. Each puzzle gets a new copy of the bot, as each arena match does."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeVar

import numpy as np

from .._support.arguments import as_count
from .._support.files import StrPath
from .._support.seeds import as_seed, derive_seed
from ..arena.play.deals import Failure, text_bots
from ..arena.play.run import Run, file_name, total_replies, versions
from ..arena.play.sides import Side, told_apart
from ..bots.base import BatchBot
from ..core.moves import Move, move_of
from ..match.sampling import any_game_for
from ..match.view import View
from ..runners.contract import BotFailure, first_episode
from ..runners.copies import global_generators_seeded
from ..runners.seating import Player, Weighted
from ..text.bot import TextBot, Transcript
from ..text.question import NO_REPLIES, Replies
from .results import Answer, PuzzleComparison, PuzzleResult, PuzzleScore, Source
from .sets import PuzzleSet, load_puzzles

R = TypeVar("R", bound=PuzzleResult)


def score_puzzles(
    bot: Player | Weighted,
    puzzles: StrPath | PuzzleSet = "standard",
    *,
    count: int | None = None,
    seed: int = 0,
    name: str | None = None,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> PuzzleScore:
    """Put a set of puzzles to a bot, and return what it lost on them.

    Args:
        bot: Any agent that `arena` takes: a name, a file, a factory, an object, a function or a pool.
        puzzles: `standard`, `house`, or a set from `make_puzzles` or its file.
        count: How many puzzles to ask, from the start of the set. None stands for all.
        seed: Fixes the bot's random choices.
        name: What the result calls the bot.
        workers: How many processes ask. The result is the same for any number.
        executor: Runs that work in place of `workers`, and is left open.
        records: A folder in which to save a language model's transcripts.
        progress: Whether to show a bar on standard error.

    Returns:
        The bot's score, with every answer.

    Raises:
        ValueError: If the bot, the set or an argument cannot be used.
        BotError: If the bot raises or moves illegally. Its `result` holds the answers so far.
        Interrupted: On Ctrl-C. It is a `KeyboardInterrupt`, and has the same `result`.

    Example:
        >>> score = score_puzzles("heuristic-v0", "standard", count=20)
        >>> len(score.answers)
        20
        >>> print(f"{score.loss.mean:.2f} points a decision, where random loses {score.random_loss:.2f}")
        0.04 points a decision, where random loses 0.15
    """
    run = Run(workers, executor, records, progress)
    return score_side(Side(bot, name), puzzles, count, seed, run)


def compare_puzzles(
    a: Player | Weighted,
    b: Player | Weighted,
    puzzles: StrPath | PuzzleSet = "standard",
    *,
    count: int | None = None,
    seed: int = 0,
    workers: int = 1,
    executor: Executor | None = None,
    records: StrPath | None = None,
    progress: bool = False,
) -> PuzzleComparison:
    """Put the same puzzles to two bots, to find the difference in their losses.

    Args:
        a: Any agent that `score_puzzles` takes.
        b: Another.
        puzzles: `standard`, `house`, or a set from `make_puzzles` or its file.
        count: How many puzzles to ask, from the start of the set. None stands for all.
        seed: Fixes the bots' random choices.
        workers: How many processes ask. The result is the same for any number.
        executor: Runs that work in place of `workers`, and is left open.
        records: A folder in which to save a language model's transcripts.
        progress: Whether to show a bar on standard error.

    Returns:
        Both scores, and their `difference`, which is the loss of `a` minus that of `b`.

    Raises:
        ValueError: If a bot, the set or an argument cannot be used.
        BotError: If a bot raises or moves illegally. Its `result` holds the answers so far.
        Interrupted: On Ctrl-C. It is a `KeyboardInterrupt`, and has the same `result`.

    Example:
        >>> comparison = compare_puzzles("heuristic-v0", "random-v0", count=20)
        >>> comparison.difference.mean < 0  # so the first loses less
        True
    """
    run = Run(workers, executor, records, progress)
    return _score(told_apart([Side(a), Side(b)]), puzzles, count, seed, run, PuzzleComparison)


def score_side(
    side: Side, puzzles: StrPath | PuzzleSet, count: int | None, seed: int, run: Run
) -> PuzzleScore:
    """Do as `score_puzzles` does, for a caller that will ask the same bot for its `own_scores`."""
    return _score([side], puzzles, count, seed, run, lambda scores: scores[0])


def own_scores(side: Side, puzzles: PuzzleSet, score: PuzzleScore, number: int) -> dict[Move, float]:
    """Return what a bot scored each legal move of a puzzle, in the run that gave this `score`.

    The result is empty unless it is a `BatchBot` that plays by its `score`, since no other says why it moved.
    """
    view = puzzles[number].view
    seed = derive_seed(score.seed, number)
    with global_generators_seeded(derive_seed(seed)):
        seated = side.draw(seed).spawn(seed, [view.rules], _widest(puzzles, score.planned))
        bot = seated.bot
        if not isinstance(bot, BatchBot) or type(bot).act_batch is not BatchBot.act_batch:
            return {}
        if seated.by_act and not seated.is_compiled:  # Its own `act` may choose otherwise.
            return {}
        decision = view.decision(history=seated.history)
        decision = replace(decision, episode_ids=np.array([first_episode()]), num_actions=seated.num_actions)
        scores = np.asarray(bot.score(decision), np.float64)
    return dict(zip(map(move_of, decision.legal.tolist()), scores.tolist(), strict=True))


class _Answered(NamedTuple):
    move: Move
    replies: Replies
    transcript: Transcript


@dataclass(frozen=True)
class _Asking:
    """The task of asking a bot one puzzle, which a worker can run. It has the view, and no grades."""

    side: Side
    number: int
    view: View
    seed: int
    num_actions: int  # the most that any of the puzzles' rules have

    @property
    def has_text_bot(self) -> bool:
        """Whether a language model answers, whose work is kept even if the run stops meanwhile."""
        return self.side.draw(self.seed).is_text

    def __call__(self) -> _Answered | Failure:
        transcript: Transcript = []
        with global_generators_seeded(derive_seed(self.seed)):
            bot = self.side.draw(self.seed).spawn(self.seed, [self.view.rules], self.num_actions)
            model = text_bots([bot], transcript).get(0)
            try:
                with _told_of_the_puzzle(model):
                    action = bot.act(self.view, first_episode())
            except BotFailure as failure:
                return Failure.of(failure, any_game_for(self.view, 0), f" on puzzle {self.number},")
        return _Answered(move_of(action), model.replies if model else NO_REPLIES, transcript)


@contextmanager
def _told_of_the_puzzle(model: TextBot | None) -> Iterator[None]:
    """Make a language model's prompt say how a puzzle is graded, for the time of this context.

    It is undone afterwards, since a factory may hand out the same bot for a match later.
    """
    if model is None:
        yield
        return
    model.in_puzzle = True
    try:
        yield
    finally:
        model.in_puzzle = False


def _widest(puzzles: PuzzleSet, count: int) -> int:
    """Return the number of actions that the rules of the first so many puzzles need."""
    return max(puzzle.view.rules.num_actions for puzzle in puzzles[:count])


def _score(
    sides: Sequence[Side],
    puzzles: StrPath | PuzzleSet,
    count: int | None,
    seed: int,
    run: Run,
    collect: Callable[[tuple[PuzzleScore, ...]], R],
) -> R:
    """Put the puzzles to each side, and return what `collect` makes of their scores."""
    puzzles = load_puzzles(puzzles)
    seed = as_seed(seed)
    count = len(puzzles) if count is None else as_count(count, "count", 1, len(puzzles))
    source = Source(puzzles.name, puzzles.judge, puzzles.digest, puzzles.largest_loss)
    widest = _widest(puzzles, count)
    kept: dict[Side, list[tuple[Answer, Replies]]] = {side: [] for side in sides}

    def score_of(side: Side) -> PuzzleScore:
        answers = tuple(answer for answer, _ in kept[side])
        replies = total_replies(counts for _, counts in kept[side])
        bot_files = [file for member in side.pool.members for file in member.files]
        inputs = (puzzles.path, *bot_files)
        return PuzzleScore(side.identity, source, seed, count, answers, versions(), replies, inputs)

    def result() -> R:
        return collect(tuple(map(score_of, sides)))

    def keep(task: _Asking, answered: _Answered) -> None:
        answer = Answer.of(task.number, puzzles[task.number], answered.move)
        kept[task.side].append((answer, answered.replies))
        advance(1)
        stem = f"{sides.index(task.side):02}-{file_name(task.side.public_name)}-puzzle{task.number:04}"
        run.save_transcript(stem, answered.transcript)

    tasks = (
        _Asking(side, number, puzzle.view, derive_seed(seed, number), widest)
        for number, puzzle in enumerate(puzzles[:count])
        for side in sides
    )
    entrants = [each for side in sides for each in side.pool.members]
    with run.started(entrants, result) as in_order, run.counting("Puzzles", count * len(sides)) as advance:
        run.finish(in_order, tasks, keep, result)
    return result()
