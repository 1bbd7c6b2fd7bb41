"""The table's colours, as #rrggbb or #rrggbbaa."""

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
VEIL = "#03100ec0"
PANEL = "#0c2623"
GLASS = "#ffffff14"
BRIGHT_GLASS = "#ffffff2e"
EDGE = "#ffffff26"

GREEN_FELT = ("#1f8063", "#0a352e")  # middle, rim
RED_FELT = ("#96303f", "#380f1b")
SEAT_COLOURS = (GOLD, CORAL, SKY, LILAC, MINT)
GRADE_COLOURS = {"inaccuracy": GOLD, "mistake": "#ffab5e", "blunder": "#ff8080"}
# By suit, in two colours and in four: on paper, and among light letters.
SUIT_COLOURS = {"♥": (CARD_RED, CORAL), "♦": (CARD_RED, CORAL)}
FOUR_COLOURS = SUIT_COLOURS | {"♦": ("#1565d8", SKY), "♣": ("#0f7d3c", MINT)}


def suit_colour(suit: str, ink: str, four_colours: bool) -> str:
    """Where the letters round it are of this ink."""
    return (FOUR_COLOURS if four_colours else SUIT_COLOURS).get(suit, (ink, ink))[ink != INK]


def sign_colour(figure: str) -> str:
    return {"+": MINT, "−": CORAL}.get(figure[0], MUTED)
