"""The faces and the back of the cards."""

from functools import lru_cache

import pygame

from . import letters, svg, theme
from .svg import inked, rectangle, shape

WIDTH, HEIGHT, RADIUS = 70, 98, 6  # the units of this module
MARGIN = 5  # round the card, for its shadow or glow
SMALL = 44  # the width, in the table's units, below which a card shows its index alone
JOKER = "★"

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
EMBLEMS = {"J": "helmet", "Q": "tiara", "K": "crown"}


@lru_cache(maxsize=400)
def picture(
    face: str | None, width: int, small: bool, dimmed: bool, glow: str | None, four_colours: bool = False
) -> pygame.Surface:
    """A card `width` pixels wide, with its margin. A face is "10♥", "★" or "★=9♥"; None is the back."""
    surface = _blank(width, glow).copy()
    if face is None:
        surface.blit(_rasterise(_back(small), width))
    else:
        colour = theme.JOKER_PURPLE if JOKER in face else theme.suit_colour(face[-1], theme.INK, four_colours)
        surface.blit(_rasterise(_art(face, colour, small), width))
        _write_ranks(surface, face, colour, width / WIDTH, small)
    if dimmed:
        surface.fill("#a2adb5", special_flags=pygame.BLEND_RGB_MULT)
    return surface


@lru_cache(maxsize=32)
def _blank(width: int, glow: str | None) -> pygame.Surface:
    """The paper and what lies round it, which take longer to draw than a face does."""
    return _rasterise(_halo(glow) + _outline(0, inked(theme.PAPER, "#00000040", 0.5)), width)


def _rasterise(art: str, width: int) -> pygame.Surface:
    unit = width / WIDTH
    outer_width, outer_height = WIDTH + 2 * MARGIN, HEIGHT + 2 * MARGIN
    box = f"{-MARGIN} {-MARGIN} {outer_width} {outer_height}"
    return svg.rasterise(art, round(outer_width * unit), round(outer_height * unit), box)


def _outline(grow: float, ink: str, drop: float = 0) -> str:
    return rectangle(-grow, drop - grow, WIDTH + 2 * grow, HEIGHT + 2 * grow, RADIUS + grow, ink)


def _halo(glow: str | None) -> str:
    if glow:
        return _outline(4.6, inked(glow + "50")) + _outline(2.6, inked(glow))
    return "".join(_outline(grow, inked("#00000016"), drop=1) for grow in (3.2, 2.2, 1.3, 0.6))


def _back(small: bool) -> str:
    """Shippō, the pattern of interlocking rings, round a crown."""
    cell = 15 if small else 10
    rings = "".join(
        f'<path d="M{x} {y + cell / 2}{_petals(cell / 2)}" {inked(theme.GOLD + "70")}/>'
        for x in range(5, 65, cell)
        for y in range(4, 94, cell)
    )
    seal = f'<circle cx="35" cy="49" r="15" {inked(theme.CARD_BLUE, theme.GOLD, 1.4)}/>'
    crown = shape("crown", 35, 48, 18, theme.GOLD)
    return _outline(-3.4, inked(theme.CARD_BLUE)) + rings + seal + crown


def _petals(r: float) -> str:
    steps = [(r, -r), (r, r), (-r, r), (-r, -r)]
    return "".join(f"a{r} {r} 0 0 1 {x} {y}" for x, y in steps) + "".join(
        f"a{r} {r} 0 0 1 {-x} {-y}" for x, y in reversed(steps)
    )


def _split(face: str) -> tuple[str, str]:
    """Rank and suit for the index. A Joker in a straight has those of the card it stands for."""
    named = face.rpartition("=")[2]
    return named[:-1], named[-1]


def _art(face: str, colour: str, small: bool) -> str:
    rank, suit = _split(face)
    if small:
        return shape(suit, 18, 53 if rank else 22, 25, colour)
    index = shape(suit, 11, 29.5 if rank else 13, 13 if rank else 15, colour)
    index += f'<g transform="rotate(180 35 49)">{index}</g>'
    if face.startswith(JOKER):
        return index + f'<g transform="translate(3.5 4) scale(0.9)">{_jester()}</g>'
    if rank in EMBLEMS:
        return index + _court(EMBLEMS[rank], suit, colour)
    if rank == "A":
        return index + shape(suit, 35, 49, 32, colour)
    field = rectangle(20.5, 14, 29, 70, 4, inked(theme.GOLD + "24", theme.OLD_GOLD + "70", 0.6))
    pips = (shape(suit, 35 + 7.2 * x, 49 + 26.5 * y, 11, colour, 180 * (y > 0)) for x, y in PIPS[rank])
    return index + field + "".join(pips)


def _court(emblem: str, suit: str, colour: str) -> str:
    robe = theme.CARD_BLUE if colour == theme.INK else colour
    return (
        rectangle(20.5, 14, 29, 70, 4, inked(robe))
        + rectangle(22.5, 16, 25, 66, 2.5, inked(theme.NONE, theme.GOLD, 0.7))
        + shape(emblem, 35, 36, 19, theme.GOLD)
        + shape(suit, 35, 62, 15, theme.PAPER)
    )


def _jester() -> str:
    points = [
        ("M24 58C24 48 22 43 15 45C20 32 35 38 37 58Z", theme.CARD_RED),
        ("M46 58C46 48 48 43 55 45C50 32 35 38 33 58Z", theme.CARD_BLUE),
        ("M28 58C27 44 30 32 40 26C37 36 44 44 42 58Z", theme.JOKER_PURPLE),
        ("M22 57Q35 53 48 57V63Q35 59 22 63Z", theme.OLD_GOLD),
        ("M26 67Q35 72 44 67Q35 81 26 67Z", theme.JOKER_PURPLE),
    ]
    bells = [(14.5, 47.5), (55.5, 47.5), (41, 24.5)]
    return "".join(f'<path d="{path}" {inked(colour)}/>' for path, colour in points) + "".join(
        f'<circle cx="{x}" cy="{y}" r="2.8" {inked(theme.OLD_GOLD)}/>' for x, y in bells
    )


def _write_ranks(surface: pygame.Surface, face: str, colour: str, unit: float, small: bool) -> None:
    rank, _ = _split(face)
    size, x, y, room = (32.0, 18.0, 22.0, 30) if small else (18.5, 11.0, 12.5, 18)
    marks = [(rank, size, y)]
    if face == JOKER and not small:
        marks = [(letter, 9.5, 27 + 9.3 * row) for row, letter in enumerate("JOKER")]
        x = 7.5
    for text, size, y in marks:
        mark = letters.line(text, round(size * unit), colour, True)
        if mark.width > room * unit:  # "10" is narrowed to the strip that a fan leaves showing
            mark = pygame.transform.smoothscale(mark, (room * unit, mark.height))
        place = mark.get_rect(center=((MARGIN + x) * unit, (MARGIN + y) * unit))
        surface.blit(mark, place)
        if not small:
            opposite = surface.width - place.right, surface.height - place.bottom
            surface.blit(pygame.transform.rotate(mark, 180), opposite)
