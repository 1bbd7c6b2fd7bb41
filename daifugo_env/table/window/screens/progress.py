"""The statistics beside the kept matches: the person's level, titles, margins and mistakes."""

import math

from pygame import FRect

from ....bots import TIERS
from ...coach.level import FEWEST, Level, standing
from ...coach.remarks import signed
from ...saves.progress import Statistics
from ...text.glossary import TITLES
from ...text.language import plural, tr
from ...text.words import level_name
from ..frame import Frame, columns
from ..paint import theme

MOST_OPPONENTS = 5  # lines in the panel of margins
LINE_HEIGHT = 17
GAP = 8  # between the panels
LOSS_STEP = 0.2  # the top of the chart of losses is a multiple of this


def draw_progress(frame: Frame, box: FRect, progress: Statistics) -> None:
    """Draw the four panels, from the top of the box down."""
    panel = box.move_to(height=116)
    _draw_level(frame, panel, progress.level)
    panel = panel.move_to(top=panel.bottom + GAP, height=124)
    _draw_titles(frame, panel, progress)
    panel = panel.move_to(top=panel.bottom + GAP, height=124)
    _draw_margins(frame, panel, progress)
    panel = panel.move_to(top=panel.bottom + GAP, height=142)
    _draw_losses(frame, panel, progress)


def _draw_level(frame: Frame, box: FRect, level: Level | None) -> None:
    """Say the person's level, and mark it with its interval on a scale of the bots' levels."""
    inside = frame.panel(box, tr("YOUR LEVEL"))
    if not level:
        note = tr(
            "Your level shows once you have made {count} choices without a hint or an undo.", count=FEWEST
        )
        frame.paragraph(note, inside.move(0, 4), 12)
        return
    where, how_sure = standing(level)
    frame.text(where, (inside.left, inside.top + 10), 15, theme.GOLD, bold=True, room=inside.width)
    frame.text(how_sure, (inside.left, inside.top + 30), 11, theme.MUTED, room=inside.width)

    def x_of(step: float) -> float:
        # The bots stand at 0, 1 and so on, and the scale reaches one step beyond them at each end.
        step_width = inside.width / (len(TIERS) + 1)
        return inside.left + step_width * (step + 1)

    y = inside.top + 53
    least, likeliest, most = (x_of(step) for step in level.steps)
    frame.plate(FRect(inside.left, y - 1, inside.width, 2), theme.EDGE)
    frame.plate(FRect(least, y - 5, most - least, 10), theme.GOLD + "60", radius=5)
    for step, bot in enumerate(TIERS):
        frame.plate(FRect(x_of(step) - 1, y - 6, 2, 12), theme.MUTED, radius=0)
        frame.text(level_name(bot), (x_of(step), y + 16), 10.5, theme.MUTED, "center")
    frame.dot((likeliest, y), 11, theme.GOLD)


def _draw_titles(frame: Frame, box: FRect, progress: Statistics) -> None:
    inside = frame.panel(box, tr("TITLES WON"))
    most = max(progress.titles.values(), default=1)
    longest_bar = inside.width - 124
    for index, title in enumerate(TITLES):
        y = inside.top + 8 + LINE_HEIGHT * index
        count = progress.titles[title]
        frame.text(tr(title), (inside.left, y), 12)
        if count:
            bar = FRect(inside.left + 80, y - 5, longest_bar * count / most, 10)
            frame.plate(bar, theme.GOLD, radius=3)
        frame.text(f"{count:,}", (inside.right, y), 12, anchor="midright", bold=True)


def _draw_margins(frame: Frame, box: FRect, progress: Statistics) -> None:
    """List the margin over each level, and then over the other bots that were met most, if there is room."""
    inside = frame.panel(box, tr("POINTS AHEAD PER ROUND, BY LEVEL"))
    others = sorted(progress.margins.keys() - TIERS, key=lambda bot: -progress.margins[bot].rounds)
    opponents = [*TIERS, *others][:MOST_OPPONENTS]
    for index, bot in enumerate(opponents):
        y = inside.top + 8 + LINE_HEIGHT * index
        margin = progress.margins.get(bot)
        frame.text(level_name(bot), (inside.left, y), 12, theme.WHITE if margin else theme.FAINT, room=110)
        if margin:
            points = signed(margin.points)
            frame.text(plural(margin.rounds, "round"), (inside.right - 56, y), 11, theme.MUTED, "midright")
            frame.text(points, (inside.right, y), 12, theme.sign_colour(points), "midright", bold=True)


def _draw_losses(frame: Frame, box: FRect, progress: Statistics) -> None:
    """Draw a chart with a bar for the points lost in each period."""
    inside = frame.panel(box, tr("POINTS LOST TO ERRORS PER ROUND"))
    periods = progress.periods
    if not periods:
        frame.paragraph(tr("No round has been reviewed yet."), inside.move(0, 4), 12)
        return
    plot = FRect(inside.left + 28, inside.top + 10, inside.width - 28, inside.height - 32)
    worst = max(period.lost for period in periods)
    top = max(math.ceil(worst / LOSS_STEP), 1) * LOSS_STEP
    for share in (0, 0.5, 1):
        y = plot.bottom - share * plot.height
        frame.plate(FRect(plot.left, y, plot.width, 1), theme.GLASS)
        frame.text(f"{share * top:.1f}", (plot.left - 6, y), 10, theme.MUTED, "midright")
    for period, column in zip(periods, columns(plot, len(periods), gap=2), strict=True):
        height = max(plot.height * period.lost / top, 2)
        bar = FRect(0, 0, min(column.width, 28), height)
        frame.plate(bar.move_to(midbottom=column.midbottom), theme.CORAL, radius=2)
    y = plot.bottom + 13
    frame.text(f"{periods[0].started:%Y-%m-%d}", (plot.left, y), 10, theme.MUTED)
    frame.text(f"{periods[-1].started:%Y-%m-%d}", (plot.right, y), 10, theme.MUTED, "midright")
