from functools import partial

from pygame import FRect

from ...choice import Plan
from ...language import tr
from ...words import faces, move_name
from ..board.layout import spread
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Screen


class Readings(Screen):
    """A button for each thing that a Joker could stand for."""

    overlay = True

    def __init__(self, plans: list[Plan], advice: Plan) -> None:
        self.plans = plans
        self.chosen: Plan = ()
        self.focus = str((advice if advice in plans else plans[0])[0])

    def draw(self, frame: Frame) -> None:
        across = len(self.plans) if len(self.plans) <= 3 else (len(self.plans) + 1) // 2
        rows = -(-len(self.plans) // across)
        inside = frame.dialog(tr("What is the Joker?"), min(48 + 260 * across, 780), 144 + 146 * rows)
        for index, plan in enumerate(self.plans):
            row = FRect(inside.left, inside.top + 48 + 146 * (index // across), inside.width, 136)
            box, move = columns(row, across, gap=10)[index % across], plan[0]
            frame.button(str(move), "", box, partial(self._choose, plan))
            for face, x in zip(
                faces(move), spread(len(move.cards), box.centerx, box.width - 20, 62, 34), strict=True
            ):
                frame.card(face, (x, box.top + 56), 62)
            frame.text(
                move_name(move),
                (box.centerx, box.bottom - 19),
                12,
                anchor="center",
                bold=True,
                room=box.width - 8,
            )
        frame.button("back", tr("Go back"), footer(inside, 1)[0], self.finish, ESCAPE)

    def _choose(self, plan: Plan) -> None:
        self.chosen = plan
        self.finish()
