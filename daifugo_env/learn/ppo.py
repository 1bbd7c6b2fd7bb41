"""PPO: each decision's advantage from a critic that sees every hand, and the clipped loss."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .._support.arrays import Floats, Ints
from ..batch.step import Step
from ..bots.networks.modules import segment_log_softmax
from ..bots.networks.protocol import Samples
from ..core.rules import MAX_PLAYERS
from ..encoding.observation import OBSERVATION_SLICES
from .learner import Learner, check_not_diverged
from .rewards import PlaceRewards
from .rollout import SelfPlay, Turn

SEATS = np.arange(MAX_PLAYERS)


class PPOMinibatch(NamedTuple):
    """One decision from each game. The critic learns from them all, and the policy from `samples`."""

    observation: Tensor
    state: Tensor
    returns: Tensor  # the critic's targets, for each seat from the mover on
    samples: Samples
    log_probability: Tensor  # of each sample's move, when it was made

    def losses(self, learner: Learner, progress: float) -> tuple[Tensor, dict[str, Tensor]]:
        """Return PPO's loss, and its parts by name. `progress` is the share of the budget spent."""
        settings = learner.settings
        samples = self.samples
        with learner.autocast():
            encoded = learner.policy.encode(samples.inputs)
            logits = learner.policy.logits(encoded, samples.inputs)
            extra = learner.policy.extra_loss(encoded, samples)
            values = learner.critic.values(self.observation, self.state)
        log_probabilities = segment_log_softmax(logits, samples.owners, len(encoded))

        log_ratio = log_probabilities.index_select(0, samples.chosen) - self.log_probability
        ratio = log_ratio.clamp(max=5).exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        surrogate = torch.min(ratio * samples.advantage, clipped * samples.advantage)
        policy = -(surrogate * samples.weight).sum()

        entropy = -(log_probabilities.exp() * log_probabilities * samples.weight[samples.owners]).sum()
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * progress

        seated = self.observation[:, OBSERVATION_SLICES["seated"]].float()
        value = ((values - self.returns).square() * seated).sum() / seated.sum()

        divergence = ((ratio - 1 - log_ratio) * samples.weight).sum()  # only logged
        parts = {
            "policy": policy,
            "entropy": entropy,
            "value": value,
            "extra": extra,
            "divergence": divergence,
        }
        return policy - entropy_weight * entropy + value + extra, parts


class Transition(NamedTuple):
    """A turn, with what the critic made of it and what it paid. Values and rewards are by seat."""

    turn: Turn
    state: Tensor
    values: Floats
    rewards: Floats


class PPO:
    """The method that turns the games of self-play into minibatches."""

    def __init__(self, games: SelfPlay) -> None:
        self.games = games
        self.learner = games.learner
        self.settings = games.settings
        seated = games.step.observation[:, OBSERVATION_SLICES["seated"]]
        self.players = seated.sum(1, keepdims=True).astype(int)  # each game's table size, as [N, 1]
        self.rewards = PlaceRewards(games.settings, self.players)

    @torch.no_grad()
    def rollout(self) -> list[PPOMinibatch]:
        """Play `settings.steps` decisions in each game, and return a minibatch for each, the last first."""
        trajectory = [self._play() for _ in range(self.settings.steps)]
        next_values = self._values_now()

        # Generalised advantage estimation for every seat at once, since the critic values them all.
        advantages = np.zeros_like(next_values)
        minibatches = []
        for turn, state, values, rewards in reversed(trajectory):
            goes_on = ~rewards.any(axis=1, keepdims=True)  # A reward ends the round, which is the episode.
            advantages = rewards + goes_on * (next_values + self.settings.gae_lambda * advantages) - values
            next_values = values
            seat = turn.step.seat
            returns = self.learner.on_device(self._rotate(values + advantages, seat))
            movers_advantage = advantages[np.arange(len(seat)), seat]
            samples, log_probability = self._priority_sample(turn, movers_advantage)
            minibatches.append(
                PPOMinibatch(turn.inputs.observation, state, returns, samples, log_probability)
            )
        return minibatches

    def check_networks(self) -> None:
        """Check that both networks still give sound numbers, before they replace the last good ones."""
        self.games.evaluate()
        self._values_now()

    def _play(self) -> Transition:
        turn = self.games.play_turn()
        state = self.learner.on_device(turn.step.state, self.learner.dtype)
        values = self._values(turn.step, turn.inputs.observation, state)
        return Transition(turn, state, values, self.rewards.paid_for(self.games.step.rewards))

    def _priority_sample(self, turn: Turn, advantage: Floats) -> tuple[Samples, Tensor]:
        """Return the decisions that the policy learns from, and the log-probabilities of their moves.

        Most moves are near certain or change nothing, and their gradient is not worth its cost.
        Priority sampling keeps a fixed number, by the gradient's size, with weights that leave it unbiased.
        """
        count = len(advantage)
        advantage = advantage / (advantage.std() + 1e-8)
        log_probability = turn.log_probabilities[turn.chosen]
        gradient_size = (np.abs(advantage) + 0.2) * (1 - np.exp(log_probability)) + 0.02
        importance = gradient_size * turn.learns + 1e-9
        priority = importance / (1 - self.games.rng.random(count))

        ranked = np.argsort(-priority)
        keep = max(round(self.settings.policy_share * count), 1)
        games = np.sort(ranked[:keep])
        threshold = priority[ranked[keep]] if keep < count else 0  # the highest priority that is left out
        weight = np.maximum(threshold / importance[games], 1) * turn.learns[games] / count
        samples = self.games.samples(turn, games, advantage[games], weight)
        return samples, self.learner.on_device(log_probability[games])

    def _values_now(self) -> Floats:
        step = self.games.step
        observation = self.learner.on_device(step.observation, self.learner.dtype)
        state = self.learner.on_device(step.state, self.learner.dtype)
        return self._values(step, observation, state)

    @torch.no_grad()
    def _values(self, step: Step, observation: Tensor, state: Tensor) -> Floats:
        """Return the critic's values in the order of the seats. The critic gives them from the mover on."""
        with self.learner.autocast():
            values = self.learner.critic.values(observation, state).detach().cpu()
        check_not_diverged(values)
        return self._rotate(values.numpy(), -step.seat)

    def _rotate(self, by_seat: Floats, first: Ints) -> Floats:
        """Return each game's row rotated to begin at seat `first`. Empty seats keep their columns."""
        seats = np.where(self.players > SEATS, (SEATS + first[:, None]) % self.players, SEATS)
        return np.take_along_axis(by_seat, seats, axis=1)
