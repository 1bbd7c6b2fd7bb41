"""Going over a round: its review, and playing on from any of its positions."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from ...bots.loading import bare_name
from ...match.events import Event
from ...match.game import Game
from ..coach.review import Review
from ..coach.rounds import Round
from ..errors import MatchLeft
from ..flow import load_bots
from ..saves.match import is_shipped
from ..scenes import standings
from ..scenes.scene import Scene
from ..text.language import tr
from ..text.words import level_name
from ..warmup import steps_for, warm_up
from .loop import Window
from .presenter import Presenter, leave
from .screens.dialog import Dialog
from .screens.match import MatchScreen
from .screens.results import Button, Results
from .screens.review import ReviewScreen
from .screens.shuffling import when_compiled


class Practice(Presenter):
    """A round taken up from its review. Nothing is saved, and it ends before the next deal is shown."""

    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        result = standings.after_round(scene, event.order)
        return Results(scene, result, [Button("to_review", tr("Back to the review"), leave)], leave)

    def _new_screen(self, scene: Scene) -> MatchScreen:
        return MatchScreen(self.window, scene, tr("This is practice, so nothing is saved."))


def study(window: Window, review: Review, round: Round, seat: int | None = None) -> None:
    """Show the review of a seat's decisions, starting at this round. By default the seat is the person's."""
    if seat is None:
        seat = _persons_seat(window, review)
    if seat is not None:
        play_from = partial(_practise, window, review, seat)
        window.run(ReviewScreen(window, review, round, seat, play_from))


def _persons_seat(window: Window, review: Review) -> int | None:
    """Return the person's seat. If several people played, ask whose, and return None if they go back."""
    if len(review.people) <= 1:
        return review.people[0]
    names = {str(seat): review.seats[seat].name for seat in review.people}
    answers = {"back": tr("Go back")} | names
    answer = Dialog(tr("Review"), tr("Whose decisions?"), answers).ask(window)
    return None if answer == "back" else int(answer)


def _practise(window: Window, review: Review, seat: int, game: Game) -> None:
    """Let the person play on from this position.

    The coach stands in for other people, and for any bot that is a file or code.
    """
    coach = bare_name(warm_up(game.rules).coach)
    names = {}
    seats = list(review.seats)
    for other in range(game.rules.players):
        if other != seat:
            bot = review.bots.get(other, "")
            names[other] = bot if is_shipped(bot) else coach
            seats[other] = replace(
                seats[other], level=level_name(names[other]), is_person=False, is_you=False
            )
    bots = when_compiled(window, game.rules, steps_for(names.values()), partial(load_bots, game, names))
    table = Practice("human", seat, window)
    table.label = tr("Practice")
    table.seats = tuple(seats)
    with suppress(MatchLeft):
        table.play(game, bots)
