"""How a Torch network is called, whoever wrote it. docs/networks.md states the same for users.

Every call checks its result, so that a fault is told by the method and the shape, and is not broadcast away.
"""

import traceback
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..._support.arguments import check_version
from ..._support.arrays import Floats
from ...core.rules import MAX_PLAYERS
from ...encoding.decisions import Decisions
from ...encoding.history import as_across_rounds, as_history
from ..base import BatchBot
from ..factories import import_factory
from .layers import Tensors

CPU = torch.device("cpu")


class Inputs(NamedTuple):
    """What a network reads of N positions and their M legal moves."""

    observation: Tensor
    history: Tensor | None
    move_features: Tensor
    owners: Tensor


class Samples(NamedTuple):
    """The N decisions of one update, with their M legal moves, as `extra_loss` gets them.

    Attributes:
        observation: [N, OBSERVATION_SIZE].
        history: [N, turns, 8] of int64, or None for a network that reads none.
        state: [N, 654], with every hand: a target for a side task, never an input of the policy.
        move_features: [M, MOVE_SIZE].
        owners: [M], each move's decision.
        chosen: [N], the move that was made, as an index into the M.
        advantage: [N], how much better than expected it turned out.
        weight: [N], each decision's weight in the policy's loss. It is 0 where an opponent moved.
    """

    observation: Tensor
    history: Tensor | None
    state: Tensor
    move_features: Tensor
    owners: Tensor
    chosen: Tensor
    advantage: Tensor
    weight: Tensor

    @property
    def inputs(self) -> Inputs:
        """The part that the policy may read."""
        return Inputs(self.observation, self.history, self.move_features, self.owners)


class Checked:
    """A Torch module, and the name by which its faults are told."""

    def __init__(self, module: Any, name: str) -> None:
        if not isinstance(module, nn.Module):
            raise ValueError(f"{name} must be a torch.nn.Module, not a {type(module).__name__}")
        self.module = module
        self.name = name

    def load(self, tensors: Tensors, part: str, source: object) -> None:
        """Take the weights of "policy" or "critic". `source` says where they come from, in an error."""
        prefix = f"{part}."
        weights = {
            name.removeprefix(prefix): torch.tensor(array)
            for name, array in tensors.items()
            if name.startswith(prefix)
        }
        try:
            self.module.load_state_dict(weights)
        except RuntimeError as error:
            cause = " ".join(str(error).partition("\n")[2].split())
            raise ValueError(f"the weights of {source} do not fit {self.name}: {cause:.300}") from None

    def _call(self, signature: str, method: Callable[..., Any], *arguments: object) -> Any:
        """Call the user's method, and turn any failure into a ValueError that says where it arose."""
        try:
            return method(*arguments)
        except Exception as error:  # the user's code, which may raise anything
            cause = f"{type(error).__name__}: {error}{_where(error)}"
            raise ValueError(f"{self.name} failed in {signature}: {cause}") from error

    def _wrong(self, signature: str, wanted: str, result: object) -> ValueError:
        """Return the error for a method whose result is not what is `wanted`."""
        found = f"a {type(result).__name__}"
        if isinstance(result, Tensor):
            found = f"{result.dtype} of shape {list(result.shape)}"
        return ValueError(f"{self.name}: {signature} must return {wanted}, not {found}")


class CheckedPolicy(Checked):
    """A module with `encode` and `logits`, and perhaps `history` and `extra_loss`."""

    def __init__(self, module: Any, name: str) -> None:
        super().__init__(module, name)
        for method in ("encode", "logits"):
            if not callable(getattr(module, method, None)):
                raise ValueError(f"{name} has no method {method}, which every network needs")
        try:
            check_version(getattr(module, "version", None))
            self.history = as_history(getattr(module, "history", None))
            self.across_rounds = as_across_rounds(getattr(module, "across_rounds", False), self.history)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        self._module: Any = module

    def inputs_of(
        self, decisions: Decisions, device: torch.device = CPU, dtype: torch.dtype = torch.float32
    ) -> Inputs:
        """Return the decisions' arrays as the tensors that this network reads."""
        history = None
        if self.history:
            if decisions.history is None or decisions.history.shape[1] < self.history:
                raise ValueError(f"{self.name} needs decisions with a history of {self.history} turns")
            history = _tensor(decisions.history[:, -self.history :]).to(device).long()
        return Inputs(
            _tensor(decisions.observation).to(device, dtype),
            history,
            _tensor(decisions.move_features).to(device, dtype),
            _tensor(decisions.owners).to(device),
        )

    def encode(self, inputs: Inputs) -> Tensor:
        """Return the network's own encoding of each position."""
        signature = "encode(observation, history)" if self.history else "encode(observation)"
        turns = [inputs.history] if self.history else []
        encoded = self._call(signature, self._module.encode, inputs.observation, *turns)
        if not isinstance(encoded, Tensor) or encoded.shape[:1] != inputs.observation.shape[:1]:
            raise self._wrong(
                signature, f"[{len(inputs.observation)}, ...], a row for each position", encoded
            )
        return encoded

    def logits(self, encoded: Tensor, inputs: Inputs) -> Tensor:
        """Return a float32 logit for each legal move."""
        signature = "logits(encoded, move_features, owners)"
        logits = self._call(signature, self._module.logits, encoded, inputs.move_features, inputs.owners)
        if not _is_real(logits) or logits.shape != inputs.owners.shape:
            raise self._wrong(signature, f"[{len(inputs.owners)}], a float for each legal move", logits)
        return logits.float()

    def extra_loss(self, encoded: Tensor, samples: Samples) -> Tensor:
        """Return what the network adds to the trainer's loss, which is 0 if it has no `extra_loss`."""
        signature = "extra_loss(encoded, samples)"
        loss: Any = 0.0
        if hasattr(self._module, "extra_loss"):
            loss = self._call(signature, self._module.extra_loss, encoded, samples)
        if isinstance(loss, Real):
            return torch.full((), float(loss), device=encoded.device)
        if not _is_real(loss) or loss.shape != ():
            raise self._wrong(signature, "one number, of shape []", loss)
        return loss.float()

    @torch.no_grad()
    def score(self, decisions: Decisions) -> Floats:
        """Return a logit for each entry of `decisions.legal`. The module must be on the CPU."""
        inputs = self.inputs_of(decisions)
        return self.logits(self.encode(inputs), inputs).detach().numpy()


class CheckedCritic(Checked):
    """A module that is called as `critic(observation, state)`."""

    def values(self, observation: Tensor, state: Tensor) -> Tensor:
        """Return each seat's expected reward, from the mover on."""
        signature = "forward(observation, state)"
        values = self._call(signature, self.module, observation, state)
        if not _is_real(values) or values.shape != (len(state), MAX_PLAYERS):
            raise self._wrong(signature, f"[{len(state)}, {MAX_PLAYERS}], a float for each seat", values)
        return values.float()


class ModuleBot(BatchBot):
    """Plays the first choice of a Torch network, which it keeps in eval mode."""

    stateless = True

    def __init__(self, network: CheckedPolicy) -> None:
        super().__init__()
        network.module.eval()
        self.network = network
        self.history = network.history
        self.across_rounds = network.across_rounds

    def score(self, decisions: Decisions) -> Floats:
        """Return the network's logit for each entry of `decisions.legal`."""
        return self.network.score(decisions)


def build(factory: str) -> Any:
    """Call `module:Class` with no arguments, and return what it makes."""
    try:
        with torch.random.fork_rng(devices=[]):  # The module's own code may set a seed as it is imported.
            make = import_factory(factory)
        return make()
    except Exception as error:  # the user's code, which may raise anything
        raise ValueError(f"cannot build {factory}: {type(error).__name__}: {error}") from error


def _tensor(array: np.typing.NDArray[Any]) -> Tensor:
    """Share the array's memory, unless it is read-only or out of order, which Torch does not take."""
    return torch.from_numpy(np.require(array, requirements=["C", "W"]))


def _is_real(result: Any) -> bool:
    return isinstance(result, Tensor) and result.is_floating_point()


def _where(error: BaseException) -> str:
    """Name the line of the user's own code at which an error arose, if it came that far."""
    lines = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in ("torch", "daifugo_env")
    ]
    return lines[-1] if lines else ""
