"""The review's graph of the place that a seat could expect, through a round."""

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
    """Draw the graph, whose line drops at each decision by what that decision cost.

    `now` is the move to mark, and a click on a decision calls `go` with its move. Both count the moves of
    the whole match.
    """
    frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
    frame.text(tr("EXPECTED PLACE"), (box.left + 12, box.top + 15), 9.5, theme.FAINT, bold=True)
    plot = FRect(box.left + 42, box.top + 38, box.width - 58, box.height - 54)
    players = len(review.seats)
    decisions = round.decisions(seat)
    end = round.numbers[-1] + 0.5  # just after the last move
    # The deal, the decisions and the end stand evenly apart, however many moves lie between them.
    stops = sorted({round.before, *(decision.number for decision in decisions), end})
    stop_xs = np.linspace(plot.left, plot.right, len(stops))

    def at(number: float, place: float) -> Point:
        x = float(np.interp(number, stops, stop_xs))
        y = plot.top + plot.height * (place - 1) / (players - 1)
        return x, y

    for place in range(1, players + 1):
        x, y = at(round.before, place)
        frame.plate(FRect(x, y, plot.width, 1), theme.GLASS)
        frame.text(ordinal(place), (x - 8, y), 9, theme.MUTED, "midright")
    now_x, _ = at(now, 1)
    frame.plate(FRect(now_x - 1, plot.top - 5, 2, plot.height + 10), theme.GOLD + "a0", radius=1)

    judged = {}  # the move that was played, by its number
    line = []
    for decision in decisions:
        if played := review.played(decision):
            best = review.rankings[decision.number][0]
            judged[decision.number] = played
            line += [at(decision.number, best.place), at(decision.number, played.place)]
    if round.order and review.progress(round, seat) == 1:
        result = at(end, round.order.index(seat) + 1)
        line.append(result)
        frame.dot(result, 7, theme.WHITE)
    frame.line(line, theme.SKY)

    spacing = plot.width / (len(stops) - 1)
    for number, played in judged.items():
        x, y = at(number, played.place)
        frame.area_to_click(FRect(x - spacing / 2, box.top, spacing, box.height), partial(go, number))
        if played.grade:
            frame.tag(remarks.GRADE_SIGNS[played.grade], (x, y), theme.GRADE_COLOURS[played.grade], size=8.5)
        else:
            frame.dot((x, y), 6, theme.SKY)
