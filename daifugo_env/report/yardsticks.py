"""The bots that a report compares its bot with. Their moves on the shipped sets are shipped too."""

import json
from pathlib import Path

from ..core.moves import Move
from ..puzzles import PuzzleSet, score_puzzles
from ..puzzles.results import Answer

REFERENCE = "selfplay-v1"  # Each kind of mistake is shown beside this bot's loss by it.
QUICK = ("easy-v1", "normal-v1", REFERENCE)  # They do not search, and so can be asked for any set.
YARDSTICKS = (*QUICK, "hard-v1", "expert-v1")
# It has each answer's action id, by the set's digest and then by bot. `scripts.figures.yardsticks` makes it.
STORED_MOVES = Path(__file__).with_name("yardsticks.json")


def yardstick_answers(puzzles: PuzzleSet, count: int, progress: bool) -> dict[str, tuple[Answer, ...]]:
    """Return each yardstick's answers, with seed 0, to the first `count` puzzles.

    A set that is not shipped gets only those of the bots that do not search.
    """
    stored = json.loads(STORED_MOVES.read_bytes()).get(puzzles.digest)
    if stored is None:
        return {bot: score_puzzles(bot, puzzles, count=count, progress=progress).answers for bot in QUICK}
    answers = {}
    for bot, actions in stored.items():
        answers[bot] = tuple(
            Answer.of(number, puzzles[number], Move(actions[number])) for number in range(count)
        )
    return answers
