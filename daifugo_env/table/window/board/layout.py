"""Where everything goes.

+---------------------------- bar -----------------------------+
|        plate             plate             plate             |
|        cards             cards             cards             |
|  log      (               oval                )     facts    |
|  plate                   status                    buttons   |
|                           hand                               |
+--------------------------------------------------------------+
"""

from pygame import FRect

from ..paint import deck

MARGIN = 14
PLATE = (184, 48)
HAND_CARD, REVIEW_CARD, PILE_CARD, SEAT_CARD = 80, 42, 74, 30  # widths
LIFT = 20  # of a selected card
ACCOUNT = 84  # its height
RANKING_EXTRA = 116
FACTS = 216  # the least width in which the ranks of the counter stand apart


def card_height(width: float) -> float:
    return width * deck.HEIGHT / deck.WIDTH


def spread(count: int, middle: float, room: float, width: float, step: float) -> list[float]:
    """The centres of a row of cards, `step` apart or as much closer as the room demands."""
    step = min(step, (room - width) / max(count - 1, 1))
    return [middle + step * (index - (count - 1) / 2) for index in range(count)]


class Layout:
    def __init__(
        self, area: FRect, players: int, near_seat: int, *, ranking: bool = False, reviewing: bool = False
    ) -> None:
        """Ranked moves need a wider log. A review has them, and a smaller hand, beside its graph."""
        inner = area.inflate(-2 * MARGIN, 0)
        self.near_seat = near_seat
        self.bar = FRect(inner.left, 8, inner.width, 28)
        self.hand_card = REVIEW_CARD if reviewing else HAND_CARD
        self.lift: float = LIFT / 2 if reviewing else LIFT
        height = card_height(self.hand_card)
        self.hand = FRect(inner.left, inner.bottom - height - 12, inner.width, height)
        if reviewing:
            width = max(364, 240 + 480 / players)
            self.account = FRect(inner.right - width, inner.bottom - ACCOUNT - 8, width, ACCOUNT)
            self.hand = self.account.move_to(y=self.account.top - 5 - height, height=height)
            top = self.hand.top - 8
            self.graph = FRect(inner.left, top, inner.width - width - 8, self.account.bottom - top)

        row = FRect(inner.left, self.hand.top - self.lift * 1.6 - PLATE[1], inner.width, PLATE[1])
        self.buttons = FRect(row.right - 232, row.top, 232, row.height)
        self.plates = {near_seat: row.move_to(width=PLATE[0])}
        indent = PLATE[0] + 12 if row.width < 900 else self.buttons.width + 8
        self.status = FRect(row.left + indent, row.top, self.buttons.left - 8 - row.left - indent, row.height)

        share = inner.width / (players - 1)
        self.seat_room = min(share - 10, 260 if players > 2 else 560)
        for step in range(1, players):
            plate = FRect(0, 54, *PLATE).move_to(centerx=inner.left + share * (step - 0.5))
            self.plates[(near_seat + step) % players] = plate

        top, bottom = 186, row.top - (10 if reviewing else 16)
        band = FRect(inner.left, 0, inner.width, min(bottom - top, 280)).move_to(centery=(top + bottom) / 2)
        side = max(PLATE[0], inner.width * 0.235)
        self.log = band.move_to(width=side + RANKING_EXTRA * (ranking or reviewing))
        self.facts = band.move_to(width=max(side, FACTS)).move_to(right=band.right)
        self.note = self.facts.copy()  # what the facts leave of their column, once they are drawn
        self.oval = band.move_to(x=self.log.right + 18, width=self.facts.left - self.log.right - 36)

    def cards_of(self, seat: int) -> tuple[float, float]:
        """The middle of that seat's hand."""
        plate = self.plates[seat]
        return self.hand.center if seat == self.near_seat else (plate.centerx, plate.bottom + 28)

    def hand_boxes(self, count: int) -> list[FRect]:
        card = self.hand.move_to(width=self.hand_card)
        centres = spread(count, self.hand.centerx, self.hand.width, card.width, step=card.width * 0.65)
        return [card.move_to(centerx=x) for x in centres]
