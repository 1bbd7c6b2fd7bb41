"""Turning names, files, factories, objects and functions into bots in their seats.

`sharing` decides how many copies of each there are.
"""

import operator
import os
import reprlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .._support.files import StrPath
from ..bots.base import BatchBot, BatchPlayer, Bot, WithAct
from ..bots.factories import is_factory, split_name
from ..bots.loading import load_bot, weights_files
from ..core.moves import Move
from ..core.rules import Rules
from ..match.view import View
from . import sharing
from .contract import SeatedBot, is_ours, is_shareable, is_stateless, watches
from .copies import Frozen, freeze, reseed, thaw
from .pools import Pool, members
from .sharing import Scope, Traits

PolicyFunction = Callable[[NDArray[Any], NDArray[Any]], SupportsIndex]
Player = StrPath | Bot | BatchPlayer | PolicyFunction
Weighted = Mapping[Any, float]  # players, each with its share of the seats
Lineup = list["SeatedBot | Pool[SeatedBot] | None"]  # by seat. None is the caller's own.
Lineups = dict[int, Lineup]  # by game
Tables = Mapping[int, Sequence[Player | Pool[Player] | None]]  # who is to sit in each game, by seat


class FunctionBot:
    """A bot that plays by a function from observation and action mask to action id."""

    def __init__(self, function: PolicyFunction) -> None:
        self.function = function
        self.stateless = is_stateless(function)
        self.shareable = is_shareable(function)

    def act(self, view: View) -> Move:
        """Call the function, and return its move if that is legal."""
        answer = self.function(view.observation(), view.action_mask().astype(bool))
        try:
            action = operator.index(answer)
        except TypeError:
            raise TypeError(f"expected one action id, but got {reprlib.repr(answer)}") from None
        return view.check(action)


def as_bot(player: Player, seed: int = 0) -> Any:
    """Return the player as an object with `act`, `act_batch` or both. `seed` is for one made from a name."""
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
    """Return what results and errors call a player: its name, or else that of its function or class."""
    if isinstance(player, str | os.PathLike):
        return os.fspath(player)
    return str(getattr(player, "name", None) or getattr(player, "__name__", type(player).__name__))


class Entrant:
    """A source of fresh bots that owe nothing to earlier matches, as the arena and datasets need them."""

    def __init__(self, player: Player, name: str | None = None) -> None:
        self.name = str(name or name_of(player))
        self.key = _key_of(player)
        self.source = self.key if isinstance(self.key, str) else None  # a name, a file or a factory
        self._stamps = self._file_stamps()
        self._bot = as_bot(player)
        stateless = is_stateless(self._bot)
        # A network's file is read once, so that a trainer which writes to it meanwhile changes nothing.
        code, file = split_name(self.source)
        is_network_with_file = file is not None and is_ours(type(self._bot))
        is_read_once = stateless and (code is None or is_network_with_file)
        self._loads = self.source is not None and not is_read_once  # whether each copy is loaded afresh
        copyable = stateless or self._loads or self._frozen is not None
        self.traits = Traits.of(self._bot, copyable)

    @property
    def portable(self) -> bool:
        """Whether another process can make this bot too."""
        return self._loads or (self._frozen is not None and self._frozen.portable)

    def load(self) -> None:
        """Make the first bot in a worker. Torch can be seeded only once the bot has imported it."""
        if self._bot is None:
            self._bot = self._new(0)

    def spawn(self, seed: int, tables: Sequence[Rules], num_actions: int = 0) -> SeatedBot:
        """Return a bot that is ready to play. It is a new one, unless it is stateless or cannot be copied."""
        if not self.traits.plays_itself:
            return SeatedBot(self._new(seed), self.name, tables, num_actions)
        self.load()
        return SeatedBot(self._bot, self.name, tables, num_actions)

    def check_files_unchanged(self) -> None:
        """Refuse to go on if a file of the bot's has been replaced, since results name it by its hash."""
        if self._file_stamps() != self._stamps:
            raise ValueError(f"the file of {self.name} changed while it was being read; give a copy of it")

    def _file_stamps(self) -> list[tuple[int, int]]:
        if self.source is None or split_name(self.source).file is None:  # a shipped bot's never change
            return []
        statuses = [path.stat() for path in weights_files(self.source)]
        return [(status.st_size, status.st_mtime_ns) for status in statuses]

    def __getstate__(self) -> dict[str, Any]:
        """Leave the bot itself behind. A worker loads its own, or makes one from the snapshot."""
        return vars(self) | {"_bot": None, "_frozen": None if self._loads else self._frozen}

    @cached_property
    def _frozen(self) -> Frozen | None:
        return freeze(self._bot)

    def _new(self, seed: int) -> Any:
        if self.source and self._loads:
            bot = as_bot(self.source, seed)
            self.check_files_unchanged()
            return bot
        assert self._frozen
        return thaw(self._frozen, seed)


def check_seats(seats: Sequence[Entrant]) -> None:
    """Refuse a match of the arena or a dataset in which a bot with no copy would have several seats."""
    entrants = {entrant.key: entrant for entrant in seats}
    for key in sharing.in_several_seats(entrant.key for entrant in seats):
        if sharing.scope_in_arena(entrants[key].traits) is Scope.NO_COPY:
            raise sharing.cannot_be_copied(entrants[key].name)


def check_opponents(players: Tables) -> None:
    """Refuse an environment in which an object with no copy would have several seats, in any of its games."""
    seats = list(_all_seated(players))
    objects = {id(player): player for player in seats if player is not None and not _is_named(player)}
    for key in sharing.in_several_seats(id(player) for player in seats if id(player) in objects):
        bot = as_bot(objects[key])
        if sharing.scope_in_environment(bot, is_named=False) is Scope.NO_COPY:
            refusal = sharing.cannot_be_copied if watches(bot) else sharing.would_see_several_hands
            raise refusal(name_of(objects[key]))


def seat_opponents(
    players: Tables, rng: np.random.Generator, tables: Sequence[Rules], num_actions: int = 0
) -> Lineups:
    """Seat the bots of an environment or the trainer, where they stay for match after match.

    Args:
        players: For each game, who has each seat. None is the caller's own.
        rng: Gives the bots their seeds.
        tables: Game i plays `tables[i % len(tables)]`.
        num_actions: The width of the bots' masks, if it is more than the rules need.
    """
    check_opponents(players)
    num_actions = max(num_actions, *(rules.num_actions for rules in tables))
    scopes: dict[Hashable, Scope] = {}  # by player
    copies: dict[tuple[Hashable, Hashable], SeatedBot] = {}  # by player, and by what the copy serves

    def seated(player: Player, game: int, seat: int) -> SeatedBot:
        """Return the copy of a player that serves this seat. Make it, if there is none yet."""
        key = _key_of(player)
        if key in scopes:
            known = copies.get((key, scopes[key].served(game, seat)))
            if known:
                return known
        seed = int(rng.integers(2**63))
        bot = as_bot(player, seed)
        if isinstance(player, BatchBot):
            player.rng = np.random.default_rng(seed)
        if key not in scopes:
            scopes[key] = sharing.scope_in_environment(bot, _is_named(player))
        scope = scopes[key]
        if scope is Scope.ONE_SEAT and not _is_named(player):
            frozen = freeze(bot)
            assert frozen
            bot = thaw(frozen, seed)
        has_one_game = scope in (Scope.ONE_SEAT, Scope.NO_COPY)
        in_play = [tables[game % len(tables)]] if has_one_game else tables
        new = SeatedBot(bot, name_of(player), in_play, num_actions)
        copies[key, scope.served(game, seat)] = new
        return new

    def filled(
        player: Player | Pool[Player] | None, game: int, seat: int
    ) -> "SeatedBot | Pool[SeatedBot] | None":
        if isinstance(player, Pool):
            return player.map(lambda member: seated(member, game, seat))
        return None if player is None else seated(player, game, seat)

    return {
        game: [filled(each, game, seat) for seat, each in enumerate(table)] for game, table in players.items()
    }


def bots_in(lineups: Lineups) -> list[SeatedBot]:
    """Return the distinct bots."""
    return [bot for bot in dict.fromkeys(_all_seated(lineups)) if bot]


def _all_seated(tables: Mapping[int, Sequence[Any]]) -> Iterator[Any]:
    """Yield whoever has each seat of each game, and every member of a seat's pool."""
    for table in tables.values():
        for seat in table:
            yield from members(seat)


def _is_named(player: Player) -> bool:
    """Return whether a player is a name, a file or a factory, and not an object or a function."""
    return isinstance(player, str | os.PathLike)


def _key_of(player: Player) -> str | int:
    """Return a key that is the same for the same player."""
    if isinstance(player, os.PathLike) and is_factory(os.fspath(player)):
        return os.path.join(os.curdir, player)  # A file that is named like code stays a file.
    return os.fspath(player) if isinstance(player, str | os.PathLike) else id(player)
