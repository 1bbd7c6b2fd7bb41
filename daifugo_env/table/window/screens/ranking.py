"""The ranked moves of a hint or a review, in the place of the log, and the note on the chosen one."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ....core.cards import write_cards
from ...coach import remarks
from ...coach.ranking import Option, Ranking, is_same
from ...scenes.choice import Choice, Plan, cards_of, ranks_of
from ...text.language import tr
from ...text.words import ordinal, pretty, rank_face
from ..board import Layout
from ..frame import Frame
from ..loop import Window
from ..paint import theme
from ..paint.canvas import Point

HEADING_HEIGHT = 26
ROW_HEIGHT = 46  # where there is room
SECOND_LINE = 17  # how far it is below a row's first
CELL_WIDTH = 27  # for the chance of one place
COST_WIDTH = 40
PLAYED_WIDTH = 42  # of the tag on the move that was played
NAME_SIZES = (13, 10.5)
BRIEF_SIZES = (10.5, 9.5)
NOTE_SIZES = (12, 11, 10.5, 10, 9.5)
NOTE_SIDES = 18  # how much narrower a note's text is than its panel
NOTE_ENDS = 12  # how much shorter it is
NOTE_OVERHANG = 7  # how far a note may reach below its column


class RankingPanel:
    """A row for each of the moves that are shown of a ranking. Without a `played` move, it is a hint.

    Attributes:
        plans: The moves that are shown, from the top down.
    """

    def __init__(self, window: Window, choice: Choice, ranking: Ranking, played: Plan = ()) -> None:
        self.ranking = ranking
        self._played = played
        self._window = window
        self._remarks = remarks.remarks_on(choice, ranking, played)
        self.plans = [remark.option.plan for remark in self._remarks]
        self._names = [_names(choice, plan) for plan in self.plans]

    def draw(self, frame: Frame, layout: Layout, chosen: Plan, choose: Callable[[Plan], None]) -> None:
        """Draw the rows, and the note on the `chosen` move. A click on a row calls `choose` with its move."""
        box = layout.log
        figures = self._window.settings.figures
        frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
        head = FRect(box.left + 4, box.top + 2, box.width - 8, HEADING_HEIGHT)
        self._draw_heading(frame, head, figures)
        height = min(ROW_HEIGHT, (box.height - HEADING_HEIGHT - 6) / len(self._remarks))
        row = head.move_to(top=head.bottom, height=height - 2)
        for index, (names, remark) in enumerate(zip(self._names, self._remarks, strict=True)):
            plan = remark.option.plan
            is_chosen = is_same(plan, chosen)
            hovered = frame.control(f"option {index}", row, partial(choose, plan))
            fill = theme.BRIGHT_GLASS if hovered else theme.FAINT_GLASS
            frame.plate(row, fill, theme.GOLD if is_chosen else theme.NONE, radius=8)
            self._draw_row(frame, row, names, remark, figures)
            if is_chosen and remark.note:
                draw_note(frame, layout.note, pretty(remark.note))
            row.top += height
        footnote = remarks.footnote(self.ranking, figures)
        if row.top + frame.height(footnote, 10, row.width - 16) <= box.bottom:
            frame.paragraph(footnote, row.inflate(-16, 0).move(0, 1), 10)

    def _draw_heading(self, frame: Frame, head: FRect, figures: bool) -> None:
        """Draw the switch for the figures, if there are any, and their headings or else the coach's name."""
        places = len(self.ranking[0].places)
        right = (head.right - 5, head.centery)
        if places:
            switch = partial(self._window.settings.update, figures=not figures)
            button = FRect(head.left + 2, head.top + 3, 104, HEADING_HEIGHT - 6)
            label = tr("Hide figures") if figures else tr("Show figures")
            frame.button("figures", label, button, switch, [pygame.K_n], size=10.5)
        if places and figures:
            for place, x in enumerate(_cell_centres(head, places), 1):
                frame.text(ordinal(place), (x, head.centery), 10, theme.MUTED, "center")
            frame.text(tr("pts"), right, 10, theme.MUTED, "midright")
        else:
            coach = remarks.coach_name(self.ranking).upper()
            frame.text(coach, right, 10, theme.SKY, "midright", bold=True)

    def _draw_row(
        self, frame: Frame, row: FRect, names: list[str], remark: remarks.Remark, figures: bool
    ) -> None:
        """Write a move's name, its chances and its cost on one line, and a brief reason under them."""
        was_played = is_same(remark.option.plan, self._played)
        colour = _colour_of(remark.option)
        # Beside figures, the tag of the played move may need the second line.
        has_second_line = bool(remark.briefs[0]) or (figures and was_played)
        y = row.centery - 8 if has_second_line else row.centery

        cost = remark.cost if figures else remark.judgement
        size = 10 if figures else 11.5
        cost_width = frame.text(cost, (row.right - 5, y), size, colour, "midright", bold=True)
        right = row.right - 9 - cost_width  # where the room for the name ends
        if figures:
            centres = _cell_centres(row, len(remark.option.places))
            for x, chance, text in zip(centres, remark.option.places, remark.chances, strict=False):
                _draw_chance(frame, (x, y), chance, text)
                right = min(right, x - CELL_WIDTH / 2 - 2)

        left = row.left + 8
        name, size = _fitting(frame, names, NAME_SIZES, right - left, bold=True)
        name_width = frame.text(name, (left, y), size, bold=True, room=right - left)
        after_name = left + name_width + 7
        if was_played and after_name + PLAYED_WIDTH <= right:
            frame.tag(tr("Played"), (after_name, y), colour, "midleft", size=8.5)
        elif was_played:
            tag = frame.tag(tr("Played"), (left, y + SECOND_LINE), colour, "midleft", size=8.5)
            left = tag.right + 5

        room = row.right - 4 - left
        fullest_first = list(reversed(remark.briefs))
        brief, size = _fitting(frame, fullest_first, BRIEF_SIZES, room)
        frame.text(brief, (left, y + SECOND_LINE), size, theme.MUTED, room=room)


def draw_note(frame: Frame, room: FRect, text: str) -> None:
    """Write the coach's words under the facts, as large as they fit."""
    width = room.width - NOTE_SIDES
    tallest = room.height + NOTE_OVERHANG - NOTE_ENDS
    fitting_sizes = (size for size in NOTE_SIZES if frame.height(text, size, width) <= tallest)
    size = next(fitting_sizes, NOTE_SIZES[-1])
    box = room.move_to(height=frame.height(text, size, width) + NOTE_ENDS)
    box.bottom = min(box.bottom, room.bottom + NOTE_OVERHANG)
    frame.plate(box, theme.PANEL, theme.GOLD + "80", radius=12)
    frame.paragraph(text, box.inflate(-NOTE_SIDES, -NOTE_ENDS), size, theme.WHITE)


def _colour_of(option: Option) -> str:
    if option.grade:
        return theme.GRADE_COLOURS[option.grade]
    return theme.MUTED if option.is_worse else theme.MINT


def _draw_chance(frame: Frame, centre: Point, chance: float, text: str) -> None:
    """Draw the cell for the chance of one place. The likelier that is, the bluer the cell."""
    opacity = 16 * round(8 * chance)  # in eight steps, up to half
    cell = FRect(0, 0, CELL_WIDTH - 1, 16).move_to(center=centre)
    frame.plate(cell, f"{theme.SKY}{opacity:02x}", radius=4)
    rounds_to_nothing = chance < 0.005
    frame.text(text, centre, 9.5, theme.FAINT if rounds_to_nothing else theme.WHITE, "center")


def _names(choice: Choice, plan: Plan) -> list[str]:
    """Return the ways to name a move, the fullest first. The last has its cards or ranks alone, if any."""
    cards = write_cards(sorted(cards_of(plan)))
    ranks = "  ".join(rank_face(rank) for rank in ranks_of(plan))
    picked = cards or ranks
    if not picked:
        return [choice.name(plan)]
    if choice.picking:
        return [choice.name(plan), picked]
    return [str(plan[0])]


def _fitting(
    frame: Frame, texts: list[str], sizes: tuple[float, ...], room: float, bold: bool = False
) -> tuple[str, float]:
    """Return the first text that fits, at the first size that does. If none does, return the last of each."""
    for text in map(pretty, texts):
        for size in sizes:
            if frame.measure(text, size, bold=bold) <= room:
                return text, size
    return pretty(texts[-1]), sizes[-1]


def _cell_centres(row: FRect, count: int) -> list[float]:
    """Return the middles of a row's cells, from left to right. They end where the cost begins."""
    right = row.right - COST_WIDTH
    return [right - CELL_WIDTH * (count - index - 0.5) for index in range(count)]
