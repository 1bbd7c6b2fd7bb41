"""Playing the guided hands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from ...match.events import Event
from ...match.game import Game
from ..errors import MatchLeft
from ..practice.hands import HANDS, GuidedHand
from ..scenes import standings
from ..scenes.choice import Choice
from ..scenes.scene import Scene, named_seats
from ..text.language import tr
from ..warmup import ENGINE_STEP
from .loop import Window
from .presenter import Presenter, leave
from .screens.hands import Hands
from .screens.results import Button, Results
from .screens.shuffling import when_compiled
from .screens.tasks import GuidedScreen


class Guide(Presenter):
    """The engine plays the hand's steps, and waits for the person to make their own."""

    def __init__(self, window: Window, hand: GuidedHand) -> None:
        super().__init__("human", 0, window)
        self.hand, self.label, self.seats = hand, tr("Guided hand"), named_seats(len(hand.hands))

    def run(self, game: Game, onward: str) -> None:
        self.reset(game)
        screen = self._screen
        assert isinstance(screen, GuidedScreen)
        for moves, note in self.hand.script():
            if note:
                scene = self._audience_of(game).scene
                screen.note, screen.wanted = tr(note), tuple(map(game.view(0).check, moves))
                self._choose(scene, Choice(game.view(0), scene.names), is_handed_over=False)
            for move in moves:
                self.show(game, game.play(move))
        self.settings.record(self.hand.key)
        screen.note = tr(self.hand.end)
        screen.conclude(tr("Finished"), "", onward)

    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        super()._show_move(
            game, [each for each in scenes if not each.event or each.event.kind != "match_over"]
        )

    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        return Results(scene, standings.after_round(scene, event.order), [Button("ok", "OK")], leave)

    def _new_screen(self, scene: Scene) -> GuidedScreen:
        return GuidedScreen(self.window, scene, self.hand)


def teach(window: Window, id: str | None = None) -> None:
    """Play one hand. Without an id, the person chooses."""
    if id is None:
        window.run(Hands(window.settings, partial(teach, window)))
    else:
        teach_in_turn(window, [id], tr("Close"))


def teach_in_turn(window: Window, ids: Sequence[str], last_button: str) -> bool:
    """Play these hands one after another, and return whether the person stayed to the end."""
    hands = [HANDS[id] for id in ids]
    with suppress(MatchLeft):
        for hand, following in zip(hands, [*hands[1:], None], strict=True):
            game = when_compiled(window, window.settings.rules, ENGINE_STEP, hand.deal)
            onward = tr("Next: {name}", name=following.name) if following else last_button
            Guide(window, hand).run(game, onward)
        return True
    return False
