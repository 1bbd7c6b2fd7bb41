"""Print the speeds in docs/language-models.md: `python -m scripts.figures.text`."""

import re
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress

from daifugo_env import Game, IllegalMoveError, Rules, View
from daifugo_env.arena import arena
from daifugo_env.text import TextBot, read_reply

WAIT = 0.05  # seconds for each reply
THREADS = 8
MEGABYTE = 2**20


def waiting(messages: list[dict[str, str]]) -> str:
    """Stand in for a model's server: wait, and then answer with the last move that the prompt lists."""
    time.sleep(WAIT)
    listed = re.findall("Your legal moves: (.*)", messages[1]["content"])[0]
    last_move = listed.split(", ")[-1]
    return f"<answer>{last_move}</answer>"


def seconds_for_an_arena(executor: Executor | None, matches: int = 96) -> float:
    began = time.perf_counter()
    arena(TextBot(waiting), "normal", Rules(rounds=1), matches=matches, executor=executor)
    return time.perf_counter() - began


def seconds_to_read(reply: str, view: View) -> float:
    began = time.process_time()
    with suppress(IllegalMoveError):
        read_reply(reply, view)
    return time.process_time() - began


def main() -> None:
    seconds_for_an_arena(None, matches=1)  # which loads the compiled code
    with ThreadPoolExecutor(THREADS) as threads:
        ratio = seconds_for_an_arena(None) / seconds_for_an_arena(threads)
    print(f"A model that waits {WAIT} s is {ratio:.1f} times quicker on {THREADS} threads.")
    game = Game(seed=0)
    view = game.view(game.turn or 0)
    for filler in ("Let me think about 7S some more. ", "7S ", "3, ", "[", '{"a"}', "<answer>", "Move: \n"):
        repeats = MEGABYTE // len(filler)
        short = seconds_to_read(filler * (repeats // 8), view)
        long = seconds_to_read(filler * repeats, view)
        print(f"A megabyte of {filler!r} takes {long:.2f} s to read, {long / short:.1f} times an eighth's.")


if __name__ == "__main__":
    main()
