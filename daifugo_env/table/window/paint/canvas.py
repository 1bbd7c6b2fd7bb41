"""A surface measured in the table's own units, in which any window is at least 800 by 600."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from . import cloth, deck, letters, svg, theme

SMALLEST = (800, 600)
WIDEST = 1040  # a wider window gets margins
LEADING = 1.36  # the height of a line of text, as a multiple of its size

Point = tuple[float, float]
Anchor = Literal["midleft", "center", "midright"]


class Canvas:
    """A surface to draw on.

    Attributes:
        scale: The pixels in one of the table's units.
        whole: The whole surface, in units.
        area: The part of it that screens use, which leaves margins in a very wide window.
    """

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.four_colours = False
        self.scale = min(surface.width / SMALLEST[0], surface.height / SMALLEST[1])
        self.whole = FRect(0, 0, surface.width / self.scale, surface.height / self.scale)
        self.area = self.centred(min(self.whole.width, WIDEST), self.whole.height)

    def centred(self, width: float, height: float) -> FRect:
        return FRect(0, 0, width, height).move_to(center=self.whole.center)

    def pixels(self) -> NDArray[np.uint8]:
        """Return a copy of the picture, of shape [height, width, 3], in RGB."""
        data = np.frombuffer(pygame.image.tobytes(self.surface, "RGB"), np.uint8)
        return data.reshape(self.surface.height, self.surface.width, 3).copy()

    def felt(self, colours: tuple[str, str] = theme.GREEN_FELT, oval: FRect | None = None) -> None:
        """Cover the surface with the table's cloth, and mark the `oval` on it if there is one."""
        bounds = None if oval is None else tuple(self._px(side) for side in oval)
        self.surface.blit(cloth.felt(self.surface.size, colours, bounds, self.scale))

    def veil(self) -> None:
        """Darken all that has been drawn so far."""
        self.surface.blit(cloth.veil(self.surface.size))

    def plate(
        self, box: FRect, fill: str, edge: str = theme.NONE, radius: float = 10, line: float = 1
    ) -> None:
        """Draw a rounded rectangle. `line` is the thickness of its edge."""
        width, height = max(self._px(box.width), 1), max(self._px(box.height), 1)
        thickness = max(self._px(line), 1)
        plate = svg.plate(width, height, radius * self.scale, fill, edge, thickness)
        self._put(plate, box.topleft, "topleft")

    def dot(self, centre: Point, size: float, colour: str) -> None:
        self.plate(FRect(0, 0, size, size).move_to(center=centre), colour, radius=size / 2)

    def line(self, points: Sequence[Point], colour: str, width: float = 1.6) -> None:
        if not points:
            return
        left = min(x for x, _ in points) - width
        top = min(y for _, y in points) - width
        shifted = tuple((self._px(x - left), self._px(y - top)) for x, y in points)
        self._put(svg.polyline(shifted, colour, width * self.scale), (left, top), "topleft")

    def panel(self, box: FRect, heading: str) -> FRect:
        """Draw a shaded panel with a heading, and return the room under the heading."""
        self.plate(box, "#00000038", radius=12)
        self.text(heading, (box.left + 12, box.top + 17), 10, theme.FAINT, bold=True)
        return FRect(box.left + 12, box.top + 30, box.width - 24, box.height - 38)

    def icon(self, name: str, centre: Point, size: float, colour: str, angle: float = 0) -> None:
        self._put(svg.icon(name, self._px(size), colour, angle), centre)

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        colour: str = theme.WHITE,
        anchor: Anchor = "midleft",
        *,
        bold: bool = False,
        room: float | None = None,
    ) -> float:
        """Write one line, shortened to `room` if need be, and return its width."""
        if room is not None:
            text = letters.shorten(text, self._px(size), bold, self._px(room))
        self._put(letters.line(text, self._px(size), colour, bold, self.four_colours), at, anchor)
        return self.measure(text, size, bold=bold)

    def measure(self, text: str, size: float, *, bold: bool = False) -> float:
        """Return the width of one line of text."""
        return letters.width(text, self._px(size), bold) / self.scale

    def wrap(self, text: str, size: float, room: float) -> tuple[str, ...]:
        return letters.wrap(text, self._px(size), False, self._px(room))

    def height(self, text: str, size: float, room: float) -> float:
        """Return the height of the text, when it is wrapped to the width `room`."""
        return len(self.wrap(text, size, room)) * size * LEADING

    def paragraph(
        self, text: str, box: FRect, size: float, colour: str = theme.MUTED, *, centred: bool = False
    ) -> float:
        """Write wrapped text from the top of the box, and return the height that it took."""
        x = box.centerx if centred else box.left
        anchor: Anchor = "center" if centred else "midleft"
        for row, line in enumerate(self.wrap(text, size, box.width)):
            y = box.top + (row + 0.5) * size * LEADING
            self.text(line, (x, y), size, colour, anchor)
        return self.height(text, size, box.width)

    def tag_width(self, text: str, size: float) -> float:
        return self.measure(text, size, bold=True) + size * 1.4

    def tag(self, text: str, at: Point, fill: str, anchor: Anchor = "center", size: float = 11) -> FRect:
        """Write a word on a coloured pill, and return the pill's box."""
        box = FRect(0, 0, self.tag_width(text, size), size * 1.75)
        setattr(box, anchor, at)
        self.plate(box, fill, radius=box.height / 2)
        self.text(text, box.center, size, theme.INK, "center", bold=True)
        return box

    def card(
        self,
        face: str | None,
        centre: Point,
        width: float,
        *,
        angle: float = 0,
        zoom: float = 1,
        opacity: float = 1,
        dimmed: bool = False,
        glow: str | None = None,
    ) -> None:
        """Draw a card, or its back if `face` is None. `angle` turns it clockwise, in degrees.

        `zoom` scales the cached picture, so a card that grows as it glides is not drawn afresh at each size.
        """
        is_small = width < deck.SMALL
        look = (face, self._px(width), is_small, dimmed, glow, self.four_colours)
        degrees = round(angle)
        picture = _turned(*look, degrees) if degrees else deck.picture(*look)
        if zoom != 1 or opacity < 1:
            picture = pygame.transform.smoothscale_by(picture, zoom)
            picture.set_alpha(round(255 * opacity))
        self._put(picture, centre)

    def _px(self, length: float) -> int:
        return round(length * self.scale)

    def _put(self, picture: pygame.Surface, at: Point, anchor: str = "center") -> None:
        x, y = at
        place = picture.get_rect()
        setattr(place, anchor, (self._px(x), self._px(y)))
        self.surface.blit(picture, place)


@lru_cache(maxsize=160)
def _turned(
    face: str | None, width: int, small: bool, dimmed: bool, glow: str | None, four_colours: bool, angle: int
) -> pygame.Surface:
    """Return a picture of a card, turned by `angle` degrees."""
    # Turning it at twice the size, and then halving it, keeps it sharp. A dimmed card is not worth the time.
    zoom = 1 if dimmed else 2
    large = deck.picture(face, zoom * width, small, dimmed, glow, four_colours)
    turned = pygame.transform.rotozoom(large, -angle, 1)
    return pygame.transform.smoothscale_by(turned, 1 / zoom)
