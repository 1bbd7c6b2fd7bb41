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
from ..frame import ESCAPE, WHEEL_DOWN, WHEEL_UP, Action, Frame, columns
from ..loop import Window
from ..paint import theme
from ..screen import Screen
from .progress import draw_progress

ROWS = 9  # on a page
ROW_HEIGHT = 53
PROGRESS_WIDTH = 280
PAGER_WIDTH = 208
CONTINUE_WIDTH = 84
PADDING = 14  # at each end of a row


class Matches(Screen):
    """The list of matches, beside the statistics. `review` is called with the file of one that is clicked.

    Attributes:
        resumed: The file of the match to go on with, if the screen ended because the person asked to.
        entries: The matches that have been read so far, the newest first.
        progress: The statistics, which are ready once every match has been read.
    """

    focus = "back"

    def __init__(self, window: Window, library: Library, review: Callable[[Path], None]) -> None:
        self.resumed: Path | None = None
        self._window = window
        self._library = library
        self._review = review
        self._first = 0  # the index of the first entry on the page
        self._read()

    def _read(self) -> None:
        """Start to read the matches, in a thread. The list is there at once, and the statistics follow."""
        entries: list[Summary | Unreadable] = []

        def read() -> Statistics:
            for entry in self._library.summaries():
                entries.append(entry)  # one by one, since frames are drawn meanwhile
            return Statistics.of([entry for entry in entries if isinstance(entry, Summary)])

        self.entries = entries
        self._drawn = (0, False)
        self.progress = self._window.coach.submit(read)

    def changed(self) -> bool:
        # The first entry of the next page is the last that shows, by bringing up the Older button.
        showing = min(len(self.entries), self._first + ROWS + 1)
        before = self._drawn
        self._drawn = (showing, self.progress.done())
        return before != self._drawn

    def draw(self, frame: Frame) -> None:
        frame.felt()
        page = frame.centred(min(frame.area.width - 32, 960), 576)
        frame.text(tr("Matches"), (page.left, page.top + 18), 24, theme.GOLD, bold=True)
        is_ready = self.progress.done()
        entries = self.entries.copy()  # the thread may be adding to them
        count = len(entries)
        row = FRect(page.left, page.top + 46, page.width - PROGRESS_WIDTH - 12, ROW_HEIGHT - 5)
        if is_ready and not count:
            note = tr("Every match that you play is kept here, with its review.")
            frame.paragraph(note, row.move(0, 12), 14)
        shown = entries[self._first : self._first + ROWS]
        for index, entry in enumerate(shown):
            box = row.move(0, index * ROW_HEIGHT)
            if isinstance(entry, Unreadable):
                _draw_unreadable(frame, box, entry)
            else:
                self._draw_match(frame, index, box, entry)
        if any(isinstance(entry, Summary) and entry.was_helped and entry.losses for entry in shown):
            left_out = tr("* Moves after a hint or an undo are left out, here and in your level.")
            frame.text(left_out, (page.right, page.top + 28), 11, theme.MUTED, "midright")
        back = FRect(page.left, page.bottom - 42, 120, 42)
        frame.button("back", tr("Back"), back, self.finish, ESCAPE)
        if count > ROWS:
            pager = back.move_to(x=row.right - PAGER_WIDTH, width=PAGER_WIDTH)
            self._draw_pager(frame, pager, count)
            if is_ready:
                span = f"{self._first + 1}–{self._first + len(shown)} / {count}"
                frame.text(span, (pager.left - 12, pager.centery), 12, theme.MUTED, "midright")
        if is_ready:
            side = FRect(page.right - PROGRESS_WIDTH, row.top, PROGRESS_WIDTH, 530)
            draw_progress(frame, side, self.progress.result())

    def _draw_match(self, frame: Frame, index: int, row: FRect, entry: Summary) -> None:
        box = row.move_to(width=row.width - CONTINUE_WIDTH - 4) if entry.unfinished else row
        frame.button(f"match {index}", "", box, partial(self._open, entry.path))
        if entry.unfinished:
            end = row.move_to(x=row.right - CONTINUE_WIDTH, width=CONTINUE_WIDTH)
            resume = partial(self._resume, entry.path)
            frame.button(f"continue {index}", tr("Continue"), end, resume, size=12.5)
        left, right = box.left + PADDING, box.right - PADDING
        upper, lower = _lines_of(box)
        frame.text(rules_name(entry.rules, self._window.settings.rule_sets), (left, upper), 13.5, bold=True)
        if entry.losses:
            accuracy = tr("Accuracy {accuracy:.0%}", accuracy=fmean(entry.accuracies))
            if entry.was_helped:
                accuracy += "*"
            frame.text(accuracy, (right - 108, upper), 12, theme.SKY, "midright")
        outcome, colour = _outcome(entry)
        frame.text(sentence(outcome), (right, upper), 13, colour, "midright", bold=not entry.unfinished)
        width = frame.text(f"{entry.started:%Y-%m-%d %H:%M}", (right, lower), 11, theme.MUTED, "midright")
        frame.text(entry.company.rivals, (left, lower), 11, theme.MUTED, room=right - left - width - 10)

    def _draw_pager(self, frame: Frame, row: FRect, count: int) -> None:
        newer_box, older_box = columns(row, 2)
        newer = self._turning_to(self._first - ROWS, count)
        frame.button("newer", tr("Newer"), newer_box, newer, [pygame.K_PAGEUP])
        if newer:
            frame.bind(WHEEL_UP, newer)
        older = self._turning_to(self._first + ROWS, count)
        frame.button("older", tr("Older"), older_box, older, [pygame.K_PAGEDOWN])
        if older:
            frame.bind(WHEEL_DOWN, older)

    def _turning_to(self, first: int, count: int) -> Action | None:
        """Return the action that starts the page at this entry, if it is one of the `count`."""
        return partial(self._turn_to, first) if 0 <= first < count else None

    def _turn_to(self, first: int) -> None:
        self._first = first

    def _open(self, path: Path) -> None:
        self._review(path)
        self._read()  # the review may have grown

    def _resume(self, path: Path) -> None:
        self.resumed = path
        self.finish()


def _lines_of(row: FRect) -> tuple[float, float]:
    """Return the middles of a row's upper and lower lines of text."""
    return row.centery - 9, row.centery + 10


def _draw_unreadable(frame: Frame, row: FRect, entry: Unreadable) -> None:
    left = row.left + PADDING
    room = row.width - 2 * PADDING
    upper, lower = _lines_of(row)
    frame.plate(row, theme.SHADE)
    frame.text(printable(entry.path.name), (left, upper), 13, theme.CORAL, room=room)
    frame.text(sentence(printable(entry.cause)), (left, lower), 11, theme.MUTED, room=room)


def _outcome(entry: Summary) -> tuple[str, str]:
    """Return the person's place and points, or how far an unfinished match has got, and its colour."""
    if entry.unfinished:
        how_far = tr("round {round} of {rounds}", round=len(entry.orders) + 1, rounds=entry.rules.rounds)
        return how_far, theme.MUTED
    own_score = entry.scores[HUMAN_SEAT]
    place = 1 + sum(score > own_score for score in entry.scores)
    colour = theme.GOLD if place == 1 else theme.WHITE
    return f"{ordinal(place)} · {plural(own_score, 'pt')}", colour
