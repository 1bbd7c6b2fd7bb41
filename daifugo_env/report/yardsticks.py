"""The bots that a report sets its own beside. Their moves on the shipped sets are shipped too."""

import json
from pathlib import Path

from ..core.moves import Move
from ..puzzles import PuzzleSet, score_puzzles
from ..puzzles.results import Answer

REFERENCE = "selfplay-v1"  # beside whom each kind of mistake stands
QUICK = ("easy-v1", "normal-v1", REFERENCE)  # They do not search, and so can be asked for any set.
YARDSTICKS = (*QUICK, "hard-v1", "expert-v1")
# By a set's digest and then by bot: the action id of each answer. `scripts.figures.yardsticks` makes it.
STORED_MOVES = Path(__file__).with_name("yardsticks.json")


def yardstick_answers(puzzles: PuzzleSet, count: int, progress: bool) -> dict[str, tuple[Answer, ...]]:
    """Return each yardstick's answers, with seed 0, to the first `count` puzzles.

    A set that is not shipped gets only those of the bots that do not search.
    """
    stored = json.loads(STORED_MOVES.read_bytes()).get(puzzles.digest)
    if stored is None:
        return {bot: score_puzzles(bot, puzzles, count=count, progress=progress).answers for bot in QUICK}
    return {
        bot: tuple(Answer.of(number, puzzles[number], Move(actions[number])) for number in range(count))
        for bot, actions in stored.items()
    }
