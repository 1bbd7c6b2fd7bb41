"""Playing games with the current policy, and estimating each decision's advantage."""

import json
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._support.arrays import Floats
from ..batch.loop import NO_MOVE
from ..batch.step import Step
from ..bots.networks.layers import Tensors
from ..bots.networks.modules import hidden_ranks, tensors_of
from ..core.rules import MAX_PLAYERS
from ..encoding.observation import OBSERVATION_SLICES
from ..runners.seating import bots_in
from .checkpoint import with_prefix
from .learner import Learner, Minibatch, PolicySamples
from .opponents import Opponents, seated_in
from .passes import move_log_probabilities, seat_values
from .replay import ReplayableGames

SEATS = np.arange(MAX_PLAYERS)
DIVERGED = 1e9  # no sound network holds or gives such a number


class Transition(NamedTuple):
    """One decision from each game. Values and rewards are by seat."""

    seat: NDArray[np.int64]
    owners: NDArray[np.int64]
    observation: Tensor
    state: Tensor
    move_features: Tensor
    chosen: NDArray[np.int64]
    log_probabilities: Floats
    learns: NDArray[np.bool_]  # false where an opponent moved
    values: Floats
    rewards: Floats


class SelfPlay:
    def __init__(self, learner: Learner, opponents: Opponents, seed: int, saved: Tensors) -> None:
        """It goes on with the games in `saved`, if that checkpoint holds this process's."""
        self.learner, self.opponents, self.settings = learner, opponents, learner.settings
        settings, own = self.settings, with_prefix(saved, f"rank.{learner.processes.rank}.")
        if own:
            opponents.restore(own, saved)
        self.env, self.runner = seated_in(opponents.lineups, settings.rule_sets(), seed, settings.threads)
        self.games = ReplayableGames(self.env, seed, recording=bool(settings.decisions))
        self.step = self.games.restore(own) if own else self.games.start()
        self._draw_opponents(np.arange(settings.games))
        self.players = (
            self.step.observation[:, OBSERVATION_SLICES["seated"]].sum(1, keepdims=True).astype(int)
        )
        self.rng = np.random.default_rng(seed)
        states = json.loads(own["generators"].tobytes()) if own else ()
        # Where an opponent had one generator for all its seats, the further ones start afresh.
        for rng, state in zip(self._generators(), states, strict=False):
            rng.bit_generator.state = state
        _ = self.step.move_features, self.step.state  # so that any compiling is over before the clock starts

    def tensors(self) -> Tensors:
        """All that this process needs, beside the networks, to go on as if it had never stopped."""
        states = json.dumps([generator.bit_generator.state for generator in self._generators()]).encode()
        own: dict[str, Any] = {
            **self.games.tensors(),
            **self.opponents.tensors(),
            "generators": np.frombuffer(states, np.uint8),
        }
        return {f"rank.{self.learner.processes.rank}.{name}": tensor for name, tensor in own.items()}

    def _generators(self) -> list[np.random.Generator]:
        theirs = (getattr(seated.bot, "rng", None) for seated in bots_in(self.opponents.lineups))
        return [self.rng, *(rng for rng in theirs if isinstance(rng, np.random.Generator))]

    @torch.no_grad()
    def rollout(self) -> list[Minibatch]:
        """Play `settings.steps` decisions in each game. Returns a minibatch for each step, the last first."""
        with self.learner.autocast():
            trajectory = [self._act(self.step) for _ in range(self.settings.steps)]
            last = self.step
            next_values = self._values(last, self._input(last.observation), self._input(last.state))

        # Generalised advantage estimation for every seat at once, since the critic values them all.
        advantages, minibatches = np.zeros_like(next_values), []
        for transition in reversed(trajectory):
            seat, values, rewards = transition.seat, transition.values, transition.rewards
            nonterminal = ~rewards.any(axis=1, keepdims=True)
            advantages = (
                rewards + nonterminal * (next_values + self.settings.gae_lambda * advantages) - values
            )
            next_values = values
            returns = self._tensor(self._rotate(values + advantages, seat))
            samples = self.priority_sample(transition, advantages[np.arange(len(seat)), seat])
            minibatches.append(Minibatch(transition.observation, transition.state, returns, samples))
        return minibatches

    @torch.no_grad()
    def check_networks(self) -> None:
        """Before they are saved over the last good ones."""
        _check_finite(*tensors_of(self.learner.policy, self.learner.critic).values())
        with self.learner.autocast():
            self._evaluate(self.step)

    def _evaluate(self, step: Step) -> tuple[Tensor, Tensor, Tensor, Floats, Floats]:
        """The networks' three inputs, each legal move's log-probability, and each seat's value."""
        observation, state, features = map(self._input, (step.observation, step.state, step.move_features))
        policy, owners = self.learner.policy, self._tensor(step.owners)
        log_probabilities = move_log_probabilities(policy, policy.encode(observation), features, owners)
        outputs = log_probabilities.cpu().numpy(), self._values(step, observation, state)
        _check_finite(*outputs)
        return observation, state, features, *outputs

    def _act(self, step: Step) -> Transition:
        observation, state, features, log_probabilities, values = self._evaluate(step)
        chosen = step.best(log_probabilities + self.rng.gumbel(size=len(step.legal)))  # Gumbel-max sampling
        everyone = np.arange(len(chosen))
        theirs = self.runner.choose(step, everyone)
        actions = np.where(learns := theirs == NO_MOVE, step.legal[chosen], theirs)
        self.runner.show_round_ends(everyone, actions)
        self.step = self.games.step(actions)
        self._draw_opponents(np.flatnonzero(self.step.done))
        return Transition(
            seat=step.seat,
            owners=step.owners,
            observation=observation,
            state=state,
            move_features=features,
            chosen=chosen,
            log_probabilities=log_probabilities,
            learns=learns,
            values=values,
            rewards=self._rewards(self.step),
        )

    def _draw_opponents(self, games: NDArray[np.int64]) -> None:
        """By each match's episode id, so that a resumed run finds the same ones in their seats."""
        keys, episodes = (self.settings.seed, self.learner.processes.rank), self.runner.games.episodes
        self.runner.draw(games.tolist(), lambda game: np.random.default_rng([*keys, episodes[game]]))

    def _rewards(self, step: Step) -> Floats:
        """The env's rewards, which fall evenly from +1 to −1, mapped onto `settings.place_values`."""
        even = np.pad(step.rewards, ((0, 0), (0, len(SEATS) - self.env.players)))
        values = self.settings.place_values
        rewards = np.interp(-even, np.linspace(-1, 1, len(values)), values).astype(np.float32)
        return rewards * even.any(axis=1, keepdims=True)

    def priority_sample(self, transition: Transition, advantage: Floats) -> PolicySamples:
        """Most moves are near certain or change nothing, and their gradient is not worth its cost.

        Priority sampling keeps a fixed number, by the gradient's size, with weights that leave it unbiased.
        """
        advantage = advantage / (advantage.std() + 1e-8)
        log_probability = transition.log_probabilities[transition.chosen]
        gradient_size = (np.abs(advantage) + 0.2) * (1 - np.exp(log_probability)) + 0.02
        importance = gradient_size * transition.learns + 1e-9
        priority, count = importance / (1 - self.rng.random(len(importance))), len(importance)
        ranked = np.argsort(-priority)
        keep = max(round(self.settings.policy_share * count), 1)
        rows, threshold = np.sort(ranked[:keep]), priority[ranked[keep]] if keep < count else 0
        weight = np.maximum(threshold / importance[rows], 1) * transition.learns[rows] / count

        moves = np.flatnonzero(np.isin(transition.owners, rows, kind="table"))
        index = self._tensor(rows)
        return PolicySamples(
            transition.observation.index_select(0, index),
            hidden_ranks(transition.state.index_select(0, index)).float(),
            transition.move_features.index_select(0, self._tensor(moves)),
            self._tensor(np.searchsorted(rows, transition.owners[moves])),
            self._tensor(np.searchsorted(moves, transition.chosen[rows])),
            self._tensor(log_probability[rows]),
            self._tensor(advantage[rows]),
            self._tensor(weight.astype(np.float32)),
        )

    def _values(self, step: Step, observation: Tensor, state: Tensor) -> Floats:
        """By seat, where the critic gives them from the mover on."""
        values = seat_values(self.learner.critic, observation, state, self.learner.seats).cpu().numpy()
        return self._rotate(values, -step.seat)

    def _rotate(self, by_seat: Floats, first: NDArray[np.int64]) -> Floats:
        """Each game's row from seat `first` on. The columns of empty seats stay where they are."""
        seats = np.where(self.players > SEATS, (SEATS + first[:, None]) % self.players, SEATS)
        return np.take_along_axis(by_seat, seats, axis=1)

    def _input(self, array: Floats) -> Tensor:
        return torch.from_numpy(array).to(self.learner.device, self.learner.dtype)

    def _tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.learner.device)


def _check_finite(*arrays: Floats) -> None:
    if not all(np.abs(array).max(initial=0) < DIVERGED for array in arrays):
        raise ValueError(
            "the run has diverged, so it stops with its last good policy and checkpoint; "
            "start a new one with a lower --learning-rate"
        )
