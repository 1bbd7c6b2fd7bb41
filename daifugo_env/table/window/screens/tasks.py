"""The table with a task on it. When the task is done, buttons take the place of the turn's."""

from dataclasses import replace
from functools import partial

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
from .match import MatchScreen
from .ranking import RankingPanel, draw_note


class TaskScreen(MatchScreen):
    def __init__(self, window: Window, scene: Scene) -> None:
        super().__init__(window, scene, leave_message="")
        self._outcome: tuple[str, str, str] | None = None  # a headline, a detail and its colour
        self._onward = ""

    def conclude(self, headline: str, detail: str, onward: str, colour: str = theme.MINT) -> None:
        """Until the person goes on. `onward` is that button's label."""
        self._outcome, self._onward = (headline, detail, colour), onward
        self.window.run(self, until=lambda: not self._outcome)

    def leave(self) -> None:
        """There is nothing to lose, so nothing is asked."""
        raise MatchLeft

    def _draw_waiting(self, frame: Frame, layout: Layout) -> None:
        if not self._outcome:
            super()._draw_waiting(frame, layout)
            return
        draw_status(frame, layout.status, *self._outcome)
        go_on = partial(setattr, self, "_outcome", None)
        frame.button("next", self._onward, layout.buttons, go_on, ENTER, primary=True, caption="Enter")


class GuidedScreen(TaskScreen):
    """Only the hand's own move is taken, though any other is explained."""

    def __init__(self, window: Window, scene: Scene, hand: GuidedHand) -> None:
        super().__init__(window, scene)
        self._hand, self.note = hand, ""
        self.wanted: Plan = ()

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        self.scene = replace(self.scene, rules_name=self._hand.name)
        layout = super()._draw_board(frame, wide=True, counter=False)  # most of the deck is not dealt
        frame.plate(layout.log, theme.PANEL, theme.GOLD + "80", radius=12)
        box = layout.log.inflate(-28, -20)
        frame.text(self._hand.name, (box.left, box.top + 11), 16, theme.GOLD, bold=True)
        box.top += 26
        box.top += frame.paragraph(self._hand.introduction, box, 12) + 8
        frame.plate(box.move_to(height=1), theme.GLASS)
        frame.paragraph(self.note, box.move(0, 8), 14, theme.WHITE)
        return layout

    def _read_selection(self, choice: Choice) -> tuple[list[Plan], str, str]:
        plans, detail, _ = super()._read_selection(choice)
        if any(is_same(plan, self.wanted) for plan in plans):
            return [self.wanted], choice.name(self.wanted), theme.GOLD
        cards, picker = write_cards(cards_of(self.wanted)), self.picker
        if self.wanted == choice.passing:
            task = tr("Choose Pass")
        else:
            task = (
                choice.name(self.wanted)
                if picker
                else tr("Select {cards}, then choose {verb}", cards=cards, verb=choice.verb)
            )
        if picker or all(card in cards_of(self.wanted) for card in self.selection):
            return [], task, theme.SKY
        return [], tr("That is legal, but not this time. {task}", task=task) if plans else detail, theme.CORAL

    def _ask_coach(self, choice: Choice) -> None:
        self._take_advice(self.wanted)

    def _may_pass(self, choice: Choice) -> bool:
        return self.wanted == choice.passing


class ExerciseScreen(TaskScreen):
    """In place of a hint, it gives the answer away."""

    hint_label = mark("Show")

    def __init__(self, window: Window, scene: Scene, exercise: Exercise) -> None:
        super().__init__(window, scene)
        self.note, self.gave_up, self._answer = exercise.question, False, exercise.answer

    def reveal(self, choice: Choice, ranking: Ranking, plan: Plan) -> None:
        self.note = ""
        self.advice = RankingPanel(self.window, choice, ranking, () if self.gave_up else plan)
        self._take_advice(plan)

    def _draw_board(self, frame: Frame, wide: bool = False, counter: bool = True) -> Layout:
        layout = super()._draw_board(frame)
        if self.note:
            draw_note(frame, layout.note, pretty(self.note))
        return layout

    def _ask_coach(self, choice: Choice) -> None:
        self.gave_up, self._plan = True, self._answer
