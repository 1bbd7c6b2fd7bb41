"""The optimiser: Muon for the hidden layers' matrices, Adam for the rest.

`torch.optim.Muon` always works in bfloat16, which is many times slower on a CPU that lacks it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from ..bots.networks.layers import Tensors

MOMENTUM, WEIGHT_DECAY = 0.9, 0.01
NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Keller Jordan's coefficients


class Muon:
    """`step(gradients, learning_rate)` updates the parameters. `dtype` is for the orthogonalisation."""

    def __init__(self, parameters: Sequence[Tensor], dtype: torch.dtype = torch.float32) -> None:
        self.parameters, self.dtype = parameters, dtype
        self.momenta = {
            index: torch.zeros_like(parameter)
            for index, parameter in enumerate(parameters)
            if parameter.ndim == 2 and len(parameter) >= 16
        }
        rest = [parameter for index, parameter in enumerate(parameters) if index not in self.momenta]
        self.adam = torch.optim.Adam(rest, fused=True)

    @torch.no_grad()
    def step(self, gradients: Sequence[Tensor], learning_rate: float) -> None:
        for index, (parameter, gradient) in enumerate(zip(self.parameters, gradients, strict=True)):
            if index not in self.momenta:
                parameter.grad = gradient.contiguous()
                continue
            nesterov = gradient.lerp(self.momenta[index].lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            size = 0.2 * max(parameter.shape) ** 0.5  # about that of Adam's steps
            parameter.mul_(1 - learning_rate * WEIGHT_DECAY)
            parameter.sub_(_orthogonal(nesterov, self.dtype), alpha=learning_rate * size)
        self.adam.param_groups[0]["lr"] = learning_rate
        self.adam.step()

    def tensors(self) -> Tensors:
        state = {f"momentum.{index}": momentum for index, momentum in self.momenta.items()}
        for index, moments in self.adam.state_dict()["state"].items():
            state |= {f"{name}.{index}": moment for name, moment in moments.items()}
        return {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}

    def restore(self, tensors: Tensors) -> None:
        adam = self.adam.state_dict()
        for key, tensor in tensors.items():
            name, index = key.split(".")
            if name == "momentum":
                self.momenta[int(index)].copy_(torch.tensor(tensor))
            else:
                adam["state"].setdefault(int(index), {})[name] = torch.tensor(tensor)
        self.adam.load_state_dict(adam)


def _orthogonal(matrix: Tensor, dtype: torch.dtype) -> Tensor:
    """The same directions, with every singular value near 1."""
    tall = len(matrix) > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    # A dead unit's momentum decays into denormal numbers, with which a CPU multiplies many times slower.
    wide = torch.nn.functional.hardshrink(wide, 1e-10).to(dtype)
    first, third, fifth = NEWTON_SCHULZ
    for _ in range(4):
        square = wide @ wide.T
        wide = torch.addmm(
            wide, torch.addmm(square, square, square, beta=third, alpha=fifth), wide, beta=first
        )
    return wide.T if tall else wide
