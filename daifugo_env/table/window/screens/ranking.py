"""The ranked moves of a hint or a review, in the place of the log, and the note on the chosen one."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....core.cards import write_cards
from ...coach import remarks
from ...coach.ranking import Ranking, is_same
from ...scenes.choice import Choice, Plan, cards_of, ranks_of
from ...text.language import tr
from ...text.words import ordinal, pretty, rank_face
from ..board import Layout
from ..frame import Frame
from ..loop import Window
from ..paint import theme

HEADING, ROW, CELL, COST, PLAYED = 26, 46, 27, 40, 42
NOTE_SIZES = (12, 11, 10.5, 10, 9.5)
NOTE_OVERHANG = 7  # how far a note may reach below its column


class RankingPanel:
    def __init__(self, window: Window, choice: Choice, ranking: Ranking, played: Plan = ()) -> None:
        """Without `played` it is a hint."""
        self.ranking = ranking
        self._played = played
        self._window = window
        self._remarks = remarks.remarks_on(choice, ranking, played)
        self.plans = [remark.option.plan for remark in self._remarks]  # those that are shown
        self._names = [_names(choice, plan) for plan in self.plans]

    def draw(self, frame: Frame, layout: Layout, chosen: Plan, choose: Callable[[Plan], None]) -> None:
        box, settings = layout.log, self._window.settings
        figures = settings.figures
        frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
        head = FRect(box.left + 4, box.top + 2, box.width - 8, HEADING)
        if places := len(self.ranking[0].places):
            switch = partial(settings.update, figures=not figures)
            button = FRect(head.left + 2, head.top + 3, 104, HEADING - 6)
            label = tr("Hide figures") if figures else tr("Show figures")
            frame.button("figures", label, button, switch, [pygame.K_n], size=10.5)
        if places and figures:
            for place, x in enumerate(_cells(head, places), 1):
                frame.text(ordinal(place), (x, head.centery), 10, theme.MUTED, "center")
            frame.text(tr("pts"), (head.right - 5, head.centery), 10, theme.MUTED, "midright")
        else:
            coach = remarks.coach_name(self.ranking).upper()
            frame.text(coach, (head.right - 5, head.centery), 10, theme.SKY, "midright", bold=True)
        height = min(ROW, (box.height - HEADING - 6) / len(self._remarks))
        row = head.move_to(top=head.bottom, height=height - 2)
        for index, (names, remark) in enumerate(zip(self._names, self._remarks, strict=True)):
            plan = remark.option.plan
            hovered = frame.control(f"option {index}", row, partial(choose, plan))
            edge = theme.GOLD if is_same(plan, chosen) else theme.NONE
            frame.plate(row, theme.BRIGHT_GLASS if hovered else "#ffffff0c", edge, radius=8)
            self._draw_row(frame, row, names, remark, figures)
            if is_same(plan, chosen) and remark.note:
                draw_note(frame, layout.note, pretty(remark.note))
            row.top += height
        note = remarks.footnote(self.ranking, figures)
        if row.top + frame.height(note, 10, row.width - 16) <= box.bottom:
            frame.paragraph(note, row.inflate(-16, 0).move(0, 1), 10)

    def _draw_row(
        self, frame: Frame, row: FRect, names: list[str], remark: remarks.Remark, figures: bool
    ) -> None:
        option = remark.option
        left = row.left + 8
        is_crowded = figures and is_same(option.plan, self._played)  # so its tag may need the second line
        y = row.centery - (8 if remark.briefs[0] or is_crowded else 0)
        colour = theme.GRADE_COLOURS.get(option.grade or "", theme.MUTED if option.is_worse else theme.MINT)
        cost, size = (remark.cost, 10) if figures else (remark.judgement, 11.5)
        right = row.right - 9 - frame.text(cost, (row.right - 5, y), size, colour, "midright", bold=True)
        for x, chance, text in zip(
            _cells(row, len(option.places)), option.places, remark.chances * figures, strict=False
        ):
            shade, right = theme.SKY + f"{16 * round(8 * chance):02x}", min(right, x - CELL / 2 - 2)
            frame.plate(FRect(0, 0, CELL - 1, 16).move_to(center=(x, y)), shade, radius=4)
            frame.text(text, (x, y), 9.5, theme.WHITE if chance >= 0.005 else theme.FAINT, "center")
        name, size = _fitting(frame, names, (13, 10.5), right - left, bold=True)
        end = left + frame.text(name, (left, y), size, bold=True, room=right - left) + 7
        if is_same(option.plan, self._played) and end + PLAYED <= right:
            frame.tag(tr("Played"), (end, y), colour, "midleft", size=8.5)
        elif is_same(option.plan, self._played):
            left = frame.tag(tr("Played"), (left, y + 17), colour, "midleft", size=8.5).right + 5
        room = row.right - 4 - left
        reason, size = _fitting(frame, remark.briefs[::-1], (10.5, 9.5), room)
        frame.text(reason, (left, y + 17), size, theme.MUTED, room=room)


def draw_note(frame: Frame, room: FRect, text: str) -> None:
    """Write the coach's words under the facts, as large as they fit."""
    width = room.width - 18
    most = room.height + NOTE_OVERHANG - 12
    size = next((size for size in NOTE_SIZES if frame.height(text, size, width) <= most), NOTE_SIZES[-1])
    box = room.move_to(height=frame.height(text, size, width) + 12)
    box.bottom = min(box.bottom, room.bottom + NOTE_OVERHANG)
    frame.plate(box, theme.PANEL, theme.GOLD + "80", radius=12)
    frame.paragraph(text, box.inflate(-18, -12), size, theme.WHITE)


def _names(choice: Choice, plan: Plan) -> list[str]:
    """The last has the cards or ranks alone, for want of room."""
    picked = write_cards(sorted(cards_of(plan))) or "  ".join(map(rank_face, ranks_of(plan)))
    return (
        [str(plan[0])] if picked and not choice.picking else list(filter(None, [choice.name(plan), picked]))
    )


def _fitting(
    frame: Frame, texts: list[str], sizes: tuple[float, ...], room: float, bold: bool = False
) -> tuple[str, float]:
    """The first text that fits, at the largest size that does."""
    ways = [(pretty(text), size) for text in texts for size in sizes]
    return next((way for way in ways if frame.measure(*way, bold=bold) <= room), ways[-1])


def _cells(row: FRect, count: int) -> list[float]:
    return [row.right - COST - CELL * (count - index - 0.5) for index in range(count)]
