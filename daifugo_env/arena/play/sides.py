"""Who takes part in a contest, and what its results call them."""

import hashlib
import importlib.util
import os
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

import numpy as np

from ...bots import weights_files
from ...bots.factories import is_factory
from ...runners.pools import Pool, as_pool
from ...runners.seating import Entrant, Player, Weighted
from ...text.bot import TextBot
from ..names import numbered, short_names
from ..results import Identity


def files_of(bot: str) -> list[str]:
    """Return the real paths of what a named bot is read from: its weights, and a factory's module."""
    files = [os.fspath(path) for path in weights_files(bot)]
    if is_factory(bot):
        # Finding it runs its packages' code, whose faults are reported when the bot is made.
        with suppress(Exception):
            module = importlib.util.find_spec(bot.partition(":")[0])
            if module and module.origin:
                files.append(module.origin)
    return [os.path.realpath(file) for file in files]


def hashes_of(bot: str) -> dict[str, str]:
    """Return the SHA-256 of each weights file of a named bot, by the file's name. Nothing is loaded."""
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in weights_files(bot)}


class Contestant(Entrant):
    """An entrant whose weights the results record."""

    def __init__(self, player: Player, name: str | None = None) -> None:
        super().__init__(player, name)
        self.own_name = self.name  # without any number that tells it from others
        self.public_name = self.name  # until its side takes any local folder out
        self.is_text = isinstance(self._bot, TextBot)
        self.files = files_of(self.source) if self.source else []
        self.weights = hashes_of(self.source) if self.source else {}
        self.check_files_unchanged()

    @property
    def identity(self) -> Identity:
        """Its name and the hashes of its weights."""
        return Identity(self.name, self.weights)


class Side:
    """Whoever has some seats of an arena: one contestant, or a pool that is drawn from for each."""

    def __init__(self, given: Player | Weighted, name: str | None = None) -> None:
        players = as_pool(given)
        if not isinstance(players, Pool):
            players = Pool((players,), (1,), (0,))
        self.is_pool = len(players.members) > 1
        member_name = None if self.is_pool else name
        self.pool = players.map(lambda player: Contestant(player, member_name))
        self.pool_name = str(name) if name and self.is_pool else ""  # if it is not named after its members
        _name_contestants([], self.pool.members)

    @property
    def name(self) -> str:
        """What the result calls it in Python, where a file is still known by the path that was given."""
        return self.public_name if self.is_pool else self.pool.members[0].name

    @property
    def public_name(self) -> str:
        """What saved files call it."""
        if not self.is_pool:
            return self.pool.members[0].public_name
        shares = zip(self.pool.members, self.pool.shares, strict=True)
        listed = ", ".join(f"{each.public_name} ({share:.1%})" for each, share in shares)
        return self.pool_name or f"pool of {listed}"

    @property
    def identity(self) -> Identity:
        """Its name and its weights. In a pool, each file is named after its member's number."""
        return Identity(self.name, numbered_weights([each.weights for each in self.pool.members]))

    def draw(self, *keys: int) -> Contestant:
        """Return who has one seat. The same keys always draw the same member."""
        if not self.is_pool:
            return self.pool.members[0]
        member, _ = self.pool.draw(np.random.default_rng([*keys, len(self.pool.members)]))
        return member


def told_apart(rivals: Iterable[Side], table: Sequence[Side] = ()) -> list[Side]:
    """Name all who meet in one contest, so that each name means one player.

    Args:
        rivals: Those that are scored. Each gets a name of its own: a second `easy` becomes `easy #2`.
        table: Their opponents, who share a name only with the very same player.

    Returns:
        The rivals.
    """
    rivals = list(rivals)
    alone = [side.pool.members[0] for side in rivals if not side.is_pool]
    everyone = [each for side in (*rivals, *table) for each in side.pool.members]
    others = [each for each in everyone if each not in alone]
    _name_contestants(alone, others)
    taken = {each.name for each in alone}
    for side in rivals:
        if side.is_pool:
            name = next(each for each in numbered(side.name) if each not in taken)
            taken.add(name)
            if name != side.name:
                side.pool_name = name
    return rivals


def _name_contestants(rivals: Sequence[Contestant], others: Sequence[Contestant]) -> None:
    """Add a number to each name that is another's, and then give everyone a public name."""
    owners: dict[str, Hashable] = {}
    for rival in rivals:
        rival.name = next(name for name in numbered(rival.own_name) if name not in owners)
        owners[rival.name] = rival.key
    for other in others:
        names = numbered(other.own_name)
        other.name = next(name for name in names if owners.get(name, other.key) == other.key)
        owners[other.name] = other.key
    everyone = [*rivals, *others]
    for each, name in zip(everyone, short_names([each.name for each in everyone]), strict=True):
        each.public_name = name


def numbered_weights(weights: Sequence[dict[str, str]]) -> dict[str, str]:
    """Merge several players' hashes, with each file named after its player's number."""
    if len(weights) == 1:
        return weights[0]
    return {f"{number}/{file}": each[file] for number, each in enumerate(weights, 1) for file in each}
