"""The window and its loop: it draws a screen when something changed, and hands it clicks and keys."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

import pygame
from pygame import FRect, Vector2

from ..errors import NoDisplayError, TableClosed
from ..saves.settings import Settings
from .frame import ENTER, NOWHERE, WHEEL_DOWN, WHEEL_UP, Control, Frame
from .paint import deck, theme
from .paint.canvas import SMALLEST
from .sound import Speaker

SIZE = (1280, 800)
MARGIN, TITLE_BAR = 80, 32  # the room that a window leaves on the desktop if it can, and that it must leave
FRAMES_A_SECOND = 60
LONGEST_STEP = 0.1  # seconds; no animation is skipped because the caller was busy between runs
UNNOTICED_SECONDS = 0.03
NOTICE_SECONDS = 8
REPEAT_SECONDS = (0.35, 0.05)  # before a held key first repeats, and between repeats
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
# SDL's defaults are for a game that takes over the desktop.
HINTS = {
    "SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR": "0",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # or SIGTERM would wait for the next frame, even after the last
    "SDL_IME_SHOW_UI": "1",  # an input method's candidates, on Windows
    "SDL_WINDOWS_DPI_SCALING": "1",  # or Windows stretches the picture, and blurs it
}
Result = TypeVar("Result")


class Screen:
    overlay = False  # drawn over the last screen that was not one
    focus: str | None = (
        None  # the id of the control that Enter activates; None where the arrows have another job
    )
    done = False

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def changed(self) -> bool:
        """Whether something other than input or animation calls for a new frame."""
        return False

    def type(self, text: str, composing: bool) -> None:
        """Take typed text, or the text that an input method is still composing."""

    def finish(self) -> None:
        self.done = True


def _open_display() -> None:
    for name, value in HINTS.items():
        os.environ.setdefault(name, value)
    pygame.display.init()


def require_display() -> None:
    """With no display SDL falls back to an invisible one. Accept that only if it was asked for."""
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))):
        with suppress(pygame.error):
            _open_display()
            if os.environ.get("SDL_VIDEODRIVER") or pygame.display.get_driver() not in ("offscreen", "dummy"):
                return
    raise NoDisplayError("there is no display to open a window on")


class Window:
    def __init__(self, settings: Settings | None = None) -> None:
        _open_display()
        if pygame.display.get_driver() == "x11":  # where a plain framebuffer is faster than OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        self.settings = settings or Settings()
        self.speaker = Speaker()
        # One thread, so that no bot is ever asked two things at once.
        self.worker = ThreadPoolExecutor(1, "daifugo-bots")
        self.coach = ThreadPoolExecutor(1, "daifugo-coach")  # its own, so that no bot waits for a hint
        self.now = 0.0
        self.native = pygame.Window("Daifugo", _opening_size(), resizable=True, allow_high_dpi=True)
        self.native.minimum_size = tuple(map(min, SMALLEST, self.native.size))
        self.native.set_icon(deck.picture("A♠", 48, False, False, None))
        pygame.key.stop_text_input()  # or an input method would take the keys
        self.frame = Frame(self.native.get_surface())
        self.screen = self.backdrop = Screen()
        self._clock = pygame.Clock()
        self._pointer = NOWHERE
        self._by_keyboard = False
        self._last_key, self._repeats_at = 0, 0.0
        self._notice, self._notice_ends = "", 0.0

    def run(self, screen: Screen, until: Callable[[], bool] | None = None) -> None:
        """Show the screen until it is done, or until the condition holds. A control may run another."""
        stale, backdrop = True, self.backdrop
        while True:
            if screen.overlay:  # a control may have run other screens
                self.backdrop = backdrop
            if self._notice and self.now > self._notice_ends:
                self._notice, stale = "", True
            if screen.changed() or stale or self.frame.moving:
                self.draw(screen)
            self.now += min(self._clock.tick(FRAMES_A_SECOND) / 1000, LONGEST_STEP)
            stale = self._take_input(screen) or self._repeat_arrow(screen)
            if screen.done or (until and until()):
                return

    def wait_for(self, work: Callable[[], Result], screen: Screen) -> Result:
        """Do the work in the other thread, and keep the screen alive meanwhile."""
        job = self.worker.submit(work)
        if not wait([job], timeout=UNNOTICED_SECONDS).done:
            self.run(screen, until=job.done)
        return job.result()

    def draw(self, screen: Screen) -> None:
        self.screen = screen
        frame = Frame(self.native.get_surface(), self.now, NOWHERE)
        frame.four_colours = self.settings.four_colours
        if screen.overlay:
            self.backdrop.draw(frame)
        else:
            self.backdrop = screen
        frame.pointer, frame.by_keyboard, frame.focus = self._pointer, self._by_keyboard, screen.focus
        screen.draw(frame)
        if self._notice:
            _draw_notice(frame, self._notice)
        self.frame = frame
        self.native.flip()

    def notify(self, message: str) -> None:
        self._notice, self._notice_ends = message, self.now + NOTICE_SECONDS

    def sound(self, effect: str) -> None:
        if self.settings.sound:
            self.speaker.play(effect)

    def close(self) -> None:
        self.worker.shutdown(wait=False, cancel_futures=True)
        self.coach.shutdown(wait=False, cancel_futures=True)
        self.native.destroy()

    def _take_input(self, screen: Screen) -> bool:
        """Handle events up to the first click or key; the next needs the controls of a new frame."""
        stale = False
        while event := pygame.event.poll():
            stale = True
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                raise TableClosed
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
                units = self.frame.whole.width / self.native.size[0]
                self._pointer, self._by_keyboard = (event.pos[0] * units, event.pos[1] * units), False
            if event.type == pygame.WINDOWLEAVE:
                self._pointer = NOWHERE
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self._use(screen, lambda control: control.box.collidepoint(self._pointer))
                break
            elif event.type == pygame.MOUSEWHEEL and event.y:
                self._use(screen, lambda control: control.keys == (WHEEL_UP if event.y > 0 else WHEEL_DOWN))
                break
            elif event.type in (pygame.TEXTINPUT, pygame.TEXTEDITING):
                screen.type(event.text, composing=event.type == pygame.TEXTEDITING)
                break
            elif event.type == pygame.KEYDOWN:
                self._by_keyboard, self._pointer = True, NOWHERE
                self._last_key, self._repeats_at = event.key, self.now + REPEAT_SECONDS[0]
                self._press(screen, _key_of(event), shift=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))
                break
        return stale

    def _repeat_arrow(self, screen: Screen) -> bool:
        """Only the arrows repeat: a held Enter would answer a warning before it was read."""
        key = self._last_key
        if key not in ARROWS or self.now < self._repeats_at or not pygame.key.get_pressed()[key]:
            return False
        self._repeats_at = self.now + REPEAT_SECONDS[1]
        self._press(screen, key, shift=False)
        return True

    def _use(self, screen: Screen, wanted: Callable[[Control], bool]) -> bool:
        """Activate the topmost such control, if there is one."""
        for control in filter(wanted, reversed(self.frame.controls)):
            if control.focusable:
                screen.focus = control.id
            control.act()
            return True
        return False

    def _press(self, screen: Screen, key: int, *, shift: bool) -> None:
        stops = [control for control in self.frame.controls if control.focusable]
        if self._use(screen, lambda control: key in control.keys) or not stops:
            return
        here = next((control for control in stops if control.id == screen.focus), None)
        if here is None:
            screen.focus = stops[0].id
        elif key in (*ENTER, pygame.K_SPACE):
            here.act()
        elif key == pygame.K_TAB:
            screen.focus = stops[(stops.index(here) + (-1 if shift else 1)) % len(stops)].id
        elif key in ARROWS:
            screen.focus = _neighbour(here, stops, Vector2(ARROWS[key])).id


def _key_of(event: pygame.Event) -> int:
    """A letter of another alphabet counts as the Latin one that has its place on a US keyboard."""
    place = getattr(event, "scancode", 0) - pygame.KSCAN_A
    return pygame.K_a + place if 0 <= place < 26 and not 0 < event.key < 128 else event.key


def _neighbour(here: Control, stops: list[Control], heading: Vector2) -> Control:
    """The nearest control in that direction, favouring one in line with this one."""

    def offset(control: Control) -> Vector2:
        return Vector2(control.box.center) - here.box.center

    aside = 20 if heading.x else 0.1  # keep to the row; between rows, visit every one
    ahead = [control for control in stops if offset(control).dot(heading) > 12]
    return min(
        ahead, key=lambda c: offset(c).dot(heading) + aside * abs(offset(c).cross(heading)), default=here
    )


def _opening_size() -> tuple[int, int]:
    """Return a size that fits the desktop. On one too small for `SMALLEST`, the picture shrinks."""
    desktop = pygame.display.get_desktop_sizes()[0]
    width, height = (max(SMALLEST[axis], min(SIZE[axis], desktop[axis] - MARGIN)) for axis in (0, 1))
    return min(width, desktop[0]), min(height, desktop[1] - TITLE_BAR)


def _draw_notice(frame: Frame, message: str) -> None:
    box = FRect(0, 0, 560, frame.height(message, 13, 532) + 20).move_to(midtop=(frame.area.centerx, 44))
    frame.plate(box, theme.GOLD)
    frame.paragraph(message, box.inflate(-28, -20), 13, theme.INK, centred=True)
