"""The end of a match in `daifugo play`: the standings, and the way on through its review and its mistakes."""

from typing import NamedTuple

from pygame import FRect

from ..coach.level import accuracy_note
from ..coach.review import Review
from ..practice.exercises import Mistake, exercises_of, open_mistakes
from ..practice.path import Suggestion, suggestion_after
from ..saves.match import HUMAN_SEAT, Match
from ..scenes.scene import Scene
from ..scenes.standings import Standings
from ..text.glossary import HOUSE_RULES
from ..text.language import plural, tr
from ..text.words import level_name, rule_name
from .frame import Action, Frame, columns
from .loop import Window
from .paint import theme
from .practising import work_through
from .presenter import leave
from .screens.results import Button, Results
from .study import study
from .teaching import teach_in_turn

MOST_MISTAKES = 3  # only the costliest are offered
NOTE_HEIGHT = 30
STEP_HEIGHT = 50


class Step(NamedTuple):
    """The button for one step of the way on."""

    id: str
    label: str
    caption: str
    act: Action | None


class Ending(Results):
    """The final standings. A person alone is led on through the review, the mistakes and one suggestion.

    Attributes:
        following: The match that is played once this screen is done.
    """

    def __init__(
        self, window: Window, scene: Scene, standings: Standings, match: Match, review: Review
    ) -> None:
        buttons = [Button("menu", tr("Menu"), leave), Button("play_again", tr("Play again"))]
        self._is_alone = len(review.people) == 1
        if not self._is_alone:
            buttons.insert(1, Button("review", tr("Review"), self._study))
        super().__init__(scene, standings, buttons, leave)
        self.following = match.again()
        self._window = window
        self._match = match
        self._review = review
        self._suggestion = suggestion_after(match)
        self._accuracy = ""  # a note on it, once the review is complete
        self._mistakes: list[Mistake] = []
        if self._is_alone:
            self.spare = NOTE_HEIGHT + STEP_HEIGHT + 10
            self.suggest("review")

    def changed(self) -> bool:
        """Take in the accuracy and the mistakes when the review is first complete, and return True then."""
        if self._accuracy or not self._is_alone or self._review.is_busy:
            return False
        self._accuracy = accuracy_note(self._review, HUMAN_SEAT)
        self._find_mistakes()
        return True

    def draw_more(self, frame: Frame, box: FRect) -> None:
        if not self._is_alone:
            return
        note = self._accuracy or tr("Going over the decisions…")
        frame.text(note, (box.centerx, box.top + 10), 13, theme.SKY, "center", room=box.width)
        review = Step("review", tr("Review"), tr("See what went well or badly"), self._study)
        steps = [review, self._mistakes_step()]
        if self._suggestion:
            steps.append(self._suggestion_step(self._suggestion))
        row = box.move_to(top=box.top + NOTE_HEIGHT, height=STEP_HEIGHT)
        for step, place in zip(steps, columns(row, len(steps), gap=6), strict=True):
            fits = frame.measure(step.label, 13, bold=True) <= place.width - 10
            size = 13 if fits else 10.5
            primary = step.id == self.suggested
            frame.button(
                step.id, step.label, place, step.act, primary=primary, size=size, caption=step.caption
            )

    def _mistakes_step(self) -> Step:
        if self._mistakes:
            label = tr("Put {mistakes} right", mistakes=plural(len(self._mistakes), "mistake"))
            return Step("mistakes", label, tr("Try those moves again"), self._mend)
        caption = tr("None to put right") if self._accuracy else ""
        return Step("mistakes", tr("Put mistakes right"), caption, act=None)

    def _suggestion_step(self, suggestion: Suggestion) -> Step:
        if suggestion.rule:
            label = tr("Next rule: {rule}", rule=rule_name(HOUSE_RULES[suggestion.rule]))
            caption = tr("A short hand, then a match")
        else:
            label = tr("Take on {level}", level=level_name(suggestion.level))
            caption = tr("The next level of opponent")
        return Step("suggestion", label, caption, self._take_suggestion)

    def _find_mistakes(self) -> None:
        found = open_mistakes(self._review, self._match.started, self._window.settings)
        costliest_first = sorted(found, key=lambda mistake: -mistake.loss)
        self._mistakes = costliest_first[:MOST_MISTAKES]

    def _study(self) -> None:
        study(self._window, self._review, self._review.rounds[0])
        self.changed()
        self._lead_on(to_mistakes=True)

    def _mend(self) -> None:
        work_through(self._window, exercises_of(self._review, self._mistakes))
        self._find_mistakes()
        self._lead_on(to_mistakes=False)

    def _lead_on(self, to_mistakes: bool) -> None:
        """Point to the next step that there is."""
        if not self._is_alone:
            return
        if to_mistakes and self._mistakes:
            self.suggest("mistakes")
        elif self._suggestion:
            self.suggest("suggestion")
        else:
            self.suggest("play_again")

    def _take_suggestion(self) -> None:
        """Go on to the suggested match, by way of a guided hand if it has a new rule.

        The change is also saved in the settings, so the New match page remembers it.
        """
        assert self._suggestion
        match = self._suggestion.match
        rule = self._suggestion.rule
        if rule and not teach_in_turn(self._window, [rule], tr("Next: a match with it")):
            return
        settings = self._window.settings
        levels_of_empty_seats = settings.levels[len(match.opponents) :]
        settings.update(rules=match.game.rules, levels=match.opponents + levels_of_empty_seats)
        self.following = match
        self.finish()
