"""From whatever a user may seat to bots in their seats, and how many of each there are."""

import operator
import os
import reprlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .._support.files import StrPath
from ..bots.base import BatchBot, BatchPlayer, Bot, WithAct
from ..bots.loading import is_factory, load_bot
from ..core.moves import Move
from ..core.rules import Rules
from ..match.view import View
from .contract import SeatedBot, has_own_act, is_batched, is_stateless, watches
from .copies import Frozen, freeze, reseed, thaw
from .pools import Pool, members

PolicyFunction = Callable[[NDArray[Any], NDArray[Any]], SupportsIndex]
Player = StrPath | Bot | BatchPlayer | PolicyFunction
Weighted = Mapping[Any, float]  # players, each with its share of the seats
Lineup = list["SeatedBot | Pool[SeatedBot] | None"]  # by seat. None is the caller's own.
Lineups = dict[int, Lineup]  # by game


class FunctionBot:
    """Seats a function from observation and action mask to action id."""

    def __init__(self, function: PolicyFunction) -> None:
        self.function, self.stateless = function, is_stateless(function)

    def act(self, view: View) -> Move:
        answer = self.function(view.observation(), view.action_mask().astype(bool))
        try:
            action = operator.index(answer)
        except TypeError:
            raise TypeError(f"expected one action id, but got {reprlib.repr(answer)}") from None
        return view.check(action)


def as_bot(player: Player, seed: int = 0) -> Any:
    """An object with `act`, `act_batch` or both. `seed` is for one that is made from a name."""
    if isinstance(player, str | os.PathLike):
        bot = load_bot(player, seed)
        if is_factory(player):
            reseed(bot, seed)
        player = bot
    if isinstance(player, type):
        raise TypeError(f"{player.__name__} is a class; seat an instance of it")
    if isinstance(player, Bot | BatchPlayer):
        return player.player if isinstance(player, WithAct) else player
    if callable(player):
        return FunctionBot(player)
    raise TypeError(
        f"{reprlib.repr(player)} cannot play: give a bot's name, a weights file, an object with act(view) "
        "or act_batch(decisions), or a function from observation and action mask to action id"
    )


def name_of(player: Player) -> str:
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    return str(getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__))


def needs_factory(name: str) -> ValueError:
    return ValueError(
        f"{name} cannot be copied, so it can have only one seat. For more, give a factory as "
        '"module:factory", or declare stateless = True if it has no memory and no randomness'
    )


class Entrant:
    """A source of fresh bots that owe nothing to earlier matches, as the arena and datasets need them."""

    def __init__(self, player: Player, name: str | None = None) -> None:
        self.name, self._bot = str(name or name_of(player)), as_bot(player)
        self.stateless, self.batched = is_stateless(self._bot), is_batched(self._bot)
        self.by_act = has_own_act(self._bot)
        self.key = _key_of(player)
        self.source = self.key if isinstance(self.key, str) else None  # a name, a file or a factory
        # A weights file is read once, so that a trainer which writes to it meanwhile changes nothing.
        self._loads = self.source is not None and (is_factory(self.source) or not self.stateless)
        # If it is not, the caller's own object plays.
        self.copyable = self.stateless or self._loads or self._frozen is not None

    @property
    def portable(self) -> bool:
        """Whether another process can have one."""
        return self._loads or (self._frozen is not None and self._frozen.portable)

    def spawn(self, seed: int, tables: Sequence[Rules], num_actions: int = 0) -> SeatedBot:
        """A new bot, unless it is stateless or cannot be copied."""
        if self.copyable and not self.stateless:
            return SeatedBot(self._new(seed), self.name, tables, num_actions)
        if self._bot is None:
            self._bot = self._new(0)
        return SeatedBot(self._bot, self.name, tables, num_actions)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_bot": None, "_frozen": None if self._loads else self._frozen}

    @cached_property
    def _frozen(self) -> Frozen | None:
        return freeze(self._bot)

    def _new(self, seed: int) -> Any:
        if self.source and self._loads:
            return as_bot(self.source, seed)
        assert self._frozen
        return thaw(self._frozen, seed)


def check_seats(seats: Sequence[Entrant]) -> None:
    """Of one match."""
    alone = [entrant for entrant in seats if not entrant.copyable]
    for entrant in alone:
        if sum(other.key == entrant.key for other in alone) > 1:
            raise needs_factory(entrant.name)


def seat_opponents(
    players: Mapping[int, Sequence[Player | Pool[Player] | None]],
    rng: np.random.Generator,
    tables: Sequence[Rules],
    num_actions: int = 0,
) -> Lineups:
    """For an environment or the trainer, where game i plays `tables[i % len(tables)]`, match after match."""
    num_actions = max(num_actions, *(rules.num_actions for rules in tables))
    shared: dict[tuple[Hashable, int | None], SeatedBot] = {}  # by player, and by seat or None for all
    uncopied: set[Hashable] = set()

    def seated(player: Player, game: int, seat: int) -> SeatedBot:
        key, name = _key_of(player), name_of(player)
        if known := shared.get((key, None)) or shared.get((key, seat)):
            return known
        bot, is_named = as_bot(player, seed := int(rng.integers(2**63))), isinstance(key, str)
        if isinstance(player, BatchBot):
            player.rng = np.random.default_rng(seed)
        # The caller's own object plays, since self-play updates it meanwhile, unless it has a memory.
        serves_all = is_stateless(bot) or not (is_named or watches(bot))
        if serves_all or is_batched(bot):
            return shared.setdefault(
                (key, None if serves_all else seat), SeatedBot(bot, name, tables, num_actions)
            )
        if not is_named and (frozen := freeze(bot)):
            bot = thaw(frozen, seed)
        elif key in uncopied:
            raise needs_factory(name)
        elif not is_named:
            uncopied.add(key)
        return SeatedBot(bot, name, [tables[game % len(tables)]], num_actions)

    def filled(
        player: Player | Pool[Player] | None, game: int, seat: int
    ) -> "SeatedBot | Pool[SeatedBot] | None":
        if isinstance(player, Pool):
            return player.map(lambda member: seated(member, game, seat))
        return None if player is None else seated(player, game, seat)

    return {
        game: [filled(each, game, seat) for seat, each in enumerate(table)] for game, table in players.items()
    }


def drawn(lineup: Lineup, rng: np.random.Generator) -> list[SeatedBot | None]:
    """For one match."""
    return [each.draw(rng) if isinstance(each, Pool) else each for each in lineup]


def bots_in(lineups: Lineups) -> list[SeatedBot]:
    """Each once."""
    return list(
        dict.fromkeys(bot for lineup in lineups.values() for each in lineup for bot in members(each) if bot)
    )


def _key_of(player: Player) -> str | int:
    """The same for the same player."""
    return os.fspath(player) if isinstance(player, str | os.PathLike) else id(player)
