"""The list of house rules on the New match page."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import pygame
from pygame import FRect

from ....core.rules import Rules
from ....match.summary import in_force
from ...text.glossary import GROUPS, HOUSE_RULES, PRESET_NOTES
from ...text.language import tr
from ...text.words import romaji, rule_name
from ..frame import WHEEL_DOWN, WHEEL_UP, Frame, columns
from ..paint import theme

COLUMNS = 3
ROWS_SHOWN = 4
ROW_HEIGHT = 63
HEADING_HEIGHT = 20
GAP = 5  # between tiles
FIRST_LINE = 15  # the middle of a tile's first line, from its top
SCROLL_BAR_WIDTH = 22
SWITCH_SIZE = (32, 18)
MOST_TO_CYCLE = 3  # a rule with more values gets − and +


class RuleRow(NamedTuple):
    """A row of tiles: the heading that it comes under, and its rules as fields of `Rules`."""

    group: str
    fields: list[str]


def rows_of(groups: Mapping[str, list[str]]) -> list[RuleRow]:
    """Break each group of rules into rows."""
    return [
        RuleRow(group, fields[start : start + COLUMNS])
        for group, fields in groups.items()
        for start in range(0, len(fields), COLUMNS)
    ]


ROWS = rows_of(GROUPS)


class RuleList:
    """Tiles of house rules that scroll: all of them with their switches, or just those of a rule set.

    `teach` plays a rule's guided hand. `choose` sets a rule's value, and without it there are no switches.
    """

    def __init__(
        self,
        rows: list[RuleRow],
        teach: Callable[[str], None],
        choose: Callable[[str, int], None] | None = None,
    ) -> None:
        self._rows = rows
        self._teach = teach
        self._choose = choose
        self._first = 0  # the index of the first row shown
        self._focus: str | None = None  # at the last frame

    def draw(self, frame: Frame, box: FRect, rules: Rules) -> None:
        self._follow_focus(frame)
        scrolls = len(self._rows) > ROWS_SHOWN
        width = box.width - (SCROLL_BAR_WIDTH + 6) if scrolls else box.width
        top = box.top
        group = ""
        for row in self._rows[self._first : self._first + ROWS_SHOWN]:
            if row.group != group:
                group = row.group
                frame.text(tr(group).upper(), (box.left + 4, top + 9), 10, theme.GOLD, bold=True)
                top += HEADING_HEIGHT
            line = FRect(box.left, top, width, ROW_HEIGHT - GAP)
            for field, tile in zip(row.fields, columns(line, COLUMNS, GAP), strict=False):
                self._draw_rule(frame, tile, field, rules)
            top += ROW_HEIGHT
        if scrolls:
            bar = box.move_to(x=box.right - SCROLL_BAR_WIDTH, width=SCROLL_BAR_WIDTH)
            self._draw_scroll_bar(frame, bar)

    def _scroll(self, rows: int) -> None:
        furthest = len(self._rows) - ROWS_SHOWN
        self._first = max(min(self._first + rows, furthest), 0)

    def _follow_focus(self, frame: Frame) -> None:
        """Keep a row in view on either side of the keyboard's focus, for it to move on to."""
        moved = frame.focus != self._focus
        self._focus = frame.focus
        if not (moved and frame.by_keyboard and frame.focus):
            return
        if frame.focus in PRESET_NOTES:  # from where the focus enters the list at its top
            self._first = 0
        field = frame.focus.split()[0]  # the ids of a rule's controls begin with its field
        for index, row in enumerate(self._rows):
            if field in row.fields:
                place = index - self._first
                wanted_place = min(max(place, 1), ROWS_SHOWN - 2)  # neither the top row nor the bottom one
                self._scroll(place - wanted_place)

    def _draw_scroll_bar(self, frame: Frame, bar: FRect) -> None:
        track = bar.inflate(-12, -64)
        share = track.height / len(self._rows)
        thumb = track.move_to(top=track.top + share * self._first, height=share * ROWS_SHOWN)
        frame.plate(track, theme.SHADE, radius=5)
        frame.plate(thumb, theme.GOLD + "a0", radius=5)
        end = bar.move_to(height=28)
        page = ROWS_SHOWN - 1  # so that one row stays in view
        up = partial(self._scroll, -page)
        down = partial(self._scroll, page)
        frame.area_to_click(bar.move_to(height=thumb.top - bar.top), up)
        frame.area_to_click(bar.move_to(top=thumb.bottom, height=bar.bottom - thumb.bottom), down)
        frame.button("scroll up", "↑", end, up, [pygame.K_PAGEUP], size=12)
        frame.button("scroll down", "↓", end.move_to(bottom=bar.bottom), down, [pygame.K_PAGEDOWN], size=12)
        frame.bind(WHEEL_UP, partial(self._scroll, -1))
        frame.bind(WHEEL_DOWN, partial(self._scroll, 1))

    def _draw_rule(self, frame: Frame, box: FRect, field: str, rules: Rules) -> None:
        rule = HOUSE_RULES[field]
        value = getattr(rules, field)
        # A rule that needs another has no effect without it, and so is not lit.
        lit = in_force(rules, field) if rule.needs else bool(value)
        name = rule_name(rule)
        if self._choose:
            right = _draw_setting(frame, box, field, value, lit, self._choose)
        else:
            frame.plate(box, theme.SHADE)
            right = box.right - 8
            if not rule.is_switch:
                name = f"{name}: {value}"
            lit = True

        y = box.top + FIRST_LINE
        try_button = FRect(0, 0, 22, 20).move_to(midright=(right, y))
        left = box.left + 10
        left += frame.text(name, (left, y), 12.5, theme.WHITE if lit else theme.MUTED, bold=True) + 6
        if value and not lit:
            aside = tr("needs {rule}", rule=rule_name(HOUSE_RULES[rule.needs]))
            colour = theme.CORAL
        else:
            aside = romaji(rule.romaji)
            colour = theme.GOLD if lit else theme.FAINT
        frame.text(aside, (left, y + 1), 10.5, colour, room=try_button.left - left - 3)
        frame.button(f"{field} try", "?", try_button, partial(self._teach, field), size=11.5)
        frame.paragraph(tr(rule.help), FRect(box.left + 10, y + 10, box.width - 18, 30), 10.5)


def _draw_setting(
    frame: Frame, box: FRect, field: str, value: int, lit: bool, choose: Callable[[str, int], None]
) -> float:
    """Draw a rule's tile with its switch or its number, and return where the room to their left ends."""
    rule = HOUSE_RULES[field]
    place = rule.values.index(value)
    cycles = len(rule.values) <= MOST_TO_CYCLE
    hovered = False
    if cycles:  # a click anywhere on the tile gives the next value
        following = rule.values[(place + 1) % len(rule.values)]
        hovered = frame.control(field, box, partial(choose, field, following))
    if hovered:
        fill = theme.LIGHT_SHADE
    elif lit:
        fill = "#00000058"
    else:
        fill = theme.SHADE
    frame.plate(box, fill, theme.GOLD + "70" if lit else theme.NONE)

    room_for_plus = 0 if cycles else 24
    right = box.right - 8 - room_for_plus
    switch = FRect(0, 0, *SWITCH_SIZE).move_to(midright=(right, box.top + FIRST_LINE))
    if rule.is_switch:
        draw_switch(frame, switch, bool(value), lit)
    else:
        frame.plate(switch, theme.GOLD if lit else theme.BRIGHT_GLASS, radius=9)
        ink = theme.INK if lit else theme.WHITE
        frame.text(str(value) if value else tr("off"), switch.center, 11, ink, "center", bold=True)
    if cycles:
        return switch.left - 6

    lower = rule.values[max(place - 1, 0)]
    higher = rule.values[min(place + 1, len(rule.values) - 1)]
    minus = FRect(0, 0, 24, 22).move_to(center=(switch.centerx - 31, switch.centery))
    plus = minus.move_to(centerx=switch.centerx + 31)
    frame.button(f"{field} down", "−", minus, partial(choose, field, lower), size=12)
    frame.button(f"{field} up", "+", plus, partial(choose, field, higher), size=12)
    return switch.left - 32


def draw_switch(frame: Frame, box: FRect, is_on: bool, lit: bool) -> None:
    """Draw a switch. One that is on is not lit if it has no effect."""
    frame.plate(box, theme.GOLD if lit else theme.BRIGHT_GLASS, radius=9)
    knob = FRect(box.left + (16 if is_on else 2), box.top + 2, 14, 14)
    frame.plate(knob, theme.PANEL if lit else theme.MUTED, radius=7)
