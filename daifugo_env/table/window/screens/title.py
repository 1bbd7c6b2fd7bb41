from pygame import FRect, Vector2

from ...text.language import tr
from ..frame import Frame, columns
from ..paint import theme
from .dialog import Prompt

FAN = ("3♠", "8♥", "J♣", "K♦", "A♠", "2♥", "★")


class Title(Prompt):
    def __init__(self, saved: str = "", is_new: bool = False) -> None:
        """`saved` sums up the match that can be continued, if there is one. A newcomer is led to learn."""
        learn = {"learn": tr("Learn to play")}
        rows = [
            *[{"continue": tr("Continue")}] * bool(saved),
            *[learn] * is_new,
            {"new_match": tr("New match")},
            ({} if is_new else learn) | {"practice": tr("Practice")},
            {"matches": tr("Matches"), "help": tr("How to play")},
            {"settings": tr("Settings"), "quit": tr("Quit")},
        ]
        super().__init__({answer: label for row in rows for answer, label in row.items()})
        self._rows, self.is_new = rows, is_new
        welcome = tr("New to the game? Five short hands teach it in about five minutes.") * is_new
        self.note = tr("Unfinished: {summary}.", summary=saved) if saved else welcome

    def draw(self, frame: Frame) -> None:
        frame.felt()
        middle, top = frame.area.centerx, frame.area.centery - 300
        for index, face in enumerate(FAN):
            angle = 7 * (index - len(FAN) // 2)
            offset = Vector2(0, -340).rotate(angle)
            frame.card(face, (middle + offset.x, top + 450 + offset.y), 92, angle=angle)
        frame.text(tr("Daifugō"), (middle, top + 255), 62, theme.GOLD, "center", bold=True)
        frame.text(
            tr("Shed your cards. Rise from Pauper to Tycoon."), (middle, top + 309), 15, anchor="center"
        )
        box = FRect(middle - 150, top + 334, 300, 38)
        for row in self._rows:
            for answer, place in zip(row, columns(box, len(row), gap=7), strict=True):
                self.draw_answer(frame, answer, place)
            box.top += 45
        frame.text(self.note, (middle, box.top + 14), 12, theme.MUTED, "center", room=760)
