"""Vector shapes. SDL's SVG reader gives smooth edges at any size, which pygame.draw does not."""

import io
import math
from functools import lru_cache

import numpy as np
import pygame

from .theme import NONE, opaque

# Each shape fills a box of 100 by 100.
SHAPES = {
    "♠": "M50 1C40 20 6 38 6 61C6 84 35 88 46 71C45 84 41 92 33 99H67C59 92 55 84 54 71"
    "C65 88 94 84 94 61C94 38 60 20 50 1Z",
    "♥": "M50 97C40 78 3 58 3 30C3 0 42-3 50 25C58-3 97 0 97 30C97 58 60 78 50 97Z",
    "♦": "M50 0Q67 28 90 50Q67 72 50 100Q33 72 10 50Q33 28 50 0Z",
    "♣": "M50 1C71 1 80 25 65 41C82 32 99 43 99 60C99 84 66 91 54 68C54 82 59 92 67 99H33"
    "C41 92 46 82 46 68C34 91 1 84 1 60C1 43 18 32 35 41C20 25 29 1 50 1Z",
    "★": "M50 2L63 35L99 37L71 60L80 95L50 76L20 95L29 60L1 37L37 35Z",
    "crown": "M4 24L29 47L50 10L71 47L96 24L85 76H15ZM15 82H85V93H15Z",
    "tiara": "M2 46Q22 48 28 62Q30 34 50 8Q70 34 72 62Q78 48 98 46Q86 60 84 80Q50 68 16 80Q14 60 2 46Z"
    "M16 86Q50 74 84 86V95Q50 83 16 95Z",
    "helmet": "M20 72C20 34 80 34 80 72L98 90Q50 76 2 90ZM50 40C28 40 14 24 18 2C26 20 36 26 50 27"
    "C64 26 74 20 82 2C86 24 72 40 50 40Z",
    "chevron": "M22 12L36 0L84 50L36 100L22 88L58 50Z",
    "tick": "M2 56L16 42L38 64L84 14L98 28L38 92Z",
    "sound": "M2 36H20L46 12V88L20 64H2ZM58 34Q72 50 58 66L65 73Q86 50 65 27Z"
    "M74 18Q102 50 74 82L81 89Q116 50 81 11Z",
    "mute": "M2 36H20L46 12V88L20 64H2ZM58 37L65 30L78 43L91 30L98 37L85 50L98 63L91 70L78 57L65 70"
    "L58 63L71 50Z",
    "speed": "M2 16L50 50L2 84ZM50 16L98 50L50 84Z",
}


def rasterise(body: str, width: int, height: int, box: str | None = None) -> pygame.Surface:
    """Draw SVG elements on a new surface. Their coordinates span `box` ("x y w h"), or else are pixels."""
    box = box or f"0 0 {width} {height}"
    document = (
        f'<svg width="{width}" height="{height}" viewBox="{box}" preserveAspectRatio="none">{body}</svg>'
    )
    # The copy has the window's byte order, which makes every later blit several times faster.
    surface = pygame.Surface((width, height), pygame.SRCALPHA)
    surface.blit(pygame.image.load(io.BytesIO(document.encode()), "shape.svg"))
    return surface


def inked(fill: str, stroke: str = NONE, width: float = 1) -> str:
    """Return the attributes that give an element these colours, and a stroke of this width."""
    return f'{_colour_attributes("fill", fill)} {_colour_attributes("stroke", stroke)} stroke-width="{width}"'


def _colour_attributes(role: str, colour: str) -> str:
    # SDL's reader takes opacity only as an attribute of its own.
    opacity = pygame.Color(colour).a / 255
    return f'{role}="{opaque(colour)}" {role}-opacity="{opacity:.3f}"'


def rectangle(x: float, y: float, width: float, height: float, radius: float, ink: str) -> str:
    """Return the element for a rounded rectangle. `ink` is what `inked` returns."""
    radius = min(radius, width / 2, height / 2)
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" {ink}/>'


def shape(name: str, x: float, y: float, size: float, colour: str, angle: float = 0) -> str:
    """Return the element for one of `SHAPES`, centred on (x, y)."""
    place = f"translate({x} {y}) rotate({angle}) scale({size / 100}) translate(-50 -50)"
    return f'<path d="{SHAPES[name]}" transform="{place}" {inked(colour)}/>'


@lru_cache(maxsize=256)
def icon(name: str, size: int, colour: str, angle: float = 0) -> pygame.Surface:
    """Return a square picture of one of `SHAPES`, `size` pixels wide."""
    return rasterise(shape(name, 50, 50, 96, colour, angle), size, size, "0 0 100 100")


@lru_cache(maxsize=2)
def polyline(points: tuple[tuple[int, int], ...], colour: str, width: float) -> pygame.Surface:
    """Return a picture of a line through these pixels, counted from the picture's top left."""
    path = " ".join(f"{x},{y}" for x, y in points)
    margin = round(width) + 1
    right = max(x for x, _ in points) + margin
    bottom = max(y for _, y in points) + margin
    body = f'<polyline points="{path}" stroke-linejoin="round" {inked(NONE, colour, width)}/>'
    return rasterise(body, right, bottom)


@lru_cache(maxsize=256)
def plate(width: int, height: int, radius: float, fill: str, edge: str, line: float) -> pygame.Surface:
    """Return a picture of a rounded rectangle, with an edge `line` pixels thick drawn just inside it.

    SDL's reader is slow, so it draws a plate just large enough for the corners, which is then stretched.
    """
    corner = math.ceil(radius + line)
    least_side = 2 * corner + 3  # with a few straight pixels between the corners
    small_width, small_height = min(width, least_side), min(height, least_side)
    inside = rectangle(0, 0, small_width, small_height, radius, inked(fill))
    inset = line / 2
    outline = rectangle(
        inset, inset, small_width - line, small_height - line, radius - inset, inked(NONE, edge, line)
    )
    return _stretched(rasterise(inside + outline, small_width, small_height), width, height)


def _stretched(picture: pygame.Surface, width: int, height: int) -> pygame.Surface:
    """Return the picture enlarged to this size, by repeating its middle row and column."""
    pixels = pygame.surfarray.pixels2d(picture).T
    for axis, length in ((1, width), (0, height)):
        repeats = np.ones(pixels.shape[axis], int)
        middle = len(repeats) // 2
        repeats[middle] += length - len(repeats)
        pixels = pixels.repeat(repeats, axis)
    surface = pygame.Surface((width, height), pygame.SRCALPHA)
    pygame.surfarray.blit_array(surface, pixels.T)
    return surface
