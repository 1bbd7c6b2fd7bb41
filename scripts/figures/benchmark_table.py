"""Measure what the table costs.

In processor time:

- a frame at 1280x800, and the share of a core that the window takes when idle;
- a hint and a review;
- the list of a thousand matches;
- saving a move and continuing, in a short match and in a long one.

Then, by the clock, how long the window takes to open with nothing compiled. It uses the display if there is
one.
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
from daifugo_env.table.scenes.scene import Scene, scenes_of, scenes_of_round
from daifugo_env.table.text.words import NAMES
from daifugo_env.table.warmup import SEARCH_STEP, warm_up
from daifugo_env.table.window.loop import FRAMES_A_SECOND, SIZE, Window
from daifugo_env.table.window.screen import Screen
from daifugo_env.table.window.screens.help import Help
from daifugo_env.table.window.screens.match import MatchScreen
from scripts.figures.staging import at_table, control, fill, hinted, listed, played, reviewed

FRAMES_AN_EVENT = 20  # enough for its cards to land
SLOW_FRAME_MS = 16  # a frame this slow misses its turn at 60 a second
IDLE_SECONDS = 10
SAVES = 30  # the fewest that are timed
MATCHES = 1000
OPENINGS = 5
UNTIL_THE_FIRST_FRAME = """
import os, sys
from daifugo_env.cli import main
from daifugo_env.table.window.loop import Window
draw = Window.draw
def draw_and_exit(window, screen):
    draw(window, screen)
    os._exit(0)
Window.draw = draw_and_exit
main(["play", "--folder", sys.argv[1]])
sys.exit(1)
"""


def frame_times(window: Window, screen: Screen, count: int = FRAMES_AN_EVENT) -> list[float]:
    """Draw this many frames of the screen, and return the milliseconds that each took."""
    times = []
    for _ in range(count):
        window.now += 1 / FRAMES_A_SECOND
        start = time.process_time()
        window.draw(screen)
        times.append(1000 * (time.process_time() - start))
    return times


def time_saving(rounds: int, path: Path) -> None:
    """Time saving a move in the last round of a match of this length, and then continuing that match."""
    game = Game(Rules(rounds=rounds), seed=0)
    match = Match(game, ("easy",) * 3)
    bot = load_bot("heuristic", seed=0)
    folder = DataFolder(path, print)
    last_round = rounds - 1
    saves: list[float] = []
    while game.round < last_round or len(saves) < SAVES:
        game.play(bot.act(game.view(game.turn or 0)))
        if game.round == last_round:
            start = time.process_time()
            folder.save_match(match)
            saves.append(1000 * (time.process_time() - start))
    library = Library(folder)
    keep_with_review(library, match)

    start = time.process_time()
    loaded = library.load_current()
    assert loaded
    folder.save_match(loaded)
    list(scenes_of_round(loaded.game, loaded.seats, viewer=0))
    seconds = time.process_time() - start
    print(f"{rounds} rounds: {np.median(saves):.2f} ms to save a move, {seconds:.2f} s to continue")


def keep_with_review(library: Library, match: Match) -> None:
    """Keep the match with a ranking for each decision. Three copies of its move stand in for the search's."""
    review = Review(match.game, match.seats, match.bots)
    for round in review.rounds:
        for decision in round.decisions(0):
            option = Option(decision.played, (0.25,) * 4, 0, 0)
            review.rankings[decision.number] = (option,) * 3
    kept = match_header(match) | {"game": match.game.to_dict(), "review": to_list(review)}
    library.path.mkdir(exist_ok=True)
    write_json(library.path / f"{match.started:%Y-%m-%d-%H%M%S-%f}.json", kept)


def time_coaching(game: Game) -> None:
    warm_up(game.rules).wait(SEARCH_STEP)
    rounds = rounds_of(game)
    hints = []
    for round in rounds:
        for decision in round.decisions(0):
            start = time.process_time()
            remarks_on(Choice(decision.view, NAMES), rank(decision.view))
            hints.append(time.process_time() - start)
    print(f"a hint: median {np.median(hints):.2f} s, longest {max(hints):.2f} s, of {len(hints)}")
    print(f"the review of a round: {sum(hints) / len(rounds):.1f} s")


def time_listing(window: Window, path: Path) -> list[float]:
    """Time the statistics of many matches, and return the times of the frames of the list's first pages."""
    library = Library(DataFolder(path, print))
    fill(library, MATCHES)
    for visit in ("first", "second"):
        start = time.process_time()
        page = listed(window, library)
        seconds = time.process_time() - start
        print(f"{MATCHES} matches: {seconds:.2f} s for the statistics, at the {visit} visit")
    times = []
    for _ in range(10):
        times += frame_times(window, page)
        control(window, "older").act()
    return times


def time_idling(window: Window, screen: Screen) -> None:
    window.run(screen, until=lambda: not window.frame.moving)
    clock_start = time.monotonic()
    processor_start = time.process_time()
    window.run(screen, until=lambda: time.monotonic() > clock_start + IDLE_SECONDS)
    share = (time.process_time() - processor_start) / (time.monotonic() - clock_start)
    print(f"idle: {share:.1%} of a core")


def time_opening() -> None:
    seconds = []
    for _ in range(OPENINGS):
        with tempfile.TemporaryDirectory() as folder:
            empty_cache = os.environ | {"NUMBA_CACHE_DIR": folder}
            start = time.monotonic()
            subprocess.run([sys.executable, "-c", UNTIL_THE_FIRST_FRAME, folder], env=empty_cache, check=True)
            seconds.append(time.monotonic() - start)
    print(f"to the first frame, with nothing compiled: median {np.median(seconds):.1f} s of {OPENINGS}")


def busiest_round() -> list[Scene]:
    """Return a scene for each event of a round of five players, under the `all-in` rules."""
    game = Game(Rules.preset("all-in", players=5, rounds=1), seed=0)
    bot = load_bot("heuristic", seed=0)
    while game.turn is not None:
        game.play(bot.act(game.view(game.turn)))
    seats = Match(game, ("hard",) * 4).seats
    return [scene for scene in scenes_of(game, seats, viewer=0) if scene.event]


def print_frame_times(name: str, times: list[float]) -> None:
    median, slow = np.percentile(times, [50, 99])
    too_slow = sum(each >= SLOW_FRAME_MS for each in times)
    print(
        f"{name}: median {median:.1f} ms, 99th percentile {slow:.1f} ms, "
        f"{too_slow} of {len(times)} over {SLOW_FRAME_MS} ms"
    )


def main() -> None:
    scenes = busiest_round()
    window = Window()
    window.native.size = SIZE
    times: dict[str, list[float]] = defaultdict(list)

    table = MatchScreen(window, scenes[0], leave_message="")
    for scene in scenes:
        table.scene = scene
        times["a round of five"] += frame_times(window, table)
    table.scene = scenes[0]
    times["help over the table"] += frame_times(window, Help(table.scene.rules), 100)

    standard = played(Rules(), 0, "easy-v1")
    time_coaching(standard)
    review = reviewed(window, standard, 1)
    for index in range(len(review.moments)):
        review.go(index)
        times["a review"] += frame_times(window, review)
    second_decision = review.round.decisions(0)[1]
    position = standard.at(second_decision.number - 1)
    with_hint = hinted(window, at_table(window, position))
    times["a hint"] += frame_times(window, with_hint, 100)

    with tempfile.TemporaryDirectory() as folder:
        times["the list of matches"] += time_listing(window, Path(folder))
    for name, each in times.items():
        print_frame_times(name, each)
    time_idling(window, table)
    window.close()

    with tempfile.TemporaryDirectory() as folder:
        for rounds in (4, 1000):
            time_saving(rounds, Path(folder))
    time_opening()


if __name__ == "__main__":
    main()
