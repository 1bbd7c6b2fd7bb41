"""Paired playouts: a few rival moves are each played out in the true deal, and the better ones gain.

PPO hardly tries a move that the policy thinks unlikely, and that is where most of a strong policy's mistakes
lie. Here the rivals are tried whatever the policy plays, and the luck of the deal cancels between them.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .._support.arrays import Floats, Ints
from ..bots.loading import weights_files
from ..bots.networks.layers import Tensors
from ..bots.networks.modules import ILLEGAL, segment_log_softmax
from ..bots.networks.protocol import CheckedPolicy, Inputs, Samples
from ..bots.search.evaluators.playouts import play_out_rivals
from ..bots.search.reflex.network import plain_reflexes, read_reflex
from ..engine.rewards import place_reward
from .checkpoint import with_prefix
from .learner import Learner
from .networks import networks_from
from .rollout import SelfPlay, Turn, valued

CANDIDATES = 3  # the policy's first choice, and two rivals
NO_CANDIDATE = -1
SOFTENING = 4  # logits are divided by it, since a trained policy is far surer than it should be
REACH = 20  # a rival's logit is at most this far below the best
PLAYOUT_BOT = "expert-v1"  # whose reflex networks play the rounds out


class PlayoutMinibatch(NamedTuple):
    """The decisions of one turn whose candidates did not all end alike."""

    samples: Samples
    candidates: Tensor  # [N, CANDIDATES]: indexes into the legal moves, or NO_CANDIDATE
    rewards: Tensor  # [N, CANDIDATES]
    anchor: Tensor  # [M]: the starting policy's softened log-probabilities

    def losses(self, learner: Learner, progress: float) -> tuple[Tensor, dict[str, Tensor]]:
        """Return the loss, and its parts by name. `progress` is the share of the budget spent."""
        samples = self.samples
        with learner.autocast():
            encoded = learner.policy.encode(samples.inputs)
            logits = learner.policy.logits(encoded, samples.inputs)
            extra = learner.policy.extra_loss(encoded, samples)
        log_probabilities = segment_log_softmax(logits / SOFTENING, samples.owners, len(encoded))

        among_candidates = log_probabilities[self.candidates].masked_fill(self.candidates < 0, ILLEGAL)
        expected_rewards = (among_candidates.softmax(1) * self.rewards).sum(1)
        policy = -(expected_rewards * samples.weight).sum()

        # One playout is a noisy judge, so the policy is held near the one that it began as.
        divergences = self.anchor.exp() * (self.anchor - log_probabilities)
        divergence = (divergences * samples.weight[samples.owners]).sum()
        anchor_weight = learner.settings.anchor * (1 - progress)

        parts = {"policy": policy, "extra": extra, "divergence": divergence}
        return policy + anchor_weight * divergence + extra, parts


class PairedPlayouts:
    """Makes minibatches of paired playouts from the games."""

    def __init__(self, games: SelfPlay, saved: Tensors) -> None:
        """Take the starting policy from `saved`: a checkpoint's copy of it, or a new run's own weights."""
        self.games = games
        self.learner = games.learner
        self.settings = settings = games.settings
        start = {name: tensor for name, tensor in saved.items() if name.startswith("policy.")}
        self._start = with_prefix(saved, "anchor.") or start
        self._anchor: CheckedPolicy = networks_from(settings, {**saved, **self._start})[0]
        self._anchor.module.to(self.learner.device)

        rule_sets = settings.rule_sets()
        self._tables = list(dict.fromkeys(rule_sets))
        self._table_of = np.resize([self._tables.index(rules) for rules in rule_sets], settings.games)
        uecda, everyday = map(read_reflex, weights_files(PLAYOUT_BOT)[-2:])
        self._reflexes = [
            plain_reflexes((uecda if rules.uecda else everyday).embeddings, rules) for rules in self._tables
        ]

    @torch.no_grad()
    def rollout(self) -> list[PlayoutMinibatch]:
        """Play `settings.steps` decisions in each game, and return a minibatch for each."""
        return [self._play() for _ in range(self.settings.steps)]

    def tensors(self) -> Tensors:
        """Return what a checkpoint must keep beside the networks: the starting policy."""
        return {f"anchor.{name}": tensor for name, tensor in self._start.items()}

    def check_networks(self) -> None:
        """Check that the policy still gives sound numbers, before it replaces the last good one."""
        self.games.evaluate()

    def _play(self) -> PlayoutMinibatch:
        states = self.games.runner.games.rows.copy()
        turn = self.games.play_turn()
        candidates = self._candidates(turn)
        rewards = self._rewards(states, turn, candidates)
        teaches = (rewards != rewards[:, :1]).any(axis=1)
        # Every rank must take every step, so a turn that teaches nothing keeps one decision, of no weight.
        games = np.flatnonzero(teaches) if teaches.any() else np.zeros(1, np.int64)
        candidates, rewards = candidates[games], rewards[games]

        advantage = rewards[:, 0] - rewards.mean(axis=1, where=candidates != NO_CANDIDATE)
        judged = turn._replace(chosen=turn.step.best(turn.log_probabilities))
        samples, moves = self.games.samples(judged, games, advantage, teaches[games] / len(games))
        indexes = np.where(candidates == NO_CANDIDATE, NO_CANDIDATE, np.searchsorted(moves, candidates))
        on_device = self.learner.on_device
        return PlayoutMinibatch(
            samples, on_device(indexes), on_device(rewards), self._anchored(samples.inputs)
        )

    def _candidates(self, turn: Turn) -> Ints:
        """Return [N, CANDIDATES] indexes into the legal moves: the best, and rivals drawn by their logits."""
        step, log_probabilities = turn.step, turn.log_probabilities
        best = step.best(log_probabilities)
        is_rival = log_probabilities >= log_probabilities[best][step.owners] - REACH
        is_rival &= turn.learns[step.owners]
        is_rival[best] = False
        draws = log_probabilities / SOFTENING + self.games.rng.gumbel(size=len(step.legal))
        candidates = [best]
        for _ in range(CANDIDATES - 1):
            rival = step.best(np.where(is_rival, draws, -np.inf))
            candidates.append(np.where(is_rival[rival], rival, NO_CANDIDATE))
            is_rival[rival] = False
        return np.stack(candidates, axis=1)

    def _rewards(self, states: Ints, turn: Turn, candidates: Ints) -> Floats:
        """Return the mover's reward after each candidate. A missing one gets the first choice's."""
        rewards = np.zeros(candidates.shape, np.float32)
        counts = (candidates != NO_CANDIDATE).sum(axis=1)
        for table, (rules, reflexes) in enumerate(zip(self._tables, self._reflexes, strict=True)):
            for count in range(2, CANDIDATES + 1):
                if len(games := np.flatnonzero((self._table_of == table) & (counts == count))):
                    actions = turn.step.legal[candidates[games, :count]]
                    places = play_out_rivals(states[games], actions, reflexes, self.games.rng)
                    found = valued(place_reward(places, rules.players), self.settings.place_values)
                    rewards[games] = found[:, :1]
                    rewards[games, :count] = found
        return rewards

    def _anchored(self, inputs: Inputs) -> Tensor:
        with self.learner.autocast():
            logits = self._anchor.logits(self._anchor.encode(inputs), inputs)
        return segment_log_softmax(logits / SOFTENING, inputs.owners, len(inputs.observation))
