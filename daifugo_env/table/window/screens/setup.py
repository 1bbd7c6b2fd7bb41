"""Choosing the opponents, the length and the rules of a new match."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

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
from .dialog import Naming, Prompt
from .help import Help, Teach
from .rule_list import ROW_HEIGHT, ROWS, ROWS_SHOWN, SWITCH, RuleList, RuleSets, draw_switch, rows_of

ROUNDS = (*range(1, 11), 12, 15, 20, 30, 50, 100)
PRESETS_A_ROW = 5
FRIEND = ""  # among the levels
Value = TypeVar("Value")


class Setup(Prompt):
    def __init__(self, window: Window, teach: Teach) -> None:
        super().__init__({"deal": tr("Deal"), "back": tr("Back")})
        self.window, self.settings = window, window.settings
        # Custom can be chosen while its rules still equal a preset's.
        rules, sets = self.settings.rules, self.settings.rule_sets
        self._preset = rules.name if rules.name in PRESET_NOTES.keys() - {"custom"} else ""
        self._preset = self._preset or own_name(rules, sets) or "custom"
        # A length or a bot that was given by flag can be chosen too.
        self._lengths = sorted({*ROUNDS, self.settings.rules.rounds})
        self._levels = list(dict.fromkeys([*TIERS, *self.settings.levels, FRIEND]))
        self._teach = teach
        self._show(self._preset, switches=False)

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
        frame.button(
            "help",
            tr("How to play"),
            row.move(128, 0),
            lambda: self.window.run(Help(self.settings.rules, self._teach)),
            HELP,
        )
        self._draw_hints(frame, row.move(256, 0))
        rules = self.settings.rules
        dealt = tr(
            "{cards} cards for {players} players", cards=len(rules.deck) - rules.blind, players=rules.players
        )
        frame.text(dealt, (page.right - 214, row.centery), 12, theme.MUTED, "midright")
        self.draw_answer(frame, "deal", FRect(page.right - 200, row.top, 200, row.height))

    def _draw_numbers(self, frame: Frame, row: FRect) -> None:
        rules = self.settings.rules
        left, right = columns(row, 2, gap=16)
        players = _steps(
            DECLARATIONS["players"].values, rules.players, lambda players: self._change(players=players)
        )
        _draw_stepper(frame, "opponents", left, plural(rules.players - 1, "opponent"), players, "−+")
        rounds = _steps(
            sorted({*self._lengths, rules.rounds}), rules.rounds, lambda rounds: self._change(rounds=rounds)
        )
        _draw_stepper(frame, "rounds", right, plural(rules.rounds, "round"), rounds, "−+")

    def _draw_opponents(self, frame: Frame, row: FRect) -> None:
        people = self.settings.people[: self.settings.rules.players]
        for seat, box in enumerate(columns(row, len(people), gap=6)):
            frame.plate(box, theme.SHADE)
            top = FRect(0, box.top + 4, min(box.width - 12, 172), 22).move_to(centerx=box.centerx)
            inner = top.move_to(top=box.top + 29, height=26)
            if people[seat] or not seat:
                name = people[seat] or (default_name(0) if any(people) else tr(YOU))
                frame.button(f"name {seat}", name, top, partial(self._rename, seat), size=13)
            else:
                frame.text(tr(NAMES[seat]), top.center, 13, theme.SEAT_COLOURS[seat], "center", bold=True)
            if not seat:
                frame.text(
                    tr("Click a name to change it"), inner.center, 10, theme.MUTED, "center", room=box.width
                )
                continue
            level = FRIEND if people[seat] else self.settings.levels[seat - 1]
            steps = _steps(self._levels, level, partial(self._seat, seat))
            _draw_stepper(frame, f"level {seat}", inner, level_name(level) or tr("Friend"), steps, "←→")

    def _draw_presets(self, frame: Frame, row: FRect) -> None:
        for index, (name, note) in enumerate(PRESET_NOTES.items()):
            down, along = divmod(index, PRESETS_A_ROW)
            box = columns(row.move(0, down * (row.height + 6)), PRESETS_A_ROW, gap=6)[along]
            choose = partial(self._choose, name)
            frame.button(
                name, tr(name.capitalize()), box, choose, primary=name == self._preset, caption=tr(note)
            )
        sets, box = RuleSets(self.window, self._choose), box.move(box.width + 6, 0)
        own = self._preset in self.settings.rule_sets
        label = self._preset if own else tr("My rules")
        frame.button(
            "rule_sets", label, box, partial(self.window.run, sets), primary=own, caption=tr("Save your own")
        )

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
        frame.button(
            "change", tr("Change these rules"), change, partial(self._show, "custom", switches=True), size=12
        )
        self._rule_list.draw(frame, box.move_to(top=box.top + 40, height=ROW_HEIGHT * ROWS_SHOWN), rules)

    def _draw_hints(self, frame: Frame, box: FRect) -> None:
        is_on = self.settings.hints
        hovered = frame.control("hints", box, partial(self.settings.update, hints=not is_on))
        frame.plate(box, "#00000030" if hovered else theme.NONE)
        switch = FRect(0, 0, *SWITCH).move_to(midleft=(box.left + 14, box.centery))
        draw_switch(frame, switch, is_on, lit=is_on)
        frame.text(tr("Hints"), (switch.right + 10, box.centery), 14, bold=True)

    def _change(self, **changes: int) -> bool:
        """False, after saying why, if the deck would be too small."""
        if "rounds" not in changes:
            changes["uecda"] = False  # which admits no other change
        try:
            rules = self.settings.rules.replace(**changes)
        except ValueError:
            self.window.notify(tr("There are too few cards for that: each player needs at least two."))
            return False
        self.settings.update(rules=rules)
        return True

    def _set_rule(self, field: str, value: int) -> None:
        needs = HOUSE_RULES[field].needs
        if self._change(**{field: value} | ({needs: True} if needs and value else {})):
            self.settings.update(custom=self.settings.rules)

    def _choose(self, name: str) -> None:
        if not name == self._preset == "custom":  # which would undo the changes that are on show
            self.settings.update(rules=self.settings.preset(name))
        self._show(name, switches=name == "custom")

    def _show(self, name: str, *, switches: bool) -> None:
        """Mark a rule set as chosen, and list what is in it, or else every rule with its switch."""
        self._preset = name
        self._has_switches = switches
        if switches:
            self._rule_list = RuleList(ROWS, self._teach, self._set_rule)
            return
        fields = [
            field for group in GROUPS.values() for field in group if in_force(self.settings.rules, field)
        ]
        self._rule_list = RuleList(rows_of({"": fields}), self._teach)

    def _seat(self, seat: int, level: str) -> None:
        if level == FRIEND:
            names = map(default_name, range(seat, 2 * len(NAMES)))
            self._name(seat, next(name for name in names if name not in self.settings.people))
            return
        levels = self.settings.levels
        self.settings.update(levels=(*levels[: seat - 1], level, *levels[seat:]))
        self._name(seat, "")

    def _name(self, seat: int, name: str) -> None:
        people = self.settings.people
        self.settings.update(people=(*people[:seat], name, *people[seat + 1 :]))

    def _rename(self, seat: int) -> None:
        def keep(name: str) -> None:
            others = people[:seat] + people[seat + 1 :]
            self._name(seat, checked_name(name, others) if name or seat else "")

        people = self.settings.people
        Naming(self.window, tr("Who sits here?"), people[seat], keep).ask()


def _steps(values: Sequence[Value], current: Value, choose: Callable[[Value], object]) -> list[Action]:
    """Choosing the value before the current one, and the one after. They wrap round."""
    return [partial(choose, values[(values.index(current) + step) % len(values)]) for step in (-1, 1)]


def _draw_stepper(frame: Frame, id: str, box: FRect, label: str, steps: list[Action], signs: str) -> None:
    end = box.move_to(width=32)
    frame.plate(box, "#00000030")
    frame.button(f"{id} down", signs[0], end, steps[0])
    frame.text(label, box.center, 14, anchor="center", bold=True, room=box.width - 72)
    frame.button(f"{id} up", signs[1], end.move_to(right=box.right), steps[1])
