"""The table's cost in processor time: a frame at 1280x800, and the share of a core that it takes when idle;
then saving a move and continuing, in a short match and a long one.

It uses the display if there is one.
"""

import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from daifugo_env import Game, Rules, load_bot
from daifugo_env.table.match import Match
from daifugo_env.table.scene import story, story_of_round
from daifugo_env.table.storage import DataFolder
from daifugo_env.table.window.loop import FRAMES_A_SECOND, SIZE, Screen, Window
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.match import MatchScreen

FRAMES_AN_EVENT = 20  # enough for its cards to land
IDLE_SECONDS = 10


def frame_times(window: Window, screen: Screen) -> list[float]:
    times = []
    for _ in range(FRAMES_AN_EVENT):
        window.now += 1 / FRAMES_A_SECOND
        start = time.process_time()
        window.draw(screen)
        times.append(1000 * (time.process_time() - start))
    return times


def time_saving(rounds: int, path: Path) -> None:
    match, bot = Match(Game(Rules(rounds=rounds), seed=0), ("easy",) * 3), load_bot("heuristic", seed=0)
    game, folder = match.game, DataFolder(path, print)
    saves: list[float] = []
    while game.round < rounds - 1 or len(saves) < 30:
        game.play(bot.act(game.view(game.turn or 0)))
        if game.round == rounds - 1:
            start = time.process_time()
            folder.save_match(match)
            saves.append(1000 * (time.process_time() - start))
    start = time.process_time()
    loaded = folder.load_match()
    assert loaded
    folder.save_match(loaded)
    list(story_of_round(loaded.game, loaded.seats, viewer=0))
    seconds = time.process_time() - start
    print(f"{rounds} rounds: {np.median(saves):.2f} ms to save a move, {seconds:.2f} s to continue")


def main() -> None:
    game, bot = Game(Rules.preset("all-in", players=5, rounds=1), seed=0), load_bot("heuristic", seed=0)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    scenes = [scene for scene in story(game, Match(game, ("hard",) * 4).seats, viewer=0) if scene.event]

    window = Window()
    window.native.size = SIZE
    screen = MatchScreen(window, scenes[0], leave_message="")
    times: dict[str, list[float]] = defaultdict(list)
    for screen.scene in scenes:
        times["a round of five"] += frame_times(window, screen)
    screen.scene = scenes[0]
    for _ in range(5):
        times["help over the table"] += frame_times(window, Help(game.rules))
    for name, each in times.items():
        median, slow = np.percentile(each, [50, 99])
        over = sum(one >= 16 for one in each)
        print(
            f"{name}: median {median:.1f} ms, 99th percentile {slow:.1f} ms, {over} of {len(each)} over 16 ms"
        )

    window.run(screen, until=lambda: not window.frame.moving)
    start, processor = time.monotonic(), time.process_time()
    window.run(screen, until=lambda: time.monotonic() > start + IDLE_SECONDS)
    print(f"idle: {(time.process_time() - processor) / (time.monotonic() - start):.1%} of a core")
    window.close()

    with tempfile.TemporaryDirectory() as folder:
        for rounds in (4, 1000):
            time_saving(rounds, Path(folder))


if __name__ == "__main__":
    main()
