"""The table's cost in processor time: a frame at 1280x800, and the share of a core that it takes when idle;
a hint and a review; the list of a thousand matches; saving a move and continuing, in a short match and a
long one. Then, by the clock, how long the window takes to open with nothing compiled.

It uses the display if there is one.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from daifugo_env import Game, Rules, load_bot
from daifugo_env._support.files import write_json
from daifugo_env.table.coach.ranking import Option, rank
from daifugo_env.table.coach.remarks import remarks_on
from daifugo_env.table.coach.review import Review
from daifugo_env.table.coach.rounds import rounds_of
from daifugo_env.table.coach.stored import to_list
from daifugo_env.table.saves.library import Library
from daifugo_env.table.saves.match import Match
from daifugo_env.table.saves.storage import DataFolder, match_header
from daifugo_env.table.scenes.choice import Choice
from daifugo_env.table.scenes.scene import scenes_of, scenes_of_round
from daifugo_env.table.text.words import NAMES
from daifugo_env.table.warmup import SEARCH_STEP, warm_up
from daifugo_env.table.window.loop import FRAMES_A_SECOND, SIZE, Window
from daifugo_env.table.window.screen import Screen
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.match import MatchScreen
from scripts.figures.screenshots import at_table, control, fill, hinted, listed, played, reviewed

FRAMES_AN_EVENT = 20  # enough for its cards to land
IDLE_SECONDS = 10
MATCHES = 1000
OPENINGS = 5
UNTIL_THE_FIRST_FRAME = """
import os, sys
from daifugo_env.cli import main
from daifugo_env.table.window.loop import Window
draw = Window.draw
Window.draw = lambda *arguments: draw(*arguments) or os._exit(0)
main(["play", "--folder", sys.argv[1]])
sys.exit(1)
"""


def frame_times(window: Window, screen: Screen, count: int = FRAMES_AN_EVENT) -> list[float]:
    times = []
    for _ in range(count):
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
    # Kept with a ranking for each decision. Three copies of the move made stand in for the search's.
    review = Review(game, match.seats, match.bots)
    for decision in (each for round in review.rounds for each in round.decisions(0)):
        review.rankings[decision.number] = (Option(decision.played, (0.25,) * 4, 0, 0),) * 3
    kept = match_header(match) | {"game": game.to_dict(), "review": to_list(review)}
    (library := Library(folder)).path.mkdir(exist_ok=True)
    write_json(library.path / f"{match.started:%Y-%m-%d-%H%M%S-%f}.json", kept)
    start = time.process_time()
    loaded = library.load_current()
    assert loaded
    folder.save_match(loaded)
    list(scenes_of_round(loaded.game, loaded.seats, viewer=0))
    seconds = time.process_time() - start
    print(f"{rounds} rounds: {np.median(saves):.2f} ms to save a move, {seconds:.2f} s to continue")


def time_coaching(game: Game) -> None:
    warm_up(game.rules).wait(SEARCH_STEP)
    hints = []
    for round in (rounds := rounds_of(game)):
        for decision in round.decisions(0):
            start = time.process_time()
            remarks_on(Choice(decision.view, NAMES), rank(decision.view))
            hints.append(time.process_time() - start)
    print(f"a hint: median {np.median(hints):.2f} s, longest {max(hints):.2f} s, of {len(hints)}")
    print(f"the review of a round: {sum(hints) / len(rounds):.1f} s")


def time_listing(window: Window, path: Path) -> list[float]:
    """Returns the times of the page's frames."""
    fill(library := Library(DataFolder(path, print)), MATCHES)
    for visit in ("first", "second"):
        start = time.process_time()
        page = listed(window, library)
        print(
            f"{MATCHES} matches: {time.process_time() - start:.2f} s for the statistics, at the {visit} visit"
        )
    times = []
    for _ in range(10):
        times += frame_times(window, page)
        control(window, "older").act()
    return times


def time_opening() -> None:
    seconds = []
    for _ in range(OPENINGS):
        with tempfile.TemporaryDirectory() as folder:
            start, cold = time.monotonic(), os.environ | {"NUMBA_CACHE_DIR": folder}
            subprocess.run([sys.executable, "-c", UNTIL_THE_FIRST_FRAME, folder], env=cold, check=True)
            seconds.append(time.monotonic() - start)
    print(f"to the first frame, with nothing compiled: median {np.median(seconds):.1f} s of {OPENINGS}")


def main() -> None:
    game, bot = Game(Rules.preset("all-in", players=5, rounds=1), seed=0), load_bot("heuristic", seed=0)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    scenes = [scene for scene in scenes_of(game, Match(game, ("hard",) * 4).seats, viewer=0) if scene.event]

    window = Window()
    window.native.size = SIZE
    screen = MatchScreen(window, scenes[0], leave_message="")
    times: dict[str, list[float]] = defaultdict(list)
    for screen.scene in scenes:
        times["a round of five"] += frame_times(window, screen)
    screen.scene = scenes[0]
    times["help over the table"] += frame_times(window, Help(game.rules), 100)
    time_coaching(standard := played(Rules(), 0, "easy-v1"))
    review = reviewed(window, standard, 1)
    for step in range(len(review.moments)):
        review.go(step)
        times["a review"] += frame_times(window, review)
    position = standard.at(review.round.decisions(0)[1].number - 1)
    times["a hint"] += frame_times(window, hinted(window, at_table(window, position)), 100)
    with tempfile.TemporaryDirectory() as folder:
        times["the list of matches"] += time_listing(window, Path(folder))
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
    time_opening()


if __name__ == "__main__":
    main()
