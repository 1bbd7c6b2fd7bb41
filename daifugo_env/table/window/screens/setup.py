"""Choosing the opponents, the length and the rules of a new match."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from pygame import FRect

from ....bots import TIERS
from ....core.rules import DECLARATIONS, Rules
from ...glossary import HOUSE_RULES, PRESET_NOTES
from ...words import NAMES, level_name, plural
from ..frame import ESCAPE, HELP, Action, Frame, columns
from ..loop import Window
from ..paint import theme
from .dialog import Question
from .help import Help

ROUNDS = (*range(1, 11), 12, 15, 20, 30, 50, 100)
RULES_A_PAGE = 15
Value = TypeVar("Value")


class Setup(Question):
    def __init__(self, window: Window) -> None:
        super().__init__({"deal": "Deal", "back": "Back"})
        self.window, self.settings = window, window.settings
        # Custom can be chosen while its rules still equal a preset's.
        self._preset = self.settings.rules.name if self.settings.rules.name in PRESET_NOTES else "custom"
        # A length or a bot that was given by flag can be chosen too.
        self._lengths = sorted({*ROUNDS, self.settings.rules.rounds})
        self._levels = list(dict.fromkeys([*TIERS, *self.settings.levels]))
        self._page = 0  # of house rules

    def draw(self, frame: Frame) -> None:
        frame.felt()
        page = frame.centred(min(frame.area.width - 32, 900), 576)
        frame.text("New match", (page.left, page.top + 18), 24, theme.GOLD, bold=True)
        self._draw_numbers(frame, FRect(page.right - 380, page.top + 3, 380, 30))
        self._draw_opponents(frame, FRect(page.left, page.top + 46, page.width, 62))
        self._draw_presets(frame, FRect(page.left, page.top + 126, page.width, 52))
        fields = list(HOUSE_RULES)
        pages = [fields[start : start + RULES_A_PAGE] for start in range(0, len(fields), RULES_A_PAGE)]
        for index, field in enumerate(pages[self._page]):
            row = FRect(page.left, page.top + 190 + 67 * (index // 3), page.width, 61)
            self._draw_rule(frame, field, columns(row, 3, gap=6)[index % 3])
        row = FRect(page.left, page.bottom - 42, 120, 42)
        self.draw_answer(frame, "back", row, ESCAPE)
        frame.button(
            "help", "How to play", row.move(128, 0), lambda: self.window.run(Help(self.settings.rules)), HELP
        )
        if len(pages) > 1:
            steps = _steps(range(len(pages)), self._page, partial(setattr, self, "_page"))
            label = f"Rules {self._page + 1} of {len(pages)}"
            _draw_stepper(frame, "page", FRect(row.left + 310, row.top + 6, 190, 30), label, steps, "←→")
        self.draw_answer(frame, "deal", FRect(page.right - 200, row.top, 200, row.height))

    def _draw_numbers(self, frame: Frame, row: FRect) -> None:
        rules = self.settings.rules
        left, right = columns(row, 2, gap=16)
        players = _steps(
            DECLARATIONS["players"].values, rules.players, lambda players: self._change(players=players)
        )
        _draw_stepper(frame, "opponents", left, plural(rules.players - 1, "opponent"), players, "−+")
        rounds = _steps(self._lengths, rules.rounds, lambda rounds: self._change(rounds=rounds))
        _draw_stepper(frame, "rounds", right, plural(rules.rounds, "round"), rounds, "−+")

    def _draw_opponents(self, frame: Frame, row: FRect) -> None:
        levels = self.settings.opponents
        for seat, (level, box) in enumerate(zip(levels, columns(row, len(levels), gap=6), strict=True), 1):
            frame.plate(box, theme.SHADE)
            frame.text(
                NAMES[seat], (box.centerx, box.top + 15), 13, theme.SEAT_COLOURS[seat], "center", bold=True
            )
            inner = FRect(0, 0, 172, 26).move_to(midbottom=(box.centerx, box.bottom - 7))
            steps = _steps(self._levels, level, partial(self._seat_bot, seat))
            _draw_stepper(frame, f"level {seat}", inner, level_name(level), steps, "←→")

    def _draw_presets(self, frame: Frame, row: FRect) -> None:
        for (name, note), box in zip(
            PRESET_NOTES.items(), columns(row, len(PRESET_NOTES), gap=6), strict=True
        ):
            choose = partial(self._choose, name)
            frame.button(name, name.capitalize(), box, choose, primary=name == self._preset, caption=note)

    def _draw_rule(self, frame: Frame, field: str, box: FRect) -> None:
        rule, value = HOUSE_RULES[field], getattr(self.settings.rules, field)
        hovered = frame.control(field, box, partial(self._switch, field))
        edge = theme.GOLD + "70" if value else theme.NONE
        frame.plate(box, "#00000030" if hovered else "#00000058" if value else theme.SHADE, edge)
        left, y = box.left + 10, box.top + 16
        width = frame.text(rule.name, (left, y), 12.5, theme.WHITE if value else theme.MUTED, bold=True)
        frame.text(rule.romaji, (left + width + 6, y + 1), 10.5, theme.GOLD if value else theme.FAINT)
        frame.paragraph(rule.help, FRect(left, y + 10, box.width - 58, 30), 10.5)
        switch = FRect(box.right - 42, box.centery - 9, 32, 18)
        frame.plate(switch, theme.GOLD if value else theme.BRIGHT_GLASS, radius=9)
        if not rule.is_switch:
            frame.text(
                str(value or "off"),
                switch.center,
                11,
                theme.INK if value else theme.WHITE,
                "center",
                bold=True,
            )
        else:
            knob = FRect(switch.left + (16 if value else 2), switch.top + 2, 14, 14)
            frame.plate(knob, theme.PANEL if value else theme.MUTED, radius=7)

    def _change(self, **changes: int) -> None:
        rules = self.settings.rules
        if "rounds" not in changes:
            changes["uecda"] = False  # which admits no other change
        self.settings.update(rules=rules.replace(**changes))

    def _switch(self, field: str) -> None:
        values = HOUSE_RULES[field].values
        following = values.index(getattr(self.settings.rules, field)) + 1
        self._change(**{field: values[following % len(values)]})
        self.settings.update(custom=self.settings.rules)
        self._preset = "custom"

    def _choose(self, name: str) -> None:
        size = {"players": self.settings.rules.players, "rounds": self.settings.rules.rounds}
        chosen = self.settings.custom if name == "custom" else Rules.preset(name)
        self.settings.update(rules=chosen.replace(**size))
        self._preset = name

    def _seat_bot(self, seat: int, level: str) -> None:
        levels = self.settings.levels
        self.settings.update(levels=(*levels[: seat - 1], level, *levels[seat:]))


def _steps(values: Sequence[Value], current: Value, choose: Callable[[Value], None]) -> list[Action]:
    """Choosing the value before the current one, and the one after. They wrap round."""
    return [partial(choose, values[(values.index(current) + step) % len(values)]) for step in (-1, 1)]


def _draw_stepper(frame: Frame, id: str, box: FRect, label: str, steps: list[Action], signs: str) -> None:
    end = box.move_to(width=32)
    frame.plate(box, "#00000030")
    frame.button(f"{id} down", signs[0], end, steps[0])
    frame.text(label, box.center, 14, anchor="center", bold=True, room=box.width - 72)
    frame.button(f"{id} up", signs[1], end.move_to(right=box.right), steps[1])
