"""The ranked moves of a hint or a review, in the place of the log."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....core.cards import write_cards
from ...coach import remarks
from ...coach.ranking import Ranking, is_same
from ...saves.settings import Settings
from ...scenes.choice import Choice, Plan, cards_of, ranks_of
from ...text.language import tr
from ...text.words import ordinal, pretty, rank_face
from ..frame import Frame
from ..paint import theme
from .layout import Layout

HEADING, ROW, CELL, COST, PLAYED = 26, 46, 27, 40, 42


class RankingPanel:
    def __init__(self, choice: Choice, ranking: Ranking, played: Plan = ()) -> None:
        self.ranking, self._played = ranking, played
        self._lines = remarks.lines(choice, ranking)
        self._names = [_names(choice, option.plan) for option in ranking]

    def draw(
        self, frame: Frame, layout: Layout, settings: Settings, chosen: Plan, choose: Callable[[Plan], None]
    ) -> None:
        box, figures = layout.log, settings.figures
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
        height = min(ROW, (box.height - HEADING - 6) / len(self._lines))
        row = head.move_to(top=head.bottom, height=height - 2)
        for index, (names, line) in enumerate(zip(self._names, self._lines, strict=True)):
            plan = line.option.plan
            hovered = frame.control(f"option {index}", row, partial(choose, plan))
            edge = theme.GOLD if is_same(plan, chosen) else theme.NONE
            frame.plate(row, theme.BRIGHT_GLASS if hovered else "#ffffff0c", edge, radius=8)
            self._draw_line(frame, row, names, line, figures)
            row.top += height
        note = remarks.footnote(self.ranking, figures)
        if row.top + frame.height(note, 10, row.width - 16) <= box.bottom:
            frame.paragraph(note, row.inflate(-16, 0).move(0, 1), 10)

    def _draw_line(
        self, frame: Frame, row: FRect, names: list[str], line: remarks.Line, figures: bool
    ) -> None:
        option, left, y = line.option, row.left + 8, row.centery - 8
        colour = theme.GRADE_COLOURS.get(option.grade or "", theme.MUTED if option.is_worse else theme.MINT)
        cost, size = (line.cost, 10) if figures else (line.judgement, 11.5)
        right = row.right - 9 - frame.text(cost, (row.right - 5, y), size, colour, "midright", bold=True)
        for x, chance, text in zip(
            _cells(row, len(option.places)), option.places, line.chances * figures, strict=False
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
        reason, size = _fitting(frame, line.reasons[::-1], (10.5, 9.5), room)
        frame.text(reason, (left, y + 17), size, theme.MUTED, room=room)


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
