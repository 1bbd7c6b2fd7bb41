"""What a bot is. `runners.contract` says how one is treated."""

from abc import ABC, abstractmethod
from typing import Any, Protocol, runtime_checkable

import numpy as np

from .._support.arrays import Ints
from .._support.seeds import as_seed
from ..core.moves import Move
from ..encoding.decisions import Decisions
from ..match.view import View


@runtime_checkable
class Bot(Protocol):
    """It decides one position, from its seat's view."""

    def act(self, view: View) -> Move: ...


@runtime_checkable
class BatchPlayer(Protocol):
    """It decides many positions in one call. An attribute `history` asks for that many turns with each."""

    def act_batch(self, decisions: Decisions) -> Any: ...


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
        return _as_batch_of_one(self, view)


class WithAct:
    """Lends `act` to an object that has only `act_batch`, and shows its attributes."""

    def __init__(self, player: BatchPlayer) -> None:
        self.player = player

    def act(self, view: View) -> Move:
        return _as_batch_of_one(self.player, view)

    def act_batch(self, decisions: Decisions) -> Any:
        return self.player.act_batch(decisions)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "player":  # as pickle and copy ask of a half-made object
            raise AttributeError(name)
        return getattr(self.player, name)


def _as_batch_of_one(bot: BatchPlayer, view: View) -> Move:
    if len(actions := choices(view)) > 1:
        actions = actions_of(bot, view.decision(getattr(bot, "version", None), getattr(bot, "history", None)))
    return view.check(actions.item())


def actions_of(bot: BatchPlayer, decisions: Decisions) -> Ints:
    """One whole number for each position, not yet known to be legal."""
    count = len(decisions.observation)
    actions = np.asarray(bot.act_batch(decisions))
    if actions.shape != (count,) or actions.dtype.kind not in "iu":
        raise TypeError(
            f"act_batch must return {count} action ids, one for each position, "
            f"not {actions.dtype} of shape {actions.shape}"
        )
    return actions.astype(np.int64)


def check_turn(view: View) -> None:
    if view.turn != view.seat:
        raise ValueError(f"it is not the turn of seat {view.seat}")


def choices(view: View) -> Ints:
    check_turn(view)
    return view.legal_actions()
