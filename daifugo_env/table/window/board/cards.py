"""Where each card of a scene belongs."""

import math
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from pygame import FRect

from ....core.cards import Card
from ....core.moves import Move
from ....match.events import Event
from ...scenes.scene import Scene
from ...text.language import tr
from ...text.words import faces, pretty
from ..frame import columns
from ..motion import Pose, Sprite
from ..paint import theme
from .layout import PILE_CARD, SEAT_CARD, Layout, spread

DEAL_SECONDS = 0.6  # from the first card of a hand to its last
HOVER_LIFT = 6
# Each step is the distance between neighbouring cards of a row, where there is room for it.
OPEN_STEP = 18  # in a far hand that is face up
FAN_STEP = 10  # in one that is face down
PILE_STEP = 34
DISCARD_STEP = 18
EXCHANGE_STEP = 30
OPEN_ROW_WIDTH = 260  # a far hand that is wider than this, and than its seat's room, takes two rows
SECOND_ROW_DROP = 30
FAN_WIDTH = 160
DISCARDS_SHOWN = 4
DISCARDS_WIDTH = 84
OVAL_ENDS = 70  # the width that cards leave free at the oval's two round ends together
EXCHANGE_CARD = 64  # its width
# How far right and down the pile lies, and its tilt. Then the same for the two plays under it.
# The nearer of those shows its ranks.
LAYERS = ((0, 0, 0), (-14, -29, 0), (16, -22, 6))


@dataclass(frozen=True)
class HandLook:
    """Which cards of the near hand are selected, dimmed or under the pointer, by their positions in it."""

    selected: Collection[int] = ()
    dimmed: Collection[int] = ()
    hovered: int | None = None


def source(scene: Scene, layout: Layout) -> Pose | None:
    """Return where the cards that have just appeared came from, if they came from anywhere."""
    event = scene.event
    if event is None or event.seat is None:
        return None
    if event.kind == "deal":
        return Pose(*layout.oval.center, SEAT_CARD)
    width = layout.hand_card if event.seat == layout.near_seat else SEAT_CARD
    return Pose(*layout.cards_of(event.seat), width)


def sprites(scene: Scene, layout: Layout, look: HandLook) -> Iterator[Sprite]:
    """Yield every card of the scene, from the lowest to the topmost."""
    yield from _hands(scene, layout, look)
    yield from _exchange(scene, layout)
    for sprite in _trick(scene, scene.swept, layout):  # it slides off to the left, and fades
        gone = sprite.pose._replace(x=layout.oval.left + 30, opacity=0)
        yield replace(sprite, pose=gone)
    yield from _trick(scene, scene.trick, layout)
    yield from _discards(scene, layout)


def handovers(scene: Scene, layout: Layout) -> list[tuple[Event, FRect]]:
    """Return the latest two transfers of the exchange, each with its share of the oval.

    Cards that a seat handed over one by one are merged into one transfer.
    """
    transfers = []
    for _, run in groupby(scene.exchange, key=lambda event: (event.kind, event.seat)):
        events = list(run)
        cards = tuple(card for event in events for card in event.cards)
        transfers.append(replace(events[0], cards=cards))
    if not transfers:
        return []
    latest = transfers[-2:]
    boxes = columns(layout.oval.inflate(-OVAL_ENDS, 0), len(latest))
    return list(zip(latest, boxes, strict=True))


def copy_number(cards: Sequence[Card | None], index: int) -> int:
    """Return how many cards like this one come before it, which tells two Jokers apart."""
    return cards[:index].count(cards[index])


def _key(scene: Scene, cards: Sequence[Card | None], index: int, place: Hashable) -> Hashable:
    """Return the key of the sprite for one of these cards, which lie in `place`.

    A card that can be told from all others keeps its key wherever it goes, and so glides there.
    """
    card = cards[index]
    if card is None or (card.is_joker and scene.rules.jokers > 1):
        return scene.round, place, card, copy_number(cards, index)
    return scene.round, card


def _face(card: Card | None) -> str | None:
    return pretty(card) if card else None


def _hands(scene: Scene, layout: Layout, look: HandLook) -> Iterator[Sprite]:
    is_dealing = scene.event is not None and scene.event.kind == "deal"
    for seat in range(scene.rules.players):
        size = len(scene.seats[seat].hand)
        hand = _near_hand(scene, layout, look) if seat == layout.near_seat else _far_hand(scene, layout, seat)
        for index, sprite in enumerate(hand):
            yield replace(sprite, delay=DEAL_SECONDS * index / size) if is_dealing else sprite


def _near_hand(scene: Scene, layout: Layout, look: HandLook) -> Iterator[Sprite]:
    hand = scene.hand(layout.near_seat)
    for index, (card, box) in enumerate(zip(hand, layout.hand_boxes(len(hand)), strict=True)):
        is_selected = index in look.selected
        is_new = copy_number(hand, index) < scene.received.count(card)
        if is_selected:
            lift = layout.lift
        elif index == look.hovered:
            lift = HOVER_LIFT
        else:
            lift = 0
        yield Sprite(
            _key(scene, hand, index, layout.near_seat),
            _face(card),
            Pose(box.centerx, box.centery - lift, layout.hand_card),
            dimmed=index in look.dimmed,
            glow=theme.GOLD if is_selected else None,
            label=tr("new") if is_new else "",
        )


def _far_hand(scene: Scene, layout: Layout, seat: int) -> Iterator[Sprite]:
    hand = scene.hand(seat)
    middle, y = layout.cards_of(seat)
    is_face_up = all(hand)
    poses = _open_rows(len(hand), middle, y, layout.seat_room) if is_face_up else _fan(len(hand), middle, y)
    for index, (card, pose) in enumerate(zip(hand, poses, strict=True)):
        yield Sprite(_key(scene, hand, index, seat), _face(card), pose)


def _open_rows(count: int, middle: float, y: float, room: float) -> list[Pose]:
    """Return the poses of cards that lie face up: in one row if they fit, and otherwise in two."""
    width = SEAT_CARD + OPEN_STEP * (count - 1)
    fits = width <= max(room, OPEN_ROW_WIDTH)
    in_first_row = count if fits else math.ceil(count / 2)
    first_row = spread(in_first_row, middle, room, SEAT_CARD, step=OPEN_STEP)
    second_row = spread(count - in_first_row, middle, room, SEAT_CARD, step=OPEN_STEP)
    poses = [Pose(x, y, SEAT_CARD) for x in first_row]
    poses += [Pose(x, y + SECOND_ROW_DROP, SEAT_CARD) for x in second_row]
    return poses


def _fan(count: int, middle: float, y: float) -> list[Pose]:
    """Return the poses of cards that are held in a fan, whose ends curve up and lean."""
    poses = []
    for x in spread(count, middle, FAN_WIDTH, SEAT_CARD, step=FAN_STEP):
        rise = (x - middle) ** 2 / 560
        angle = 2 * round((middle - x) / 10)  # even degrees only, so there are fewer pictures to cache
        poses.append(Pose(x, y + 10 - rise, SEAT_CARD, angle))
    return poses


def _trick(scene: Scene, trick: Sequence[tuple[int, Move]], layout: Layout) -> Iterator[Sprite]:
    """Yield the cards of the trick's last few plays. Those that have been beaten are dimmed."""
    middle, y = layout.oval.centerx, layout.oval.centery - 8
    for number, (_, move) in enumerate(trick):
        depth = len(trick) - 1 - number
        if depth >= len(LAYERS):
            continue
        right, down, angle = LAYERS[depth]
        centres = spread(len(move.cards), middle, layout.oval.width - OVAL_ENDS, PILE_CARD, step=PILE_STEP)
        for index, (face, x) in enumerate(zip(faces(move), centres, strict=True)):
            key = _key(scene, move.cards, index, ("trick", number))
            yield Sprite(key, face, Pose(x + right, y + down, PILE_CARD, angle), dimmed=depth > 0)


def _discards(scene: Scene, layout: Layout) -> Iterator[Sprite]:
    """Yield the latest discards, at the oval's right end. All are dimmed but those just bombed."""
    discards = scene.discards[-DISCARDS_SHOWN:]
    just_bombed = scene.event.cards if scene.event and scene.event.kind == "bombed" else ()
    centres = spread(len(discards), layout.oval.right - 56, DISCARDS_WIDTH, SEAT_CARD, step=DISCARD_STEP)
    for index, (card, x) in enumerate(zip(discards, centres, strict=True)):
        key = _key(scene, discards, index, "discards")
        pose = Pose(x, layout.oval.centery, SEAT_CARD)
        if card in just_bombed:
            yield Sprite(key, pretty(card), pose, glow=theme.CORAL)
        else:
            yield Sprite(key, pretty(card), pose, dimmed=True)


def _exchange(scene: Scene, layout: Layout) -> Iterator[Sprite]:
    for event, box in handovers(scene, layout):
        centres = spread(len(event.cards), box.centerx, box.width, EXCHANGE_CARD, step=EXCHANGE_STEP)
        for index, (card, x) in enumerate(zip(event.cards, centres, strict=True)):
            key = (scene.round, event.kind, event.seat, index)
            yield Sprite(key, pretty(card), Pose(x, box.centery - 14, EXCHANGE_CARD))
