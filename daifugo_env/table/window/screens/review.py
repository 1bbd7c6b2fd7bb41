from pygame import FRect

from ....core.rules import Rules
from ...choice import VERBS
from ...coach import COACH_NAMES, Decision, Remark, agreement, judge, largest_losses
from ...language import tr
from ...scene import by_strength
from ...warmup import warm_up
from ...words import faces, move_name, pretty
from ..board.layout import spread
from ..frame import ESCAPE, Frame, columns, footer
from ..loop import Screen, Window
from ..paint import theme

CARD = 32
LONGEST_ROW = 19


class Review(Screen):
    """The decisions of a round in which the strongest tier would most have differed."""

    overlay = True
    focus = "close"

    def __init__(self, window: Window, rules: Rules, decisions: list[Decision]) -> None:
        self._coach = warm_up(rules).coach
        self._jobs = [window.coach.submit(judge, *decision, self._coach) for decision in decisions]
        self._judged = 0

    def changed(self) -> bool:
        before, self._judged = self._judged, sum(job.done() for job in self._jobs)
        return before != self._judged

    def finish(self) -> None:
        for job in self._jobs:
            job.cancel()
        super().finish()

    def draw(self, frame: Frame) -> None:
        total, coach = len(self._jobs), tr(COACH_NAMES[self._coach])
        ready = self._judged == total
        verdicts = [job.result() for job in self._jobs] if ready else []
        remarks = largest_losses(verdicts)
        inside = frame.sheet(770, 168 + max(100 * len(remarks), 30))
        frame.text(tr("Review"), (inside.centerx, inside.top + 14), 22, theme.GOLD, "center", bold=True)
        if ready:
            summary = agreement(verdicts, self._coach) + (" " + tr("It differs most here:")) * bool(remarks)
        else:
            summary = tr("{coach} is going over your decisions…", coach=coach)
            frame.progress_bar((inside.centerx, inside.top + 76), self._judged / total)
        frame.text(summary, (inside.centerx, inside.top + 43), 13, theme.MUTED, "center")
        for index, remark in enumerate(remarks):
            _draw_remark(
                frame, remark, coach, FRect(inside.left, inside.top + 68 + 100 * index, inside.width, 94)
            )
        frame.button("close", tr("Close"), footer(inside, 1)[0], self.finish, ESCAPE)


def _draw_remark(frame: Frame, remark: Remark, coach: str, box: FRect) -> None:
    view = remark.view
    frame.plate(box, "#ffffff0c")
    hand = FRect(box.left + 12, box.top, 300, box.height)
    held = (
        tr("YOUR HAND AT MOVE {number}", number=remark.number) + (" · " + tr("LOW CARDS WIN")) * view.reversed
    )
    _draw_cards(
        frame, hand, held, theme.FAINT, [pretty(card) for card in by_strength(view.hand, view.reversed)]
    )
    pile, played, better = columns(
        FRect(hand.right + 14, box.top, box.right - hand.right - 24, box.height), 3, 10
    )
    if view.phase != "play":
        _draw_cards(frame, pile, tr("TASK"), theme.FAINT, [], tr(VERBS[view.phase]))
    else:
        _draw_cards(
            frame, pile, tr("PILE"), theme.FAINT, faces(view.pile) if view.pile else [], tr("Your lead")
        )
    _draw_cards(frame, played, tr("YOU"), theme.CORAL, faces(remark.played), move_name(remark.played))
    _draw_cards(frame, better, coach.upper(), theme.MINT, faces(remark.better), move_name(remark.better))
    frame.text(remark.gain_label, (better.right, better.top + 18), 10, theme.MINT, "midright", bold=True)


def _draw_cards(
    frame: Frame, box: FRect, heading: str, colour: str, cards: list[str], instead: str = ""
) -> None:
    frame.text(heading, (box.left, box.top + 18), 10, colour, bold=True)
    half = (len(cards) + 1) // 2
    rows = {57: cards} if len(cards) <= LONGEST_ROW else {46: cards[:half], 72: cards[half:]}
    for y, row in rows.items():
        xs = spread(len(row), 0, box.width, CARD, step=19)
        for face, x in zip(row, xs, strict=True):
            frame.card(face, (box.left + CARD / 2 + x - xs[0], box.top + y), CARD)
    if not cards:
        frame.text(instead, (box.left, box.top + 57), 13, bold=True, room=box.width + 8)
