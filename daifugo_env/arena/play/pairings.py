"""Who plays whom on which deals, and which deals are played together. None of it depends on the workers."""

import hashlib
import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ..._support.seeds import derive_seed
from ...bots import weights_files
from ...bots.loading import latest_name
from ...core.rules import Rules
from ...runners import sharing
from ...runners.pools import Pool, as_pool
from ...runners.seating import Entrant, Player, Weighted, check_seats
from ...runners.sharing import Traits
from ...text.bot import TextBot
from ..results import Identity

# A task is the work that one worker takes, and that Ctrl-C loses, so long matches come in smaller ones.
LARGEST_TASK, SMALL_TASK, ROUNDS_IN_A_TASK = 256, 16, 1024
FEWEST_BATCHES = 16  # for an interval, where each is one sample


class Contestant(Entrant):
    """An entrant whose weights the results record."""

    def __init__(self, player: Player, name: str | None = None) -> None:
        super().__init__(player, name)
        self.is_text = isinstance(self._bot, TextBot)
        files = weights_files(self.source) if self.source else []
        self.weights = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.weights)


class Side:
    """Whoever has some seats of an arena: one contestant, or a pool that is drawn from for each."""

    def __init__(self, given: Player | Weighted, name: str | None = None) -> None:
        pool = as_pool(given)
        self.pool = pool.map(Contestant) if isinstance(pool, Pool) else Pool((Contestant(pool, name),), (1,))
        if len(self.pool.members) > 1:
            shares = zip(self.pool.members, self.pool.shares, strict=True)
            name = name or "pool of " + ", ".join(f"{each.name} ({share:.1%})" for each, share in shares)
        self.name = str(name or self.pool.members[0].name)

    @property
    def identity(self) -> Identity:
        """In a pool, each file of weights is named after its member's number."""
        return Identity(self.name, _numbered([each.weights for each in self.pool.members]))

    def draw(self, *keys: int) -> Contestant:
        only, *others = self.pool.members
        return self.pool.draw(np.random.default_rng([*keys, len(self.pool.members)])) if others else only


def told_apart(sides: Iterable[Side]) -> list[Side]:
    """Give each a name of its own: a second `easy` becomes `easy #2`."""
    named: dict[str, Side] = {}
    for side in sides:
        name, number = side.name, 1
        while name in named:
            number += 1
            name = f"{side.name} #{number}"
        side.name, named[name] = name, side
    return list(named.values())


def _numbered(weights: Sequence[dict[str, str]]) -> dict[str, str]:
    if len(weights) == 1:
        return weights[0]
    return {f"{number}/{file}": each[file] for number, each in enumerate(weights, 1) for file in each}


@dataclass(frozen=True)
class Pairing:
    """One bot against a table of one other, or of one for each seat after its own."""

    bot: Side
    opponents: tuple[Side, ...]
    rules: Rules
    seed: int
    deals: int
    track: str = ""
    largest_batch: int = LARGEST_TASK

    def __post_init__(self) -> None:
        check_seats([each for side in self._sides(0) for each in side.pool.members])

    @cached_property
    def entrants(self) -> tuple[Contestant, ...]:
        return tuple(each for side in (self.bot, *self.opponents) for each in side.pool.members)

    @property
    def opponent(self) -> Identity:
        """Of the whole table. At a mixed one, each file of weights is named after its seat."""
        weights = _numbered([each.identity.weights for each in self.opponents])
        return Identity(", ".join(each.name for each in self.opponents), weights)

    @property
    def mirror(self) -> bool:
        return len({latest_name(each.source) if each.source else each.key for each in self.entrants}) == 1

    def by_seat(self, bot_seat: int, seed: int) -> list[Contestant]:
        """In the match that has the bot in this seat, of the deal with this seed."""
        return [side.draw(seed, bot_seat, seat) for seat, side in enumerate(self._sides(bot_seat))]

    def _sides(self, bot_seat: int) -> list[Side]:
        players, sides = self.rules.players, (self.bot, *self.opponents)
        return [sides[min((seat - bot_seat) % players, len(self.opponents))] for seat in range(players)]

    @property
    def has_text_bot(self) -> bool:
        return any(each.is_text for each in self.entrants)

    @cached_property
    def traits(self) -> list[Traits]:
        return [each.traits for each in self.entrants]

    @cached_property
    def side_by_side(self) -> bool:
        """Whether a task's matches advance together, or one after another."""
        # A language model's calls overlap only between tasks, and its failure should cost one deal.
        return not self.has_text_bot and sharing.can_play_side_by_side(self.traits)

    @property
    def is_batch_one_sample(self) -> bool:
        return sharing.is_batch_one_sample(self.traits, self.side_by_side)

    @property
    def task_size(self) -> int:
        """The most deals that are played together."""
        if not self.side_by_side:
            return 1
        if not all(each.batched for each in self.traits):
            return SMALL_TASK
        return min(max(ROUNDS_IN_A_TASK // self.rules.rounds, SMALL_TASK), LARGEST_TASK)

    @property
    def batch_size(self) -> int:
        """The deals that make one sample. A power of two, so that the batches of two arenas nest."""
        most = min(self.deals // FEWEST_BATCHES, self.task_size, self.largest_batch)
        return 1 << (most.bit_length() - 1) if most and self.is_batch_one_sample else 1


@dataclass(frozen=True)
class Deal:
    """It is played with the bot in each seat."""

    pairing: Pairing
    arena: int  # the pairing's index in its contest
    number: int

    @cached_property
    def seed(self) -> int:
        return derive_seed(self.pairing.seed, self.number)

    def cards(self, bot_seat: int) -> int:
        """Return the seed of the match that has the bot in this seat."""
        if sharing.may_repeat_cards(self.pairing.traits):
            return self.seed
        return derive_seed(self.seed, self.arena, bot_seat, 0)


def schedule(pairings: Sequence[Pairing]) -> Iterator[list[Deal]]:
    """The deals of each task. The pairings take turns, so that a run cut short has some of each.

    Pairings of the same entrants share tasks, and must have as many deals, from different seeds.
    """

    def tasks_of(entrants: tuple[Contestant, ...]) -> Iterator[list[Deal]]:
        arenas = {index: pairing for index, pairing in enumerate(pairings) if pairing.entrants == entrants}
        first = next(iter(arenas.values()))
        size = first.task_size
        if first.is_batch_one_sample:
            size = first.batch_size * len(arenas) if first.batch_size > 1 else 1
        left = (
            Deal(pairing, index, number) for number in range(first.deals) for index, pairing in arenas.items()
        )
        while deals := list(islice(left, size)):
            yield deals

    groups = map(tasks_of, dict.fromkeys(pairing.entrants for pairing in pairings))
    return heapq.merge(*groups, key=lambda deals: (deals[0].number / deals[0].pairing.deals, deals[0].arena))
