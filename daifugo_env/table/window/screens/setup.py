"""Choosing the opponents, the length and the rules of a new match."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from pygame import FRect

from ....bots import TIERS
from ....core.rules import DECLARATIONS
from ....match.summary import in_force
from ...saves.settings import checked_name
from ...text.glossary import GROUPS, HOUSE_RULES, PRESET_NOTES
from ...text.language import plural, tr
from ...text.words import NAMES, YOU, default_name, joined, level_name, own_name
from ..frame import ESCAPE, HELP, Action, Frame, columns
from ..loop import Window
from ..paint import theme
from .dialog import Prompt
from .help import Help, Teach
from .naming import Naming
from .rule_list import ROW_HEIGHT, ROWS, ROWS_SHOWN, SWITCH_SIZE, RuleList, draw_switch, rows_of
from .rule_sets import RuleSets

ROUNDS = (*range(1, 11), 12, 15, 20, 30, 50, 100)
PRESETS_A_ROW = 5
FRIEND = ""  # stands among the levels, for a seat that a person takes
Value = TypeVar("Value")


class Steps(NamedTuple):
    """The actions that choose the value before the current one, and the one after."""

    down: Action
    up: Action


class Setup(Prompt):
    """The New match page. It changes the settings as the person goes, and answers "deal" or "back"."""

    def __init__(self, window: Window, teach: Teach) -> None:
        super().__init__({"deal": tr("Deal"), "back": tr("Back")})
        self.window = window
        self.settings = window.settings
        self._teach = teach
        # A length or a bot that was given by flag can be chosen too.
        self._lengths = sorted({*ROUNDS, self.settings.rules.rounds})
        self._levels = list(dict.fromkeys([*TIERS, *self.settings.levels, FRIEND]))
        self._show(self._name_of_rules(), switches=False)

    def _name_of_rules(self) -> str:
        """Return the name of the preset or the person's own rule set that the rules equal, or "custom"."""
        rules = self.settings.rules
        if rules.name in PRESET_NOTES and rules.name != "custom":
            return rules.name
        return own_name(rules, self.settings.rule_sets) or "custom"

    def draw(self, frame: Frame) -> None:
        frame.felt()
        page = frame.centred(min(frame.area.width - 32, 900), 576)
        frame.text(tr("New match"), (page.left, page.top + 18), 24, theme.GOLD, bold=True)
        self._draw_numbers(frame, FRect(page.right - 380, page.top + 3, 380, 30))
        self._draw_opponents(frame, FRect(page.left, page.top + 42, page.width, 60))
        self._draw_presets(frame, FRect(page.left, page.top + 110, page.width, 42))
        self._draw_rules(frame, FRect(page.left, page.top + 208, page.width, 316))
        row = FRect(page.left, page.bottom - 42, 120, 42)
        self.draw_answer(frame, "back", row, ESCAPE)
        frame.button("help", tr("How to play"), row.move(128, 0), self._show_help, HELP)
        self._draw_hints(frame, row.move(256, 0))
        rules = self.settings.rules
        cards = len(rules.deck) - rules.blind
        dealt = tr("{cards} cards for {players} players", cards=cards, players=rules.players)
        deal = FRect(page.right - 200, row.top, 200, row.height)
        frame.text(dealt, (deal.left - 14, row.centery), 12, theme.MUTED, "midright")
        self.draw_answer(frame, "deal", deal)

    def _show_help(self) -> None:
        self.window.run(Help(self.settings.rules, self._teach))

    def _draw_numbers(self, frame: Frame, row: FRect) -> None:
        rules = self.settings.rules
        left, right = columns(row, 2, gap=16)
        table_sizes = DECLARATIONS["players"].values
        steps = _steps(table_sizes, rules.players, lambda players: self._change(players=players))
        _draw_stepper(frame, "opponents", left, plural(rules.players - 1, "opponent"), steps, "−+")
        lengths = sorted({*self._lengths, rules.rounds})
        steps = _steps(lengths, rules.rounds, lambda rounds: self._change(rounds=rounds))
        _draw_stepper(frame, "rounds", right, plural(rules.rounds, "round"), steps, "−+")

    def _draw_opponents(self, frame: Frame, row: FRect) -> None:
        """Draw a tile for each seat, with its name and under that its level. The first is the person's."""
        people = self.settings.people[: self.settings.rules.players]
        for seat, box in enumerate(columns(row, len(people), gap=6)):
            frame.plate(box, theme.SHADE)
            upper = FRect(0, box.top + 4, min(box.width - 12, 172), 22).move_to(centerx=box.centerx)
            lower = upper.move_to(top=box.top + 29, height=26)
            rename = partial(self._rename, seat)
            if seat == 0:
                unnamed = default_name(0) if any(people) else tr(YOU)
                frame.button("name 0", people[0] or unnamed, upper, rename, size=13)
                tip = tr("Click a name to change it")
                frame.text(tip, lower.center, 10, theme.MUTED, "center", room=box.width)
            elif people[seat]:
                frame.button(f"name {seat}", people[seat], upper, rename, size=13)
                self._draw_level(frame, lower, seat, FRIEND)
            else:
                frame.text(tr(NAMES[seat]), upper.center, 13, theme.SEAT_COLOURS[seat], "center", bold=True)
                self._draw_level(frame, lower, seat, self.settings.levels[seat - 1])

    def _draw_level(self, frame: Frame, box: FRect, seat: int, level: str) -> None:
        label = tr("Friend") if level == FRIEND else level_name(level)
        steps = _steps(self._levels, level, partial(self._set_level, seat))
        _draw_stepper(frame, f"level {seat}", box, label, steps, "←→")

    def _draw_presets(self, frame: Frame, row: FRect) -> None:
        """Draw a button for each preset, and after the last one a button for the person's own rule sets."""
        gap = 6
        for index, (name, note) in enumerate(PRESET_NOTES.items()):
            down, along = divmod(index, PRESETS_A_ROW)
            box = columns(row.move(0, down * (row.height + gap)), PRESETS_A_ROW, gap)[along]
            choose = partial(self._choose, name)
            is_chosen = name == self._preset
            frame.button(name, tr(name.capitalize()), box, choose, primary=is_chosen, caption=tr(note))
        box = box.move(box.width + gap, 0)
        is_own = self._preset in self.settings.rule_sets
        label = self._preset if is_own else tr("My rules")
        frame.button(
            "rule_sets", label, box, self._show_rule_sets, primary=is_own, caption=tr("Save your own")
        )

    def _show_rule_sets(self) -> None:
        self.window.run(RuleSets(self.window, self._choose))

    def _draw_rules(self, frame: Frame, box: FRect) -> None:
        rules = self.settings.rules
        if self._has_switches:
            self._rule_list.draw(frame, box, rules)
            return
        y = box.top + 18
        basics = tr("In the basic game you beat the pile or pass.")
        has_more = any(in_force(rules, field) for field in HOUSE_RULES)
        text = joined([basics, tr("These rules add:")]) if has_more else basics
        frame.text(text, (box.left + 4, y), 12.5, room=box.width - 170)
        change = FRect(0, 0, 156, 28).move_to(midright=(box.right, y))
        show_switches = partial(self._show, "custom", switches=True)
        frame.button("change", tr("Change these rules"), change, show_switches, size=12)
        self._rule_list.draw(frame, box.move_to(top=box.top + 40, height=ROW_HEIGHT * ROWS_SHOWN), rules)

    def _draw_hints(self, frame: Frame, box: FRect) -> None:
        is_on = self.settings.hints
        hovered = frame.control("hints", box, partial(self.settings.update, hints=not is_on))
        frame.plate(box, theme.LIGHT_SHADE if hovered else theme.NONE)
        switch = FRect(0, 0, *SWITCH_SIZE).move_to(midleft=(box.left + 14, box.centery))
        draw_switch(frame, switch, is_on, lit=is_on)
        frame.text(tr("Hints"), (switch.right + 10, box.centery), 14, bold=True)

    def _change(self, **changes: int) -> bool:
        """Change these rules, and return True. If the deck would be too small, say so and return False."""
        if "rounds" not in changes:
            changes["uecda"] = False  # UECda's rules admit no other change
        try:
            rules = self.settings.rules.replace(**changes)
        except ValueError:
            self.window.notify(tr("There are too few cards for that: each player needs at least two."))
            return False
        self.settings.update(rules=rules)
        return True

    def _set_rule(self, field: str, value: int) -> None:
        """Set a house rule, and keep the result as Custom. Turning it on also turns on any that it needs."""
        changes = {field: value}
        needs = HOUSE_RULES[field].needs
        if needs and value:
            changes[needs] = True
        if self._change(**changes):
            self.settings.update(custom=self.settings.rules)

    def _choose(self, name: str) -> None:
        # Choosing Custom while it is already chosen would undo the changes that are on show.
        is_custom_again = name == "custom" and self._preset == "custom"
        if not is_custom_again:
            self.settings.update(rules=self.settings.preset(name))
        self._show(name, switches=name == "custom")

    def _show(self, name: str, *, switches: bool) -> None:
        """Mark a rule set as chosen, and list what is in it, or else every rule with its switch."""
        self._preset = name  # this is remembered, since Custom can be chosen while it still equals a preset
        self._has_switches = switches
        if switches:
            self._rule_list = RuleList(ROWS, self._teach, self._set_rule)
            return
        fields = []
        for group in GROUPS.values():
            fields += [field for field in group if in_force(self.settings.rules, field)]
        self._rule_list = RuleList(rows_of({"": fields}), self._teach)

    def _set_level(self, seat: int, level: str) -> None:
        """Give the seat to a bot of this level, or to a friend with a name that nobody else has."""
        if level == FRIEND:
            names = (default_name(number) for number in range(seat, 2 * len(NAMES)))
            free_name = next(name for name in names if name not in self.settings.people)
            self._set_name(seat, free_name)
            return
        levels = list(self.settings.levels)
        levels[seat - 1] = level  # they start at seat 1
        self.settings.update(levels=tuple(levels))
        self._set_name(seat, "")

    def _set_name(self, seat: int, name: str) -> None:
        people = list(self.settings.people)
        people[seat] = name
        self.settings.update(people=tuple(people))

    def _rename(self, seat: int) -> None:
        people = self.settings.people
        others = people[:seat] + people[seat + 1 :]

        def keep(name: str) -> None:
            if seat == 0 and not name:  # only the person's own seat may have no name
                self._set_name(seat, "")
            else:
                self._set_name(seat, checked_name(name, others))

        Naming(self.window, tr("Who sits here?"), people[seat], keep).ask()


def _steps(values: Sequence[Value], current: Value, choose: Callable[[Value], object]) -> Steps:
    """Return the steps from the current value to its neighbours. They wrap round at the ends."""
    index = values.index(current)
    before = values[(index - 1) % len(values)]
    after = values[(index + 1) % len(values)]
    return Steps(partial(choose, before), partial(choose, after))


def _draw_stepper(frame: Frame, id: str, box: FRect, label: str, steps: Steps, signs: str) -> None:
    """Draw a label between two buttons, which have the two `signs` on them."""
    end = box.move_to(width=32)
    frame.plate(box, theme.LIGHT_SHADE)
    frame.button(f"{id} down", signs[0], end, steps.down)
    frame.text(label, box.center, 14, anchor="center", bold=True, room=box.width - 72)
    frame.button(f"{id} up", signs[1], end.move_to(right=box.right), steps.up)
