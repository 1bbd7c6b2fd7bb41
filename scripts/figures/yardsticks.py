"""Store the yardsticks' moves on the shipped puzzles: `python -m scripts.figures.yardsticks`."""

import json

import tyro

from daifugo_env._support.files import write_atomically
from daifugo_env.puzzles import PuzzleSet, score_puzzles
from daifugo_env.puzzles.sets import SHIPPED, shipped_set
from daifugo_env.report.yardsticks import STORED_MOVES, YARDSTICKS


def main(workers: int = 1) -> None:
    """Put each shipped set to each yardstick, and write their moves into the package.

    Args:
        workers: Processes that work. The moves are the same for any number.
    """
    stored = {
        puzzles.digest: {bot: actions_of(bot, puzzles, workers) for bot in YARDSTICKS}
        for puzzles in map(shipped_set, SHIPPED)
    }
    text = json.dumps(stored, separators=(",", ":"))
    text = text.replace("],", "],\n").replace("},", "},\n")  # a line for each bot on each set
    write_atomically(STORED_MOVES, f"{text}\n".encode())


def actions_of(bot: str, puzzles: PuzzleSet, workers: int) -> list[int]:
    """Return the action id of the bot's answer to each puzzle, and print its loss."""
    score = score_puzzles(bot, puzzles, workers=workers)
    print(f"{bot} loses {score.loss:.3f} on {puzzles.name}", flush=True)
    return [puzzles[each.puzzle].view.check(each.move).action for each in score.answers]


if __name__ == "__main__":
    tyro.cli(main)
