"""The networks that are being trained, on their device, and the step that updates them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Protocol

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from ..bots.networks.layers import Tensors
from ..bots.networks.module_files import tensors_of
from ..bots.networks.modules import Policy
from .checkpoint import with_prefix
from .distributed import Processes
from .muon import Muon
from .networks import keep_plain_features, networks_from
from .settings import Settings

DIVERGED = 1e9  # no sound network holds or gives such a number
_EMBEDDINGS = (nn.Embedding, nn.EmbeddingBag)


class Minibatch(Protocol):
    """The data of one step of the optimiser."""

    def losses(self, learner: "Learner", progress: float) -> tuple[Tensor, dict[str, Tensor]]:
        """Return the loss to minimise, and its parts by name. `progress` is the share of the budget spent."""


class Learner:
    """The policy, the critic and their optimiser. The networks are in eval mode except during an update."""

    def __init__(self, settings: Settings, processes: Processes, tensors: Tensors) -> None:
        self.settings = settings
        self.processes = processes
        self.device = processes.device
        self.dtype = _dtype_for(settings, self.device)
        self.policy, self.critic = networks_from(settings, tensors)
        self._modules = nn.ModuleDict({"policy": self.policy.module, "critic": self.critic.module})
        self._modules.to(self.device)
        if settings.move_features == "plain":
            assert isinstance(self.policy.module, Policy)
            keep_plain_features(self.policy.module)
        trained = {name: each for name, each in self._modules.named_parameters() if each.requires_grad}
        self._names = list(trained)
        self.parameters = list(trained.values())
        tables = [each.weight for each in self._modules.modules() if isinstance(each, _EMBEDDINGS)]
        self.optimizer = Muon(self.parameters, self.dtype, embeddings=tables)
        self.optimizer.restore(with_prefix(tensors, "optimizer."), self._names)

    def tensors(self) -> Tensors:
        """Return the weights and the optimiser's state, which `Learner` takes back."""
        state = {f"optimizer.{name}": each for name, each in self.optimizer.tensors(self._names).items()}
        return {**tensors_of(self.policy.module, self.critic.module), **state}

    def autocast(self) -> AbstractContextManager[object]:
        """Return the context in which the networks compute at the run's precision."""
        if self.dtype == torch.float32:
            return nullcontext()
        return torch.autocast(self.device.type, self.dtype)

    def on_device(self, array: NDArray[Any], dtype: torch.dtype | None = None) -> Tensor:
        """Return an array as a tensor where the networks are."""
        return torch.from_numpy(array).to(self.device, dtype)

    def update(self, minibatches: Sequence[Minibatch], progress: float) -> dict[str, float]:
        """Take one step on each minibatch, and return the mean of each part of the loss.

        `progress` is the share of the budget that is spent. The learning rate falls to 0 as it nears 1.
        """
        learning_rate = self.settings.learning_rate * (1 - progress)
        totals: dict[str, Tensor] = {}
        self._modules.train()
        for minibatch in minibatches:
            loss, parts = minibatch.losses(self, progress)
            gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
            dense = [gradient.to_dense() if gradient.is_sparse else gradient for gradient in gradients]
            self.optimizer.step(self.processes.mean(dense), learning_rate)
            totals = {name: totals.get(name, 0) + part.detach() for name, part in parts.items()}
        self._modules.eval()
        return {name: total.item() / len(minibatches) for name, total in totals.items()}


@torch.no_grad()
def check_not_diverged(*tensors: Tensor) -> None:
    """Raise a `ValueError`, which stops the run, if any of these weights or results is huge or NaN."""
    if not all(tensor.abs().max() < DIVERGED for tensor in tensors if tensor.numel()):
        raise ValueError(
            "the run has diverged, so it stops with its last good policy and checkpoint; "
            "start a new one with a lower --learning-rate"
        )


def _dtype_for(settings: Settings, device: torch.device) -> torch.dtype:
    """Return the precision to compute in. A user's own module gets bfloat16 only if they ask for it."""
    if settings.precision != "auto":
        return torch.bfloat16 if settings.precision == "bfloat16" else torch.float32
    if settings.network or settings.critic:
        return torch.float32
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()  # noqa: SLF001
    return torch.bfloat16 if native else torch.float32
