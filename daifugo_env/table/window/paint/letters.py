"""Text in the fonts that ship with the table. They have no suits, so those are drawn into the line."""

import math
import re
from functools import lru_cache
from pathlib import Path

import pygame

from ...text import wrapping
from . import svg, theme

FONTS = Path(__file__).parent / "fonts"
SUIT = re.compile("([♠♥♦♣★])")
JAPANESE = re.compile(f"[{wrapping.JAPANESE}]")
RUNS = re.compile(f"([♠♥♦♣★]|[{wrapping.JAPANESE}]+)")
# Joiners and variation selectors only modify their neighbours, and the fonts would show some as boxes.
INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef]")
SUIT_SIZE = 0.86  # of the font's size
# Letters stand on whole pixels, which spaces small ones unevenly. So those are drawn larger, and shrunk.
SMALL, ZOOM = 24, 4


@lru_cache(maxsize=128)
def _font(size: int, bold: bool, japanese: bool = False) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # pygame.quit() invalidates every font
    if japanese:
        # One weight: a second would double the package, and a thickened one smears the kanji.
        return pygame.Font(FONTS / "BIZUDPGothic-Regular.ttf", size)
    return pygame.Font(FONTS / ("Inter-Bold.otf" if bold else "Inter-Medium.otf"), size)


def _runs(text: str) -> list[str]:
    """Each is a suit, or is in one font."""
    return list(filter(None, RUNS.split(INVISIBLE.sub("", text))))


def _is_bold(text: str, bold: bool) -> bool:
    """Japanese has one weight, and the digits and letters among it keep to that."""
    return bold and not JAPANESE.search(text)


def _zoom(size: int) -> int:
    return ZOOM if size < SMALL else 1


def _render(text: str, size: int, colour: str, bold: bool) -> pygame.Surface:
    zoom = _zoom(size)
    font = _font(size * zoom, bold, bool(JAPANESE.match(text)))
    large = font.render(text, True, colour)
    shrunk = width(text, size, bold), _font(size, bold).get_height()
    sheet = pygame.Surface((shrunk[0] * zoom, shrunk[1] * zoom), pygame.SRCALPHA)
    sheet.fill(colour + "00")  # or the edges would be mixed with black
    baseline = _font(size, bold).get_ascent() * zoom - font.get_ascent()
    sheet.blit(large, (0, baseline), special_flags=pygame.BLEND_RGBA_MAX)
    return pygame.transform.smoothscale(sheet, shrunk)


@lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool) -> int:
    zoom, bold = _zoom(size), _is_bold(text, bold)
    return sum(
        round(size * SUIT_SIZE)
        if SUIT.match(part)
        else math.ceil(_font(size * zoom, bold, bool(JAPANESE.match(part))).size(part)[0] / zoom)
        for part in _runs(text)
    )


@lru_cache(maxsize=512)
def line(text: str, size: int, colour: str, bold: bool, four_colours: bool = False) -> pygame.Surface:
    font = _font(size, bold := _is_bold(text, bold))
    surface = pygame.Surface((width(text, size, bold), font.get_height()), pygame.SRCALPHA)
    x = 0
    for part in _runs(text):
        if SUIT.match(part):
            suit = svg.icon(part, round(size * SUIT_SIZE), theme.suit_colour(part, colour[:7], four_colours))
            surface.blit(suit, suit.get_rect(left=x, bottom=font.get_ascent() + round(size * 0.06)))
        elif width(part, size, bold):  # a lone accent has none, and pygame refuses to draw that
            surface.blit(_render(part, size, colour[:7], bold), (x, 0))
        x += width(part, size, bold)
    surface.set_alpha(pygame.Color(colour).a)
    return surface


@lru_cache(maxsize=512)
def shorten(text: str, size: int, bold: bool, room: int) -> str:
    """The text, ending in an ellipsis if it is wider than `room`."""
    if width(text, size, bold) <= room:
        return text
    while text and width(text + "…", size, bold) > room:
        text = text[:-1]
    return text.rstrip() + "…"


@lru_cache(maxsize=512)
def wrap(text: str, size: int, bold: bool, room: int) -> tuple[str, ...]:
    return wrapping.wrap(text, lambda line: width(line, size, bold) <= room)
