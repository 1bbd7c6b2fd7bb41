"""Hints and reviews from the strongest tier, which is shown only the person's own view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, cast

from ..bots import TIERS, Bot, load_bot
from ..core.moves import Move
from ..match.game import Game
from ..match.internal import advance
from ..match.view import View
from .choice import Plan
from .words import plural

COACH = TIERS[-1]
COACH_NAME = COACH.capitalize()
REVIEW_LENGTH = 4
NEGLIGIBLE = 0.01  # points


class Judge(Bot, Protocol):
    def values(self, view: View) -> dict[Move, float]: ...


@dataclass(frozen=True)
class Remark:
    view: View
    played: Move
    better: Move
    loss: float  # in points, by the coach's estimate

    @property
    def gain_label(self) -> str:
        return f"+{self.loss:.2f} pts"


def hint(view: View) -> Plan:
    plan = [_coach().act(view)]
    if view.picks_left > 1:
        game = view.sample_game(seed=0)
        while len(plan) < view.picks_left:
            game.play(plan[-1])
            if game.phase != view.phase:  # after a pass, or with the hand empty
                break
            plan.append(_coach().act(game.view(view.seat)))
    return tuple(plan)


def judge(view: View, played: Move) -> Remark | None:
    """None if the coach has nothing better."""
    values = _coach().values(view)
    better = max(values, key=values.__getitem__)
    loss = values[better] - values[played]
    return Remark(view, played, better, loss) if loss >= NEGLIGIBLE else None


def _coach() -> Judge:
    """A fresh one for each question, so that it gives a position the same answer in a hint and a review."""
    return cast(Judge, load_bot(COACH, seed=0))


def decisions(game: Game, seat: int, round: int) -> Iterator[tuple[View, Move]]:
    """Each time in that round that the seat had a choice: what it knew, and what it did."""
    replay = game.at(0)
    for move in game.moves:
        if replay.round == round and replay.turn == seat and len(replay.legal_moves()) > 1:
            yield replay.view(seat), move
        advance(replay, move)


def agreement(verdicts: list[Remark | None]) -> str:
    total = plural(len(verdicts), "decision")
    return f"{COACH_NAME} finds nothing better in {verdicts.count(None)} of your {total}."


def largest_losses(remarks: Iterable[Remark | None]) -> list[Remark]:
    return sorted(filter(None, remarks), key=lambda remark: -remark.loss)[:REVIEW_LENGTH]
