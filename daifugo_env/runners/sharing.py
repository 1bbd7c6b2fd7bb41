"""How many copies a bot gets. This is decided here alone, and docs/agents.md states the same for users.

Two things are at stake. A bot with a memory must not see two hands of one deal. And deals that one copy
plays may share its luck, so an interval must not count them as independent.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVar

from .contract import is_asked_by_act, is_batched, is_ours, is_shareable, is_stateless, watches
from .copies import freeze

Key = TypeVar("Key", bound=Hashable)


class Scope(Enum):
    """What one copy of a bot serves, among the matches of one batch or one environment."""

    EVERY_SEAT = auto()  # of every match
    SAME_SEAT = auto()  # of every match, so each seat has a copy of its own
    ONE_SEAT = auto()  # of one match
    NO_COPY = auto()  # The caller's own object plays, and may have only one seat at a time.

    def served(self, match: Hashable, seat: Hashable) -> Hashable:
        """Return a key that is the same for all the seats that one copy serves."""
        if self is Scope.ONE_SEAT:
            return match, seat
        return seat if self is Scope.SAME_SEAT else None


class Traits(NamedTuple):
    """What the arena and datasets need to know of a bot. Unlike the bot, it can always go to a worker."""

    stateless: bool
    shareable: bool
    batched: bool
    by_act: bool
    copyable: bool  # by pickling, or by loading it again

    @classmethod
    def of(cls, bot: Any, copyable: bool) -> "Traits":
        """Read a bot's traits from its methods and what it declares."""
        return cls(is_stateless(bot), is_shareable(bot), is_batched(bot), is_asked_by_act(bot), copyable)

    @property
    def plays_itself(self) -> bool:
        """Whether the arena and datasets seat the bot that they were given, and no copy of it."""
        return self.stateless or not self.copyable


def scope_in_arena(bot: Traits, side_by_side: bool = False) -> Scope:
    """Return what one copy of a bot serves in the arena or a dataset.

    Their matches advance `side_by_side`, or else one after another.
    """
    if bot.shareable:
        return Scope.EVERY_SEAT
    if not bot.copyable:
        return Scope.NO_COPY
    if bot.batched and side_by_side:
        return Scope.SAME_SEAT
    return Scope.ONE_SEAT


def scope_in_environment(bot: Any, is_named: bool) -> Scope:
    """Return what one copy of a bot serves in an environment or the trainer.

    A bot `is_named` if it came from a name, a file or a factory.
    """
    if is_shareable(bot):
        return Scope.EVERY_SEAT
    if is_named:
        return Scope.SAME_SEAT if is_batched(bot) else Scope.ONE_SEAT
    if watches(bot):
        return Scope.ONE_SEAT if freeze(bot) else Scope.NO_COPY
    # Any other object plays itself, since self-play updates it meanwhile. Batches tell their episodes apart,
    # and this package's own `act`, of a function, a language model or a search, remembers no hand.
    if hasattr(bot, "act_batch") or is_ours(bot.act):
        return Scope.EVERY_SEAT
    return Scope.NO_COPY


def can_play_side_by_side(bots: Sequence[Traits]) -> bool:
    """Return whether the arena's matches between these bots should advance together, in batches."""
    if any(scope_in_arena(bot) is Scope.NO_COPY and not bot.batched for bot in bots):
        return False  # Without episode ids, it could not tell the matches apart.
    # Single deals share out a slow opponent's work best. So play in batches if a bot needs them, or all can.
    needs_batches = any(bot.batched and not bot.by_act for bot in bots)
    return needs_batches or all(bot.batched for bot in bots)


def is_batch_one_sample(bots: Sequence[Traits], side_by_side: bool) -> bool:
    """Return whether some bot may carry its memory or its luck from one deal of a batch to another."""
    scopes = {scope_in_arena(bot, side_by_side) for bot in bots}
    return side_by_side and not scopes.isdisjoint({Scope.SAME_SEAT, Scope.NO_COPY})


def may_repeat_cards(bots: Sequence[Traits]) -> bool:
    """Return whether a deal may be played again from another seat. A bot with no copy could remember it."""
    return all(scope_in_arena(bot) is not Scope.NO_COPY for bot in bots)


def in_several_seats(seats: Iterable[Key]) -> list[Key]:
    """Return the players that have more than one of these seats, which `Scope.NO_COPY` forbids."""
    return [player for player, count in Counter(seats).items() if count > 1]


def cannot_be_copied(name: str) -> ValueError:
    """Return the error for a bot that has several seats, and cannot be copied for them."""
    return ValueError(
        f"{name} cannot be copied, so it can have only one seat. For more, give a factory as "
        '"module:factory", or declare stateless = True if it has no memory and no randomness'
    )


def would_see_several_hands(name: str) -> ValueError:
    """Return the error for an object that would play itself in several seats of an environment."""
    return ValueError(
        f"one {name} would sit in several seats, and could remember their hands. Declare stateless = True "
        "if it has no memory and no randomness, or shareable = True if it has only randomness; "
        'otherwise give a factory as "module:factory", which makes one for each seat'
    )
