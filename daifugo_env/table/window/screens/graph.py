"""The foot of the review: the expected place through a round, and where its points came from."""

from collections.abc import Callable
from functools import partial

import numpy as np
from pygame import FRect

from ...coach import remarks
from ...coach.review import Review
from ...coach.rounds import Round
from ...text.language import tr
from ...text.words import ordinal
from ..frame import Frame
from ..paint import theme
from ..paint.canvas import Point


def draw_graph(
    frame: Frame, box: FRect, review: Review, round: Round, seat: int, now: int, go: Callable[[int], None]
) -> None:
    """`now` and `go` count the moves of the match. Each decision drops the line by what it cost."""
    frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
    frame.text(tr("EXPECTED PLACE"), (box.left + 12, box.top + 15), 9.5, theme.FAINT, bold=True)
    plot, players = FRect(box.left + 42, box.top + 38, box.width - 58, box.height - 54), len(review.seats)
    # The decisions stand evenly apart, however many moves lie between them.
    stops = sorted({round.before, *(each.number for each in round.decisions(seat)), round.numbers[-1] + 0.5})
    across = np.linspace(plot.left, plot.right, len(stops))

    def at(number: float, place: float) -> Point:
        return float(np.interp(number, stops, across)), plot.top + plot.height * (place - 1) / (players - 1)

    for place in range(1, players + 1):
        x, y = at(round.before, place)
        frame.plate(FRect(x, y, plot.width, 1), theme.GLASS)
        frame.text(ordinal(place), (x - 8, y), 9, theme.MUTED, "midright")
    frame.plate(FRect(at(now, 1)[0] - 1, plot.top - 5, 2, plot.height + 10), theme.GOLD + "a0", radius=1)
    judged = [(each.number, option) for each in round.decisions(seat) if (option := review.played(each))]
    line = [
        at(number, place)
        for number, option in judged
        for place in (review.rankings[number][0].place, option.place)
    ]
    if round.order and review.progress(round, seat) == 1:
        line.append(at(stops[-1], round.order.index(seat) + 1))
        frame.dot(line[-1], 7, theme.WHITE)
    frame.line(line, theme.SKY)
    reach = plot.width / (len(stops) - 1)
    for number, option in judged:
        x, y = at(number, option.place)
        frame.area_to_click(FRect(x - reach / 2, box.top, reach, box.height), partial(go, number))
        if option.grade:
            frame.tag(remarks.GRADE_SIGNS[option.grade], (x, y), theme.GRADE_COLOURS[option.grade], size=8.5)
        else:
            frame.dot((x, y), 6, theme.SKY)


def draw_account(frame: Frame, box: FRect, review: Review, round: Round, seat: int, searching: bool) -> None:
    frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
    inside, account = box.inflate(-24, -24), review.account(round, seat)
    if not round.decisions(seat):
        frame.paragraph(tr("This seat had no turn."), inside, 11, centred=True)
    elif account is None:
        note = tr("Going over the decisions…") if searching else tr(remarks.NO_FIGURES)
        frame.paragraph(note, inside, 11, centred=True)
        frame.progress_bar((inside.centerx, inside.bottom - 6), review.progress(round, seat), inside.width)
    else:
        frame.text(tr("POINTS ABOVE THE AVERAGE"), inside.topleft, 9.5, theme.FAINT, bold=True)
        edge = inside.right - 116
        for index, (label, points) in enumerate(remarks.account_rows(account, round.order, seat), 1):
            y, total = inside.top + 15 * index, index == 4
            frame.text(label, (inside.left, y), 11, theme.WHITE if total else theme.MUTED, bold=total)
            frame.text(points, (edge, y), 11, theme.sign_colour(points), "midright", bold=True)
        grades = [option.grade for option in map(review.played, round.decisions(seat)) if option]
        for index, (grade, colour) in enumerate(theme.GRADE_COLOURS.items()):
            y, ink = inside.top + 8 + 22 * index, theme.WHITE if grade in grades else theme.FAINT
            frame.tag(remarks.GRADE_SIGNS[grade], (edge + 26, y), colour, size=8.5)
            frame.text(tr(remarks.GRADE_NAMES[grade]), (edge + 42, y), 10.5, ink)
            frame.text(str(grades.count(grade)), (inside.right, y), 11, ink, "midright", bold=True)
