"""Whatever a user may seat at the arena's table, in one form."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..bots import Bot, load_bot, weights_files
from ..bots.seating import Player, as_bot
from .copies import copier
from .results import Identity


@dataclass(frozen=True)
class Entrant:
    """A named source of bots. `spawn(seed)` gives the one that plays a match."""

    identity: Identity
    spawn: Callable[[int], Bot]
    portable: bool = True  # whether other workers can have their own


def enter(player: Player, name: str | None = None) -> Entrant:
    """Load or copy a player once, so that a weights file which changes during the run changes nothing."""
    if isinstance(player, str | os.PathLike):
        return _enter_by_name(os.fspath(player), name)
    bot = as_bot(player)
    identity = Identity(name or _name_of(player))
    if spawn := copier(bot):
        return Entrant(identity, spawn)
    return Entrant(identity, lambda seed: bot, portable=False)


def _enter_by_name(source: str, name: str | None) -> Entrant:
    bot = load_bot(source, seed=0)
    hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in weights_files(source)}
    return Entrant(Identity(name or source, hashes), copier(bot) or partial(load_bot, source))


def _name_of(player: object) -> str:
    return str(getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__))
