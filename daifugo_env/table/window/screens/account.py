"""The review's account of a round: where its points came from, and how many errors were made."""

from pygame import FRect

from ...coach import remarks
from ...coach.review import Review
from ...coach.rounds import Round
from ...text.language import tr
from ..frame import Frame
from ..paint import theme

GRADES_WIDTH = 116
LINE_HEIGHT = 15
GRADE_HEIGHT = 22
TOTAL_LINE = 4  # the round's result, which the lines above it add up to


def draw_account(frame: Frame, box: FRect, review: Review, round: Round, seat: int, searching: bool) -> None:
    """Draw the account, or how far the review has got. `searching` is whether the search can run yet."""
    frame.plate(box, theme.PANEL, theme.EDGE, radius=12)
    inside = box.inflate(-24, -24)
    account = review.account(round, seat)
    if not round.decisions(seat):
        frame.paragraph(tr("This seat had no turn."), inside, 11, centred=True)
    elif account is None:
        note = tr("Going over the decisions…") if searching else tr(remarks.NO_FIGURES)
        frame.paragraph(note, inside, 11, centred=True)
        frame.progress_bar((inside.centerx, inside.bottom - 6), review.progress(round, seat), inside.width)
    else:
        _draw_points(frame, inside, remarks.account_rows(account, round.order, seat))
        options = [review.played(decision) for decision in round.decisions(seat)]
        _draw_grades(frame, inside, [option.grade for option in options if option])


def _draw_points(frame: Frame, inside: FRect, rows: list[tuple[str, str]]) -> None:
    frame.text(tr("POINTS ABOVE THE AVERAGE"), inside.topleft, 9.5, theme.FAINT, bold=True)
    right = inside.right - GRADES_WIDTH
    for line, (label, points) in enumerate(rows, 1):
        y = inside.top + LINE_HEIGHT * line
        is_total = line == TOTAL_LINE
        frame.text(label, (inside.left, y), 11, theme.WHITE if is_total else theme.MUTED, bold=is_total)
        frame.text(points, (right, y), 11, theme.sign_colour(points), "midright", bold=True)


def _draw_grades(frame: Frame, inside: FRect, grades: list[str | None]) -> None:
    """Write how many decisions got each grade, at the right of the box."""
    left = inside.right - GRADES_WIDTH
    for index, (grade, colour) in enumerate(theme.GRADE_COLOURS.items()):
        y = inside.top + 8 + GRADE_HEIGHT * index
        count = grades.count(grade)
        ink = theme.WHITE if count else theme.FAINT
        frame.tag(remarks.GRADE_SIGNS[grade], (left + 26, y), colour, size=8.5)
        frame.text(tr(remarks.GRADE_NAMES[grade]), (left + 42, y), 10.5, ink)
        frame.text(str(count), (inside.right, y), 11, ink, "midright", bold=True)
