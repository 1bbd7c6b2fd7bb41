"""Playing the guided hands."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest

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
    """Plays the steps of a guided hand, and waits for the person to make those that are theirs."""

    def __init__(self, window: Window, hand: GuidedHand) -> None:
        super().__init__("human", 0, window)
        self.hand = hand
        self.label = tr("Guided hand")
        self.seats = named_seats(len(hand.hands))

    def run(self, game: Game, onward: str) -> None:
        """Play the hand from its deal, and record that it is done. `onward` labels the last button."""
        self.reset(game)
        screen = self._screen
        assert isinstance(screen, GuidedScreen)
        for moves, note in self.hand.script():
            if note:  # only the person's own steps have one
                scene = self._audience_of(game).scene
                view = game.view(0)
                screen.note = tr(note)
                screen.wanted = tuple(view.check(move) for move in moves)
                self._choose(scene, Choice(view, scene.names), is_handed_over=False)
            for move in moves:
                self.show(game, game.play(move))
        self.settings.record(self.hand.key)
        screen.note = tr(self.hand.end)
        screen.conclude(tr("Finished"), "", onward)

    def _show_move(self, game: Game, scenes: list[Scene]) -> None:
        """Show the move, but for any end of the match: a guided hand has no final standings."""
        shown = [scene for scene in scenes if not scene.event or scene.event.kind != "match_over"]
        super()._show_move(game, shown)

    def _results(self, scene: Scene, event: Event, game: Game) -> Results:
        return Results(scene, standings.after_round(scene, event.order), [Button("ok", "OK")], leave)

    def _new_screen(self, scene: Scene) -> GuidedScreen:
        return GuidedScreen(self.window, scene, self.hand)


def teach(window: Window, id: str | None = None) -> None:
    """Play the guided hand with this id. Without one, let the person choose from the list."""
    if id is None:
        window.run(Hands(window.settings, partial(teach, window)))
    else:
        teach_in_turn(window, [id], tr("Close"))


def teach_in_turn(window: Window, ids: Sequence[str], last_button: str) -> bool:
    """Play these hands one after another, and return whether the person stayed to the end."""
    hands = [HANDS[id] for id in ids]
    with suppress(MatchLeft):
        for hand, following in zip_longest(hands, hands[1:]):
            game = when_compiled(window, window.settings.rules, ENGINE_STEP, hand.deal)
            onward = tr("Next: {name}", name=following.name) if following else last_button
            Guide(window, hand).run(game, onward)
        return True
    return False
