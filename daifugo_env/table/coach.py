"""Hints and reviews from the strongest bot that is ready, which is shown only the person's own view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol, cast

from ..bots import BatchBot, Bot, load_bot
from ..core.moves import Move
from ..match.game import Game
from ..match.internal import advance
from ..match.view import View
from .choice import Plan
from .language import mark, plural, tr
from .warmup import NETWORK, SEARCH

COACH_NAMES = {SEARCH: mark("Expert"), NETWORK: mark("Network")}
REVIEW_LENGTH = 4
NEGLIGIBLE = 0.01  # points


class Judge(Bot, Protocol):
    def values(self, view: View) -> dict[Move, float]: ...


class Decision(NamedTuple):
    view: View
    played: Move
    number: int  # of the move in the match, as the replays count


@dataclass(frozen=True)
class Remark:
    number: int
    view: View
    played: Move
    better: Move
    loss: float
    in_points: bool  # by the search's estimate; the network says only how much it prefers a move

    @property
    def gain_label(self) -> str:
        return tr("+{loss:.2f} pts", loss=self.loss) if self.in_points else ""


def hint(view: View, coach: str = SEARCH) -> Plan:
    plan = [_coach(coach).act(view)]
    if view.picks_left > 1:
        game = view.sample_game(seed=0)
        while len(plan) < view.picks_left:
            game.play(plan[-1])
            if game.phase != view.phase:  # after a pass, or with the hand empty
                break
            plan.append(_coach(coach).act(game.view(view.seat)))
    return tuple(plan)


def judge(view: View, played: Move, number: int = 0, coach: str = SEARCH) -> Remark | None:
    """None if the coach has nothing better."""
    if coach == SEARCH:
        values = _coach(coach).values(view)
    else:
        logits = cast(BatchBot, _coach(coach)).score(view.decision())
        values = dict(zip(map(Move, view.legal_actions()), logits.tolist(), strict=True))
    better = max(values, key=values.__getitem__)
    loss = values[better] - values[played]
    return Remark(number, view, played, better, loss, coach == SEARCH) if loss >= NEGLIGIBLE else None


def _coach(name: str) -> Judge:
    """A fresh one for each question, so that it gives a position the same answer in a hint and a review."""
    return cast(Judge, load_bot(name, seed=0))


def decisions(game: Game, seat: int, round: int) -> Iterator[Decision]:
    """Each time in that round that the seat had a choice: what it knew, and what it did."""
    replay = game.at(0)
    for number, move in enumerate(game.moves, 1):
        if replay.round == round and replay.turn == seat and len(replay.legal_moves()) > 1:
            yield Decision(replay.view(seat), move, number)
        advance(replay, move)


def agreement(verdicts: list[Remark | None], coach: str) -> str:
    total = plural(len(verdicts), "decision")
    return tr(
        "{coach} finds nothing better in {count} of your {total}.",
        coach=tr(COACH_NAMES[coach]),
        count=verdicts.count(None),
        total=total,
    )


def largest_losses(remarks: Iterable[Remark | None]) -> list[Remark]:
    return sorted(filter(None, remarks), key=lambda remark: -remark.loss)[:REVIEW_LENGTH]
