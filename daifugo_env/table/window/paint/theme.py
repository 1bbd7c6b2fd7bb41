"""The table's colours, as #rrggbb or #rrggbbaa.

Adding two hexadecimal digits to an opaque colour gives it an opacity: `GOLD + "80"` is half transparent.
"""

WHITE = "#f7f4ea"
MUTED = "#b4cdc4"
FAINT = "#ffffff80"
INK = "#1d2433"
GOLD = "#f0c660"
BRIGHT_GOLD = "#ffdc85"
OLD_GOLD = "#c4932f"
CORAL = "#ff9c8a"
SKY = "#8fd3ff"
MINT = "#86e3b0"
LILAC = "#cdb4ff"

PAPER = "#fffdf6"
CARD_RED = "#cf2438"
CARD_BLUE = "#22386b"
JOKER_PURPLE = "#6b3fb5"

NONE = "#00000000"
SHADE = "#00000047"
LIGHT_SHADE = "#00000030"
VEIL = "#03100ec0"
PANEL = "#0c2623"
FAINT_GLASS = "#ffffff0c"
GLASS = "#ffffff14"
BRIGHT_GLASS = "#ffffff2e"
EDGE = "#ffffff26"

# Each felt has a colour in the middle, and one at the rim.
GREEN_FELT = ("#1f8063", "#0a352e")
RED_FELT = ("#96303f", "#380f1b")
SEAT_COLOURS = (GOLD, CORAL, SKY, LILAC, MINT)
GRADE_COLOURS = {"inaccuracy": GOLD, "mistake": "#ffab5e", "blunder": "#ff8080"}
# Each suit has a colour on paper, and one among light letters. A suit that is not listed takes the ink's.
SUIT_COLOURS = {"♥": (CARD_RED, CORAL), "♦": (CARD_RED, CORAL)}
FOUR_COLOURS = SUIT_COLOURS | {"♦": ("#1565d8", SKY), "♣": ("#0f7d3c", MINT)}


def suit_colour(suit: str, ink: str, four_colours: bool) -> str:
    """Return the colour of a suit's symbol among letters of the colour `ink`."""
    colours = FOUR_COLOURS if four_colours else SUIT_COLOURS
    if suit not in colours:
        return ink
    on_paper, among_light_letters = colours[suit]
    return on_paper if ink == INK else among_light_letters


def sign_colour(figure: str) -> str:
    """Return the colour of a signed figure, such as "+0.25": green for a gain, and red for a loss."""
    return {"+": MINT, "−": CORAL}.get(figure[0], MUTED)


def opaque(colour: str) -> str:
    return colour[: len("#rrggbb")]
