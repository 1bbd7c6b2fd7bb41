"""The buttons along the top of the table."""

from functools import partial

import pygame
from pygame import FRect

from ...text.language import mark, tr
from ..board.board import BAR_TEXT_SIZE, draw_leave
from ..frame import HELP, Action, Frame
from ..loop import Window
from .options import Options

GAP = 6
SPEED_NAMES = {"slow": mark("Slow"), "normal": mark("Normal"), "fast": mark("Fast")}


def draw_bar(
    frame: Frame, bar: FRect, window: Window, show_help: Action, leave: Action, undo: Action | None
) -> None:
    """Draw the buttons from right to left, starting with Leave. Without `undo` there is no Undo button."""
    settings = window.settings
    button = partial(frame.button, size=BAR_TEXT_SIZE)
    box = draw_leave(frame, bar, leave)

    box = _left_of(box, width=56)
    button("help", tr("Help"), box, show_help, HELP)

    box = _left_of(box, width=70)
    button("settings", tr("Settings"), box, partial(window.run, Options(window)), [pygame.K_o])

    box = _left_of(box, width=100)
    label, icon = _sound_label_and_icon(window)
    button("sound", label, box, partial(_switch_sound, window), [pygame.K_m], icon=icon)

    box = _left_of(box, width=86)
    button("speed", tr(SPEED_NAMES[settings.speed]), box, settings.next_speed, [pygame.K_f], icon="speed")

    if undo:
        button("undo", tr("Undo"), _left_of(box, width=60), undo, [pygame.K_u])
    frame.bind([pygame.K_c], lambda: settings.update(counter=not settings.counter))


def _left_of(box: FRect, width: float) -> FRect:
    return FRect(box.left - GAP - width, box.top, width, box.height)


def _sound_label_and_icon(window: Window) -> tuple[str, str]:
    if not window.settings.sound:
        return tr("Sound off"), "mute"
    if window.speaker.missing:
        return tr("No audio"), "mute"
    return tr("Sound on"), "sound"


def _switch_sound(window: Window) -> None:
    window.settings.update(sound=not window.settings.sound)
    window.sound("turn")
