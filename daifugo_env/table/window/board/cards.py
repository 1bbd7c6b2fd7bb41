"""Where each card of a scene belongs."""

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

DEAL_SECONDS = 0.6
OPEN_STEP = 18  # between the cards of an open hand
# The shift and tilt of the two plays under the pile. The nearer one shows its ranks.
BENEATH = ((-14, -29, 0), (16, -22, 6))


@dataclass(frozen=True)
class HandLook:
    """The state of the near hand, by position in it."""

    selected: Collection[int] = ()
    dimmed: Collection[int] = ()
    hovered: int | None = None


def source(scene: Scene, layout: Layout) -> Pose | None:
    """Where the cards that have just appeared came from."""
    if scene.event is None or scene.event.seat is None:
        return None
    if scene.event.kind == "deal":
        return Pose(*layout.oval.center, SEAT_CARD)
    near = scene.event.seat == layout.near_seat
    return Pose(*layout.cards_of(scene.event.seat), layout.hand_card if near else SEAT_CARD)


def sprites(scene: Scene, layout: Layout, look: HandLook) -> Iterator[Sprite]:
    """From the lowest to the topmost."""
    dealing = scene.event is not None and scene.event.kind == "deal"
    for seat in range(scene.rules.players):
        hand = scene.hand(seat)
        row = _near_hand(scene, layout, look) if seat == layout.near_seat else _far_hand(scene, layout, seat)
        for index, sprite in enumerate(row):
            yield replace(sprite, delay=DEAL_SECONDS * index / len(hand)) if dealing else sprite
    yield from _exchange(scene, layout)
    for sprite in _trick(scene, scene.swept, layout):
        gone = sprite.pose._replace(x=layout.oval.left + 30, opacity=0)
        yield replace(sprite, pose=gone)
    yield from _trick(scene, scene.trick, layout)
    discards = scene.discards[-4:]
    falling = scene.event.cards if scene.event and scene.event.kind == "bombed" else ()
    for index, x in enumerate(spread(len(discards), layout.oval.right - 56, 84, SEAT_CARD, step=18)):
        card, key = discards[index], _key(scene, discards, index, "discards")
        pose, glow = Pose(x, layout.oval.centery, SEAT_CARD), theme.CORAL if card in falling else None
        yield Sprite(key, pretty(card), pose, not glow, glow)


def handovers(scene: Scene, layout: Layout) -> list[tuple[Event, FRect]]:
    """The latest two transfers of the exchange, each with its half of the oval."""
    merged = []
    for _, run in groupby(scene.exchange, key=lambda event: (event.kind, event.seat)):
        events = list(run)
        merged.append(replace(events[0], cards=tuple(card for event in events for card in event.cards)))
    latest = merged[-2:]
    return list(zip(latest, columns(layout.oval.inflate(-70, 0), max(len(latest), 1)), strict=False))


def _key(scene: Scene, cards: Sequence[Card | None], index: int, place: Hashable) -> Hashable:
    """A card that can be told from all others keeps its key wherever it goes, and so glides there."""
    card = cards[index]
    if card is None or (card.is_joker and scene.rules.jokers > 1):
        return scene.round, place, card, cards[:index].count(card)
    return scene.round, card


def _near_hand(scene: Scene, layout: Layout, look: HandLook) -> Iterator[Sprite]:
    hand = scene.hand(layout.near_seat)
    for index, (card, box) in enumerate(zip(hand, layout.hand_boxes(len(hand)), strict=True)):
        selected = index in look.selected
        lift = layout.lift if selected else 6 if index == look.hovered else 0
        yield Sprite(
            _key(scene, hand, index, layout.near_seat),
            pretty(card) if card else None,
            Pose(box.centerx, box.centery - lift, layout.hand_card),
            dimmed=index in look.dimmed,
            glow=theme.GOLD if selected else None,
            label=tr("new") * (hand[:index].count(card) < scene.received.count(card)),
        )


def _far_hand(scene: Scene, layout: Layout, seat: int) -> Iterator[Sprite]:
    hand = scene.hand(seat)
    middle, y = layout.cards_of(seat)
    if all(hand):
        fits = SEAT_CARD + OPEN_STEP * (len(hand) - 1) <= max(layout.seat_room, 260)
        cut = len(hand) if fits else (len(hand) + 1) // 2
        poses = [
            Pose(x, y + drop, SEAT_CARD)
            for drop, count in ((0, cut), (30, len(hand) - cut))
            for x in spread(count, middle, layout.seat_room, SEAT_CARD, step=OPEN_STEP)
        ]
    else:
        xs = spread(len(hand), middle, 160, SEAT_CARD, step=10)
        poses = [
            Pose(x, y + 10 - (x - middle) ** 2 / 560, SEAT_CARD, 2 * round((middle - x) / 10)) for x in xs
        ]
    for index, (card, pose) in enumerate(zip(hand, poses, strict=True)):
        yield Sprite(_key(scene, hand, index, seat), pretty(card) if card else None, pose)


def _trick(scene: Scene, trick: Sequence[tuple[int, Move]], layout: Layout) -> Iterator[Sprite]:
    middle, y = layout.oval.centerx, layout.oval.centery - 8
    for number, (_, move) in list(enumerate(trick))[-3:]:
        beaten = number < len(trick) - 1
        right, down, angle = BENEATH[len(trick) - 2 - number] if beaten else (0, 0, 0)
        xs = spread(len(move.cards), middle, layout.oval.width - 70, PILE_CARD, step=34)
        for index, (face, x) in enumerate(zip(faces(move), xs, strict=True)):
            key = _key(scene, move.cards, index, ("trick", number))
            yield Sprite(key, face, Pose(x + right, y + down, PILE_CARD, angle), dimmed=beaten)


def _exchange(scene: Scene, layout: Layout) -> Iterator[Sprite]:
    for event, box in handovers(scene, layout):
        for index, x in enumerate(spread(len(event.cards), box.centerx, box.width, 64, step=30)):
            key = scene.round, event.kind, event.seat, index
            yield Sprite(key, pretty(event.cards[index]), Pose(x, box.centery - 14, 64))
