"""Handing clicks, keys and typed text to the controls of a frame, and moving the focus among them."""

from collections.abc import Callable
from string import ascii_lowercase

import pygame
from pygame import Vector2

from ..errors import TableClosed
from .frame import ENTER, NOWHERE, WHEEL_DOWN, WHEEL_UP, Control, Frame
from .screen import Screen

FIRST_REPEAT_SECONDS = 0.35  # before a held key first repeats
REPEAT_SECONDS = 0.05  # between its repeats
ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
LEAST_ADVANCE = 12  # an arrow moves the focus only to a control that lies further than this in its direction
ASCII_KEYS = range(1, 128)


class Inputs:
    """The mouse and the keyboard of a window.

    Attributes:
        pointer: Where the mouse is, in the table's units. It is `NOWHERE` while the keyboard is in use.
        by_keyboard: Whether the keyboard was used last.
    """

    def __init__(self, native: pygame.Window) -> None:
        self.pointer = NOWHERE
        self.by_keyboard = False
        self._native = native
        self._last_key = 0
        self._repeats_at = 0.0

    def handle(self, screen: Screen, frame: Frame, now: float) -> bool:
        """Act on the input that is waiting, and return whether there was any.

        Raises:
            TableClosed: If the person has closed the window.
        """
        return self._take_events(screen, frame, now) or self._repeat_arrow(screen, frame, now)

    def _take_events(self, screen: Screen, frame: Frame, now: float) -> bool:
        """Handle events up to the first click or key. The next one needs the controls of a new frame."""
        had_event = False
        while event := pygame.event.poll():
            had_event = True
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                raise TableClosed
            if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
                self._move_pointer(frame, *event.pos)
            if event.type == pygame.WINDOWLEAVE:
                self.pointer = NOWHERE
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                _activate(screen, frame, lambda control: control.box.collidepoint(self.pointer))
                break
            elif event.type == pygame.MOUSEWHEEL and event.y:
                _turn_wheel(screen, frame, upwards=event.y > 0)
                break
            elif event.type in (pygame.TEXTINPUT, pygame.TEXTEDITING):
                screen.type(event.text, composing=event.type == pygame.TEXTEDITING)
                break
            elif event.type == pygame.KEYDOWN:
                self._note_key(event.key, now)
                shift = bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
                _press(screen, frame, _key_of(event), shift=shift)
                break
        return had_event

    def _move_pointer(self, frame: Frame, x: float, y: float) -> None:
        units_a_point = frame.whole.width / self._native.size[0]
        self.pointer = (x * units_a_point, y * units_a_point)
        self.by_keyboard = False

    def _note_key(self, key: int, now: float) -> None:
        self.by_keyboard = True
        self.pointer = NOWHERE
        self._last_key = key
        self._repeats_at = now + FIRST_REPEAT_SECONDS

    def _repeat_arrow(self, screen: Screen, frame: Frame, now: float) -> bool:
        """Press a held arrow again if that is due, and return whether it was.

        Only the arrows repeat: a held Enter would answer a warning before it was read.
        """
        key = self._last_key
        if key not in ARROWS or now < self._repeats_at or not pygame.key.get_pressed()[key]:
            return False
        self._repeats_at = now + REPEAT_SECONDS
        _press(screen, frame, key, shift=False)
        return True


def _activate(screen: Screen, frame: Frame, is_wanted: Callable[[Control], bool]) -> bool:
    """Activate the topmost control that is wanted, and return whether there was one."""
    for control in reversed(frame.controls):
        if is_wanted(control):
            if control.focusable:
                screen.focus = control.id
            control.act()
            return True
    return False


def _turn_wheel(screen: Screen, frame: Frame, *, upwards: bool) -> None:
    keys = WHEEL_UP if upwards else WHEEL_DOWN
    _activate(screen, frame, lambda control: control.keys == keys)


def _press(screen: Screen, frame: Frame, key: int, *, shift: bool) -> None:
    """Activate the control that has this key. If none has, the key may use the focus, or move it."""
    if _activate(screen, frame, lambda control: key in control.keys):
        return
    stops = [control for control in frame.controls if control.focusable]
    if not stops:
        return
    focused = next((control for control in stops if control.id == screen.focus), None)
    if focused is None:
        screen.focus = stops[0].id
    elif key in (*ENTER, pygame.K_SPACE):
        focused.act()
    elif key == pygame.K_TAB:
        step = -1 if shift else 1
        following = (stops.index(focused) + step) % len(stops)
        screen.focus = stops[following].id
    elif key in ARROWS:
        screen.focus = _neighbour(focused, stops, Vector2(ARROWS[key])).id


def _key_of(event: pygame.Event) -> int:
    """Return the key. A letter of another alphabet counts as the Latin one in its place on a US keyboard."""
    if event.key in ASCII_KEYS:
        return event.key
    place_in_alphabet = getattr(event, "scancode", 0) - pygame.KSCAN_A
    if 0 <= place_in_alphabet < len(ascii_lowercase):
        return pygame.K_a + place_in_alphabet
    return event.key


def _neighbour(focused: Control, stops: list[Control], direction: Vector2) -> Control:
    """Return the nearest control in that direction, favouring one in line with the focused one."""
    # Left and right keep to the row. Up and down visit every row, however far aside its controls lie.
    aside_weight = 20 if direction.x else 0.1

    def offset(control: Control) -> Vector2:
        return Vector2(control.box.center) - focused.box.center

    def distance(control: Control) -> float:
        along = offset(control).dot(direction)
        aside = abs(offset(control).cross(direction))
        return along + aside_weight * aside

    ahead = [control for control in stops if offset(control).dot(direction) > LEAST_ADVANCE]
    return min(ahead, key=distance, default=focused)
