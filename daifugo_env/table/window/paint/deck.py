"""The faces and the back of the cards."""

from functools import lru_cache
from typing import NamedTuple

import pygame

from . import letters, svg, theme
from .svg import inked, rectangle, shape

# Lengths in this module are in units of its own, in which a card has this size.
WIDTH, HEIGHT = 70, 98
MIDDLE_X, MIDDLE_Y = WIDTH / 2, HEIGHT / 2
RADIUS = 6  # of a corner
MARGIN = 5  # round the card, for its shadow or glow
SMALL = 44  # the width, in the table's units, below which a card shows only its index: a rank and a suit
JOKER = "★"
DIMMING = "#a2adb5"  # a dimmed card's colours are multiplied by this

# Where the pips go: (column, row), each from -1 to 1.
_CORNERS = [(-1, -1), (1, -1), (-1, 1), (1, 1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_CORNERS, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3)]
PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_CORNERS],
    "5": [*_CORNERS, (0, 0)],
    "6": [*_SIX],
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}
PIP_REACH_X, PIP_REACH_Y = 7.2, 26.5  # from the card's middle to column 1, and to row 1
EMBLEMS = {"J": "helmet", "Q": "tiara", "K": "crown"}


@lru_cache(maxsize=400)
def picture(
    face: str | None, width: int, small: bool, dimmed: bool, glow: str | None, four_colours: bool = False
) -> pygame.Surface:
    """Return a picture of a card that is `width` pixels wide, with its margin round it.

    A face is "10♥", "★" for a Joker, or "★=9♥" for a Joker that stands for a card. None is the back.
    """
    surface = _blank(width, glow).copy()
    if face is None:
        surface.blit(_rasterise(_back(small), width))
    else:
        colour = theme.JOKER_PURPLE if JOKER in face else theme.suit_colour(face[-1], theme.INK, four_colours)
        surface.blit(_rasterise(_art(face, colour, small), width))
        _write_ranks(surface, face, colour, width / WIDTH, small)
    if dimmed:
        surface.fill(DIMMING, special_flags=pygame.BLEND_RGB_MULT)
    return surface


@lru_cache(maxsize=32)
def _blank(width: int, glow: str | None) -> pygame.Surface:
    """Return the paper with its shadow or glow. It is cached, since it takes longer to draw than a face."""
    paper = _outline(0, inked(theme.PAPER, "#00000040", 0.5))
    return _rasterise(_halo(glow) + paper, width)


def _rasterise(art: str, width: int) -> pygame.Surface:
    scale = width / WIDTH
    outer_width, outer_height = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
    box = f"{-MARGIN} {-MARGIN} {outer_width} {outer_height}"
    return svg.rasterise(art, round(outer_width * scale), round(outer_height * scale), box)


def _outline(grow: float, ink: str, drop: float = 0) -> str:
    """Return the card's shape, larger by `grow` on every side, and lower by `drop`."""
    return rectangle(-grow, drop - grow, WIDTH + 2 * grow, HEIGHT + 2 * grow, RADIUS + grow, ink)


def _halo(glow: str | None) -> str:
    """Return a glow of this colour, or else a shadow, which faint layers make soft."""
    if glow:
        return _outline(4.6, inked(glow + "50")) + _outline(2.6, inked(glow))
    return "".join(_outline(grow, inked("#00000016"), drop=1) for grow in (3.2, 2.2, 1.3, 0.6))


def _back(small: bool) -> str:
    """Return the back: shippō, the pattern of interlocking rings, round a crown."""
    ring_size = 15 if small else 10
    radius = ring_size / 2
    ground = _outline(-3.4, inked(theme.CARD_BLUE))
    rings = "".join(
        f'<path d="M{x} {y + radius}{_petals(radius)}" {inked(theme.GOLD + "70")}/>'
        for x in range(5, WIDTH - 5, ring_size)
        for y in range(4, HEIGHT - 4, ring_size)
    )
    seal = f'<circle cx="{MIDDLE_X}" cy="{MIDDLE_Y}" r="15" {inked(theme.CARD_BLUE, theme.GOLD, 1.4)}/>'
    crown = shape("crown", MIDDLE_X, MIDDLE_Y - 1, 18, theme.GOLD)
    return ground + rings + seal + crown


def _petals(radius: float) -> str:
    """Return the path of a ring's four petals, which starts from its leftmost point."""
    steps = [(radius, -radius), (radius, radius), (-radius, radius), (-radius, -radius)]
    # The arcs go round the circle, and then come back bulging inwards.
    steps_back = [(-x, -y) for x, y in reversed(steps)]
    return "".join(f"a{radius} {radius} 0 0 1 {x} {y}" for x, y in steps + steps_back)


def _rank_and_suit(face: str) -> tuple[str, str]:
    """Return what the index shows. A Joker has no rank, unless it stands for a card, whose index it takes."""
    named = face.split("=")[-1]
    return named[:-1], named[-1]


def _art(face: str, colour: str, small: bool) -> str:
    """Return all of a face but its letters."""
    rank, suit = _rank_and_suit(face)
    if small:
        y = 53 if rank else 22  # under the rank, or in its place
        return shape(suit, 18, y, 25, colour)
    corner = shape(suit, 11, 29.5, 13, colour) if rank else shape(suit, 11, 13, 15, colour)
    opposite_corner = f'<g transform="rotate(180 {MIDDLE_X} {MIDDLE_Y})">{corner}</g>'
    if face.startswith(JOKER):
        middle = f'<g transform="translate(3.5 4) scale(0.9)">{_jester()}</g>'
    elif rank in EMBLEMS:
        middle = _court(EMBLEMS[rank], suit, colour)
    elif rank == "A":
        middle = shape(suit, MIDDLE_X, MIDDLE_Y, 32, colour)
    else:
        middle = _pips(rank, suit, colour)
    return corner + opposite_corner + middle


def _field(ink: str) -> str:
    """Return the upright rectangle between the indices, on which pips or an emblem stand."""
    return rectangle(20.5, 14, 29, 70, 4, ink)


def _pips(rank: str, suit: str, colour: str) -> str:
    art = _field(inked(theme.GOLD + "24", theme.OLD_GOLD + "70", 0.6))
    for column, row in PIPS[rank]:
        angle = 180 if row > 0 else 0  # the lower half is upside down
        art += shape(suit, MIDDLE_X + PIP_REACH_X * column, MIDDLE_Y + PIP_REACH_Y * row, 11, colour, angle)
    return art


def _court(emblem: str, suit: str, colour: str) -> str:
    robe = theme.CARD_BLUE if colour == theme.INK else colour
    border = rectangle(22.5, 16, 25, 66, 2.5, inked(theme.NONE, theme.GOLD, 0.7))
    above = shape(emblem, MIDDLE_X, MIDDLE_Y - 13, 19, theme.GOLD)
    below = shape(suit, MIDDLE_X, MIDDLE_Y + 13, 15, theme.PAPER)
    return _field(inked(robe)) + border + above + below


def _jester() -> str:
    pieces = [
        ("M24 58C24 48 22 43 15 45C20 32 35 38 37 58Z", theme.CARD_RED),
        ("M46 58C46 48 48 43 55 45C50 32 35 38 33 58Z", theme.CARD_BLUE),
        ("M28 58C27 44 30 32 40 26C37 36 44 44 42 58Z", theme.JOKER_PURPLE),
        ("M22 57Q35 53 48 57V63Q35 59 22 63Z", theme.OLD_GOLD),
        ("M26 67Q35 72 44 67Q35 81 26 67Z", theme.JOKER_PURPLE),
    ]
    tips = [(14.5, 47.5), (55.5, 47.5), (41, 24.5)]
    cap_and_smile = "".join(f'<path d="{path}" {inked(colour)}/>' for path, colour in pieces)
    bells = "".join(f'<circle cx="{x}" cy="{y}" r="2.8" {inked(theme.OLD_GOLD)}/>' for x, y in tips)
    return cap_and_smile + bells


class _Mark(NamedTuple):
    """Letters in a card's corner, centred on (x, y)."""

    text: str
    size: float
    x: float
    y: float
    room: float


def _marks(face: str, small: bool) -> list[_Mark]:
    rank, _ = _rank_and_suit(face)
    if small:
        return [_Mark(rank, size=32, x=18, y=22, room=30)]
    if face == JOKER:
        return [
            _Mark(letter, size=9.5, x=7.5, y=27 + 9.3 * row, room=18) for row, letter in enumerate("JOKER")
        ]
    return [_Mark(rank, size=18.5, x=11, y=12.5, room=18)]


def _write_ranks(surface: pygame.Surface, face: str, colour: str, scale: float, small: bool) -> None:
    """Write the rank in the top left corner and, unless the card is small, in the opposite one."""
    for mark in _marks(face, small):
        written = letters.line(mark.text, round(mark.size * scale), colour, True)
        if written.width > mark.room * scale:  # "10" is narrowed to the strip that a fan leaves showing
            written = pygame.transform.smoothscale(written, (mark.room * scale, written.height))
        place = written.get_rect(center=((MARGIN + mark.x) * scale, (MARGIN + mark.y) * scale))
        surface.blit(written, place)
        if not small:
            opposite = surface.width - place.right, surface.height - place.bottom
            surface.blit(pygame.transform.rotate(written, 180), opposite)
