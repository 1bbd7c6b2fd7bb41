"""Beside the kept matches: the person's level, titles, margins and mistakes."""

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

MOST_LEVELS, LINE = 5, 17


def _draw_level(frame: Frame, box: FRect, level: Level | None) -> None:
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
    y, step = inside.top + 53, inside.width / (len(TIERS) + 1)
    least, likeliest, most = (inside.left + step * (each + 1) for each in level.steps)
    frame.plate(FRect(inside.left, y - 1, inside.width, 2), theme.EDGE)
    frame.plate(FRect(least, y - 5, most - least, 10), theme.GOLD + "60", radius=5)
    for index, bot in enumerate(TIERS, 1):
        frame.plate(FRect(inside.left + step * index - 1, y - 6, 2, 12), theme.MUTED, radius=0)
        frame.text(level_name(bot), (inside.left + step * index, y + 16), 10.5, theme.MUTED, "center")
    frame.dot((likeliest, y), 11, theme.GOLD)


def draw_progress(frame: Frame, box: FRect, progress: Statistics) -> None:
    _draw_level(frame, box.move_to(height=116), progress.level)

    inside = frame.panel(box.move_to(top=box.top + 124, height=124), tr("TITLES WON"))
    most = max(progress.titles.values(), default=1)
    for index, title in enumerate(TITLES):
        y, count = inside.top + 8 + LINE * index, progress.titles[title]
        frame.text(tr(title), (inside.left, y), 12)
        if count:
            bar = FRect(inside.left + 80, y - 5, (inside.width - 124) * count / most, 10)
            frame.plate(bar, theme.GOLD, radius=3)
        frame.text(f"{count:,}", (inside.right, y), 12, anchor="midright", bold=True)

    inside = frame.panel(box.move_to(top=box.top + 256, height=124), tr("POINTS AHEAD PER ROUND, BY LEVEL"))
    others = sorted(progress.margins.keys() - TIERS, key=lambda bot: -progress.margins[bot].rounds)
    for index, bot in enumerate([*TIERS, *others][:MOST_LEVELS]):
        y, margin = inside.top + 8 + LINE * index, progress.margins.get(bot)
        frame.text(level_name(bot), (inside.left, y), 12, theme.WHITE if margin else theme.FAINT, room=110)
        if margin:
            points = signed(margin.points)
            frame.text(plural(margin.rounds, "round"), (inside.right - 56, y), 11, theme.MUTED, "midright")
            frame.text(points, (inside.right, y), 12, theme.sign_colour(points), "midright", bold=True)

    inside = frame.panel(box.move_to(top=box.top + 388, height=142), tr("POINTS LOST TO ERRORS PER ROUND"))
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
