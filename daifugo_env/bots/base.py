"""What a bot is."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .._support.arrays import Ints
from .._support.seeds import as_seed
from ..core.moves import Move, move_of
from ..encoding.decisions import Decisions
from ..match.view import View


@runtime_checkable
class Bot(Protocol):
    """One bot may serve any seats and games, so its memory is the view."""

    def act(self, view: View) -> Move: ...


class BatchBot(ABC):
    """A bot that scores moves from the observation alone, and so can decide many games in one call."""

    def __init__(self, seed: int | None = 0) -> None:
        self.rng = np.random.default_rng(as_seed(seed))

    @abstractmethod
    def score(self, decisions: Decisions) -> np.typing.NDArray[Any]:
        """A number for each entry of `decisions.legal`. The highest is played."""

    def act_batch(self, decisions: Decisions) -> Ints:
        """An action for each position of a `Step`, or of a selection from one."""
        return decisions.legal[decisions.best(self.score(decisions))]

    def act(self, view: View) -> Move:
        legal = choices(view)
        return move_of(int(legal[0] if len(legal) == 1 else self.act_batch(decision_for(self, view))[0]))


def decision_for(bot: object, view: View) -> Decisions:
    return view.decision(getattr(bot, "version", None), getattr(bot, "history", None))


def check_turn(view: View) -> None:
    if view.turn != view.seat:
        raise ValueError(f"it is not the turn of seat {view.seat}")


def choices(view: View) -> Ints:
    check_turn(view)
    return view.legal_actions()
