"""The networks that are being trained, and PPO's update of them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from daifugo_env import OBSERVATION_SLICES
from daifugo_env.bots import weights_files
from daifugo_env.bots.modules import Critic, Policy, tensors_of
from daifugo_env.bots.networks.files import Tensors, read_weights

from .checkpoint import with_prefix
from .muon import Muon
from .ranks import Ranks
from .settings import Settings


class Choices(NamedTuple):
    """What the policy learns from: some decisions, with their moves and how they turned out."""

    observation: Tensor
    held: Tensor  # by the opponents, as `hidden_ranks` counts it
    move_features: Tensor
    owners: Tensor
    chosen: Tensor  # indexes into the legal moves
    log_probability: Tensor
    advantage: Tensor
    weight: Tensor  # makes up for the decisions that were left out


class Minibatch(NamedTuple):
    """One decision from each game. The critic learns from them all."""

    observation: Tensor
    state: Tensor
    returns: Tensor  # for each seat from the mover on
    choices: Choices


def padded(move_features: Tensor, like: Tensor) -> Tensor:
    """Torch builds a CPU kernel for each new shape, at several milliseconds each, so keep the shapes few."""
    moves, size = move_features.shape
    rows = like.new_empty(moves + -moves % 512, size)
    rows[:moves], rows[moves:] = move_features, 0
    return rows


def move_log_probabilities(policy: Policy, encoded: Tensor, features: Tensor, owners: Tensor) -> Tensor:
    """`features` are `padded`."""
    filled = nn.functional.pad(owners, (0, len(features) - len(owners)))
    return log_softmax_by(
        policy.logits(encoded, features, filled)[: len(owners)].float(), owners, len(encoded)
    )


def log_softmax_by(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """A softmax over the moves of each of `count` positions."""
    tops = logits.new_empty(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - tops[owners]
    return shifted - logits.new_zeros(count).index_add(0, owners, shifted.exp()).log().index_select(0, owners)


def first_weights(settings: Settings) -> Tensors:
    torch.manual_seed(settings.seed)
    fresh = tensors_of(Policy(settings.width, settings.head), Critic(settings.width))
    if settings.start_from is None:
        return fresh
    if not (files := weights_files(settings.start_from)):
        raise ValueError(f"--start-from needs a bot with a network, and {settings.start_from} has none")
    return {**fresh, **read_weights(files[:2][-1 if all(rules.uecda for rules in settings.tables()) else 0])}


class Learner:
    def __init__(self, settings: Settings, ranks: Ranks, tensors: Tensors) -> None:
        self.settings, self.ranks, self.device = settings, ranks, ranks.device
        self.dtype = _number_type(settings.precision, self.device)
        self.policy = Policy.from_tensors(tensors).to(self.device)
        self.critic = Critic.from_tensors(tensors).to(self.device)
        self.parameters = [*self.policy.parameters(), *self.critic.parameters()]
        self.optimizer = Muon(self.parameters, self.dtype)
        self.optimizer.restore(with_prefix(tensors, "optimizer."))

    def tensors(self) -> Tensors:
        """The weights and the optimiser's state, which `Learner` takes back."""
        state = {f"optimizer.{name}": tensor for name, tensor in self.optimizer.tensors().items()}
        return {**tensors_of(self.policy, self.critic), **state}

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def learn(self, minibatches: list[Minibatch], progress: float) -> dict[str, float]:
        """One pass. `progress` is the share of the budget that is spent."""
        settings = self.settings
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * progress
        totals: dict[str, Tensor] = {}
        for minibatch in minibatches:
            losses = self._losses(minibatch)
            loss = losses["policy"] - entropy_weight * losses["entropy"]
            loss = loss + losses["value"] + settings.belief_weight * losses["belief"]
            gradients = self.ranks.average(torch.autograd.grad(loss, self.parameters))
            self.optimizer.step(gradients, settings.learning_rate * (1 - progress))
            totals = {name: totals.get(name, 0) + value.detach() for name, value in losses.items()}
        return {name: total.item() / len(minibatches) for name, total in totals.items()}

    def _losses(self, batch: Minibatch) -> dict[str, Tensor]:
        observation, held, features, owners, chosen, log_probability, advantage, weight = batch.choices
        with self.autocast():
            encoded = self.policy.encode(observation)
            log_probabilities = move_log_probabilities(self.policy, encoded, features, owners)
            believed = self.policy.beliefs(encoded).float().log_softmax(1)
            values = self.critic(batch.observation, batch.state).float()
        change = log_probabilities.index_select(0, chosen) - log_probability
        ratio, clip = change.clamp(max=5).exp(), self.settings.clip
        gain = torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
        seated = batch.observation[:, OBSERVATION_SLICES["seated"]].float()
        return {
            "policy": -(gain * weight).sum(),
            "entropy": -(log_probabilities.exp() * log_probabilities * weight[owners]).sum(),
            "value": ((values - batch.returns).square() * seated).sum() / seated.sum(),
            "belief": -(held * believed).sum() / held.sum().clamp(min=1),
            "divergence": ((ratio - 1 - change) * weight).sum(),
        }


def _number_type(precision: str, device: torch.device) -> torch.dtype:
    if precision == "auto":
        on_cpu = torch.cpu._is_avx512_bf16_supported  # noqa: SLF001
        native = torch.cuda.is_bf16_supported() if device.type == "cuda" else on_cpu()
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32
