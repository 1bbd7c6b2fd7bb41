"""Working through exercises."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import count

from ..coach import remarks
from ..coach.lines import outlook
from ..coach.ranking import option_for
from ..errors import MatchLeft
from ..flow import Aids, Audience
from ..practice import puzzles
from ..practice.exercises import Exercise, mistakes
from ..saves.library import Library
from ..scenes.choice import Choice
from ..text.language import tr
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
        is_done = puzzles.day_key(today) in settings.practised
        daily = Offer("daily", tr("Puzzle of the day"), str(today), partial(solve_daily, today), is_done)
        return {
            tr("From your matches"): [Offer("mistakes", tr("Your mistakes"), mended, retry)],
            tr("Puzzles"): levels,
            tr("Today"): [daily],
        }

    def retry() -> None:
        when_done = tr("No mistakes are waiting. Play a match, and its review will find any new ones.")
        _work_through(window, mistakes(library, settings), when_done)

    def solve(level: str) -> None:
        _work_through(window, puzzles.at_level(level, settings), tr("That was the last of these puzzles."))

    def solve_daily(day: date) -> None:
        _work_through(window, puzzles.of_the_day(day), tr("There is a new one tomorrow."))

    settings = window.settings
    window.run(PracticeMenu(offers))


def _work_through(window: Window, exercises: Iterator[Exercise], when_done: str) -> None:
    """Until the person leaves, or is told that there are no more."""
    fetch, page = partial(next, exercises, None), window.backdrop
    with suppress(MatchLeft):
        while exercise := when_compiled(window, window.settings.rules, SEARCH_STEP, fetch):
            _solve(window, exercise)
        window.draw(page)  # for the dialog to lie over
        Dialog(tr("Practice"), when_done, {"ok": "OK"}).ask(window)


def _solve(window: Window, exercise: Exercise) -> None:
    """Only a first try counts as solved."""
    seat = exercise.game.turn or 0
    scene = Audience(exercise.seats, [seat], exercise.label).begin(exercise.game)[-1]
    screen, choice = ExerciseScreen(window, scene, exercise), Choice(exercise.game.view(seat), scene.names)
    for tries in count():
        plan = screen.ask(choice, Aids())
        ranking = window.wait_for(partial(exercise.judge, plan), screen)
        option = option_for(ranking, plan)
        if not tries:
            window.settings.record(exercise.key, solved=not (option.grade or screen.gave_up))
        if screen.gave_up or not option.grade:
            break
        window.sound("groan")
        refusal = tr("Not that: {move}. Try again.", move=choice.name(plan))
        screen.note = f"{refusal} {outlook(choice, option, name_guesses=True)}"
    screen.reveal(choice, ranking, plan)
    if screen.gave_up:
        screen.conclude(tr("The answer"), choice.name(plan), tr("Next"), theme.SKY)
    else:
        window.sound("cheer")
        screen.conclude(tr("Solved"), remarks.verdict(ranking, plan, window.settings.figures), tr("Next"))
