"""Torch modules on their way to and from a weights file."""

import copy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..._support.files import StrPath
from .files import read_tensors, write_tensors
from .layers import Tensors
from .modules import Critic, Policy
from .protocol import CheckedCritic, CheckedPolicy, build
from .rehearsal import check_repeatable, score_alike


def tensors_of(policy: nn.Module, critic: nn.Module | None = None) -> Tensors:
    """Return copies of the modules' weights and buffers, under the names that a file gives them."""
    modules = {"policy": policy} if critic is None else {"policy": policy, "critic": critic}
    tensors = {}
    for part, module in modules.items():
        for name, tensor in module.state_dict().items():
            if not isinstance(tensor, Tensor):
                raise ValueError(f"the {part}'s state_dict may hold only tensors, and {name} is none")
            stored = tensor.float() if tensor.is_floating_point() else tensor
            tensors[f"{part}.{name}"] = stored.cpu().numpy().copy()
    return tensors


def save_policy(
    path: StrPath, policy: nn.Module, critic: Critic | None = None, *, network: str | None = None
) -> None:
    """Write a weights file, which `load_bot`, the arena and the table take.

    Args:
        path: The `.safetensors` file to write.
        policy: A stock `Policy`, or a network of your own.
        critic: A stock `Critic` to keep beside it.
        network: For a network of your own, the `module:Class` that builds it with no arguments.
            The file then sits down as `module:Class@FILE`.

    Raises:
        ValueError: If the file would not play as `policy` does, or a weight is not finite.
        OSError: If the file cannot be written.
    """
    difference = _difference_from(Policy, policy) if network is None else ""
    if difference:
        raise ValueError(
            f"this is not the stock Policy, which the file would load as: {difference}. "
            'Give its class as network="module:Class", and seat it as module:Class@FILE'
        )
    difference = "" if critic is None else _difference_from(Critic, critic)
    if difference:
        raise ValueError(f"this is not the stock Critic, which the file would load as: {difference}")
    tensors = tensors_of(policy, critic)
    if network is not None:
        _check_rebuilt(policy, network, tensors)
    write_tensors(path, tensors, network=network)


def load_network(factory: str, path: Path) -> CheckedPolicy:
    """Build `module:Class`, and give it the policy's weights from a file."""
    tensors, _ = read_tensors(path)
    network = rebuilt(factory, tensors, path)
    check_repeatable(factory, network.score, network.history)
    return network


def load_own_critic(factory: str, path: Path) -> nn.Module:
    """Build `module:Class`, and give it the critic's weights from a file."""
    tensors, _ = read_tensors(path)
    with torch.random.fork_rng(devices=[]):
        critic = CheckedCritic(build(factory), factory)
    critic.load(tensors, "critic", path)
    return critic.module.eval()


def rebuilt(factory: str, tensors: Tensors, source: object) -> CheckedPolicy:
    """Return a new network in eval mode, with these weights. `source` names them in an error."""
    with torch.random.fork_rng(devices=[]):  # which leaves the caller's generator as it was
        network = CheckedPolicy(build(factory), factory)
    network.load(tensors, "policy", source)
    network.module.eval()
    return network


def on_the_cpu(policy: Any) -> CheckedPolicy:
    """Return a float32 copy of a network in eval mode, which leaves the caller's own as it was."""
    name = type(policy).__name__
    module = CheckedPolicy(policy, name).module
    return CheckedPolicy(copy.deepcopy(module).to("cpu", torch.float32).eval(), name)


def _check_rebuilt(policy: nn.Module, factory: str, tensors: Tensors) -> None:
    """Check that the class, built with no arguments and given the weights, plays as the module does."""
    given = on_the_cpu(policy)
    again = rebuilt(factory, tensors, given.name)
    check_repeatable(given.name, given.score, given.history)
    reads_alike = (again.history, again.across_rounds) == (given.history, given.across_rounds)
    if not (reads_alike and score_alike(given.score, again.score, given.history)):
        raise ValueError(
            f"{factory}, built with no arguments, plays otherwise with these weights than the network does. "
            "Name a class or function that builds it exactly"
        )


def _difference_from(stock: type[Policy] | type[Critic], module: object) -> str:
    """Say how a module may compute otherwise than the stock class with its weights, or "" if it cannot."""
    if not isinstance(module, stock):
        return f"it is a {type(module).__name__}"
    for name in stock.COMPUTING:
        if name in vars(module) or getattr(type(module), name) is not getattr(stock, name):
            return f"it has its own {name}"
    layers = dict(module.named_children())
    for name in sorted({*layers, *stock.LAYERS}):
        if name not in stock.LAYERS or type(layers.get(name)) is not nn.Linear:
            return f"its layer {name} is missing, new or of another kind"
    weights = {f"{name}.{kind}" for name in stock.LAYERS for kind in ("weight", "bias")}
    if others := weights ^ module.state_dict().keys():
        return f"its tensor {min(others)} is missing or new"
    if any(part._forward_hooks or part._forward_pre_hooks for part in module.modules()):  # noqa: SLF001
        return "it has a forward hook"
    return ""
