from collections.abc import Callable
from functools import partial
from itertools import count

from pygame import FRect

from ...language import tr
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Screen, Window
from ..paint import theme
from .dialog import Dialog
from .naming import Naming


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
            note = tr("Switch the rules that your group plays, then keep them here under a name.")
            frame.paragraph(note, inside.move(0, 54), 13, theme.WHITE, centred=True)
        for index, name in enumerate(names):
            row = FRect(inside.left, inside.top + 48 + 46 * (index // 2), inside.width, 38)
            box = columns(row, 2, gap=20)[index % 2]
            frame.button(f"use {index}", name, box.move_to(width=box.width - 66), partial(self._use, name))
            end = box.move_to(x=box.right - 62, width=62)
            frame.button(f"delete {index}", tr("Delete"), end, partial(self._delete, name), size=12)
        close, add = footer(inside, 2, width=220)
        frame.button("close", tr("Close"), close, self.finish, ESCAPE)
        frame.button("add", tr("Keep the current rules"), add, self._add, primary=True)

    def _use(self, name: str) -> None:
        self._choose(name)
        self.finish()

    def _add(self) -> None:
        def keep(name: str) -> None:
            settings.update(rule_sets=settings.with_rule_set(name, settings.rules))

        settings, names = self._settings, (tr("Rules {number}", number=number) for number in count(1))
        free = next(name for name in names if name not in settings.rule_sets)
        Naming(self._window, tr("Name these rules"), free, keep).ask()

    def _delete(self, name: str) -> None:
        answers = {"keep": tr("Keep it"), "delete": tr("Delete")}
        if Dialog(tr("Delete these rules?"), name, answers).ask(self._window) == "delete":
            sets = self._settings.rule_sets
            self._settings.update(rule_sets={kept: sets[kept] for kept in sets if kept != name})
