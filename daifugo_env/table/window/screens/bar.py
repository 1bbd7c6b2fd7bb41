"""The buttons along the top of the table."""

from functools import partial

import pygame
from pygame import FRect

from ...text.language import mark, tr
from ..board.board import draw_leave
from ..frame import HELP, Action, Frame
from ..loop import Window
from .options import Options

SPEED_NAMES = {"slow": mark("Slow"), "normal": mark("Normal"), "fast": mark("Fast")}


def draw_bar(
    frame: Frame, bar: FRect, window: Window, show_help: Action, leave: Action, undo: Action | None
) -> None:
    def place(width: float) -> FRect:
        """From right to left."""
        box.update(box.left - 6 - width, bar.top, width, bar.height)
        return box.copy()

    def switch_sound() -> None:
        settings.update(sound=not settings.sound)
        window.sound("turn")

    box, settings, button = draw_leave(frame, bar, leave), window.settings, partial(frame.button, size=11.5)
    button("help", tr("Help"), place(56), show_help, HELP)
    button("settings", tr("Settings"), place(70), partial(window.run, Options(window)), [pygame.K_o])
    audible = settings.sound and not window.speaker.missing
    label = tr("Sound on") if audible else tr("No audio") if settings.sound else tr("Sound off")
    button("sound", label, place(100), switch_sound, [pygame.K_m], icon="sound" if audible else "mute")
    button(
        "speed", tr(SPEED_NAMES[settings.speed]), place(86), settings.next_speed, [pygame.K_f], icon="speed"
    )
    if undo:
        button("undo", tr("Undo"), place(60), undo, [pygame.K_u])
    frame.bind([pygame.K_c], lambda: settings.update(counter=not settings.counter))
