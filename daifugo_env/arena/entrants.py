"""Whatever a user may seat at the arena's table, in one form."""

import hashlib
import operator
import os
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, SupportsIndex

from numpy.typing import NDArray

from .._support.files import StrPath
from ..bots import Bot, load_bot, weights_files
from ..core.moves import Move
from ..match.view import View
from .copies import copier
from .results import Identity

Policy = Callable[[NDArray[Any], NDArray[Any]], SupportsIndex]
Player = StrPath | Bot | Policy


@dataclass(frozen=True)
class Entrant:
    """A named source of bots. `spawn(seed)` gives the one that plays a match."""

    identity: Identity
    spawn: Callable[[int], Bot]
    portable: bool = True  # whether other workers can have their own


@dataclass(frozen=True)
class PolicyBot:
    """Seats a function from observation and action mask to action id."""

    policy: Policy

    def act(self, view: View) -> Move:
        answer = self.policy(view.observation(), view.action_mask().astype(bool))
        try:
            action = operator.index(answer)
        except TypeError:
            raise TypeError(f"expected one action id, but got {reprlib.repr(answer)}") from None
        return view.check(action)


def enter(player: Player, name: str | None = None) -> Entrant:
    """Load or copy a player once, so that a weights file which changes during the run changes nothing."""
    if isinstance(player, str | os.PathLike):
        return _enter_by_name(os.fspath(player), name)
    bot = _as_bot(player)
    identity = Identity(name or _name_of(player))
    if spawn := copier(bot):
        return Entrant(identity, spawn)
    return Entrant(identity, lambda seed: bot, portable=False)


def _enter_by_name(source: str, name: str | None) -> Entrant:
    bot = load_bot(source, seed=0)
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in weights_files(source)}
    return Entrant(Identity(name or source, hashes), copier(bot) or partial(load_bot, source))


def _as_bot(player: object) -> Bot:
    if isinstance(player, type):
        raise TypeError(f"{player.__name__} is a class; seat an instance of it")
    if isinstance(player, Bot):
        return player
    if callable(player):
        return PolicyBot(player)
    raise TypeError(
        f"{reprlib.repr(player)} cannot play: give a bot's name, a weights file, an object with act(view), "
        "or a function from observation and action mask to action id"
    )


def _name_of(player: object) -> str:
    return str(getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__))
