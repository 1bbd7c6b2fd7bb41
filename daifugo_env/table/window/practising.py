"""Working through exercises."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial

from ..coach import remarks
from ..coach.ranking import NEGLIGIBLE, Option, option_for
from ..errors import MatchLeft
from ..flow import Aids, Audience
from ..practice import puzzles
from ..practice.exercises import Exercise, mistakes
from ..saves.library import Library
from ..scenes.choice import Choice
from ..scenes.scene import third_persons
from ..text.language import tr
from ..text.words import joined
from ..warmup import SEARCH_STEP
from .loop import Window
from .paint import theme
from .screens.dialog import Dialog
from .screens.practice import Offer, PracticeMenu
from .screens.shuffling import when_compiled
from .screens.tasks import ExerciseScreen


def practise(window: Window, library: Library) -> None:
    def solved(prefix: str) -> int:
        return sum(done for key, done in settings.practised.items() if key.startswith(prefix))

    def offers() -> dict[str, list[Offer]]:
        mended, today = tr("{count} put right", count=solved("mistake ")), date.today()
        levels = [
            Offer(id, tr(name), tr("{count} solved", count=solved(f"puzzle {id} ")), partial(solve, id))
            for id, name in puzzles.LEVELS.items()
        ]
        is_done = settings.practised.get(puzzles.day_key(today), False)
        daily = Offer("daily", tr("Puzzle of the day"), str(today), partial(solve_daily, today), is_done)
        return {
            tr("From your matches"): [Offer("mistakes", tr("Your mistakes"), mended, retry)],
            tr("Puzzles"): levels,
            tr("Today"): [daily],
        }

    def retry() -> None:
        when_done = tr(
            "You have no mistakes to put right. Play a match, and its review will find any new ones."
        )
        work_through(window, mistakes(library, settings), when_done)

    def solve(level: str) -> None:
        work_through(window, puzzles.at_level(level, settings), tr("That was the last of these puzzles."))

    def solve_daily(day: date) -> None:
        work_through(window, puzzles.of_the_day(day), tr("There is a new one tomorrow."))

    settings = window.settings
    window.run(PracticeMenu(offers))


def work_through(window: Window, exercises: Iterator[Exercise], when_done: str = "") -> None:
    """Set the exercises until the person leaves. If they run out first, say `when_done`, if anything."""
    fetch = partial(next, exercises, None)
    page = window.backdrop
    with suppress(MatchLeft):
        while exercise := when_compiled(window, window.settings.rules, SEARCH_STEP, fetch):
            _solve(window, exercise)
        if when_done:
            window.draw(page)  # for the dialog to lie over
            Dialog(tr("Practice"), when_done, {"ok": "OK"}).ask(window)


def _solve(window: Window, exercise: Exercise) -> None:
    """Ask until the move is right or the answer is shown. Only a first try counts as solved."""
    settings = window.settings
    seat = exercise.game.turn or 0
    scene = Audience(exercise.seats, [seat], exercise.label).begin(exercise.game)[-1]
    screen = ExerciseScreen(window, scene, exercise)
    choice = Choice(exercise.game.view(seat), third_persons(exercise.seats))
    counts = exercise.comes_back or exercise.key not in settings.practised
    to_beat = exercise.played
    while True:
        plan = screen.ask(choice, Aids())
        ranking = window.wait_for(partial(exercise.judge, plan), screen)
        option = option_for(ranking, plan)
        if counts:
            settings.record(exercise.key, solved=not (option.grade or screen.gave_up))
            counts = False
        is_better = to_beat is not None and _is_better(option, to_beat)
        if screen.gave_up or not option.grade:
            break
        window.sound("groan")
        progress = tr("Better, but not the best.") if is_better else tr("There is a better move.")
        screen.note = joined([progress, remarks.fault_of(choice, ranking, plan), tr("Try again.")])
        to_beat = option if is_better or not to_beat else to_beat
    screen.reveal(choice, ranking, plan)
    if screen.gave_up:
        screen.conclude(tr("The answer"), choice.name(plan), tr("Next"), theme.SKY)
        return
    window.sound("cheer")
    verdict = remarks.verdict(ranking, plan, settings.figures)
    if is_better and option.is_worse:
        verdict = tr("Better than before, though not quite the best move.")
    screen.conclude(tr("Solved"), verdict, tr("Next"))


def _is_better(option: Option, other: Option) -> bool:
    return other.loss - option.loss > max(NEGLIGIBLE, option.error)
