"""The window and its loop, which draws a screen whenever something has changed."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import pygame
from pygame import FRect

from ..errors import NoDisplayError
from ..saves.settings import Settings
from .frame import Frame
from .inputs import Inputs
from .paint import deck, theme
from .paint.canvas import SMALLEST
from .screen import Screen
from .sound import Speaker

SIZE = (1280, 800)
DESKTOP_MARGIN = 80  # the room that a window leaves on the desktop, if it can
TITLE_BAR_HEIGHT = 32  # the room that it must leave
FRAMES_A_SECOND = 60
# The most seconds that one frame counts for, so no animation is skipped if the caller was busy between runs.
LONGEST_STEP = 0.1
UNNOTICED_SECONDS = 0.03  # a wait this short needs no screen
NOTICE_SECONDS = 8
# SDL's defaults are for a game that takes over the desktop.
SDL_HINTS = {
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # or SIGTERM would wait for the next frame, even after the last
    "SDL_IME_SHOW_UI": "1",  # shows an input method's candidates, on Windows
    "SDL_WINDOWS_DPI_SCALING": "1",  # or Windows stretches the picture, and blurs it
}
Result = TypeVar("Result")


class Window:
    """The window, with the settings, the speaker and the threads that its screens share.

    Attributes:
        worker: The thread for bots and other slow work. It is one, so no bot is asked two things at once.
        coach: The thread for hints. It is a separate one, so that no bot waits for a hint.
        now: The seconds for which screens have run. Animations and pauses go by it.
        native: pygame's own window.
        frame: The latest frame, whose controls take the input.
        screen: The screen that was drawn last.
        backdrop: The screen that an overlay is drawn over.
    """

    def __init__(self, settings: Settings | None = None) -> None:
        _open_display()
        if pygame.display.get_driver() == "x11":  # where a plain framebuffer is faster than OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.settings = settings or Settings()
        self.speaker = Speaker()
        self.worker = ThreadPoolExecutor(1, "daifugo-bots")
        self.coach = ThreadPoolExecutor(1, "daifugo-coach")
        self.now = 0.0
        self.native = _open_window()
        pygame.key.stop_text_input()  # or an input method would take the keys
        self.frame = Frame(self.native.get_surface())
        self.screen = Screen()
        self.backdrop = self.screen
        self._clock = pygame.Clock()
        self._inputs = Inputs(self.native)
        self._notice = ""
        self._notice_ends = 0.0

    def run(self, screen: Screen, until: Callable[[], bool] | None = None) -> None:
        """Show the screen until it is done, or until the condition holds. Its controls may run others."""
        backdrop = self.backdrop
        is_stale = True
        while True:
            if screen.overlay:  # a control may have run other screens, which changed the backdrop
                self.backdrop = backdrop
            if self._notice and self.now > self._notice_ends:
                self._notice = ""
                is_stale = True
            if screen.changed() or is_stale or self.frame.moving:
                self.draw(screen)
            seconds = self._clock.tick(FRAMES_A_SECOND) / 1000
            self.now += min(seconds, LONGEST_STEP)
            is_stale = self._inputs.handle(screen, self.frame, self.now)
            if screen.done or (until and until()):
                return

    def wait_for(self, work: Callable[[], Result], screen: Screen) -> Result:
        """Do the work in the worker's thread, and return its result. The screen stays alive meanwhile."""
        job = self.worker.submit(work)
        wait([job], timeout=UNNOTICED_SECONDS)
        if not job.done():
            self.run(screen, until=job.done)
        return job.result()

    def draw(self, screen: Screen) -> None:
        """Draw one frame of the screen, and show it."""
        self.screen = screen
        frame = Frame(self.native.get_surface(), self.now)
        frame.four_colours = self.settings.four_colours
        if screen.overlay:
            self.backdrop.draw(frame)
        else:
            self.backdrop = screen
        # These are set only now, so that a backdrop shows neither the pointer nor the focus.
        frame.pointer = self._inputs.pointer
        frame.by_keyboard = self._inputs.by_keyboard
        frame.focus = screen.focus
        screen.draw(frame)
        if self._notice:
            _draw_notice(frame, self._notice)
        self.frame = frame
        self.native.flip()

    def notify(self, message: str) -> None:
        """Show a message for a few seconds, over whichever screen is shown."""
        self._notice = message
        self._notice_ends = self.now + NOTICE_SECONDS

    def sound(self, effect: str) -> None:
        """Play one of `sound.EFFECTS`, unless the person has turned the sound off."""
        if self.settings.sound:
            self.speaker.play(effect)

    def close(self) -> None:
        self.worker.shutdown(wait=False, cancel_futures=True)
        self.coach.shutdown(wait=False, cancel_futures=True)
        self.native.destroy()


def require_display() -> None:
    """Open the display, or raise `NoDisplayError` if there is none."""
    if not _has_display():
        raise NoDisplayError("there is no display to open a window on")


def _has_display() -> bool:
    chosen_driver = os.environ.get("SDL_VIDEODRIVER")
    desktop = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if sys.platform == "linux" and not (desktop or chosen_driver):
        return False
    try:
        _open_display()
        driver = pygame.display.get_driver()
    except pygame.error:
        return False
    # With no display, SDL falls back to an invisible one. That will do only if it was asked for.
    return bool(chosen_driver) or driver not in ("offscreen", "dummy")


def _open_display() -> None:
    for name, value in SDL_HINTS.items():
        os.environ.setdefault(name, value)
    pygame.display.init()


def _open_window() -> pygame.Window:
    native = pygame.Window("Daifugo", _opening_size(), resizable=True, allow_high_dpi=True)
    width, height = native.size
    native.minimum_size = (min(SMALLEST[0], width), min(SMALLEST[1], height))
    native.set_icon(deck.picture("A♠", 48, small=False, dimmed=False, glow=None))
    return native


def _opening_size() -> tuple[int, int]:
    """Return a size that fits the desktop. On one too small for `SMALLEST`, the picture shrinks."""
    desktop_width, desktop_height = pygame.display.get_desktop_sizes()[0]
    width = max(SMALLEST[0], min(SIZE[0], desktop_width - DESKTOP_MARGIN))
    height = max(SMALLEST[1], min(SIZE[1], desktop_height - DESKTOP_MARGIN))
    return min(width, desktop_width), min(height, desktop_height - TITLE_BAR_HEIGHT)


def _draw_notice(frame: Frame, message: str) -> None:
    text_width = 532
    text_box = FRect(0, 0, text_width, frame.height(message, 13, text_width))
    box = text_box.inflate(28, 20).move_to(midtop=(frame.area.centerx, 44))
    frame.plate(box, theme.GOLD)
    frame.paragraph(message, box.inflate(-28, -20), 13, theme.INK, centred=True)
