"""The board: the felt, the seats, the pile, and the panels on either side."""

from pygame import FRect

from ....core.cards import JOKER, SUIT_NAMES, SUIT_SYMBOLS
from ....match.events import Event
from ....match.summary import deck_ranks
from ...scenes.scene import Scene, Seat, banner
from ...text.glossary import HOUSE_RULES
from ...text.language import plural, tr
from ...text.words import EXIT_NAMES, move_name, ordinal, pretty, rank_face, round_name, rule_name, rules_name
from ..frame import ESCAPE, Action, Frame
from ..motion import Motion, ease
from ..paint import theme
from . import cards
from .cards import HandLook
from .layout import Layout

BANNER_SECONDS = 0.25
BUTTONS = 478  # the width that they may take of the bar
TAG = 10.5  # the size of its letters


class Board:
    def __init__(self) -> None:
        self._motion = Motion()
        self._event: Event | None = None
        self._since = 0.0  # when that event was first drawn

    def draw(
        self,
        frame: Frame,
        scene: Scene,
        layout: Layout,
        pace: float = 1,
        look: HandLook | None = None,
        counter: bool = False,
    ) -> None:
        frame.felt(theme.RED_FELT if scene.revolution else theme.GREEN_FELT, layout.oval)
        _draw_heading(frame, scene, layout.bar)
        _draw_log(frame, scene, layout.log)
        layout.note = _draw_facts(frame, scene, layout.facts, counter)
        _draw_oval(frame, scene, layout)
        for seat, plate in layout.plates.items():
            _draw_plate(frame, scene, seat, plate)
        sprites = cards.sprites(scene, layout, look or HandLook())
        self._motion.draw(frame, sprites, cards.source(scene, layout), pace)
        if scene.event is not self._event:
            self._event, self._since = scene.event, frame.now or 0
        if words := banner(scene):
            drop = 26 * (1 - ease(frame.progress(self._since, BANNER_SECONDS)))
            _draw_banner(frame, *words, layout.oval.move(0, -drop))


def draw_status(frame: Frame, box: FRect, headline: str, detail: str = "", colour: str = theme.MUTED) -> None:
    detail = pretty(detail)
    height = frame.height(detail, 12, box.width)
    top = box.centery - (20 + height) / 2
    frame.text(headline, (box.centerx, top + 9), 15, anchor="center", bold=True, room=box.width)
    frame.paragraph(detail, box.move_to(top=top + 20), 12, colour, centred=True)


def draw_leave(frame: Frame, bar: FRect, leave: Action) -> FRect:
    box = bar.move_to(x=bar.right - 62, width=62)
    frame.button("leave", tr("Leave"), box, leave, ESCAPE, size=11.5)
    return box


def draw_avatar(frame: Frame, scene: Scene, seat: int, box: FRect) -> None:
    """A disc in the seat's colour, with the name's initial or a nameless player's number."""
    colour = scene.seats[seat].colour
    frame.plate(box, theme.SEAT_COLOURS[seat if colour is None else colour], radius=box.width / 2)
    badge = scene.badge(seat)
    size = box.width * (0.5 if len(badge) == 1 else 0.38)
    frame.text(badge, box.center, size, theme.INK, "center", bold=True)


def _draw_heading(frame: Frame, scene: Scene, bar: FRect) -> None:
    width = frame.text(scene.label or round_name(scene.round, scene.rules), bar.midleft, 15, bold=True)
    name = scene.rules_name or rules_name(scene.rules)
    frame.text(
        name, (bar.left + width + 10, bar.centery + 1), 12, theme.MUTED, room=bar.width - width - BUTTONS
    )


def _draw_plate(frame: Frame, scene: Scene, index: int, box: FRect) -> None:
    seat, to_move = scene.seats[index], scene.turn == index
    if to_move:
        frame.plate(box.inflate(9, 9), theme.GOLD + "38", radius=30)
    frame.plate(box, "#071a18c8", theme.GOLD if to_move else theme.EDGE, radius=24, line=2 if to_move else 1)
    draw_avatar(frame, scene, index, FRect(box.left + 7, box.top + 7, 34, 34))
    if seat.title == scene.rules.titles[0]:
        frame.icon("crown", (box.left + 13, box.top + 2), 18, theme.BRIGHT_GOLD, angle=-25)
    left, title = box.left + 48, tr(seat.title or "")
    y = box.centery if scene.label and not title else box.top + 16
    width = frame.text(seat.name, (left, y), 13.5, bold=True, room=94)
    frame.text(seat.level, (left + width + 5, y + 1), 10.5, theme.MUTED, room=88 - width)
    standing = " · ".join(filter(None, [title, "" if scene.label else plural(seat.score, "pt")]))
    if frame.measure(standing, 11) > 100:
        standing = " · ".join(filter(None, [title, str(seat.score)]))
    frame.text(standing, (left, box.top + 33), 11, theme.GOLD)
    frame.text(str(len(seat.hand)), (box.right - 23, box.top + 19), 16, anchor="center", bold=True)
    frame.text(
        plural(len(seat.hand), "card").lstrip("0123456789 "),
        (box.right - 23, box.top + 33),
        8.5,
        theme.MUTED,
        "center",
    )
    if tag := _tag(seat):
        frame.tag(tag[0], (box.centerx, box.top - 3), tag[1], size=10.5)


def _tag(seat: Seat) -> tuple[str, str] | None:
    if seat.exit == "out":
        text = tr("Out") if seat.place is None else tr("Out {place}", place=ordinal(seat.place + 1))
        return text, theme.MINT
    if seat.exit:
        return tr(EXIT_NAMES[seat.exit]), theme.CORAL
    return (tr("Passed"), theme.WHITE) if seat.passed else None


def _draw_oval(frame: Frame, scene: Scene, layout: Layout) -> None:
    oval = layout.oval
    # Seats follow each other clockwise.
    for point, angle in ((oval.midtop, 0), (oval.midright, 90), (oval.midbottom, 180), (oval.midleft, 270)):
        frame.icon("chevron", point, 15, theme.GOLD + "c0", angle + (0 if scene.direction > 0 else 180))
    if scene.trick:
        seat, move = scene.trick[-1]
        caption = f"{scene.names[seat]} · {move_name(move)}"
        frame.text(caption, (oval.centerx, oval.centery + 64), 13, anchor="center", bold=True)
    elif scene.exchange:
        for event, box in cards.handovers(scene, layout):
            assert event.seat is not None
            assert event.to is not None
            kind = tr("Tribute") if event.kind == "tribute" else tr("Returned")
            frame.text(kind, (box.centerx, box.centery + 48), 13, anchor="center", bold=True)
            route = f"{scene.names[event.seat]} → {scene.names[event.to]}"
            frame.text(route, (box.centerx, box.centery + 65), 11.5, theme.MUTED, "center")
    elif scene.event is None and scene.turn is not None and scene.phase == "play":
        leader = scene.seats[scene.turn]
        lead = tr("Your lead") if leader.is_you else tr("{name} leads", name=leader.name)
        frame.text(lead, oval.center, 20, "#ffffff50", "center", bold=True)


def _draw_log(frame: Frame, scene: Scene, box: FRect) -> None:
    inside = frame.panel(box, tr("LAST MOVES"))
    shown: list[str] = []
    room = inside.height
    for line in reversed(scene.lines(pretty)):
        room -= frame.height(line, 11, inside.width) + 3
        if room < -3:
            break
        shown.insert(0, line)
    for number, line in enumerate(shown, 1):
        inside.top += (
            frame.paragraph(line, inside, 11, theme.WHITE if number == len(shown) else theme.MUTED) + 3
        )


def _draw_order(frame: Frame, scene: Scene, box: FRect, counter: bool) -> None:
    """The ranks from weak to strong, with the bombed ones struck out, and how many of each are unseen."""
    ranks = sorted(deck_ranks(scene.rules), reverse=scene.reversed)
    order = [*map(rank_face, ranks), *["★"] * bool(scene.rules.jokers)]
    bombed = set(map(rank_face, scene.bombed_ranks))
    size = min(box.width / 16.5, 13)
    colour = theme.GOLD if scene.reversed else theme.WHITE
    gap = (box.width - sum(frame.measure(face, size, bold=True) for face in order)) / (len(order) - 1)
    x, y = box.left, box.top + 7
    unseen = scene.unseen
    for face, rank in zip(order, [*ranks, JOKER.rank], strict=False):
        width = frame.text(face, (x, y), size, theme.FAINT if face in bombed else colour, bold=True)
        if face in bombed:
            frame.plate(FRect(x - 1, y - 1, width + 2, 2), theme.CORAL, radius=1)
        if counter:
            ink = theme.SKY if unseen[rank] else "#ffffff40"
            frame.text(str(unseen[rank]), (x + width / 2, y + 15), size, ink, "center", bold=True)
        x += width + min(gap, 16)


def _draw_facts(frame: Frame, scene: Scene, column: FRect, counter: bool) -> FRect:
    """The order of the ranks, and a tag for whatever is in force just now. Returns the room beneath."""
    x, y, tags = column.right, column.top + 36 + 14 * counter, []
    for text, colour in _in_force(scene):
        width = frame.measure(text, TAG, bold=True) + TAG * 1.4
        x, y = (column.left + 8, y + 21) if x + width > column.right - 6 else (x, y)
        tags.append((text, (x, y), colour))
        x += width + 3
    box = column.move_to(height=y + 17 - column.top)
    inside = frame.panel(box, tr("WEAK → STRONG"))
    _draw_order(frame, scene, inside.move(0, -2), counter)
    if counter:
        frame.text(tr("UNSEEN"), (inside.right, box.top + 17), 10, theme.SKY, "midright", bold=True)
    for tag in tags:
        frame.tag(*tag, "midleft", TAG)
    return column.move_to(top=box.bottom + 5, height=column.height - box.height - 5)


def _in_force(scene: Scene) -> list[tuple[str, str]]:
    def name(field: str) -> str:
        return rule_name(HOUSE_RULES[field])

    suits = "".join(SUIT_SYMBOLS[SUIT_NAMES.index(suit)] for suit in scene.locked_suits)
    pile = scene.trick[-1][1] if scene.trick else None
    partly = scene.rules.partial_lock and pile and pile.kind == "set" and len(suits) < len(pile.cards)
    facts = [
        (scene.revolution, name("revolution"), theme.CORAL),
        (scene.jack_back, name("jack_back"), theme.LILAC),
        (suits, f"{name('partial_lock' if partly else 'suit_lock')} {suits}", theme.SKY),
        (scene.number_locked, name("number_lock"), theme.MINT),
        (scene.direction < 0, tr("Anticlockwise"), theme.GOLD),
        (scene.rules.blind, plural(scene.rules.blind, "blind card"), theme.MUTED),
    ]
    return [(text, colour) for holds, text, colour in facts if holds]


def _draw_banner(frame: Frame, headline: str, detail: str, oval: FRect) -> None:
    width = max(frame.measure(headline, 22, bold=True), frame.measure(detail, 12)) + 56
    box = FRect(0, 0, width, 58).move_to(midbottom=(oval.centerx, oval.centery - 72))
    frame.plate(box.inflate(8, 8), theme.SHADE, radius=18)
    frame.plate(box, theme.GOLD, theme.BRIGHT_GOLD, radius=14, line=2)
    frame.text(headline, (box.centerx, box.top + 21), 22, theme.INK, "center", bold=True)
    frame.text(detail, (box.centerx, box.top + 44), 12, theme.INK, "center")
