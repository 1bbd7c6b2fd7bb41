"""`act(view)` for players that lack it, and how a bot's optional members are used."""

import inspect
import operator
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, SupportsIndex, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from .._support.arrays import Ints
from ..core.moves import Move
from ..core.rules import Rules, as_version
from ..encoding.decisions import Decisions
from ..encoding.history import as_history
from ..encoding.observation import OBSERVATION_SIZES
from ..match.view import View
from .base import Bot, choices, decision_for

PolicyFunction = Callable[[NDArray[Any], NDArray[Any]], SupportsIndex]


@runtime_checkable
class BatchPlayer(Protocol):
    """Optional attributes, `version` and `history`, say what its decisions carry."""

    def act_batch(self, decisions: Decisions) -> Any: ...


@runtime_checkable
class Meeting(Protocol):
    """A bot that studies its opponents: it is told who has each seat, and shown how each game ends."""

    def meet(self, players: Sequence[int]) -> None: ...

    def watch(self, view: View) -> None: ...


@dataclass(frozen=True)
class FunctionBot:
    """Seats a function from observation and action mask to action id."""

    function: PolicyFunction

    def act(self, view: View) -> Move:
        answer = self.function(view.observation(), view.action_mask().astype(bool))
        try:
            action = operator.index(answer)
        except TypeError:
            raise TypeError(f"expected one action id, but got {reprlib.repr(answer)}") from None
        return view.check(action)


class BatchOnlyBot:
    """Seats an object that has `act_batch` alone, and shows its attributes."""

    def __init__(self, player: BatchPlayer) -> None:
        self.player = player

    def act_batch(self, decisions: Decisions) -> Any:
        return self.player.act_batch(decisions)

    def act(self, view: View) -> Move:
        legal = choices(view)
        return view.check(int((legal if len(legal) == 1 else actions_of(self, decision_for(self, view)))[0]))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "player":  # as pickle and copy ask of a half-made object
            raise AttributeError(name)
        return getattr(self.player, name)


def with_act(player: Bot | BatchPlayer) -> Bot:
    return player if isinstance(player, Bot) else BatchOnlyBot(player)


def prepare(bot: object, rules: Rules, name: str) -> None:
    """Let a bot that has `prepare(rules)` load and compile now, so that no move has to."""
    method: Any = getattr(bot, "prepare", None)
    try:
        inspect.signature(method).bind(rules)
    except (TypeError, ValueError):  # It has none, or one that means something else.
        return
    try:
        method(rules)
    except Exception as error:  # the user's code, which may raise anything
        raise ValueError(f"{name} failed in prepare(rules): {type(error).__name__}: {error}") from error


def inputs_of(bot: object, name: str, *tables: Rules) -> tuple[int, int]:
    """The version, and the turns of history, that its decisions carry under these rules."""
    try:
        return as_version(getattr(bot, "version", None), *tables), as_history(getattr(bot, "history", None))
    except ValueError as error:
        raise ValueError(f"{name} cannot play: {error}") from None


def narrowed(decisions: Decisions, version: int, history: int) -> Decisions:
    """A step carries the most that any bot wants. Each gets just what it asked for."""
    observation = np.ascontiguousarray(decisions.observation[:, : OBSERVATION_SIZES[version]])
    tokens = None
    if history and decisions.history is not None:
        tokens = np.ascontiguousarray(decisions.history[:, -history:])
    return Decisions(observation, decisions.legal, decisions.offsets, history=tokens)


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
