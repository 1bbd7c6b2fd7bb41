"""Playing games with the current policy, and working out what each decision was worth."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from daifugo_env import OBSERVATION_SLICES, BatchEnv, Step
from daifugo_env.bots.modules import hidden_ranks

from .learner import Choices, Learner, Minibatch, move_log_probabilities, padded
from .opponents import Opponents

SEATS = np.arange(5)


class Played(NamedTuple):
    """One decision from each game. Values and rewards are by seat."""

    seat: NDArray[np.int64]
    owners: NDArray[np.int64]
    observation: Tensor
    state: Tensor
    move_features: Tensor
    chosen: NDArray[np.int64]
    log_probabilities: NDArray[np.float32]
    learns: NDArray[np.bool_]  # false where an opponent moved
    values: NDArray[np.float32]
    rewards: NDArray[np.float32]


class SelfPlay:
    def __init__(self, learner: Learner, opponents: Opponents, seed: int) -> None:
        self.learner, self.opponents, self.settings = learner, opponents, learner.settings
        self.env = BatchEnv(self.settings.tables(), self.settings.games, seed, skip_forced=True)
        self.step = self.env.reset()
        self.players = (
            self.step.observation[:, OBSERVATION_SLICES["seated"]].sum(1, keepdims=True).astype(int)
        )
        self.rng = np.random.default_rng(seed)
        _ = self.step.move_features, self.step.state  # so that any compiling is over before the clock starts

    @torch.no_grad()
    def play(self) -> list[Minibatch]:
        with self.learner.autocast():
            history = [self._move(self.step) for _ in range(self.settings.steps)]
            later = self._values(self.step, self._input(self.step.observation), self._input(self.step.state))

        # Generalised advantage estimation for every seat at once, since the critic values them all.
        advantages, minibatches = np.zeros_like(later), []
        for played in reversed(history):
            same_round = ~played.rewards.any(axis=1, keepdims=True)
            advantages = (
                played.rewards + same_round * (later + self.settings.gae_lambda * advantages) - played.values
            )
            later = played.values
            returns = np.take_along_axis(played.values + advantages, self._turned(played.seat), axis=1)
            choices = self._instructive(played, advantages[np.arange(len(returns)), played.seat])
            minibatches.append(Minibatch(played.observation, played.state, self._tensor(returns), choices))
        return minibatches

    def _move(self, step: Step) -> Played:
        policy, observation, state = (
            self.learner.policy,
            self._input(step.observation),
            self._input(step.state),
        )
        features = padded(torch.from_numpy(step.move_features), like=observation)
        scores = move_log_probabilities(
            policy, policy.encode(observation), features, self._tensor(step.owners)
        )
        log_probabilities = scores.cpu().numpy()
        chosen = step.best(log_probabilities + self.rng.gumbel(size=len(step.legal)))
        actions = step.legal[chosen]
        learns = self.opponents.take_turns(step, actions)
        self.step = self.env.step(actions)
        rewards = self._rewards(self.step)
        values = self._values(step, observation, state)
        return Played(
            step.seat,
            step.owners,
            observation,
            state,
            features,
            chosen,
            log_probabilities,
            learns,
            values,
            rewards,
        )

    def _rewards(self, step: Step) -> NDArray[np.float32]:
        even = np.pad(step.rewards, ((0, 0), (0, len(SEATS) - self.env.players)))
        values = self.settings.place_values
        rewards = np.interp(-even, np.linspace(-1, 1, len(values)), values).astype(np.float32)
        return rewards * even.any(axis=1, keepdims=True)

    def _instructive(self, played: Played, advantage: NDArray[np.float32]) -> Choices:
        """Most moves are near certain or change nothing, and their gradient is not worth its cost.

        Priority sampling keeps a fixed number, by the gradient's size, with weights that leave it unbiased.
        """
        advantage = advantage / (advantage.std() + 1e-8)
        log_probability = played.log_probabilities[played.chosen]
        worth = ((np.abs(advantage) + 0.2) * (1 - np.exp(log_probability)) + 0.02) * played.learns + 1e-9
        priority, count = worth / (1 - self.rng.random(len(worth))), len(worth)
        ranked = np.argsort(-priority)
        keep = max(round(self.settings.policy_share * count), 1)
        rows, bar = np.sort(ranked[:keep]), priority[ranked[keep]] if keep < count else 0
        weight = np.maximum(bar / worth[rows], 1) * played.learns[rows] / count

        moves = np.flatnonzero(np.isin(played.owners, rows, kind="table"))
        index = self._tensor(rows)
        return Choices(
            played.observation[index],
            hidden_ranks(played.state[index]).float(),
            padded(played.move_features[self._tensor(moves)], like=played.observation),
            self._tensor(np.searchsorted(rows, played.owners[moves])),
            self._tensor(np.searchsorted(moves, played.chosen[rows])),
            self._tensor(log_probability[rows]),
            self._tensor(advantage[rows]),
            self._tensor(weight.astype(np.float32)),
        )

    def _values(self, step: Step, observation: Tensor, state: Tensor) -> NDArray[np.float32]:
        """By seat, where the critic gives them from the mover on."""
        values = self.learner.critic(observation, state).float().cpu().numpy()
        return np.take_along_axis(values, self._turned(-step.seat), axis=1)

    def _turned(self, by: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(self.players > SEATS, (SEATS + by[:, None]) % self.players, SEATS)

    def _input(self, array: NDArray[np.float32]) -> Tensor:
        return torch.from_numpy(array).to(self.learner.device, self.learner.dtype)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.learner.device)
