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
WHEEL_UP, WHEEL_DOWN = (-1,), (-2,)  # bound like keys
NOWHERE = (-1.0, -1.0)


@dataclass(frozen=True)
class Control:
    id: str  # never shown, and unique on its screen
    box: FRect
    act: Action
    keys: Sequence[int] = ()
    focusable: bool = False


class Frame(Canvas):
    def __init__(
        self,
        surface: pygame.Surface,
        now: float | None = None,
        pointer: Point = NOWHERE,
        by_keyboard: bool = False,
    ) -> None:
        super().__init__(surface)
        self.now = now  # None for a still picture, in which every movement has ended
        self.pointer = pointer
        self.by_keyboard = by_keyboard  # the keyboard was used last, so its focus is shown
        self.focus: str | None = None  # a control's id; None on a screen with no keyboard focus
        self.controls: list[Control] = []
        self.moving = False  # another frame must follow

    def progress(self, since: float, seconds: float) -> float:
        """How far an animation has got, from 0 to 1. Frames follow until it is done."""
        share = 1.0 if self.now is None else min((self.now - since) / seconds, 1)
        self.moving |= share < 1
        return share

    def bind(self, keys: Sequence[int], act: Action) -> None:
        self.controls.append(Control("", FRect(), act, keys))

    def area_to_click(self, box: FRect, act: Action) -> None:
        """For the mouse alone, where the keyboard has another way."""
        self.controls.append(Control("", box, act))

    def control(self, id: str, box: FRect, act: Action, keys: Sequence[int] = (), radius: float = 10) -> bool:
        """Make the box answer to clicks and keys. Returns whether the pointer is on it."""
        self.controls.append(Control(id, box.copy(), act, keys, focusable=self.focus is not None))
        if self.by_keyboard and id == self.focus:
            self.plate(box.inflate(7, 7), theme.NONE, theme.WHITE, radius + 3.5, line=2)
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
        """A button, greyed out if it has no action."""
        hovered = act is not None and self.control(id, box, act, keys)
        if act is None:
            fill, edge, ink = "#00000024", theme.GLASS, theme.FAINT
        elif primary:
            fill, edge, ink = theme.BRIGHT_GOLD if hovered else theme.GOLD, theme.BRIGHT_GOLD, theme.INK
        else:
            fill, edge, ink = theme.BRIGHT_GLASS if hovered else theme.GLASS, theme.EDGE, theme.WHITE
        self.plate(box, fill, edge)
        y = box.centery - (6 if caption else 0)
        indent = size * 0.75 if icon else 0
        at = box.centerx + indent, y
        width = self.text(label, at, size, ink, "center", bold=True, room=box.width - 8)
        if icon:
            self.icon(icon, (box.centerx - width / 2, y), size, ink)
        if caption:
            self.text(
                caption, (box.centerx, y + 16), 10, ink if primary or not act else theme.MUTED, "center"
            )

    def progress_bar(self, centre: Point, share: float, width: float = 300) -> None:
        bar = FRect(0, 0, width, 8).move_to(center=centre)
        self.plate(bar, theme.GLASS)
        self.plate(bar.move_to(width=8 + (width - 8) * share), theme.GOLD)

    def dialog(self, title: str, width: float, height: float) -> FRect:
        """A sheet with a title."""
        inside = self.sheet(width, height)
        self.text(
            title, (inside.centerx, inside.top + 16), 21, theme.GOLD, "center", bold=True, room=inside.width
        )
        return inside

    def sheet(self, width: float, height: float) -> FRect:
        """Cover the screen beneath, and its controls, with a panel. Returns the panel's inside."""
        self.controls.clear()
        self.veil()
        box = self.centred(width, height)
        self.plate(box, theme.PANEL, theme.GOLD + "50", radius=16)
        return box.inflate(-48, -40)


def columns(box: FRect, count: int, gap: float = 8) -> list[FRect]:
    width = (box.width - gap * (count - 1)) / count
    return [FRect(box.left + index * (width + gap), box.top, width, box.height) for index in range(count)]


def footer(box: FRect, count: int, width: float = 150) -> list[FRect]:
    """Places for a row of buttons in the middle of the box's lower edge."""
    return columns(
        FRect(0, 0, min(count * (width + 10), box.width), 40).move_to(midbottom=box.midbottom), count, 10
    )
