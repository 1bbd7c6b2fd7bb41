"""Hints and reviews from the strongest tier, which is shown only the person's own view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, cast

from ..bots import TIERS, Bot, load_bot
from ..game import Game
from ..moves import Move
from ..view import View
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
    def stake(self) -> str:
        return f"+{self.loss:.2f} pts"


class Coach:
    @cached_property
    def _bot(self) -> Judge:
        return cast(Judge, load_bot(COACH, seed=0))

    def hint(self, view: View) -> Plan:
        plan = [self._bot.act(view)]
        if view.picks_left > 1:
            game = view.sample_game(seed=0)
            for _ in range(min(view.picks_left, len(view.hand)) - 1):
                if plan[-1].kind == "pass":
                    break
                game.play(plan[-1])
                plan.append(self._bot.act(game.view(view.seat)))
        return tuple(plan)

    def judge(self, view: View, played: Move) -> Remark | None:
        """None if the coach has nothing better."""
        values = self._bot.values(view)
        better = max(values, key=values.__getitem__)
        loss = values[better] - values[played]
        return Remark(view, played, better, loss) if loss >= NEGLIGIBLE else None


def decisions(game: Game, seat: int, round: int) -> Iterator[tuple[View, Move]]:
    """Each time in that round that the seat had a choice: what it knew, and what it did."""
    replay = game.at(0)
    for move in game.moves:
        if replay.round == round and replay.turn == seat and len(replay.legal_moves()) > 1:
            yield replay.view(seat), move
        replay.play(move)


def agreement(verdicts: list[Remark | None]) -> str:
    return f"{COACH_NAME} agrees with {verdicts.count(None)} of your {plural(len(verdicts), 'decision')}."


def weightiest(remarks: Iterable[Remark | None]) -> list[Remark]:
    return sorted(filter(None, remarks), key=lambda remark: -remark.loss)[:REVIEW_LENGTH]
