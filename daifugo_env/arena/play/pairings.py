"""Who plays whom on which deals, and which deals are played together. None of it depends on the workers."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ..._support.seeds import derive_seed
from ...bots.loading import latest_name
from ...core.rules import Rules
from ...match.records import Seating
from ...runners import sharing
from ...runners.seating import check_seats
from ...runners.sharing import Traits
from ..results import Identity
from .sides import Contestant, Side, numbered_weights

# A task is the work that one worker takes, and that Ctrl-C loses, so long matches come in smaller ones.
LARGEST_TASK = 256  # deals
SMALL_TASK = 16  # deals
ROUNDS_IN_A_TASK = 1024  # counting one match of each deal
FEWEST_BATCHES = 16  # Where each batch is one sample, an interval needs this many.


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
        """Everyone who may have a seat, beginning with the bot."""
        return tuple(each for side in (self.bot, *self.opponents) for each in side.pool.members)

    @property
    def opponent(self) -> Identity:
        """The whole table's name and weights. At a mixed one, each file is named after its seat."""
        if len(self.opponents) == 1:
            return self.opponents[0].identity
        weights = numbered_weights([each.identity.weights for each in self.opponents])
        return Identity(self.public_opponent, weights)

    @property
    def public_opponent(self) -> str:
        """What saved files call the table."""
        return ", ".join(each.public_name for each in self.opponents)

    @cached_property
    def opponent_numbers(self) -> dict[str, int]:
        """A number for each player who may sit against the bot, by name."""
        names = dict.fromkeys(each.name for side in self.opponents for each in side.pool.members)
        return {name: number for number, name in enumerate(names)}

    @property
    def mirror(self) -> bool:
        """Whether the same player has every seat."""
        players = {latest_name(each.source) if each.source else each.key for each in self.entrants}
        return len(players) == 1

    def by_seat(self, bot_seat: int, seed: int) -> list[Contestant]:
        """Return who has each seat, in the deal with this seed and its match with the bot in this seat."""
        return [side.draw(seed, bot_seat, seat) for seat, side in enumerate(self._sides(bot_seat))]

    def seating(self, bot_seat: int, seed: int) -> Seating:
        """Return who had each seat of that match, as its record names them."""
        names = [each.public_name for each in self.by_seat(bot_seat, seed)]
        names[bot_seat] = self.bot.pool_name or names[bot_seat]
        return Seating(tuple(names), bot_seat)

    def _sides(self, bot_seat: int) -> list[Side]:
        """Return the side that has each seat. A single opponent has all but the bot's."""
        players = self.rules.players
        others = self.opponents * (players - 1) if len(self.opponents) == 1 else self.opponents
        from_bot = (self.bot, *others)
        return [from_bot[(seat - bot_seat) % players] for seat in range(players)]

    @property
    def has_text_bot(self) -> bool:
        """Whether a language model may have a seat."""
        return any(each.is_text for each in self.entrants)

    @cached_property
    def traits(self) -> list[Traits]:
        """The traits of each entrant, which decide how many copies it gets."""
        return [each.traits for each in self.entrants]

    @cached_property
    def side_by_side(self) -> bool:
        """Whether a task's matches advance together, or one after another."""
        # A language model's calls overlap only between tasks, and its failure should cost one deal.
        return not self.has_text_bot and sharing.can_play_side_by_side(self.traits)

    @property
    def is_batch_one_sample(self) -> bool:
        """Whether the deals of a batch may share some bot's luck, and so count as one sample."""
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
        """How many deals make one sample. It is a power of two, so that the batches of two arenas nest."""
        most = min(self.deals // FEWEST_BATCHES, self.task_size, self.largest_batch)
        if most == 0 or not self.is_batch_one_sample:
            return 1
        return 2 ** (most.bit_length() - 1)


@dataclass(frozen=True)
class Deal:
    """One deal of a pairing. It is played once with the bot in each seat."""

    pairing: Pairing
    arena: int  # the pairing's index in its contest
    number: int

    @cached_property
    def seed(self) -> int:
        """The seed from which its cards, its draws from any pool and its bots' seeds all follow."""
        return derive_seed(self.pairing.seed, self.number)

    def cards(self, bot_seat: int) -> int:
        """Return the seed of the match that has the bot in this seat."""
        if sharing.may_repeat_cards(self.pairing.traits):
            return self.seed
        return derive_seed(self.seed, self.arena, bot_seat, 0)


def schedule(pairings: Sequence[Pairing]) -> Iterator[list[Deal]]:
    """Return the deals of each task. The pairings take turns, so that a run cut short has some of each.

    Pairings of the same entrants share tasks. They must have equal numbers of deals, and different seeds.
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

    def progress(deals: list[Deal]) -> tuple[float, int]:
        first = deals[0]
        return first.number / first.pairing.deals, first.arena

    groups = map(tasks_of, dict.fromkeys(pairing.entrants for pairing in pairings))
    return heapq.merge(*groups, key=progress)
