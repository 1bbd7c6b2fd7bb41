"""The kept matches, and how the person has fared over them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ...._support.terminal import printable
from ....bots import TIERS
from ...coach.remarks import signed
from ...saves.library import Library, Summary, Unreadable
from ...saves.match import HUMAN_SEAT
from ...saves.progress import Progress
from ...text.glossary import TITLES
from ...text.language import plural, tr
from ...text.words import level_name, ordinal, rules_name, sentence
from ..frame import ESCAPE, WHEEL_DOWN, WHEEL_UP, Frame, columns
from ..loop import Screen, Window
from ..paint import theme

ROWS, ROW_HEIGHT, SIDE, MOST_LEVELS = 9, 53, 280, 5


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

        def read() -> Progress:
            for entry in self._library.summaries():
                entries.append(entry)  # one by one, since frames are drawn meanwhile
            return Progress.of([entry for entry in entries if isinstance(entry, Summary)])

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
        foot = FRect(page.left, page.bottom - 42, 120, 42)
        frame.button("back", tr("Back"), foot, self.finish, ESCAPE)
        if count > ROWS:
            self._draw_pager(frame, foot.move_to(x=row.right - 208, width=208), count)
        if ready and count > ROWS:
            span = f"{self._first + 1}–{self._first + len(shown)} / {count}"
            frame.text(span, (row.right - 220, foot.centery), 12, theme.MUTED, "midright")
        if ready:
            _draw_progress(frame, FRect(page.right - SIDE, row.top, SIDE, 530), self.progress.result())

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


def _draw_progress(frame: Frame, box: FRect, progress: Progress) -> None:
    inside = frame.panel(box.move_to(height=154), tr("TITLES WON"))
    most = max(progress.titles.values(), default=1)
    for index, title in enumerate(TITLES):
        y, count = inside.top + 11 + 23 * index, progress.titles[title]
        frame.text(tr(title), (inside.left, y), 12)
        if count:
            bar = FRect(inside.left + 80, y - 5, (inside.width - 124) * count / most, 10)
            frame.plate(bar, theme.GOLD, radius=3)
        frame.text(f"{count:,}", (inside.right, y), 12, anchor="midright", bold=True)

    inside = frame.panel(box.move_to(top=box.top + 162, height=154), tr("POINTS A ROUND AHEAD OF EACH LEVEL"))
    others = sorted(progress.margins.keys() - TIERS, key=lambda bot: -progress.margins[bot].rounds)
    for index, bot in enumerate([*TIERS, *others][:MOST_LEVELS]):
        y, margin = inside.top + 11 + 23 * index, progress.margins.get(bot)
        frame.text(level_name(bot), (inside.left, y), 12, theme.WHITE if margin else theme.FAINT, room=110)
        if margin:
            points = signed(margin.points)
            frame.text(plural(margin.rounds, "round"), (inside.right - 56, y), 11, theme.MUTED, "midright")
            frame.text(points, (inside.right, y), 12, theme.sign_colour(points), "midright", bold=True)

    inside = frame.panel(box.move_to(top=box.top + 324, height=206), tr("POINTS A ROUND LOST TO MISTAKES"))
    if not (periods := progress.periods):
        frame.paragraph(tr("No round has been reviewed yet."), inside.move(0, 4), 12)
        return
    plot = FRect(inside.left + 28, inside.top + 10, inside.width - 28, inside.height - 32)
    top = max(-(-max(period.lost for period in periods) // 0.2), 1) * 0.2
    for share in (0, 0.5, 1):
        y = plot.bottom - share * plot.height
        frame.plate(FRect(plot.left, y, plot.width, 1), theme.GLASS)
        frame.text(f"{share * top:.1f}", (plot.left - 6, y), 10, theme.MUTED, "midright")
    for period, column in zip(periods, columns(plot, len(periods), gap=2), strict=True):
        bar = FRect(0, 0, min(column.width, 28), max(plot.height * period.lost / top, 2))
        frame.plate(bar.move_to(midbottom=column.midbottom), theme.CORAL, radius=2)
    y = plot.bottom + 13
    frame.text(f"{periods[0].started:%Y-%m-%d}", (plot.left, y), 10, theme.MUTED)
    frame.text(f"{periods[-1].started:%Y-%m-%d}", (plot.right, y), 10, theme.MUTED, "midright")
