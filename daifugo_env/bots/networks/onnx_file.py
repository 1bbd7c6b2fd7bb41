"""Writing a network as an ONNX file. The move features come from compiled code, so they are an input."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from ..._support.errors import require
from ..._support.files import StrPath, write_atomically
from .module_files import on_the_cpu
from .onnx_bot import ACROSS_ROUNDS, OnnxBot, import_runtime, messages_in
from .protocol import CheckedPolicy
from .rehearsal import rehearsal_step, score_alike

EXPORT_ROUNDING = 1e-3  # of the largest logit, since another library sums in another order


class _MoveScorer(nn.Module):
    """A network's two methods as one `forward`, whose arguments name the file's inputs."""

    def __init__(self, policy: Any) -> None:
        super().__init__()
        self.policy = policy

    def forward(
        self, observation: Tensor, move_features: Tensor, owners: Tensor, history: Tensor | None = None
    ) -> Tensor:
        turns = [] if history is None else [history.long()]
        return self.policy.logits(self.policy.encode(observation, *turns), move_features, owners)


def save_onnx(path: StrPath, policy: nn.Module) -> None:
    """Write a network as an ONNX file, which sits down wherever a bot is named.

    The file takes `observation`, `move_features` and `owners`, and `history` if the network reads one, as
    `Decisions` has them. It gives `logits`, one for each legal move.

    Args:
        path: The `.onnx` file to write.
        policy: A stock `Policy`, or a network of your own. It is left as it was.

    Raises:
        ValueError: If Torch cannot export the network, or the file would not play as it does.
        ImportError: If the `onnx` extra is not installed.
        OSError: If the file cannot be written.
    """
    import_runtime()  # first, so that nothing else loads it with its telemetry on
    require("onnxscript", extra="onnx")
    network = on_the_cpu(policy)
    content = _exported(network)
    if not score_alike(network.score, OnnxBot(content, path).score, network.history, EXPORT_ROUNDING):
        raise ValueError(f"{network.name} cannot be exported: the ONNX file would give other logits")
    write_atomically(path, content)


def _exported(network: CheckedPolicy) -> bytes:
    """Return the file's content."""
    step = rehearsal_step(network.history)
    arrays = [step.observation, step.move_features, step.owners]
    shapes: list[dict[int, Any]] = [{0: "positions"}, {0: "moves"}, {0: torch.export.Dim.DYNAMIC}]
    if network.history:
        arrays.append(step.history)
        shapes.append({0: torch.export.Dim.DYNAMIC})
    try:
        with _quietly():
            program = torch.onnx.export(
                _MoveScorer(network.module).eval(),
                tuple(map(torch.tensor, arrays)),
                dynamic_shapes=tuple(shapes),
                output_names=["logits"],
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ValueError(f"{network.name} cannot be exported: {cause}") from error
    assert program is not None
    model = program.model_proto
    for message in messages_in(model):
        if hasattr(message, "metadata_props"):
            del message.metadata_props[:]  # stack traces, with the paths of this install
    if network.across_rounds:
        model.metadata_props.add(key=ACROSS_ROUNDS, value="true")
    return model.SerializeToString()


@contextmanager
def _quietly() -> Iterator[None]:
    """Hold back the exporter's remarks on its own workings. The result is checked instead."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)
