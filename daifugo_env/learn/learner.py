"""The networks that are being trained, and PPO's update of them."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..bots import weights_files
from ..bots.networks.files import read_weights
from ..bots.networks.layers import Tensors
from ..bots.networks.modules import Critic, Policy, tensors_of
from ..encoding.moves import MOVE_SLICES
from ..encoding.observation import OBSERVATION_SLICES
from .checkpoint import with_prefix
from .distributed import Processes
from .muon import Muon
from .passes import move_log_probabilities, seat_values
from .settings import Settings

# What is played, and the cards that it leaves, which are all that tells one pick from another.
PLAIN_FEATURES = "kind length jokers_spent rank strength names held jokers cards spade_three".split()  # noqa: SIM905


class PolicySamples(NamedTuple):
    """What the policy learns from: some decisions, with their moves and how they turned out."""

    observation: Tensor
    hidden_cards: Tensor  # by the opponents, as `hidden_ranks` counts it
    move_features: Tensor
    owners: Tensor
    chosen: Tensor  # indexes into the legal moves
    log_probability: Tensor
    advantage: Tensor
    weight: Tensor  # the importance weight, for the decisions that sampling left out


class Minibatch(NamedTuple):
    """One decision from each game. The critic learns from them all."""

    observation: Tensor
    state: Tensor
    returns: Tensor  # for each seat from the mover on
    samples: PolicySamples


def initial_weights(settings: Settings) -> Tensors:
    torch.manual_seed(settings.seed)
    rule_sets = settings.rule_sets()
    fresh = tensors_of(Policy(settings.width, settings.head), Critic(settings.width))
    if settings.start_from is None:
        return fresh
    if not (files := weights_files(settings.start_from)):
        raise ValueError(f"--start-from needs a bot with a network, and {settings.start_from} has none")
    # A bot's second file, where it has one, is its policy for UECda's rules.
    only_uecda = all(rules.uecda for rules in rule_sets)
    return {**fresh, **read_weights(files[1] if only_uecda and len(files) > 1 else files[0])}


class Learner:
    def __init__(self, settings: Settings, processes: Processes, tensors: Tensors) -> None:
        self.settings, self.processes, self.device = settings, processes, processes.device
        self.dtype = _dtype_for(settings.precision, self.device)
        self.seats = max(rules.players for rules in settings.rule_sets())
        self.policy = Policy.from_tensors(tensors).to(self.device)
        self.critic = Critic.from_tensors(tensors).to(self.device)
        self.policy.checks_range = False  # its inputs come straight from the env
        if settings.move_features == "plain":
            _keep_plain_features(self.policy)
        self.parameters = [*self.policy.parameters(), *self.critic.parameters()]
        self.optimizer = Muon(self.parameters, self.dtype)
        self.optimizer.restore(with_prefix(tensors, "optimizer."))

    def tensors(self) -> Tensors:
        """The weights and the optimiser's state, which `Learner` takes back."""
        state = {f"optimizer.{name}": tensor for name, tensor in self.optimizer.tensors().items()}
        return {**tensors_of(self.policy, self.critic), **state}

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)

    def update(self, minibatches: list[Minibatch], progress: float) -> dict[str, float]:
        """One PPO epoch, which returns the mean losses. `progress` is the share of the budget spent."""
        settings = self.settings
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * progress
        totals: dict[str, Tensor] = {}
        for minibatch in minibatches:
            losses = self._losses(minibatch)
            loss = losses["policy"] - entropy_weight * losses["entropy"]
            loss = loss + losses["value"] + settings.belief_weight * losses["belief"]
            gradients = self.processes.mean(torch.autograd.grad(loss, self.parameters))
            self.optimizer.step(gradients, settings.learning_rate * (1 - progress))
            totals = {name: totals.get(name, 0) + value.detach() for name, value in losses.items()}
        return {name: total.item() / len(minibatches) for name, total in totals.items()}

    def _losses(self, batch: Minibatch) -> dict[str, Tensor]:
        observation, hidden_cards, features, owners, chosen, log_probability, advantage, weight = (
            batch.samples
        )
        with self.autocast():
            encoded = self.policy.encode(observation)
            log_probabilities = move_log_probabilities(self.policy, encoded, features, owners)
            beliefs = self.policy.beliefs(encoded).float().log_softmax(1)
            values = seat_values(self.critic, batch.observation, batch.state, self.seats)
        log_ratio = log_probabilities.index_select(0, chosen) - log_probability
        ratio, clip = log_ratio.clamp(max=5).exp(), self.settings.clip
        surrogate = torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage)
        seated = batch.observation[:, OBSERVATION_SLICES["seated"]].float()
        return {
            "policy": -(surrogate * weight).sum(),
            "entropy": -(log_probabilities.exp() * log_probabilities * weight[owners]).sum(),
            "value": ((values - batch.returns).square() * seated).sum() / seated.sum(),
            "belief": -(hidden_cards * beliefs).sum() / hidden_cards.sum().clamp(min=1),
            "divergence": ((ratio - 1 - log_ratio) * weight).sum(),
        }


def _keep_plain_features(policy: Policy) -> None:
    """The weights of the others are 0 and stay so, which leaves a weights file like any other."""
    weight = policy.move.weight
    kept = weight.new_zeros(weight.shape[1])
    for name in PLAIN_FEATURES:
        kept[MOVE_SLICES[name]] = 1
    weight.detach().mul_(kept)
    weight.register_hook(lambda gradient: gradient * kept)


def _dtype_for(precision: str, device: torch.device) -> torch.dtype:
    if precision == "auto":
        if device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()  # noqa: SLF001
        return torch.bfloat16 if native else torch.float32
    return torch.bfloat16 if precision == "bfloat16" else torch.float32
