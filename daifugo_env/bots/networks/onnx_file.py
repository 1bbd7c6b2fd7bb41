"""The policy as an ONNX file. The move features come from compiled code, so they are an input."""

import copy

import torch
from torch import Tensor, nn

from ..._support.errors import require
from ..._support.files import StrPath, write_atomically
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OBSERVATION_SIZE
from .modules import Policy


class _MoveScorer(nn.Module):
    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self.policy = policy

    def forward(self, observation: Tensor, move_features: Tensor, owners: Tensor) -> Tensor:
        return self.policy.logits(self.policy.encode(observation), move_features, owners)


def save_onnx(path: StrPath, policy: Policy) -> None:
    """From `observation`, `move_features` and `owners`, as in `Decisions`, to each legal move's logit."""
    require("onnxscript", extra="onnx")
    if not isinstance(policy, Policy):
        raise ValueError(f"policy must be a Policy, as load_policy gives, not {policy!r:.60}")
    example = (torch.zeros(2, OBSERVATION_SIZE), torch.zeros(3, MOVE_SIZE), torch.tensor([0, 0, 1]))
    program = torch.onnx.export(
        _MoveScorer(copy.deepcopy(policy)).to("cpu", torch.float32).eval(),
        example,
        dynamic_shapes=({0: "positions"}, {0: "moves"}, {0: torch.export.Dim.DYNAMIC}),
        output_names=["logits"],
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    for node in model.graph.node:
        del node.metadata_props[:]  # stack traces, with the paths of this install
    write_atomically(path, model.SerializeToString())
