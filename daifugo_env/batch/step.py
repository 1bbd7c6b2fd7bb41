"""Many games advanced in one call, and what comes back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from .._support.arrays import Flags, Floats, Ints
from .._support.recycling import recycled
from .._support.threads import in_parts
from ..core.actions import ALL_ACTIONS
from ..core.rules import Rules
from ..encoding.critic import BLIND, state_features
from ..encoding.decisions import Decisions
from ..encoding.history import TOKEN_SIZES
from ..encoding.moves import move_features
from ..encoding.observation import OBSERVATION_SIZE
from ..engine.state import STATE_SIZE
from .games import Games
from .loop import RESTART, advance, observe_seats

USUAL_MOVES = 12  # room for a game's legal actions, on average; a buffer that fills up is followed by another
HEAD_START = 256  # games that are stepped in the time that another thread takes to wake


@dataclass(frozen=True, eq=False)
class Step(Decisions):
    """What a `BatchEnv` returns: each game's next decision, and what the moves just made brought about.

    It is a `Decisions` with a position for each of the N games, and has all of that class's members. The
    arrays are the caller's to keep: no later step writes to them.

    Attributes:
        seat: Each game's mover, of shape [N].
        rewards: Each seat's reward for the moves just made, of shape [N, players].
        done: Whether a match has just ended, of shape [N]. The position is then the next match's.
        round_done: Whether a round has just ended, of shape [N].
        seat_observations: Every seat's observation now, of shape [N, players, OBSERVATION_SIZE]. It is None
            unless the batch was asked for it.
        final_observations: Where `done`, every seat's observation as the match ended, and zeros elsewhere, of
            shape [N, players, OBSERVATION_SIZE]. It is None unless the batch was asked for it.
    """

    seat: Ints
    rewards: Floats
    done: Flags
    round_done: Flags
    _hands: Ints = field(repr=False)
    seat_observations: Floats | None = field(default=None, kw_only=True)
    final_observations: Floats | None = field(default=None, kw_only=True)
    _threads: int = field(default=1, kw_only=True, repr=False)

    @cached_property
    def move_features(self) -> Floats:
        """What each entry of `legal` does, as float32 of shape [len(legal), MOVE_SIZE]."""
        return move_features(self.observation, self.legal, self.offsets, self._threads)

    @cached_property
    def state(self) -> Floats:
        """Every hand of each game, from the mover's on, as float32 of shape [N, 654].

        It holds hidden cards, so it is for a critic, never for a policy. docs/observations.md has its layout.
        """
        return state_features(self.observation, self._hands, self.seat, self._threads)


class Stepper:
    """Steps games, and describes them in one form. It trusts its arguments.

    `options` holds the bits that `loop` defines, such as `RESTART`. The keywords are as `BatchEnv`'s.
    """

    def __init__(
        self,
        rules: Sequence[Rules],
        options: int = 0,
        *,
        history: int = 0,
        across_rounds: bool = False,
        threads: int = 1,
        seat_observations: bool = False,
        final_observations: bool = False,
    ) -> None:
        self.options = options
        self.history = history
        self.threads = threads
        self.across_rounds = across_rounds
        self.players = max(each.players for each in rules)
        self.num_actions = max(each.num_actions for each in rules)
        self.seat_observations = seat_observations
        self.final_observations = final_observations

    @property
    def bytes_a_game(self) -> int:
        """Roughly how many bytes a step's results take for each game."""
        observations = 1
        if self.seat_observations:
            observations += self.players
        if self.final_observations:
            observations += self.players
        bytes_a_turn = 2 * len(TOKEN_SIZES)
        if self.across_rounds:
            bytes_a_turn += 4
        return 4 * OBSERVATION_SIZE * observations + bytes_a_turn * self.history + 8 * (2 * USUAL_MOVES + 12)

    def step(self, games: Games, chosen: Ints, actions: Ints) -> Step:
        """Make a move in each chosen game. Each action must be legal, or `NO_MOVE`."""
        count = len(chosen)
        observation = recycled((count, OBSERVATION_SIZE), np.float32)
        seat = np.empty(count, np.int64)
        hands = np.zeros((count, BLIND + 1), np.int64)
        rewards = np.zeros((count, self.players), np.float32)
        done, round_done = np.zeros((2, count), np.bool_)
        finals = np.empty((count, STATE_SIZE), np.int64) if self.final_observations else None
        words = None
        if self.history and not self.across_rounds:
            words = recycled((count, 2 * self.history), np.int64)
        arrays = games.rows, games.moves, games.logs, games.pasts, games.places, games.seeds
        inputs = *arrays, chosen, actions, self.options
        outputs = observation, words, seat, rewards, done, round_done, hands, finals
        legal, offsets = _advance_all(inputs, outputs, count, self.threads)
        if self.options & RESTART:
            games.begin_episodes(chosen[done])
        step = object.__new__(Step)  # a frozen class's own constructor would be 2% of a bare step
        fields = vars(step)
        fields.update(observation=observation, legal=legal, offsets=offsets, seat=seat, rewards=rewards)
        fields.update(done=done, _hands=hands, num_actions=self.num_actions, _threads=self.threads)
        fields.update(episode_ids=games.episodes[chosen] + seat, round_done=round_done)
        if self.across_rounds:
            fields["history"] = games.match_histories(chosen, seat, self.history)
        if words is not None:
            fields["history"] = words.view(np.int16).reshape(count, self.history, len(TOKEN_SIZES))
        if self.seat_observations:
            fields["seat_observations"] = self._observe(games.rows[chosen], np.arange(count))
        if finals is not None:
            fields["final_observations"] = self._observe(finals, np.flatnonzero(done))
        return step

    def _observe(self, rows: Ints, chosen: Ints) -> Floats:
        """Return every seat's observation of the chosen rows, and zeros for the other rows."""
        observations = np.zeros((len(rows), self.players, OBSERVATION_SIZE), np.float32)
        observe_seats(rows, chosen, observations)
        return observations


def _advance_all(
    inputs: tuple[Any, ...], outputs: tuple[Any, ...], count: int, threads: int
) -> tuple[Ints, Ints]:
    """Run `advance` over all the games, shared among threads, and return the legal actions and offsets.

    The legal actions may be part of a larger array.
    """
    offsets = np.zeros(count + 1, np.int64)

    def run(start: int, stop: int) -> list[tuple[int, int, Ints]]:
        """Advance these games. Return a piece for each buffer used: its start, stop and legal actions."""
        pieces = []
        while start < stop:
            legal = np.empty(USUAL_MOVES * (stop - start) + ALL_ACTIONS + 1, np.int64)
            reached = advance(*inputs, start, stop, *outputs, legal, offsets)  # type: ignore[call-arg]
            pieces.append((start, reached, legal[: offsets.item(reached)]))
            start = reached
        return pieces

    pieces, *others = in_parts(run, count, threads, HEAD_START)
    for part in others:
        pieces += part
    if len(pieces) == 1:
        return pieces[0][2], offsets
    # Each piece's offsets count from its own buffer's beginning.
    for start, stop, _ in pieces[1:]:
        offsets[start + 1 : stop + 1] += offsets[start]
    return np.concatenate([piece for _, _, piece in pieces] or [np.empty(0, np.int64)]), offsets
