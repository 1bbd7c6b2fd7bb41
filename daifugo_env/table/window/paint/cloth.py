"""The pictures that fill the whole window: the table's felt, and the veil behind a dialog."""

from functools import lru_cache

import numpy as np
import pygame

from . import svg, theme

LIGHT_SIZE = 64  # the light is worked out on a square of this many pixels, and then enlarged
GRAIN_SIZE = 128  # the grain is one square of this many pixels, repeated


@lru_cache(maxsize=4)
def felt(
    size: tuple[int, int], colours: tuple[str, str], oval: tuple[int, ...] | None, scale: float
) -> pygame.Surface:
    """Return cloth that is lit from the middle. `oval` is the left, top, width and height of one to mark."""
    cloth = pygame.transform.smoothscale(_light(*colours), size)
    _add_grain(cloth)
    if oval:
        left, top, width, height = oval
        marking = svg.plate(width, height, height / 2, "#ffffff09", theme.GOLD + "38", 1.5 * scale)
        cloth.blit(marking, (left, top))
    return cloth


@lru_cache(maxsize=1)
def veil(size: tuple[int, int]) -> pygame.Surface:
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(theme.VEIL)
    return surface


def _light(middle_colour: str, rim_colour: str) -> pygame.Surface:
    across = np.linspace(-1, 1, LIGHT_SIZE)
    down = np.linspace(-0.95, 1.05, LIGHT_SIZE)  # so the brightest spot is a little above the middle
    x, y = np.meshgrid(across, down, indexing="ij")
    brightness = np.exp(-1.5 * (x**2 + y**2))[..., None]
    middle = np.array(pygame.Color(middle_colour)[:3])
    rim = np.array(pygame.Color(rim_colour)[:3])
    surface = pygame.Surface((LIGHT_SIZE, LIGHT_SIZE), depth=32)
    pygame.surfarray.blit_array(surface, (rim + brightness * (middle - rim)).astype(np.uint8))
    return surface


def _add_grain(cloth: pygame.Surface) -> None:
    """Add faint specks, which hide the bands of the light's gradient."""
    specks = np.random.default_rng(0).integers(0, 5, (GRAIN_SIZE, GRAIN_SIZE, 1), np.uint8)
    grain = pygame.Surface((GRAIN_SIZE, GRAIN_SIZE), depth=32)
    pygame.surfarray.blit_array(grain, specks.repeat(3, axis=2))
    tiles = [
        (grain, (left, top))
        for left in range(0, cloth.width, GRAIN_SIZE)
        for top in range(0, cloth.height, GRAIN_SIZE)
    ]
    cloth.fblits(tiles, pygame.BLEND_RGB_ADD)
