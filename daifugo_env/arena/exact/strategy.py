"""A bot's strategy: its chance of each legal move, as it would play in a real match.

A bot may have a memory, so each position comes as the end of an episode, after the earlier turns of its seat.
Each is put to two copies. If their answers differ, the bot has no one strategy to solve.
"""

import hashlib
import io
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from ..._support.arrays import Flags, Ints
from ..._support.seeds import derive_seed
from ...batch.loop import first_illegal
from ...batch.step import Step, Stepper
from ...core.rules import Rules
from ...runners.contract import FAULTS, BotFailure, SeatedBot, first_episode, is_stateless
from ...runners.seating import Entrant, Player
from .tree import Moment, Positions

Doubles = NDArray[np.float64]

ROUNDING = 1e-4  # by which a network's probabilities may differ alone and in a batch
_GIVE_A_FACTORY = 'give a factory as "module:factory"'


class Strategy:
    """A way to ask a bot for its chance of making each legal move."""

    def __init__(self, player: Player, rules: Rules, seed: int) -> None:
        self._entrant = Entrant(player)
        self._rules = rules
        self._seeds = (derive_seed(seed, copy) for copy in count())
        self.name = self._entrant.name
        self._first = self._new_copy()
        self._second = self._new_copy()
        self._is_copied = self._first.bot is not self._second.bot
        if self._first.watches and not self._is_copied:
            raise ValueError(
                f"{self.name} watches its matches and cannot be copied, so its play depends on those before: "
                f"{_GIVE_A_FACTORY}"
            )
        self._is_mixed = hasattr(self._first.bot, "probabilities")
        self._stepper = Stepper([rules], history=self._first.history)
        self._has_memory = False  # until a bot that decides one position at a time shows that it has one

    def chances(self, positions: Positions) -> Doubles:
        """Return the chances of each position's legal moves, one position after another."""
        return np.concatenate([[], *map(self._chances_in, positions.batches())])

    def _new_copy(self) -> SeatedBot:
        seated = self._entrant.spawn(next(self._seeds), [self._rules])
        if hasattr(seated.bot, "probabilities"):
            seated.read_inputs()
        return seated

    def _chances_in(self, batch: Positions) -> Doubles:
        everywhere = np.arange(len(batch.hands))
        if is_stateless(self._first.bot):
            now = [batch.moment(self._stepper)]
            return self._agreed(*(self._ask(each, now, everywhere) for each in (self._first, self._second)))
        moments = batch.moments_so_far(self._stepper)
        if self._first.batched:
            # It keeps any memory by episode id. A new copy shows up one that also recalls other episodes.
            return self._agreed(
                self._ask(self._first, moments, everywhere),
                self._ask(self._new_copy(), moments, everywhere, rehearse_probabilities=self._is_mixed),
            )
        if not self._is_copied:
            return self._agreed(*self._with_and_without_past(moments))
        if not self._has_memory:
            chances = self._unless_it_remembers(moments)
            if chances is not None:
                return chances
            self._has_memory = True
        return np.concatenate([self._ask_new_copies(moments, alone) for alone in everywhere[:, None]])

    def _with_and_without_past(self, moments: Sequence[Moment]) -> tuple[Doubles, Doubles]:
        """Show one copy each episode in turn, and the other just the last positions."""
        everywhere = np.arange(len(moments[-1].step.seat))
        with_past = [self._ask(self._first, moments, alone) for alone in everywhere[:, None]]
        return np.concatenate(with_past), self._ask(self._second, moments[-1:], everywhere)

    def _unless_it_remembers(self, moments: Sequence[Moment]) -> Doubles | None:
        """Return one copy's chances for all episodes, or None if they changed it or the past mattered.

        This spares a bot without a memory, such as a large table, from being copied for each episode.
        """
        before = _fingerprint(self._first.bot)
        if before is not None:
            with suppress(BotFailure):  # A memory may not expect a second match, or half of one.
                with_past, without = self._with_and_without_past(moments)
                if _alike(with_past, without) and _fingerprint(self._first.bot) == before:
                    return with_past
        return None

    def _ask_new_copies(self, moments: Sequence[Moment], chosen: Ints) -> Doubles:
        """Give an episode to copies that have played no other, as the arena does."""
        return self._agreed(
            self._ask(self._new_copy(), moments, chosen),
            self._ask(self._new_copy(), moments, chosen, rehearse_probabilities=self._is_mixed),
        )

    def _agreed(self, first: Doubles, second: Doubles) -> Doubles:
        """Return the chances on which two copies agree. Raise ValueError, with the cure, if they differ."""
        if _alike(first, second):
            return first
        if self._is_mixed:
            raise ValueError(
                f"{self.name} gave two different sets of probabilities in one position, so its strategy is "
                "not known. They may depend only on that episode's positions, and probabilities(decisions) "
                "must remember those just as its moves do"
            )
        needs_copies = not (self._is_copied or self._first.batched or is_stateless(self._first.bot))
        cure = _GIVE_A_FACTORY if needs_copies else "keep it within one episode"
        raise ValueError(
            f"{self.name} made two different moves in one position, so its strategy is not known. If it "
            "draws them at random, give it a method probabilities(decisions), with the chance of each legal "
            f"move. If it has a memory, {cure}"
        )

    def _ask(
        self, seated: SeatedBot, moments: Sequence[Moment], chosen: Ints, rehearse_probabilities: bool = False
    ) -> Doubles:
        """Take the bot through its turns in a new episode of each chosen game, and return its last chances.

        A memory may be kept by its moves or by `probabilities`, so the earlier turns can go to either.
        """
        *earlier, now = moments
        first_id = first_episode()
        sees_forced_moves = seated.by_act and not seated.batched and not rehearse_probabilities
        for moment in earlier:
            is_asked = moment.step.seat[chosen] == now.step.seat[chosen]
            if not sees_forced_moves:
                is_asked &= moment.step.offsets[chosen + 1] - moment.step.offsets[chosen] > 1
            if is_asked.any():
                rehearse = self._stated if rehearse_probabilities else self._chosen
                rehearse(seated, moment, chosen[is_asked], first_id)
        answer = self._stated if self._is_mixed else self._chosen
        return answer(seated, now, chosen, first_id)

    def _stated(self, seated: SeatedBot, moment: Moment, chosen: Ints, first_id: int) -> Doubles:
        """Return the bot's own `probabilities` for these positions, once they have been checked."""
        decisions = seated.shown(*_in_episodes(moment.step, chosen, first_id))
        owners = decisions.owners.copy()  # before the bot can change them
        try:
            chances = np.asarray(seated.bot.probabilities(decisions), np.float64)
        except FAULTS as error:
            raise BotFailure(self.name, error) from error
        if chances.shape != owners.shape:
            raise ValueError(
                f"{self.name} must give {len(owners)} probabilities, one for each entry of "
                f"decisions.legal, not an array of shape {chances.shape}"
            )
        totals = np.bincount(owners, chances)
        if (chances < 0).any() or not (abs(totals - 1) <= 1e-3).all():
            raise ValueError(f"{self.name} must give probabilities from 0 up that sum to 1 in each position")
        return chances / totals[owners]

    def _chosen(self, seated: SeatedBot, moment: Moment, chosen: Ints, first_id: int) -> Doubles:
        """Return 1 for the move that the bot makes in each of these positions, and 0 for the others."""
        games, step = moment
        if seated.batched:
            actions = seated.act_batch(*_in_episodes(step, chosen, first_id))
            index = first_illegal(games.rows, chosen, actions)
            if index >= 0:
                raise ValueError(f"{self.name} chose action {actions[index]}, which is not legal there")
            legal = step.legal[np.isin(step.owners, chosen)]
            counts = np.diff(step.offsets)[chosen]
            return (legal == actions.repeat(counts)).astype(np.float64)
        made = []
        for game in chosen.tolist():
            action = seated.act(games.view(game, int(step.seat[game])), first_id + game)
            made.append(step.legal[step.offsets[game] : step.offsets[game + 1]] == action)
        return np.concatenate(made, dtype=np.float64)


def _in_episodes(step: Step, chosen: Ints, first_id: int) -> tuple[Step, Flags]:
    """Return the step with episode ids from `first_id` up, and flags for its chosen positions."""
    flags = np.zeros(len(step.seat), np.bool_)
    flags[chosen] = True
    return replace(step, episode_ids=first_id + np.arange(len(flags))), flags


def _alike(first: Doubles, second: Doubles) -> bool:
    return bool((abs(first - second) <= ROUNDING).all())


def _fingerprint(bot: object) -> bytes | None:
    """Return a digest of all that a bot holds but its random generators, or None if it cannot be pickled."""
    file = io.BytesIO()
    try:
        _WithoutGenerators(file).dump(bot)
    except Exception:  # Pickling runs the user's code, which may raise anything.
        return None
    return hashlib.sha256(file.getbuffer()).digest()


class _WithoutGenerators(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that leaves out random generators. Drawing a move changes them, but is no memory."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, random.Random | np.random.BitGenerator):
            return int, ()  # which pickles a 0 in its place
        return super().reducer_override(value)
