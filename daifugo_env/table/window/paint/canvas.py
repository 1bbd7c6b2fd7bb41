"""A surface measured in the table's own units, in which any window is at least 800 by 600."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import FRect

from . import deck, letters, svg, theme

SMALLEST = (800, 600)
WIDEST = 1040  # a wider window gets margins
LEADING = 1.36

Point = tuple[float, float]
Anchor = Literal["midleft", "center", "midright"]


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface, self.four_colours = surface, False
        self.scale = min(surface.width / SMALLEST[0], surface.height / SMALLEST[1])
        self.whole = FRect(0, 0, surface.width / self.scale, surface.height / self.scale)
        self.area = self.centred(min(self.whole.width, WIDEST), self.whole.height)

    def centred(self, width: float, height: float) -> FRect:
        return FRect(0, 0, width, height).move_to(center=self.whole.center)

    def pixels(self) -> NDArray[np.uint8]:
        """A copy of the picture: height x width x RGB."""
        data = np.frombuffer(pygame.image.tobytes(self.surface, "RGB"), np.uint8)
        return data.reshape(self.surface.height, self.surface.width, 3).copy()

    def felt(self, colours: tuple[str, str] = theme.GREEN_FELT, oval: FRect | None = None) -> None:
        bounds = None if oval is None else tuple(self._px(side) for side in oval)
        self.surface.blit(_felt(self.surface.size, colours, bounds, self.scale))

    def veil(self) -> None:
        self.surface.blit(_veil(self.surface.size))

    def plate(
        self, box: FRect, fill: str, edge: str = theme.NONE, radius: float = 10, line: float = 1
    ) -> None:
        size = max(self._px(box.width), 1), max(self._px(box.height), 1)
        plate = svg.plate(*size, radius * self.scale, fill, edge, max(self._px(line), 1))
        self._put(plate, box.topleft, "topleft")

    def dot(self, centre: Point, size: float, colour: str) -> None:
        self.plate(FRect(0, 0, size, size).move_to(center=centre), colour, radius=size / 2)

    def line(self, points: Sequence[Point], colour: str, width: float = 1.6) -> None:
        if points:
            left, top = (min(axis) - width for axis in zip(*points, strict=True))
            shifted = tuple((self._px(x - left), self._px(y - top)) for x, y in points)
            self._put(svg.polyline(shifted, colour, width * self.scale), (left, top), "topleft")

    def panel(self, box: FRect, heading: str) -> FRect:
        """Returns its inside."""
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
        return letters.width(text, self._px(size), bold) / self.scale

    def wrap(self, text: str, size: float, room: float) -> tuple[str, ...]:
        return letters.wrap(text, self._px(size), False, self._px(room))

    def height(self, text: str, size: float, room: float) -> float:
        return len(self.wrap(text, size, room)) * size * LEADING

    def paragraph(
        self, text: str, box: FRect, size: float, colour: str = theme.MUTED, *, centred: bool = False
    ) -> float:
        """Write wrapped text from the top of the box, and return the height that it took."""
        for row, line in enumerate(self.wrap(text, size, box.width)):
            at = box.centerx if centred else box.left, box.top + (row + 0.5) * size * LEADING
            self.text(line, at, size, colour, "center" if centred else "midleft")
        return self.height(text, size, box.width)

    def tag(self, text: str, at: Point, fill: str, anchor: Anchor = "center", size: float = 11) -> FRect:
        """A word on a coloured pill."""
        box = FRect(0, 0, self.measure(text, size, bold=True) + size * 1.4, size * 1.75)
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
        look = face, self._px(width), width < deck.SMALL, dimmed, glow, self.four_colours
        picture = _turned(*look, round(angle)) if round(angle) else deck.picture(*look)
        if zoom != 1 or opacity < 1:
            picture = pygame.transform.smoothscale_by(picture, zoom)
            picture.set_alpha(round(255 * opacity))
        self._put(picture, centre)

    def _px(self, length: float) -> int:
        return round(length * self.scale)

    def _put(self, picture: pygame.Surface, at: Point, anchor: str = "center") -> None:
        self.surface.blit(picture, picture.get_rect(**{anchor: (self._px(at[0]), self._px(at[1]))}))


@lru_cache(maxsize=160)
def _turned(
    face: str | None, width: int, small: bool, dimmed: bool, glow: str | None, four_colours: bool, angle: int
) -> pygame.Surface:
    """Turned at twice the size and then halved, which keeps it sharp. A dimmed card is not worth the time."""
    size = 1 if dimmed else 2
    large = deck.picture(face, size * width, small, dimmed, glow, four_colours)
    return pygame.transform.smoothscale_by(pygame.transform.rotozoom(large, -angle, 1), 1 / size)


@lru_cache(maxsize=1)
def _veil(size: tuple[int, int]) -> pygame.Surface:
    veil = pygame.Surface(size, pygame.SRCALPHA)
    veil.fill(theme.VEIL)
    return veil


@lru_cache(maxsize=4)
def _felt(
    size: tuple[int, int], colours: tuple[str, str], oval: tuple[int, ...] | None, scale: float
) -> pygame.Surface:
    """Cloth lit from the middle, with a grain that hides the gradient's bands."""
    x, y = np.meshgrid(np.linspace(-1, 1, 64), np.linspace(-0.95, 1.05, 64), indexing="ij")
    light = np.exp(-1.5 * (x**2 + y**2))[..., None]
    middle, rim = (np.array(pygame.Color(colour)[:3]) for colour in colours)
    glow = pygame.Surface((64, 64), depth=32)
    pygame.surfarray.blit_array(glow, (rim + light * (middle - rim)).astype(np.uint8))
    cloth = pygame.transform.smoothscale(glow, size)
    grain = pygame.Surface((128, 128), depth=32)
    specks = np.random.default_rng(0).integers(0, 5, (128, 128, 1), np.uint8)
    pygame.surfarray.blit_array(grain, specks.repeat(3, axis=2))
    tiles = [(grain, (left, top)) for left in range(0, size[0], 128) for top in range(0, size[1], 128)]
    cloth.fblits(tiles, pygame.BLEND_RGB_ADD)
    if oval:
        left, top, width, height = oval
        cloth.blit(
            svg.plate(width, height, height / 2, "#ffffff09", theme.GOLD + "38", 1.5 * scale), (left, top)
        )
    return cloth
