"""The rules on the New match page: the house rules in their groups, and the person's own rule sets."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import NamedTuple

import pygame
from pygame import FRect

from ....core.rules import Rules
from ....match.summary import in_force
from ...saves.settings import checked_name
from ...text.glossary import GROUPS, HOUSE_RULES, PRESET_NOTES
from ...text.language import tr
from ...text.words import romaji, rule_name
from ..frame import ESCAPE, WHEEL_DOWN, WHEEL_UP, Frame, columns, footer
from ..loop import Screen, Window
from ..paint import theme
from .dialog import Dialog, Naming

COLUMNS = 3
ROW_HEIGHT, HEADING_HEIGHT, BAR_WIDTH = 63, 20, 22
ROWS_SHOWN = 4
SWITCH = (32, 18)
MOST_TO_CYCLE = 3  # a rule with more values gets − and +


class RuleRow(NamedTuple):
    group: str
    fields: list[str]


def rows_of(groups: Mapping[str, list[str]]) -> list[RuleRow]:
    return [
        RuleRow(group, fields[start : start + COLUMNS])
        for group, fields in groups.items()
        for start in range(0, len(fields), COLUMNS)
    ]


ROWS = rows_of(GROUPS)


class RuleList:
    """Tiles of house rules that scroll: all of them with their switches, or just those of a rule set."""

    def __init__(
        self,
        rows: list[RuleRow],
        teach: Callable[[str], None],
        choose: Callable[[str, int], None] | None = None,
    ) -> None:
        """`teach` plays a rule's guided hand. Without `choose`, to set a value, there are no switches."""
        self._rows = rows
        self._teach = teach
        self._choose = choose
        self._first = 0  # of the rows shown
        self._focus: str | None = None

    def draw(self, frame: Frame, box: FRect, rules: Rules) -> None:
        self._follow_focus(frame)
        scrolls = len(self._rows) > ROWS_SHOWN
        top = box.top
        group = ""
        for row in self._rows[self._first : self._first + ROWS_SHOWN]:
            if row.group != group:
                group = row.group
                frame.text(tr(group).upper(), (box.left + 4, top + 9), 10, theme.GOLD, bold=True)
                top += HEADING_HEIGHT
            line = FRect(box.left, top, box.width - (BAR_WIDTH + 6) * scrolls, ROW_HEIGHT - 5)
            for field, tile in zip(row.fields, columns(line, COLUMNS, gap=5), strict=False):
                self._draw_rule(frame, tile, field, rules)
            top += ROW_HEIGHT
        if scrolls:
            self._draw_bar(frame, box.move_to(x=box.right - BAR_WIDTH, width=BAR_WIDTH))

    def _scroll(self, rows: int) -> None:
        self._first = max(min(self._first + rows, len(self._rows) - ROWS_SHOWN), 0)

    def _follow_focus(self, frame: Frame) -> None:
        """Keep a row in view on either side of the keyboard's focus, for it to move on to."""
        moved = frame.focus != self._focus
        self._focus = frame.focus
        if not (moved and frame.by_keyboard and frame.focus):
            return
        if frame.focus in PRESET_NOTES:  # from where the focus enters the list at its top
            self._first = 0
        for index, row in enumerate(self._rows):
            if frame.focus.split()[0] in row.fields:
                place = index - self._first
                self._scroll(place - min(max(place, 1), ROWS_SHOWN - 2))

    def _draw_bar(self, frame: Frame, bar: FRect) -> None:
        track = bar.inflate(-12, -64)
        share = track.height / len(self._rows)
        thumb = track.move_to(top=track.top + share * self._first, height=share * ROWS_SHOWN)
        frame.plate(track, theme.SHADE, radius=5)
        frame.plate(thumb, theme.GOLD + "a0", radius=5)
        end = bar.move_to(height=28)
        up, down = partial(self._scroll, 1 - ROWS_SHOWN), partial(self._scroll, ROWS_SHOWN - 1)
        frame.area_to_click(bar.move_to(height=thumb.top - bar.top), up)
        frame.area_to_click(bar.move_to(top=thumb.bottom, height=bar.bottom - thumb.bottom), down)
        frame.button("scroll up", "↑", end, up, [pygame.K_PAGEUP], size=12)
        frame.button("scroll down", "↓", end.move_to(bottom=bar.bottom), down, [pygame.K_PAGEDOWN], size=12)
        frame.bind(WHEEL_UP, partial(self._scroll, -1))
        frame.bind(WHEEL_DOWN, partial(self._scroll, 1))

    def _draw_rule(self, frame: Frame, box: FRect, field: str, rules: Rules) -> None:
        rule = HOUSE_RULES[field]
        value = getattr(rules, field)
        lit = in_force(rules, field) if rule.needs else bool(value)
        name = rule_name(rule)
        if self._choose:
            right = _draw_setting(frame, box, field, value, lit, self._choose)
        else:
            frame.plate(box, theme.SHADE)
            right = box.right - 8
            name = name if rule.is_switch else f"{name}: {value}"
            lit = True

        y = box.top + 15
        trial = FRect(0, 0, 22, 20).move_to(midright=(right, y))
        left = box.left + 10
        left += frame.text(name, (left, y), 12.5, theme.WHITE if lit else theme.MUTED, bold=True) + 6
        aside = romaji(rule.romaji)
        colour = theme.GOLD if lit else theme.FAINT
        if value and not lit:
            aside = tr("needs {rule}", rule=rule_name(HOUSE_RULES[rule.needs]))
            colour = theme.CORAL
        frame.text(aside, (left, y + 1), 10.5, colour, room=trial.left - left - 3)
        frame.button(f"{field} try", "?", trial, partial(self._teach, field), size=11.5)
        frame.paragraph(tr(rule.help), FRect(box.left + 10, y + 10, box.width - 18, 30), 10.5)


def _draw_setting(
    frame: Frame, box: FRect, field: str, value: int, lit: bool, choose: Callable[[str, int], None]
) -> float:
    """Draw a rule's tile with its switch or its number, and return where the room to their left ends."""
    rule = HOUSE_RULES[field]
    place = rule.values.index(value)
    cycles = len(rule.values) <= MOST_TO_CYCLE
    following = partial(choose, field, rule.values[(place + 1) % len(rule.values)])
    hovered = cycles and frame.control(field, box, following)
    edge = theme.GOLD + "70" if lit else theme.NONE
    frame.plate(box, "#00000030" if hovered else "#00000058" if lit else theme.SHADE, edge)

    switch = FRect(0, 0, *SWITCH).move_to(midright=(box.right - (8 if cycles else 32), box.top + 15))
    if rule.is_switch:
        draw_switch(frame, switch, bool(value), lit)
    else:
        frame.plate(switch, theme.GOLD if lit else theme.BRIGHT_GLASS, radius=9)
        ink = theme.INK if lit else theme.WHITE
        frame.text(str(value or tr("off")), switch.center, 11, ink, "center", bold=True)
    for way, sign, step in () if cycles else (("down", "−", -1), ("up", "+", 1)):
        stepped = rule.values[min(max(place + step, 0), len(rule.values) - 1)]
        button = FRect(0, 0, 24, 22).move_to(center=(switch.centerx + 31 * step, switch.centery))
        frame.button(f"{field} {way}", sign, button, partial(choose, field, stepped), size=12)
    return switch.left - (6 if cycles else 32)


def draw_switch(frame: Frame, box: FRect, is_on: bool, lit: bool) -> None:
    """Draw a switch. One that is on is not lit if it has no effect."""
    frame.plate(box, theme.GOLD if lit else theme.BRIGHT_GLASS, radius=9)
    knob = FRect(box.left + (16 if is_on else 2), box.top + 2, 14, 14)
    frame.plate(knob, theme.PANEL if lit else theme.MUTED, radius=7)


class RuleSets(Screen):
    """The rule sets that the person has named: to choose, add or delete one."""

    overlay = True
    focus = "close"

    def __init__(self, window: Window, choose: Callable[[str], None]) -> None:
        self._window, self._settings, self._choose = window, window.settings, choose

    def draw(self, frame: Frame) -> None:
        names = list(self._settings.rule_sets)
        inside = frame.dialog(tr("My rules"), 600, 148 + 46 * max((len(names) + 1) // 2, 1))
        if not names:
            note = tr("Set up your group's rules under Custom, then save them here with a name.")
            frame.paragraph(note, inside.move(0, 54), 13, theme.WHITE, centred=True)
        for index, name in enumerate(names):
            row = FRect(inside.left, inside.top + 48 + 46 * (index // 2), inside.width, 38)
            box = columns(row, 2, gap=20)[index % 2]
            frame.button(f"use {index}", name, box.move_to(width=box.width - 66), partial(self._use, name))
            end = box.move_to(x=box.right - 62, width=62)
            frame.button(f"delete {index}", tr("Delete"), end, partial(self._delete, name), size=12)
        close, add = footer(inside, 2, width=220)
        frame.button("close", tr("Close"), close, self.finish, ESCAPE)
        frame.button("add", tr("Save the current rules"), add, self._add, primary=True)

    def _use(self, name: str) -> None:
        self._choose(name)
        self.finish()

    def _add(self) -> None:
        def keep(name: str) -> None:
            settings.update(rule_sets=settings.with_rule_set(name, settings.rules))
            self._choose(checked_name(name))

        settings, names = self._settings, (tr("Rules {number}", number=number) for number in count(1))
        free = next(name for name in names if name not in settings.rule_sets)
        Naming(self._window, tr("Name these rules"), free, keep).ask()

    def _delete(self, name: str) -> None:
        answers = {"keep": tr("Keep it"), "delete": tr("Delete")}
        if Dialog(tr("Delete these rules?"), name, answers).ask(self._window) == "delete":
            sets = self._settings.rule_sets
            self._settings.update(rule_sets={kept: sets[kept] for kept in sets if kept != name})
