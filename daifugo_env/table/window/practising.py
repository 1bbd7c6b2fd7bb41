"""Working through exercises: the puzzles, and the person's own mistakes."""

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
from ..saves.settings import Settings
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
    """Show the menu of what there is to practise on, until the person closes it."""
    window.run(PracticeMenu(partial(_offers, window, library)))


def _offers(window: Window, library: Library) -> dict[str, list[Offer]]:
    """Return the menu's rows by their headings, with how far the person has got."""
    settings = window.settings
    mended = tr("{count} put right", count=_count_solved(settings, "mistake "))
    retry = Offer("mistakes", tr("Your mistakes"), mended, partial(_retry_mistakes, window, library))
    levels = []
    for level, name in puzzles.LEVELS.items():
        solved = tr("{count} solved", count=_count_solved(settings, f"puzzle {level} "))
        levels.append(Offer(level, tr(name), solved, partial(_solve_level, window, level)))
    today = date.today()
    is_done = settings.practised.get(puzzles.day_key(today), False)
    daily = Offer("daily", tr("Puzzle of the day"), str(today), partial(_solve_daily, window, today), is_done)
    return {tr("From your matches"): [retry], tr("Puzzles"): levels, tr("Today"): [daily]}


def _count_solved(settings: Settings, key_prefix: str) -> int:
    return sum(is_solved for key, is_solved in settings.practised.items() if key.startswith(key_prefix))


def _retry_mistakes(window: Window, library: Library) -> None:
    when_done = tr("You have no mistakes to put right. Play a match, and its review will find any new ones.")
    work_through(window, mistakes(library, window.settings), when_done)


def _solve_level(window: Window, level: str) -> None:
    work_through(window, puzzles.at_level(level, window.settings), tr("That was the last of these puzzles."))


def _solve_daily(window: Window, day: date) -> None:
    work_through(window, puzzles.of_the_day(day), tr("There is a new one tomorrow."))


def work_through(window: Window, exercises: Iterator[Exercise], when_done: str = "") -> None:
    """Set the exercises until the person leaves. If they run out first, say `when_done`, if anything."""
    take_next = partial(next, exercises, None)
    page = window.backdrop
    with suppress(MatchLeft):
        while exercise := when_compiled(window, window.settings.rules, SEARCH_STEP, take_next):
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
    try_counts = exercise.comes_back or exercise.key not in settings.practised
    to_beat = exercise.played  # the person's best move so far, which may be the one from their match
    while True:
        plan = screen.ask(choice, Aids())
        ranking = window.wait_for(partial(exercise.judge, plan), screen)
        option = option_for(ranking, plan)
        is_right = not option.grade
        if try_counts:
            settings.record(exercise.key, solved=is_right and not screen.gave_up)
            try_counts = False
        is_better = to_beat is not None and _is_better(option, to_beat)
        if is_right or screen.gave_up:
            break
        window.sound("groan")
        progress = tr("Better, but not the best.") if is_better else tr("There is a better move.")
        screen.note = joined([progress, remarks.fault_of(choice, ranking, plan), tr("Try again.")])
        if is_better or to_beat is None:
            to_beat = option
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
    """Return whether the option loses less than the other, by enough to matter and to be sure of."""
    return other.loss - option.loss > max(NEGLIGIBLE, option.error)
