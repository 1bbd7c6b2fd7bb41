"""The dialog of the rule sets that the person has named."""

import math
from collections.abc import Callable
from functools import partial

from pygame import FRect

from ...saves.settings import checked_name
from ...text.language import tr
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Window
from ..paint import theme
from ..screen import Screen
from .dialog import Dialog
from .naming import Naming

COLUMNS = 2
ROW_HEIGHT = 46
DELETE_WIDTH = 62


class RuleSets(Screen):
    """Lets the person choose, add or delete a rule set. `choose` gets the name of one chosen or added."""

    overlay = True
    focus = "close"

    def __init__(self, window: Window, choose: Callable[[str], None]) -> None:
        self._window = window
        self._settings = window.settings
        self._choose = choose

    def draw(self, frame: Frame) -> None:
        names = list(self._settings.rule_sets)
        rows = max(math.ceil(len(names) / COLUMNS), 1)
        inside = frame.dialog(tr("My rules"), 600, 148 + ROW_HEIGHT * rows)
        if not names:
            note = tr("Set up your group's rules under Custom, then save them here with a name.")
            frame.paragraph(note, inside.move(0, 54), 13, theme.WHITE, centred=True)
        for index, name in enumerate(names):
            down, along = divmod(index, COLUMNS)
            row = FRect(inside.left, inside.top + 48 + ROW_HEIGHT * down, inside.width, ROW_HEIGHT - 8)
            box = columns(row, COLUMNS, gap=20)[along]
            use = box.move_to(width=box.width - DELETE_WIDTH - 4)
            delete = box.move_to(x=box.right - DELETE_WIDTH, width=DELETE_WIDTH)
            frame.button(f"use {index}", name, use, partial(self._use, name))
            frame.button(f"delete {index}", tr("Delete"), delete, partial(self._delete, name), size=12)
        close, add = footer(inside, 2, width=220)
        frame.button("close", tr("Close"), close, self.finish, ESCAPE)
        frame.button("add", tr("Save the current rules"), add, self._add, primary=True)

    def _use(self, name: str) -> None:
        self._choose(name)
        self.finish()

    def _add(self) -> None:
        Naming(self._window, tr("Name these rules"), self._free_name(), self._save_as).ask()

    def _free_name(self) -> str:
        number = 1
        while tr("Rules {number}", number=number) in self._settings.rule_sets:
            number += 1
        return tr("Rules {number}", number=number)

    def _save_as(self, name: str) -> None:
        settings = self._settings
        settings.update(rule_sets=settings.with_rule_set(name, settings.rules))
        self._choose(checked_name(name))

    def _delete(self, name: str) -> None:
        answers = {"keep": tr("Keep it"), "delete": tr("Delete")}
        if Dialog(tr("Delete these rules?"), name, answers).ask(self._window) == "delete":
            kept = {other: rules for other, rules in self._settings.rule_sets.items() if other != name}
            self._settings.update(rule_sets=kept)
