"""The end of a match in `daifugo play`: the standings, and the way on through its review and its mistakes."""

from pygame import FRect

from ..coach.level import accuracy_note
from ..coach.review import Review
from ..practice.exercises import Mistake, exercises_of, open_mistakes
from ..practice.path import suggestion_after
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

MISTAKES = 3  # the costliest are offered
NOTE, STEP = 30, 50  # heights


class Ending(Results):
    """A person alone is led through three steps: the review, the mistakes and one suggestion."""

    def __init__(
        self, window: Window, scene: Scene, standings: Standings, match: Match, review: Review
    ) -> None:
        buttons = [Button("menu", tr("Menu"), leave), Button("play_again", tr("Play again"))]
        self._is_alone = len(review.people) == 1
        if not self._is_alone:
            buttons.insert(1, Button("review", tr("Review"), self._study))
        super().__init__(scene, standings, buttons, leave)
        self.following = match.again()  # which is played once this screen is done
        self._window = window
        self._match = match
        self._review = review
        self._suggestion = suggestion_after(match)
        self._accuracy = ""  # until the review is complete
        self._mistakes: list[Mistake] = []
        if self._is_alone:
            self.spare = NOTE + STEP + 10
            self.focus = self.suggested = "review"

    def changed(self) -> bool:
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
        steps = [("review", tr("Review"), tr("See what went well or badly"), self._study), self._mending()]
        if suggestion := self._suggestion:
            if suggestion.rule:
                name = tr("Next rule: {rule}", rule=rule_name(HOUSE_RULES[suggestion.rule]))
                steps.append(("suggestion", name, tr("A short hand, then a match"), self._take_suggestion))
            else:
                name = tr("Take on {level}", level=level_name(suggestion.level))
                steps.append(("suggestion", name, tr("The next level of opponent"), self._take_suggestion))
        row = box.move_to(top=box.top + NOTE, height=STEP)
        for (id, label, caption, act), place in zip(steps, columns(row, len(steps), gap=6), strict=True):
            size = 13 if frame.measure(label, 13, bold=True) <= place.width - 10 else 10.5
            frame.button(id, label, place, act, primary=id == self.suggested, size=size, caption=caption)

    def _mending(self) -> tuple[str, str, str, Action | None]:
        if self._mistakes:
            label = tr("Put {mistakes} right", mistakes=plural(len(self._mistakes), "mistake"))
            return "mistakes", label, tr("Try those moves again"), self._mend
        return "mistakes", tr("Put mistakes right"), tr("None to put right") if self._accuracy else "", None

    def _find_mistakes(self) -> None:
        found = open_mistakes(self._review, self._match.started, self._window.settings)
        self._mistakes = sorted(found, key=lambda mistake: -mistake.loss)[:MISTAKES]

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
            self.focus = self.suggested = "mistakes"
        else:
            self.focus = self.suggested = "suggestion" if self._suggestion else "play_again"

    def _take_suggestion(self) -> None:
        """Play the rule's hand, if it is a rule, and then the match. New match remembers the change."""
        assert self._suggestion
        match, rule, _ = self._suggestion
        if rule and not teach_in_turn(self._window, [rule], tr("Next: a match with it")):
            return
        settings = self._window.settings
        levels = match.opponents + settings.levels[len(match.opponents) :]
        settings.update(rules=match.game.rules, levels=levels)
        self.following = match
        self.finish()
