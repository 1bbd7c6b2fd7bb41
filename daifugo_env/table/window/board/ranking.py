"""The ranked moves of a hint or a review, in the place of the log."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from ....core.cards import write_cards
from ...coach import remarks
from ...coach.ranking import Ranking, is_same
from ...scenes.choice import Choice, Plan, cards_of, ranks_of
from ...text.language import tr
from ...text.words import ordinal, pretty, rank_face
from ..frame import Frame
from ..paint import theme

HEADING, ROW, CELL, COST = 26, 46, 27, 40


class RankingPanel:
    def __init__(self, choice: Choice, ranking: Ranking, played: Plan = ()) -> None:
        self.ranking, self._played = ranking, played
        self._lines = remarks.lines(choice, ranking)
        self._names = [_name(choice, option.plan) for option in ranking]

    def draw(self, frame: Frame, box: FRect, chosen: Plan, choose: Callable[[Plan], None]) -> None:
        frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
        head = FRect(box.left + 4, box.top + 2, box.width - 8, HEADING)
        coach = remarks.coach_name(self.ranking).upper()
        frame.text(coach, (head.left + 8, head.centery), 10, theme.SKY, bold=True)
        if places := len(self.ranking[0].places):
            for place, x in enumerate(_cells(head, places), 1):
                frame.text(ordinal(place), (x, head.centery), 10, theme.MUTED, "center")
            frame.text(tr("pts"), (head.right - 5, head.centery), 10, theme.MUTED, "midright")
        height = min(ROW, (box.height - HEADING - 6) / len(self._lines))
        row = head.move_to(top=head.bottom, height=height - 2)
        for index, (name, line) in enumerate(zip(self._names, self._lines, strict=True)):
            plan = line.option.plan
            hovered = frame.control(f"option {index}", row, partial(choose, plan))
            edge = theme.GOLD if is_same(plan, chosen) else theme.NONE
            frame.plate(row, theme.BRIGHT_GLASS if hovered else "#ffffff0c", edge, radius=8)
            self._draw_line(frame, row, name, line)
            row.top += height
        note = remarks.footnote(self.ranking)
        if row.top + frame.height(note, 10, row.width - 16) <= box.bottom:
            frame.paragraph(note, row.inflate(-16, 0).move(0, 1), 10)

    def _draw_line(self, frame: Frame, row: FRect, name: str, line: remarks.Line) -> None:
        option, left, y = line.option, row.left + 8, row.centery - 8
        colour = theme.GRADE_COLOURS.get(option.grade or "", theme.MUTED if option.is_worse else theme.MINT)
        room = row.width - 10 - (COST + CELL * len(option.places)) * bool(option.places)
        size = 13 if frame.measure(name, 13, bold=True) <= room else 10.5
        frame.text(name, (left, y), size, bold=True, room=room)
        for x, chance, text in zip(_cells(row, len(option.places)), option.places, line.chances, strict=True):
            shade = theme.SKY + f"{16 * round(8 * chance):02x}"
            frame.plate(FRect(0, 0, CELL - 1, 16).move_to(center=(x, y)), shade, radius=4)
            frame.text(text, (x, y), 9.5, theme.WHITE if chance >= 0.005 else theme.FAINT, "center")
        frame.text(line.cost, (row.right - 5, y), 10, colour, "midright", bold=True)
        if is_same(option.plan, self._played):
            left = frame.tag(tr("Played"), (left, y + 17), colour, "midleft", size=8.5).right + 5
        room, reasons = row.right - 4 - left, [pretty(reason) for reason in line.reasons]
        reason = reasons[-1] if frame.measure(reasons[-1], 10.5) <= room else reasons[0]
        frame.text(reason, (left, y + 17), 10.5, theme.MUTED, room=room)


def _name(choice: Choice, plan: Plan) -> str:
    """The cards or ranks alone, for want of room."""
    picked = write_cards(sorted(cards_of(plan))) or "  ".join(map(rank_face, ranks_of(plan)))
    return pretty((picked if choice.picking else plan[0]) if picked else choice.name(plan))


def _cells(row: FRect, count: int) -> list[float]:
    return [row.right - COST - CELL * (count - index - 0.5) for index in range(count)]
