"""One picture of a screen. Drawing a control also records it, so what is seen is what can be used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import FRect

from .paint import theme
from .paint.canvas import Canvas, Point

Action = Callable[[], object]
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
ESCAPE = (pygame.K_ESCAPE,)
HELP = (pygame.K_F1, pygame.K_SLASH, pygame.K_QUESTION)
# The wheel is bound like a key, with codes that no key has.
WHEEL_UP = (-1,)
WHEEL_DOWN = (-2,)
NOWHERE = (-1.0, -1.0)  # the pointer's position when it is on nothing
SHEET_SIDES = 48  # how much narrower a sheet's inside is than the sheet
SHEET_ENDS = 40  # how much shorter it is
FOOTER_HEIGHT = 40


@dataclass(frozen=True)
class Control:
    """An action that a click in the box, or one of the keys, sets off."""

    id: str  # never shown, and unique on its screen
    box: FRect
    act: Action
    keys: Sequence[int] = ()
    focusable: bool = False


class Frame(Canvas):
    """A canvas that also collects the controls that are drawn on it.

    Attributes:
        now: The time in seconds. It is None for a still picture, in which every movement has ended.
        pointer: Where the mouse is.
        by_keyboard: Whether the keyboard was used last, so that its focus is shown.
        focus: The id of the control that has the keyboard's focus. None on a screen that has no focus.
        controls: The controls so far, the topmost last.
        moving: Whether something is still moving, so that another frame must follow.
    """

    def __init__(
        self,
        surface: pygame.Surface,
        now: float | None = None,
        pointer: Point = NOWHERE,
        by_keyboard: bool = False,
    ) -> None:
        super().__init__(surface)
        self.now = now
        self.pointer = pointer
        self.by_keyboard = by_keyboard
        self.focus: str | None = None
        self.controls: list[Control] = []
        self.moving = False

    def progress(self, since: float, seconds: float) -> float:
        """Return how far an animation has got, from 0 to 1. Frames follow until it is done."""
        if self.now is None:
            return 1.0
        share = min((self.now - since) / seconds, 1)
        if share < 1:
            self.moving = True
        return share

    def bind(self, keys: Sequence[int], act: Action) -> None:
        """Give these keys an action, with nothing to see or click."""
        self.controls.append(Control("", FRect(), act, keys))

    def area_to_click(self, box: FRect, act: Action) -> None:
        """Make the box answer to the mouse alone. Use it only where the keyboard has another way."""
        self.controls.append(Control("", box, act))

    def control(self, id: str, box: FRect, act: Action, keys: Sequence[int] = (), radius: float = 10) -> bool:
        """Make the box answer to clicks and keys, and return whether the pointer is on it."""
        self.controls.append(Control(id, box.copy(), act, keys, focusable=self.focus is not None))
        if self.by_keyboard and id == self.focus:
            ring = box.inflate(7, 7)
            self.plate(ring, theme.NONE, theme.WHITE, radius + 3.5, line=2)
        return box.collidepoint(self.pointer)

    def button(
        self,
        id: str,
        label: str,
        box: FRect,
        act: Action | None,
        keys: Sequence[int] = (),
        *,
        primary: bool = False,
        size: float = 14,
        icon: str | None = None,
        caption: str = "",
    ) -> None:
        """Draw a button, which is greyed out if it has no action.

        A `primary` one is gold. `icon` stands before the label, and `caption` in small letters under it.
        """
        if act is None:
            self.plate(box, "#00000024", theme.GLASS)
            ink = caption_ink = theme.FAINT
        elif primary:
            hovered = self.control(id, box, act, keys)
            self.plate(box, theme.BRIGHT_GOLD if hovered else theme.GOLD, theme.BRIGHT_GOLD)
            ink = caption_ink = theme.INK
        else:
            hovered = self.control(id, box, act, keys)
            self.plate(box, theme.BRIGHT_GLASS if hovered else theme.GLASS, theme.EDGE)
            ink = theme.WHITE
            caption_ink = theme.MUTED
        x, y = box.center
        if icon:
            x += size * 0.75
        if caption:
            y -= 6
        width = self.text(label, (x, y), size, ink, "center", bold=True, room=box.width - 8)
        if icon:
            self.icon(icon, (box.centerx - width / 2, y), size, ink)
        if caption:
            self.text(caption, (box.centerx, y + 16), 10, caption_ink, "center")

    def progress_bar(self, centre: Point, share: float, width: float = 300) -> None:
        height = 8
        bar = FRect(0, 0, width, height).move_to(center=centre)
        filled = height + (width - height) * share  # never less than a dot
        self.plate(bar, theme.GLASS)
        self.plate(bar.move_to(width=filled), theme.GOLD)

    def dialog(self, title: str, width: float, height: float) -> FRect:
        """Draw a sheet with a title, and return its inside, whose top holds the title."""
        inside = self.sheet(width, height)
        at = (inside.centerx, inside.top + 16)
        self.text(title, at, 21, theme.GOLD, "center", bold=True, room=inside.width)
        return inside

    def sheet(self, width: float, height: float) -> FRect:
        """Cover the screen beneath, and its controls, with a panel. Return the panel's inside."""
        self.controls.clear()
        self.veil()
        box = self.centred(width, height)
        self.plate(box, theme.PANEL, theme.GOLD + "50", radius=16)
        return box.inflate(-SHEET_SIDES, -SHEET_ENDS)


def columns(box: FRect, count: int, gap: float = 8) -> list[FRect]:
    """Split the box into columns of equal width, from left to right."""
    width = (box.width - gap * (count - 1)) / count
    return [FRect(box.left + index * (width + gap), box.top, width, box.height) for index in range(count)]


def footer(box: FRect, count: int, width: float = 150) -> list[FRect]:
    """Return the places for a row of buttons, each about `width` wide, at the middle of the box's foot."""
    gap = 10
    row_width = min(count * (width + gap), box.width)
    row = FRect(0, 0, row_width, FOOTER_HEIGHT).move_to(midbottom=box.midbottom)
    return columns(row, count, gap)
