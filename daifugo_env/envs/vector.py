"""The one-seat environment, many at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from .._support.arguments import as_count
from .._support.arrays import Flags, Floats, Ints
from .._support.seeds import as_seed
from ..batch.env import as_actions
from ..batch.games import Games
from ..batch.loop import BY_MATCH, NO_MOVE
from ..batch.step import Step, Stepper
from ..bots import BatchBot
from ..core.actions import PASS
from ..core.errors import IllegalMoveError
from ..encoding.observation import OBSERVATION_SIZE
from ..engine.state import FIELDS
from .one_seat import OneSeatEnv, seat_bots


def make_vector_env(num_envs: int = 1, **options: Any) -> VectorEnv[Any, Any, Any]:
    """Bots that search or need a view, and rendering, take one game at a time."""
    single, count = OneSeatEnv(**options), as_count(num_envs, "num_envs")
    if single.render_mode is None and all(isinstance(bot, BatchBot) for bot in single.bots):
        return OneSeatVectorEnv(single, count)
    return OneByOneVectorEnv([lambda: OneSeatEnv(**options)] * count)


class OneByOneVectorEnv(SyncVectorEnv):
    def action_masks(self) -> Flags:
        return np.stack(self.call("action_masks"))


class OneSeatVectorEnv(VectorEnv[Any, Any, Any]):
    """All games advance together in compiled code, and each bot decides all its turns in one call."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, single: OneSeatEnv, num_envs: int) -> None:
        self.rules, self.num_envs = single.rules, num_envs
        self._stepper = Stepper([self.rules], BY_MATCH * single.aec.scoring.by_match)
        self._games = Games.blank([self.rules], num_envs, self._stepper.bytes_a_game)
        self.single_observation_space, self.single_action_space = (
            single.observation_space,
            single.action_space,
        )
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._opponents, self._bots, self._scoring = single.opponents, single.bots, single.aec.scoring
        self._over: Flags | None = None

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        if seed is not None:
            self.np_random = np.random.default_rng([as_seed(each) for each in np.ravel(seed).tolist()])
            self._bots = seat_bots(self._opponents, self.np_random)
        self._over = np.ones(self.num_envs, np.bool_)
        observations, *_, info = self.step(np.zeros(self.num_envs, np.int64))
        return observations, info

    def step(self, actions: Any) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        """A game that has just ended ignores its action, and starts a new match."""
        if self._over is None:
            raise RuntimeError("call reset() before step()")
        actions, count = as_actions(actions, self.num_envs), self.num_envs
        rewards = self._forfeits(np.flatnonzero(~self._over), actions)
        over, fresh = rewards < 0, np.flatnonzero(self._over)
        self._games.start(fresh, self.np_random.integers(2**63, size=len(fresh)))
        actions[self._over | over] = NO_MOVE

        observations = np.empty((count, OBSERVATION_SIZE), np.float32)
        self._mask = np.zeros((count, self.rules.num_actions), np.int8)
        games = np.arange(count)
        while len(games):
            step = self._stepper.step(self._games, games, actions)
            rewards[games] += step.rewards[:, 0]
            over[games] |= step.done
            back = step.seat <= 0  # to the learner, or to nobody
            observations[games[back]] = step.observation[back]
            listed = back[step.owners]
            self._mask[games[step.owners[listed]], step.legal[listed]] = 1
            games, actions = games[~back], self._bots_moves(step)[~back]
        self._mask[over] = 0
        self._mask[over, PASS] = 1  # samplers need one action even then
        self._over = over.copy()
        info = {"action_mask": self._mask, "_action_mask": np.ones(count, np.bool_)}
        return observations, rewards, over, np.zeros(count, np.bool_), info

    def action_masks(self) -> Flags:
        return self._mask.view(np.bool_)

    def _forfeits(self, games: Ints, actions: Ints) -> Floats:
        losses = np.zeros(self.num_envs, np.float32)
        try:
            self._games.check_actions(games, actions[games])
        except IllegalMoveError:
            for game in games[:, None]:
                try:
                    self._games.check_actions(game, actions[game])
                except IllegalMoveError as error:
                    rounds_left = self.rules.rounds - self._games.rows[game, FIELDS["round_index"]].item()
                    losses[game] = self._scoring.forfeit(error, rounds_left)
        return losses

    def _bots_moves(self, step: Step) -> Ints:
        actions = np.zeros(len(step.seat), np.int64)
        for bot in dict.fromkeys(self._bots):
            assert isinstance(bot, BatchBot)
            # The learner comes first and, for seat -1, nobody last.
            turns = np.array([False, *(other is bot for other in self._bots), False])[step.seat]
            actions[turns] = bot.act_batch(step.select(turns))
        return actions
