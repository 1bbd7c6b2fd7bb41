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
SUIT_SIZE = 0.86  # as a share of the font's size
SUIT_DROP = 0.06  # how far a suit reaches below the baseline, as a share of the font's size
# Letters stand on whole pixels, which spaces small ones unevenly. So those are drawn larger, and shrunk.
ZOOM_BELOW = 24  # pixels
ZOOM = 4


@lru_cache(maxsize=512)
def line(text: str, size: int, colour: str, bold: bool, four_colours: bool = False) -> pygame.Surface:
    """Return a picture of one line of text. Here and in the rest of this module, sizes are in pixels."""
    bold = _is_bold(text, bold)
    font = _font(size, bold)
    ink = theme.opaque(colour)
    surface = pygame.Surface((width(text, size, bold), font.get_height()), pygame.SRCALPHA)
    x = 0
    for run in _runs(text):
        run_width = width(run, size, bold)
        if SUIT.match(run):
            suit = svg.icon(run, run_width, theme.suit_colour(run, ink, four_colours))
            bottom = font.get_ascent() + round(size * SUIT_DROP)
            surface.blit(suit, suit.get_rect(left=x, bottom=bottom))
        elif run_width:  # a lone accent has no width, and pygame refuses to draw that
            surface.blit(_render(run, size, ink, bold), (x, 0))
        x += run_width
    surface.set_alpha(pygame.Color(colour).a)
    return surface


@lru_cache(maxsize=4096)
def width(text: str, size: int, bold: bool) -> int:
    bold = _is_bold(text, bold)
    return sum(_run_width(run, size, bold) for run in _runs(text))


@lru_cache(maxsize=512)
def shorten(text: str, size: int, bold: bool, room: int) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `room`."""
    if width(text, size, bold) <= room:
        return text
    while text and width(text + "…", size, bold) > room:
        text = text[:-1]
    return text.rstrip() + "…"


@lru_cache(maxsize=512)
def wrap(text: str, size: int, bold: bool, room: int) -> tuple[str, ...]:
    """Break the text into lines that are no wider than `room`."""
    return wrapping.wrap(text, lambda line: width(line, size, bold) <= room)


@lru_cache(maxsize=128)
def _font(size: int, bold: bool, japanese: bool = False) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # pygame.quit() invalidates every font
    if japanese:
        # It has one weight: a second would double the package, and a thickened one smears the kanji.
        return pygame.Font(FONTS / "BIZUDPGothic-Regular.ttf", size)
    return pygame.Font(FONTS / ("Inter-Bold.otf" if bold else "Inter-Medium.otf"), size)


def _runs(text: str) -> list[str]:
    """Split the text into runs, each of which is one suit, or is letters of one font."""
    visible = INVISIBLE.sub("", text)
    return [run for run in RUNS.split(visible) if run]


def _is_bold(text: str, bold: bool) -> bool:
    """Return whether to draw it bold. Japanese has one weight, and the digits and letters in it follow."""
    return bold and not JAPANESE.search(text)


def _zoom(size: int) -> int:
    return ZOOM if size < ZOOM_BELOW else 1


def _zoomed_font(run: str, size: int, bold: bool) -> pygame.Font:
    is_japanese = bool(JAPANESE.match(run))
    return _font(size * _zoom(size), bold, is_japanese)


def _run_width(run: str, size: int, bold: bool) -> int:
    if SUIT.match(run):
        return round(size * SUIT_SIZE)
    zoomed_width, _ = _zoomed_font(run, size, bold).size(run)
    return math.ceil(zoomed_width / _zoom(size))


def _render(run: str, size: int, colour: str, bold: bool) -> pygame.Surface:
    """Return a picture of a run of letters, with the Latin font's height and baseline whatever its own."""
    zoom = _zoom(size)
    latin_font = _font(size, bold)
    zoomed_font = _zoomed_font(run, size, bold)
    run_width, height = width(run, size, bold), latin_font.get_height()
    sheet = pygame.Surface((run_width * zoom, height * zoom), pygame.SRCALPHA)
    sheet.fill(colour + "00")  # or the edges would be mixed with black
    top = latin_font.get_ascent() * zoom - zoomed_font.get_ascent()
    sheet.blit(zoomed_font.render(run, True, colour), (0, top), special_flags=pygame.BLEND_RGBA_MAX)
    return pygame.transform.smoothscale(sheet, (run_width, height))
