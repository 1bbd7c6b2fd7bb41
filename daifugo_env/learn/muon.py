"""The optimiser: Muon for the hidden layers' matrices, Adam for the rest.

`torch.optim.Muon` always works in bfloat16, which is many times slower on a CPU that lacks it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..bots.networks.layers import Tensors

MOMENTUM = 0.9
WEIGHT_DECAY = 0.01
FEWEST_ROWS = 16  # a matrix with fewer rows is an output layer, which Adam updates
ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients


class Muon:
    """An optimiser that updates matrices by orthogonalised momentum, and the other parameters by Adam.

    A matrix of fewer than 16 rows is taken for an output layer, and is left to Adam.

    Args:
        parameters: The tensors to train.
        dtype: The precision of the orthogonalisation.
        embeddings: Those of the parameters that are lookup tables. Adam suits them better, and gets them.

    Example:
        >>> layer = torch.nn.Linear(16, 16)
        >>> parameters = list(layer.parameters())
        >>> optimizer = Muon(parameters)
        >>> before = layer(torch.ones(16)).sum()
        >>> optimizer.step(torch.autograd.grad(before, parameters), learning_rate=0.01)
        >>> bool(layer(torch.ones(16)).sum() < before)
        True
    """

    def __init__(
        self,
        parameters: Sequence[Tensor],
        dtype: torch.dtype = torch.float32,
        *,
        embeddings: Sequence[Tensor] = (),
    ) -> None:
        self.parameters = parameters
        self.dtype = dtype
        tables = set(map(id, embeddings))
        # Both go by a parameter's index: the momentum of each that Muon updates, and those left to Adam.
        self.momenta = {
            index: torch.zeros_like(parameter)
            for index, parameter in enumerate(parameters)
            if parameter.ndim == 2 and len(parameter) >= FEWEST_ROWS and id(parameter) not in tables
        }
        self._rest = [index for index in range(len(parameters)) if index not in self.momenta]
        # They are given as a group, since Adam refuses a bare list that is empty.
        self.adam = torch.optim.Adam([{"params": [parameters[index] for index in self._rest]}], fused=True)

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], learning_rate: float) -> None:
        """Update the parameters in place.

        Args:
            gradients: A gradient for each parameter, in the same order and of the same shape.
            learning_rate: The learning rate for this step.
        """
        for index, (parameter, gradient) in enumerate(zip(self.parameters, gradients, strict=True)):
            if index not in self.momenta:
                parameter.grad = gradient.contiguous()
                continue
            momentum = self.momenta[index].lerp_(gradient, 1 - MOMENTUM)
            nesterov = gradient.lerp(momentum, MOMENTUM)
            size = 0.2 * max(parameter.shape) ** 0.5  # which makes the step about as large as Adam's
            parameter.mul_(1 - learning_rate * WEIGHT_DECAY)
            parameter.sub_(_orthogonal(nesterov, self.dtype), alpha=learning_rate * size)
        self.adam.param_groups[0]["lr"] = learning_rate
        self.adam.step()

    def tensors(self, names: Sequence[str]) -> Tensors:
        """Return a copy of the optimiser's state, for a checkpoint.

        Args:
            names: A name for each parameter, in their order.

        Returns:
            NumPy arrays, keyed by those names, so that the parameters' order may change before `restore`.
        """
        state = {f"momentum.{names[index]}": momentum for index, momentum in self.momenta.items()}
        for place, moments in self.adam.state_dict()["state"].items():
            name = names[self._rest[place]]
            state |= {f"{kind}.{name}": moment for kind, moment in moments.items()}
        return {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}

    def restore(self, tensors: Tensors, names: Sequence[str]) -> None:
        """Load a state that the method `tensors` returned.

        Args:
            tensors: That state. A parameter that it does not name starts afresh.
            names: A name for each parameter, in their order.
        """
        for index, momentum in self.momenta.items():
            key = f"momentum.{names[index]}"
            if key in tensors:
                momentum.copy_(torch.tensor(tensors[key]))
        adam = self.adam.state_dict()
        for place, index in enumerate(self._rest):
            keys = {kind: f"{kind}.{names[index]}" for kind in ADAM_STATE}
            if all(key in tensors for key in keys.values()):
                adam["state"][place] = {kind: torch.tensor(tensors[key]) for kind, key in keys.items()}
        self.adam.load_state_dict(adam)


def _orthogonal(matrix: Tensor, dtype: torch.dtype) -> Tensor:
    """Return a matrix with the same singular vectors, and with every singular value near 1."""
    tall = len(matrix) > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    # A dead unit's momentum decays into denormal numbers, with which a CPU multiplies many times slower.
    wide = torch.nn.functional.hardshrink(wide, 1e-10).to(dtype)
    first, third, fifth = NEWTON_SCHULZ
    for _ in range(4):
        # With S = W @ W.T, each iteration sets W to first * W + (third * S + fifth * S @ S) @ W.
        square = wide @ wide.T
        polynomial = torch.addmm(square, square, square, beta=third, alpha=fifth)
        wide = torch.addmm(wide, polynomial, wide, beta=first)
    return wide.T if tall else wide
