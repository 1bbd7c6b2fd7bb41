"""The table with a task on it. When the task is done, buttons take the place of the turn's."""

from dataclasses import replace
from typing import NamedTuple

from ....core.cards import write_cards
from ...coach.ranking import Ranking, is_same
from ...errors import MatchLeft
from ...practice.exercises import Exercise
from ...practice.hands import GuidedHand
from ...scenes.choice import Choice, Plan, cards_of
from ...scenes.scene import Scene
from ...text.language import mark, tr
from ...text.words import pretty
from ..board import Layout
from ..board.board import draw_status
from ..frame import ENTER, Frame
from ..loop import Window
from ..paint import theme
from .match import MatchScreen, Selection
from .ranking import RankingPanel, draw_note


class Outcome(NamedTuple):
    """How a task ended, as the status line says it."""

    headline: str
    detail: str
    colour: str


class TaskScreen(MatchScreen):
    """What a guided hand and an exercise share: they end with an outcome, and may be left at any time."""

    def __init__(self, window: Window, scene: Scene) -> None:
        super().__init__(window, scene, leave_message="")
        self._outcome: Outcome | None = None
        self._onward = ""

    def conclude(self, headline: str, detail: str, onward: str, colour: str = theme.MINT) -> None:
        """Show the outcome until the person goes on, with the button that is labelled `onward`."""
        self._outcome = Outcome(headline, detail, colour)
        self._onward = onward
        self.window.run(self, until=lambda: not self._outcome)

    def leave(self) -> None:
        """Raise `MatchLeft` without asking, since there is nothing to lose."""
        raise MatchLeft

    def _draw_waiting(self, frame: Frame, layout: Layout) -> None:
        if not self._outcome:
            super()._draw_waiting(frame, layout)
            return
        draw_status(frame, layout.status, *self._outcome)
        frame.button("next", self._onward, layout.buttons, self._go_on, ENTER, primary=True, caption="Enter")

    def _go_on(self) -> None:
        self._outcome = None


class GuidedScreen(TaskScreen):
    """The table during a guided hand. Only the hand's own move is taken, though any other is explained.

    Attributes:
        note: What the guide says at this step, in the place of the log.
        wanted: The move that the person is to make.
    """

    def __init__(self, window: Window, scene: Scene, hand: GuidedHand) -> None:
        super().__init__(window, scene)
        self._hand = hand
        self.note = ""
        self.wanted: Plan = ()

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        self.scene = replace(self.scene, rules_name=self._hand.name)
        # A card counter would mislead, since most of the deck is not dealt.
        layout = super()._draw_board(frame, wide=True, counter=False)
        frame.plate(layout.log, theme.PANEL, theme.GOLD + "80", radius=12)
        box = layout.log.inflate(-28, -20)
        frame.text(self._hand.name, (box.left, box.top + 11), 16, theme.GOLD, bold=True)
        box.top += 26
        box.top += frame.paragraph(self._hand.introduction, box, 12) + 8
        frame.plate(box.move_to(height=1), theme.GLASS)
        frame.paragraph(self.note, box.move(0, 8), 14, theme.WHITE)
        return layout

    def _read_selection(self, choice: Choice) -> Selection:
        selection = super()._read_selection(choice)
        if any(is_same(plan, self.wanted) for plan in selection.plans):
            return Selection([self.wanted], choice.name(self.wanted), theme.GOLD)
        task = self._task(choice)
        is_on_the_way = all(card in cards_of(self.wanted) for card in self.selection)
        if self.picker or is_on_the_way:
            return Selection([], task, theme.SKY)
        if selection.plans:
            return Selection([], tr("That is legal, but not this time. {task}", task=task), theme.CORAL)
        return Selection([], selection.detail, theme.CORAL)

    def _task(self, choice: Choice) -> str:
        """Return the words that tell the person how to make the wanted move."""
        if self.wanted == choice.passing:
            return tr("Choose Pass")
        if self.picker:
            return choice.name(self.wanted)
        cards = write_cards(cards_of(self.wanted))
        return tr("Select {cards}, then choose {verb}", cards=cards, verb=choice.verb)

    def _ask_coach(self, choice: Choice) -> None:
        self._take_advice(self.wanted)

    def _may_pass(self, choice: Choice) -> bool:
        return self.wanted == choice.passing


class ExerciseScreen(TaskScreen):
    """The table with a puzzle or a mistake on it. In place of a hint, it gives the answer away."""

    hint_label = mark("Show")

    def __init__(self, window: Window, scene: Scene, exercise: Exercise) -> None:
        super().__init__(window, scene)
        self.note = exercise.question
        self.gave_up = False
        self._answer = exercise.answer

    def reveal(self, choice: Choice, ranking: Ranking, plan: Plan) -> None:
        """Show the ranked moves, with this one selected. It is tagged as played unless the person gave up."""
        self.note = ""
        played = () if self.gave_up else plan
        self.advice = RankingPanel(self.window, choice, ranking, played)
        self._take_advice(plan)

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        layout = super()._draw_board(frame)
        if self.note:
            draw_note(frame, layout.note, pretty(self.note))
        return layout

    def _ask_coach(self, choice: Choice) -> None:
        self.gave_up = True
        self._plan = self._answer
