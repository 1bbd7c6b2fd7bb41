"""The title screen, with the main menu."""

from pygame import FRect, Vector2

from ...text.language import tr
from ..frame import Frame, columns
from ..paint import theme
from .dialog import Prompt

FAN = ("3♠", "8♥", "J♣", "K♦", "A♠", "2♥", "★")
FAN_RADIUS = 340  # from the point that the cards turn about to their centres
FAN_STEP = 7  # degrees
HEIGHT = 600
MENU_WIDTH = 300
ROW_HEIGHT = 45
GAP = 7


class Title(Prompt):
    """The main menu. `saved` sums up the match that can be continued, if any. A newcomer is led to learn."""

    def __init__(self, saved: str = "", is_new: bool = False) -> None:
        self._rows = _menu(can_continue=bool(saved), is_new=is_new)
        super().__init__({answer: label for row in self._rows for answer, label in row.items()})
        self.is_new = is_new
        if saved:
            self.note = tr("Unfinished: {summary}.", summary=saved)
        elif is_new:
            self.note = tr("New to the game? Five short hands teach it in about five minutes.")
        else:
            self.note = ""

    def draw(self, frame: Frame) -> None:
        frame.felt()
        middle = frame.area.centerx
        top = frame.area.centery - HEIGHT / 2
        pivot = Vector2(middle, top + 450)
        for index, face in enumerate(FAN):
            angle = FAN_STEP * (index - len(FAN) // 2)
            centre = pivot + Vector2(0, -FAN_RADIUS).rotate(angle)
            frame.card(face, (centre.x, centre.y), 92, angle=angle)
        frame.text(tr("Daifugō"), (middle, top + 255), 62, theme.GOLD, "center", bold=True)
        motto = tr("Shed your cards. Rise from Pauper to Tycoon.")
        frame.text(motto, (middle, top + 309), 15, anchor="center")
        box = FRect(middle - MENU_WIDTH / 2, top + 334, MENU_WIDTH, ROW_HEIGHT - GAP)
        for row in self._rows:
            for answer, place in zip(row, columns(box, len(row), GAP), strict=True):
                self.draw_answer(frame, answer, place)
            box.top += ROW_HEIGHT
        frame.text(self.note, (middle, box.top + 14), 12, theme.MUTED, "center", room=760)


def _menu(*, can_continue: bool, is_new: bool) -> list[dict[str, str]]:
    """Return the rows of buttons, each as labels by their ids. A newcomer's Learn has a row to itself."""
    learn = {"learn": tr("Learn to play")}
    new_match = {"new_match": tr("New match")}
    practice = {"practice": tr("Practice")}
    rows = []
    if can_continue:
        rows.append({"continue": tr("Continue")})
    if is_new:
        rows += [learn, new_match, practice]
    else:
        rows += [new_match, learn | practice]
    rows.append({"matches": tr("Matches"), "help": tr("How to play")})
    rows.append({"settings": tr("Settings"), "quit": tr("Quit")})
    return rows
