"""Each seat's plate: its avatar, name, title, score and count of cards."""

from pygame import FRect

from ...scenes.scene import Scene, Seat
from ...text.language import plural, tr
from ...text.words import EXIT_NAMES, ordinal
from ..frame import Frame
from ..paint import theme

PLATE_FILL = "#071a18c8"
NAME_ROOM = 94  # for the name and the level together
STANDING_ROOM = 100  # for the title and the score
SECOND_LINE = 33  # below the plate's top


def draw_plate(frame: Frame, scene: Scene, index: int, box: FRect) -> None:
    """Draw the plate of the seat with this index. It glows while that seat is to move."""
    seat = scene.seats[index]
    if scene.turn == index:
        frame.plate(box.inflate(9, 9), theme.GOLD + "38", radius=30)
        frame.plate(box, PLATE_FILL, theme.GOLD, radius=24, line=2)
    else:
        frame.plate(box, PLATE_FILL, theme.EDGE, radius=24)
    draw_avatar(frame, scene, index, FRect(box.left + 7, box.top + 7, 34, 34))
    if seat.title == scene.rules.titles[0]:
        frame.icon("crown", (box.left + 13, box.top + 2), 18, theme.BRIGHT_GOLD, angle=-25)
    _draw_name_and_standing(frame, seat, box, with_score=not scene.label)
    _draw_count(frame, len(seat.hand), box)
    if tag := _tag(seat):
        text, colour = tag
        frame.tag(text, (box.centerx, box.top - 3), colour, size=10.5)


def draw_avatar(frame: Frame, scene: Scene, seat: int, box: FRect) -> None:
    """Draw a disc in the seat's colour, with the name's initial or a nameless player's number."""
    colour = scene.seats[seat].colour
    if colour is None:
        colour = seat
    frame.plate(box, theme.SEAT_COLOURS[colour], radius=box.width / 2)
    badge = scene.badge(seat)
    size = box.width * (0.5 if len(badge) == 1 else 0.38)
    frame.text(badge, box.center, size, theme.INK, "center", bold=True)


def _draw_name_and_standing(frame: Frame, seat: Seat, box: FRect, *, with_score: bool) -> None:
    title = tr(seat.title or "")
    standing = title
    if with_score:
        standing = _dotted(title, plural(seat.score, "pt"))
    if frame.measure(standing, 11) > STANDING_ROOM:
        standing = _dotted(title, str(seat.score))
    left = box.left + 48  # past the avatar
    y = box.top + 16 if standing else box.centery
    width = frame.text(seat.name, (left, y), 13.5, bold=True, room=NAME_ROOM)
    frame.text(seat.level, (left + width + 5, y + 1), 10.5, theme.MUTED, room=NAME_ROOM - 6 - width)
    frame.text(standing, (left, box.top + SECOND_LINE), 11, theme.GOLD)


def _dotted(title: str, score: str) -> str:
    return f"{title} · {score}" if title else score


def _draw_count(frame: Frame, cards: int, box: FRect) -> None:
    """Write the number of cards, and under it the word for them."""
    x = box.right - 23
    noun = plural(cards, "card").lstrip("0123456789 ")
    frame.text(str(cards), (x, box.top + 19), 16, anchor="center", bold=True)
    frame.text(noun, (x, box.top + SECOND_LINE), 8.5, theme.MUTED, "center")


def _tag(seat: Seat) -> tuple[str, str] | None:
    """Return the words and the colour of the tag for a seat that has left the round, or has passed."""
    if seat.exit == "out":
        text = tr("Out") if seat.place is None else tr("Out {place}", place=ordinal(seat.place + 1))
        return text, theme.MINT
    if seat.exit:
        return tr(EXIT_NAMES[seat.exit]), theme.CORAL
    if seat.passed:
        return tr("Passed"), theme.WHITE
    return None
