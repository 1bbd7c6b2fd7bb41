"""The board, which puts together the felt, the seats, the cards and the panels on either side."""

from pygame import FRect

from ....match.events import Event
from ...scenes.scene import Scene, banner
from ...text.language import tr
from ...text.words import move_name, pretty, round_name, rules_name
from ..frame import ESCAPE, Action, Frame
from ..motion import Motion, ease
from ..paint import theme
from . import cards
from .cards import HandLook
from .layout import Layout
from .panels import draw_facts, draw_log
from .seats import draw_plate

BANNER_SECONDS = 0.25
BANNER_DROP = 26  # how far a banner falls as it appears
BAR_BUTTONS_WIDTH = 478  # the most that buttons take of the bar
BAR_TEXT_SIZE = 11.5  # of those buttons' labels
LEAVE_WIDTH = 62


class Board:
    """Draws one scene after another, with the cards gliding from where they were in the last."""

    def __init__(self) -> None:
        self._motion = Motion()
        self._event: Event | None = None
        self._event_since = 0.0  # when that event was first drawn

    def draw(
        self,
        frame: Frame,
        scene: Scene,
        layout: Layout,
        pace: float = 1,
        look: HandLook | None = None,
        counter: bool = False,
    ) -> None:
        """Draw the scene, and set `layout.note` to the room that the facts leave.

        `pace` stretches the time of the cards' movements. `counter` shows how many of each rank are unseen.
        """
        frame.felt(theme.RED_FELT if scene.revolution else theme.GREEN_FELT, layout.oval)
        _draw_heading(frame, scene, layout.bar)
        draw_log(frame, scene, layout.log)
        layout.note = draw_facts(frame, scene, layout.facts, counter)
        _draw_direction(frame, scene, layout.oval)
        _draw_captions(frame, scene, layout)
        for seat, plate in layout.plates.items():
            draw_plate(frame, scene, seat, plate)
        sprites = cards.sprites(scene, layout, look or HandLook())
        self._motion.draw(frame, sprites, cards.source(scene, layout), pace)
        if scene.event is not self._event:
            self._event = scene.event
            self._event_since = frame.now or 0
        if words := banner(scene):
            headline, detail = words
            fallen = ease(frame.progress(self._event_since, BANNER_SECONDS))
            _draw_banner(frame, headline, detail, layout.oval.move(0, -BANNER_DROP * (1 - fallen)))


def draw_status(frame: Frame, box: FRect, headline: str, detail: str = "", colour: str = theme.MUTED) -> None:
    """Write a headline in the middle of the box, and under it a detail in this colour."""
    detail = pretty(detail)
    headline_height = 20
    detail_height = frame.height(detail, 12, box.width)
    top = box.centery - (headline_height + detail_height) / 2
    frame.text(headline, (box.centerx, top + 9), 15, anchor="center", bold=True, room=box.width)
    frame.paragraph(detail, box.move_to(top=top + headline_height), 12, colour, centred=True)


def draw_leave(frame: Frame, bar: FRect, leave: Action) -> FRect:
    """Draw the Leave button at the right end of the bar, and return its box."""
    box = bar.move_to(x=bar.right - LEAVE_WIDTH, width=LEAVE_WIDTH)
    frame.button("leave", tr("Leave"), box, leave, ESCAPE, size=BAR_TEXT_SIZE)
    return box


def _draw_heading(frame: Frame, scene: Scene, bar: FRect) -> None:
    heading = scene.label or round_name(scene.round, scene.rules)
    width = frame.text(heading, bar.midleft, 15, bold=True)
    name = scene.rules_name or rules_name(scene.rules)
    room = bar.width - width - BAR_BUTTONS_WIDTH
    frame.text(name, (bar.left + width + 10, bar.centery + 1), 12, theme.MUTED, room=room)


def _draw_direction(frame: Frame, scene: Scene, oval: FRect) -> None:
    """Draw arrows on the oval that point the way that turns go. Seats follow each other clockwise."""
    clockwise = ((oval.midtop, 0), (oval.midright, 90), (oval.midbottom, 180), (oval.midleft, 270))
    reversal = 0 if scene.direction > 0 else 180
    for point, angle in clockwise:
        frame.icon("chevron", point, 15, theme.GOLD + "c0", angle + reversal)


def _draw_captions(frame: Frame, scene: Scene, layout: Layout) -> None:
    """Say what lies in the oval: the pile, or the cards of the exchange. If nothing does, say who leads."""
    oval = layout.oval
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


def _draw_banner(frame: Frame, headline: str, detail: str, oval: FRect) -> None:
    text_width = max(frame.measure(headline, 22, bold=True), frame.measure(detail, 12))
    above_pile = (oval.centerx, oval.centery - 72)
    box = FRect(0, 0, text_width + 56, 58).move_to(midbottom=above_pile)
    frame.plate(box.inflate(8, 8), theme.SHADE, radius=18)
    frame.plate(box, theme.GOLD, theme.BRIGHT_GOLD, radius=14, line=2)
    frame.text(headline, (box.centerx, box.top + 21), 22, theme.INK, "center", bold=True)
    frame.text(detail, (box.centerx, box.top + 44), 12, theme.INK, "center")
