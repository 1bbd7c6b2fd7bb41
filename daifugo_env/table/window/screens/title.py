from collections.abc import Mapping

from pygame import FRect, Vector2

from ...language import tr
from ..frame import Frame
from ..paint import theme
from .dialog import Question

FAN = ("3♠", "8♥", "J♣", "K♦", "A♠", "2♥", "★")


class Title(Question):
    def __init__(self, note: str, answers: Mapping[str, str]) -> None:
        super().__init__(answers)
        self.note = note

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
        box = FRect(middle - 120, top + 334, 240, 38)
        for answer in self.answers:
            self.draw_answer(frame, answer, box)
            box.top += 45
        frame.text(self.note, (middle, box.top + 14), 12, theme.MUTED, "center", room=760)
