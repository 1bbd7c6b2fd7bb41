"""Whatever a user may seat at the arena's table, in one form."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from ..bots import BatchBot, Bot, load_bot, weights_files
from ..bots.adapters import BatchOnlyBot, BatchPlayer, prepare
from ..bots.seating import Player, as_bot
from ..core.rules import Rules
from .copies import copier, holds_generator, is_shipped
from .results import Identity


class Batching(Enum):
    """Whether one copy of a bot may play many matches at once."""

    NEVER = auto()
    IF_UNCHANGED = auto()  # it has `act` too, and must get the results of a fresh copy for each match
    ALWAYS = auto()


@dataclass(frozen=True, eq=False)
class Entrant:
    """A named source of bots."""

    identity: Identity
    copy: Callable[[int], Bot]  # from a seed
    batching: Batching
    shipped: bool  # whether its code is this package's
    portable: bool  # whether other workers can have their own

    def spawn(self, seed: int, *tables: Rules) -> Bot:
        """A bot that is ready to play under these rules."""
        bot = self.copy(seed)
        for rules in tables:
            prepare(bot, rules, self.identity.name)
        return bot


def enter(player: Player, name: str | None = None) -> Entrant:
    """Load or copy a player once, so that a weights file which changes during the run changes nothing."""
    bot = as_bot(player)
    copy = copier(bot)
    batching = _batching(bot, can_be_copied=copy is not None)
    if isinstance(player, str | os.PathLike):
        source = os.fspath(player)
        hashes = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in weights_files(player)}
        identity, copy = Identity(str(name or source), hashes), copy or partial(load_bot, source)
    else:
        identity = Identity(str(name or _name_of(player)))
    return Entrant(identity, copy or (lambda seed: bot), batching, is_shipped(bot), portable=copy is not None)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Around a bot's move, where there is no game to save for a `BotError`."""
    try:
        yield
    except Exception as error:  # the user's code, which may raise anything
        raise ValueError(f"{name} failed to move: {type(error).__name__}: {error}") from error


def has_own_act(bot: Bot) -> bool:
    """Whether its `act` might do anything that its `act_batch` does not."""
    return not is_shipped(bot) and getattr(bot.act, "__func__", None) is not BatchBot.act


def _batching(bot: Bot, can_be_copied: bool) -> Batching:
    if isinstance(bot, BatchOnlyBot):
        return Batching.ALWAYS
    if not isinstance(bot, BatchPlayer) or not can_be_copied:
        return Batching.NEVER
    if has_own_act(bot) and (_overrides_act_alone(type(bot)) or holds_generator(bot)):
        return Batching.NEVER
    return Batching.IF_UNCHANGED


def _overrides_act_alone(kind: type) -> bool:
    """An inherited `act_batch` knows nothing of what a subclass's `act` does."""
    for base in kind.__mro__:
        if "act" in vars(base) or "act_batch" in vars(base):
            return "act_batch" not in vars(base)
    return False


def _name_of(player: object) -> object:
    return getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__)
