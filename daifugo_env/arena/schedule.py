"""Which deals are played together. That never depends on the workers, since a network rounds by batch."""

import heapq
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import cast

from ..bots import Bot
from ..bots.adapters import BatchPlayer, actions_of
from ..bots.base import decision_for
from ..core.rules import Rules
from ..match.game import Game
from ..match.internal import advance
from ..match.view import View
from .batches import play_batch
from .copies import TRIES_TO_LEAVE_GLOBALS, global_generators_seeded, global_states, state_of
from .deals import FAULTS, Deal, Outcomes, Pairing, play_singly
from .entrants import Batching, Entrant, has_own_act

# A task is the work that one worker takes, and that Ctrl-C loses, so long matches come in smaller batches.
LARGEST_BATCH, SMALLEST_BATCH, ROUNDS_IN_A_BATCH = 256, 16, 1024
TRIAL_ROUNDS = 2


@dataclass(frozen=True)
class Task:
    deals: list[Deal]
    batched: tuple[int, ...]  # the sides that decide in batches
    keep_games: bool

    def __call__(self) -> Outcomes:
        if self.batched:
            return play_batch(self.deals, self.batched, self.keep_games)
        return play_singly(self.deals, self.keep_games)


def schedule(pairings: Sequence[Pairing], passed: Collection[Entrant], keep_games: bool) -> Iterator[Task]:
    """Tasks, made as they are needed. The pairings take turns, so a run cut short has some of each.

    Pairings of the same entrants share batches, and must have as many deals, from different seeds.
    `passed` passed their trial.
    """

    def tasks_of(entrants: tuple[Entrant, ...]) -> Iterator[Task]:
        arenas = {index: pairing for index, pairing in enumerate(pairings) if pairing.entrants == entrants}
        batched = _batched_sides(entrants, passed)
        size = _batch_size(
            len(batched), len(entrants), max(pairing.rules.rounds for pairing in arenas.values())
        )
        deals = next(iter(arenas.values())).deals
        left = (Deal(pairing, index, number) for number in range(deals) for index, pairing in arenas.items())
        while some := list(islice(left, size)):
            yield Task(some, batched, keep_games)

    groups = map(tasks_of, dict.fromkeys(pairing.entrants for pairing in pairings))
    return heapq.merge(*groups, key=lambda task: _turn_of(task.deals[0]))


def _turn_of(deal: Deal) -> tuple[float, int]:
    return deal.number / deal.pairing.deals, deal.arena


def _batched_sides(entrants: tuple[Entrant, ...], passed: Collection[Entrant]) -> tuple[int, ...]:
    able = [entrant.batching is Batching.ALWAYS or entrant in passed for entrant in entrants]
    if all(able):
        return tuple(range(len(entrants)))
    # A shipped bot's `act` is quick, and single deals share out a slow opponent's work better.
    sides = tuple(side for side, entrant in enumerate(entrants) if able[side] and not entrant.shipped)
    return sides if all(each.portable or side in sides for side, each in enumerate(entrants)) else ()


def _batch_size(batched_sides: int, sides: int, rounds: int) -> int:
    if batched_sides == sides:
        return min(max(ROUNDS_IN_A_BATCH // rounds, SMALLEST_BATCH), LARGEST_BATCH)
    return SMALLEST_BATCH if batched_sides else 1


def passes_trial(entrant: Entrant, rules: Rules) -> bool:
    """Whether a spare copy plays a little by `act` as it would by `act_batch`, with no luck or memory."""
    for _ in range(TRIES_TO_LEAVE_GLOBALS):
        bot = entrant.spawn(0, rules)
        with global_generators_seeded(0):
            state, globals_before = state_of(bot), global_states()
            agrees = _plays_as_its_batches(bot, rules)
            if state_of(bot) != state:
                return False
            if not entrant.shipped and global_states() != globals_before:
                continue
        if not agrees:
            cause = "its act_batch fails or chooses otherwise"
            warnings.warn(f"{entrant.identity.name!r} plays by act, since {cause}", stacklevel=1)
        return agrees
    return False


def _plays_as_its_batches(bot: Bot, rules: Rules) -> bool:
    game = Game(rules, seed=0)
    with suppress(*FAULTS):  # The contest itself reports a fault, with a game of its own.
        while (seat := game.turn) is not None and game.round < TRIAL_ROUNDS:
            view = game.view(seat)
            action = view.check(bot.act(view)).action
            if has_own_act(bot) and not _batch_agrees(bot, view, action):
                return False
            advance(game, action)
    return True


def _batch_agrees(bot: Bot, view: View, action: int) -> bool:
    try:
        forced = len(view.legal_actions()) == 1
        return forced or bool(actions_of(cast(BatchPlayer, bot), decision_for(bot, view))[0] == action)
    except FAULTS:
        return False
