"""The kept matches, and how the person has fared over them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

import pygame
from pygame import FRect

from ...._support.terminal import printable
from ...saves.library import Library, Summary, Unreadable
from ...saves.match import HUMAN_SEAT
from ...saves.progress import Statistics
from ...text.language import plural, tr
from ...text.words import ordinal, rules_name, sentence
from ..frame import ESCAPE, WHEEL_DOWN, WHEEL_UP, Frame, columns
from ..loop import Screen, Window
from ..paint import theme
from .progress import draw_progress

ROWS, ROW_HEIGHT, SIDE = 9, 53, 280


class Matches(Screen):
    """It ends with `resumed` set if the person wants to go on with a match."""

    focus = "back"

    def __init__(self, window: Window, library: Library, review: Callable[[Path], None]) -> None:
        self._window, self._library, self._review = window, library, review
        self.resumed: Path | None = None
        self._first = 0
        self._read()

    def _read(self) -> None:
        """In a thread. The list is there at once, and the statistics follow."""

        def read() -> Statistics:
            for entry in self._library.summaries():
                entries.append(entry)  # one by one, since frames are drawn meanwhile
            return Statistics.of([entry for entry in entries if isinstance(entry, Summary)])

        entries: list[Summary | Unreadable] = []
        self.entries, self._drawn = entries, (0, False)
        self.progress = self._window.coach.submit(read)

    def changed(self) -> bool:
        before = self._drawn
        self._drawn = min(len(self.entries), self._first + ROWS + 1), self.progress.done()
        return before != self._drawn

    def draw(self, frame: Frame) -> None:
        frame.felt()
        page = frame.centred(min(frame.area.width - 32, 960), 576)
        frame.text(tr("Matches"), (page.left, page.top + 18), 24, theme.GOLD, bold=True)
        ready, entries = self.progress.done(), self.entries.copy()  # the thread may be adding to them
        count = len(entries)
        row = FRect(page.left, page.top + 46, page.width - SIDE - 12, ROW_HEIGHT - 5)
        if ready and not count:
            frame.paragraph(
                tr("Every match that you play is kept here, with its review."), row.move(0, 12), 14
            )
        shown = entries[self._first : self._first + ROWS]
        for index, entry in enumerate(shown):
            self._draw_entry(frame, index, row.move(0, index * ROW_HEIGHT), entry)
        if any(isinstance(entry, Summary) and entry.was_helped and entry.losses for entry in shown):
            left_out = tr("* Moves after a hint or an undo are left out, here and in your level.")
            frame.text(left_out, (page.right, page.top + 28), 11, theme.MUTED, "midright")
        foot = FRect(page.left, page.bottom - 42, 120, 42)
        frame.button("back", tr("Back"), foot, self.finish, ESCAPE)
        if count > ROWS:
            self._draw_pager(frame, foot.move_to(x=row.right - 208, width=208), count)
        if ready and count > ROWS:
            span = f"{self._first + 1}–{self._first + len(shown)} / {count}"
            frame.text(span, (row.right - 220, foot.centery), 12, theme.MUTED, "midright")
        if ready:
            draw_progress(frame, FRect(page.right - SIDE, row.top, SIDE, 530), self.progress.result())

    def _draw_entry(self, frame: Frame, index: int, box: FRect, entry: Summary | Unreadable) -> None:
        left, upper, lower = box.left + 14, box.centery - 9, box.centery + 10
        if isinstance(entry, Unreadable):
            frame.plate(box, theme.SHADE)
            frame.text(printable(entry.path.name), (left, upper), 13, theme.CORAL, room=box.width - 28)
            frame.text(sentence(printable(entry.cause)), (left, lower), 11, theme.MUTED, room=box.width - 28)
            return
        if entry.unfinished:
            end = box.move_to(x=box.right - 84, width=84)
            box = box.move_to(width=box.width - 88)
            rounds = entry.rules.rounds
            outcome = tr("round {round} of {rounds}", round=len(entry.orders) + 1, rounds=rounds)
            colour = theme.MUTED
        else:
            place = 1 + sum(score > entry.scores[HUMAN_SEAT] for score in entry.scores)
            outcome = f"{ordinal(place)} · {plural(entry.scores[HUMAN_SEAT], 'pt')}"
            colour = theme.GOLD if place == 1 else theme.WHITE
        frame.button(f"match {index}", "", box, partial(self._open, entry.path))
        if entry.unfinished:
            frame.button(
                f"continue {index}", tr("Continue"), end, partial(self._resume, entry.path), size=12.5
            )
        right = box.right - 14
        frame.text(rules_name(entry.rules, self._window.settings.rule_sets), (left, upper), 13.5, bold=True)
        if entry.losses:
            accuracy = tr("Accuracy {accuracy:.0%}", accuracy=fmean(entry.accuracies))
            accuracy += "*" if entry.was_helped else ""
            frame.text(accuracy, (right - 108, upper), 12, theme.SKY, "midright")
        frame.text(sentence(outcome), (right, upper), 13, colour, "midright", bold=not entry.unfinished)
        width = frame.text(f"{entry.started:%Y-%m-%d %H:%M}", (right, lower), 11, theme.MUTED, "midright")
        frame.text(entry.company.rivals, (left, lower), 11, theme.MUTED, room=right - left - width - 10)

    def _draw_pager(self, frame: Frame, row: FRect, count: int) -> None:
        ways = (
            ("newer", tr("Newer"), -1, pygame.K_PAGEUP, WHEEL_UP),
            ("older", tr("Older"), 1, pygame.K_PAGEDOWN, WHEEL_DOWN),
        )
        for (id, label, way, key, wheel), box in zip(ways, columns(row, 2), strict=True):
            first = self._first + way * ROWS
            turn = partial(setattr, self, "_first", first) if 0 <= first < count else None
            frame.button(id, label, box, turn, [key])
            if turn:
                frame.bind(wheel, turn)

    def _open(self, path: Path) -> None:
        self._review(path)
        self._read()  # the review may have grown

    def _resume(self, path: Path) -> None:
        self.resumed = path
        self.finish()
