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

MARGIN = 14  # at the left and the right
GAP = 8  # between neighbouring boxes
PLATE_WIDTH, PLATE_HEIGHT = 184, 48
BUTTONS_WIDTH = 232
# The widths of cards.
HAND_CARD = 80
REVIEW_CARD = 42  # in the near hand of a review
PILE_CARD = 74
SEAT_CARD = 30  # in a far hand
LIFT = 20  # of a selected card
FAR_PLATES_TOP = 54
FAR_CARDS_BOTTOM = 186
TALLEST_OVAL = 280
OVAL_GAP = 18  # between the oval and the panel on either side
RANKING_EXTRA = 116  # how much wider the log's place is when it holds ranked moves
LEAST_FACTS_WIDTH = 216  # in which the ranks of the counter still stand apart
ACCOUNT_HEIGHT = 84


def card_height(width: float) -> float:
    return width * deck.HEIGHT / deck.WIDTH


def spread(count: int, middle: float, room: float, width: float, step: float) -> list[float]:
    """Return the centres of a row of cards of this width: `step` apart, or closer if the room demands it."""
    gaps = max(count - 1, 1)
    step = min(step, (room - width) / gaps)
    middle_index = (count - 1) / 2
    return [middle + step * (index - middle_index) for index in range(count)]


class Layout:
    """The boxes of the picture above, for one size of window and of table.

    `ranking` widens the log, to hold ranked moves. `reviewing` does so too, and makes the hand smaller,
    so that it fits beside the review's graph.

    Attributes:
        plates: Each seat's plate, by seat.
        hand_card: The width of a card in the near hand.
        lift: How far a selected card rises.
        seat_room: The width that a far seat's cards may take.
        note: What the facts leave of their column. The board sets it, once it has drawn them.
        graph: The review's graph, at the bottom left. Only a review has it.
        account: The review's account of the points, under the hand. Only a review has it.
    """

    def __init__(
        self, area: FRect, players: int, near_seat: int, *, ranking: bool = False, reviewing: bool = False
    ) -> None:
        inner = area.inflate(-2 * MARGIN, 0)
        self.near_seat = near_seat
        self.hand_card = REVIEW_CARD if reviewing else HAND_CARD
        self.lift: float = LIFT / 2 if reviewing else LIFT
        self.bar = FRect(inner.left, 8, inner.width, 28)
        height = card_height(self.hand_card)
        self.hand = FRect(inner.left, inner.bottom - height - 12, inner.width, height)
        if reviewing:
            self._place_review(inner, players)
        self.plates: dict[int, FRect] = {}
        self._place_near_row(inner)
        self._place_far_seats(inner, players)
        bottom = self.status.top - (10 if reviewing else 16)
        self._place_middle(inner, bottom, has_ranking=ranking or reviewing)

    def cards_of(self, seat: int) -> tuple[float, float]:
        """Return the middle of that seat's hand."""
        if seat == self.near_seat:
            return self.hand.center
        plate = self.plates[seat]
        return plate.centerx, plate.bottom + 28

    def hand_boxes(self, count: int) -> list[FRect]:
        """Return the box of each card in a near hand of this many, from left to right. They overlap."""
        card = self.hand.move_to(width=self.hand_card)
        centres = spread(count, self.hand.centerx, self.hand.width, card.width, step=card.width * 0.65)
        return [card.move_to(centerx=x) for x in centres]

    def _place_review(self, inner: FRect, players: int) -> None:
        """Move the hand to the right, with the account under it and the graph beside both."""
        width = max(364, 240 + 480 / players)  # fewer players hold more cards each
        height = card_height(self.hand_card)
        self.account = FRect(inner.right - width, inner.bottom - ACCOUNT_HEIGHT - GAP, width, ACCOUNT_HEIGHT)
        self.hand = self.account.move_to(y=self.account.top - 5 - height, height=height)
        top = self.hand.top - GAP
        self.graph = FRect(inner.left, top, inner.width - width - GAP, self.account.bottom - top)

    def _place_near_row(self, inner: FRect) -> None:
        """Place the near seat's plate, the status and the buttons, clear of any card that is lifted."""
        bottom = self.hand.top - self.lift * 1.6
        row = FRect(inner.left, bottom - PLATE_HEIGHT, inner.width, PLATE_HEIGHT)
        self.plates[self.near_seat] = row.move_to(width=PLATE_WIDTH)
        self.buttons = FRect(row.right - BUTTONS_WIDTH, row.top, BUTTONS_WIDTH, row.height)
        # The status is centred in a wide window. In a narrow one, it takes all the room that there is.
        indent = PLATE_WIDTH + 12 if row.width < 900 else BUTTONS_WIDTH + GAP
        left = row.left + indent
        self.status = FRect(left, row.top, self.buttons.left - GAP - left, row.height)

    def _place_far_seats(self, inner: FRect, players: int) -> None:
        """Give each of the other seats an equal share of the width, clockwise from the left."""
        share = inner.width / (players - 1)
        widest = 260 if players > 2 else 560
        self.seat_room = min(share - 10, widest)
        plate = FRect(0, FAR_PLATES_TOP, PLATE_WIDTH, PLATE_HEIGHT)
        for step in range(1, players):
            seat = (self.near_seat + step) % players
            self.plates[seat] = plate.move_to(centerx=inner.left + share * (step - 0.5))

    def _place_middle(self, inner: FRect, bottom: float, *, has_ranking: bool) -> None:
        """Place the log, the oval and the facts in a band between the far seats' cards and `bottom`."""
        top = FAR_CARDS_BOTTOM
        height = min(bottom - top, TALLEST_OVAL)
        band = FRect(inner.left, 0, inner.width, height).move_to(centery=(top + bottom) / 2)
        panel_width = max(PLATE_WIDTH, inner.width * 0.235)
        self.log = band.move_to(width=panel_width + RANKING_EXTRA if has_ranking else panel_width)
        self.facts = band.move_to(width=max(panel_width, LEAST_FACTS_WIDTH)).move_to(right=band.right)
        self.note = self.facts.copy()
        between = self.facts.left - self.log.right
        self.oval = band.move_to(x=self.log.right + OVAL_GAP, width=between - 2 * OVAL_GAP)
