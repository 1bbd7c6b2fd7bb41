"""A bot that plays from an ONNX file, without Torch. The file is data, and is checked as it loads."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from ..._support.arrays import Floats
from ..._support.errors import require
from ..._support.files import BadFileError, StrPath, read_bytes
from ...encoding.checks import checked_observations
from ...encoding.decisions import Decisions
from ...encoding.history import LONGEST_HISTORY, TOKEN_SIZES
from ...encoding.moves import MOVE_SIZE
from ...encoding.observation import OBSERVATION_SIZE, V1_SIZE
from ..base import BatchBot
from .files import LARGEST_WEIGHTS
from .rehearsal import check_repeatable

ACROSS_ROUNDS = "daifugo.across_rounds"  # a key of the file's metadata
STANDARD_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")  # some operators of other domains open files
FATAL_ONLY = 4  # onnxruntime's level of logging. Its errors are raised as well.

# Each input's type, and the sizes that each axis after the first may have.
_TURNS = range(1, LONGEST_HISTORY + 1)
INPUTS: dict[str, tuple[str, list[Sequence[int]]]] = {
    "observation": ("float", [range(V1_SIZE, OBSERVATION_SIZE + 1)]),
    "move_features": ("float", [[MOVE_SIZE]]),
    "owners": ("int64", []),
    "history": ("int16", [_TURNS, [len(TOKEN_SIZES)]]),
}
_DTYPES = {"float": np.float32, "int64": np.int64, "int16": np.int16}


class OnnxBot(BatchBot):
    """Plays the move with the highest logit.

    Args:
        content: The bytes of an ONNX file.
        path: What to call that file in errors.
    """

    stateless = True

    def __init__(self, content: bytes, path: StrPath) -> None:
        super().__init__()
        self._content = content
        self._path = path
        try:
            self._session = _open(content)
            self._inputs = {each.name: each for each in self._session.get_inputs()}
            self._check_signature()
            self.history = self._inputs["history"].shape[1] if "history" in self._inputs else 0
            metadata = self._session.get_modelmeta().custom_metadata_map
            self.across_rounds = bool(self.history) and metadata.get(ACROSS_ROUNDS) == "true"
            check_repeatable("it", self.score, self.history)
        except ValueError as error:
            raise BadFileError(path, error) from None

    @classmethod
    def load(cls, path: Path) -> "OnnxBot":
        """Read a file, once: the bot does not change if the file does."""
        return cls(read_bytes(path, LARGEST_WEIGHTS), path)

    def score(self, decisions: Decisions) -> Floats:
        """Return the file's logit for each entry of `decisions.legal`."""
        arrays = {name: getattr(decisions, name) for name in self._inputs}
        if "observation" in arrays:  # a file that is older than some rule reads only what came before it
            width = self._inputs["observation"].shape[1]
            arrays["observation"] = checked_observations(decisions.observation)[:, :width]
        if self.history:
            if decisions.history is None or decisions.history.shape[1] < self.history:
                raise ValueError(f"this bot needs decisions with a history of {self.history} turns")
            arrays["history"] = decisions.history[:, -self.history :]
        typed = {
            name: np.ascontiguousarray(array, _DTYPES[INPUTS[name][0]]) for name, array in arrays.items()
        }
        try:
            (logits,) = self._session.run(["logits"], typed)
        except Exception as error:  # onnxruntime's errors have no narrower base
            raise ValueError(f"onnxruntime cannot run it: {_first_line(error)}") from None
        if logits.shape != decisions.legal.shape:
            found = list(logits.shape)
            moves = len(decisions.legal)
            raise ValueError(
                f"its logits must have the shape [{moves}], one for each legal move, not {found}"
            )
        return logits

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxBot, (self._content, self._path)

    def _check_signature(self) -> None:
        """Check the names, types and shapes of the file's inputs and output."""
        outputs = [(each.name, each.type) for each in self._session.get_outputs()]
        if ("logits", "tensor(float)") not in outputs:
            raise ValueError("it has no output named logits, of float32")
        for name, given in self._inputs.items():
            if name not in INPUTS:
                raise ValueError(f"its input {name!r:.60} is none of {', '.join(INPUTS)}")
            kind, shape = INPUTS[name]
            if given.type != f"tensor({kind})" or not _fits(given.shape, shape):
                axes = ["turns" if sizes is _TURNS else str(sizes[-1]) for sizes in shape]
                wanted = ", ".join(["any", *axes])
                raise ValueError(
                    f"its input {name} must be {kind} of shape [{wanted}], "
                    f"not {given.type} of shape {given.shape!r:.60}"
                )


def import_runtime() -> ModuleType:
    """Import onnxruntime with its telemetry off. Its official builds read the variable as they load."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    runtime = require("onnxruntime", extra="onnx")
    runtime.disable_telemetry_events()  # in case the program had loaded it already
    return runtime


def messages_in(message: Any) -> Iterator[Any]:
    """Yield a part of an ONNX model and all the parts inside it, at any depth."""
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if hasattr(value, "ListFields") else value:
                yield from messages_in(part)


def _open(content: bytes) -> Any:
    """Return a session on one thread, once the content is known to refer to no other file."""
    runtime = import_runtime()
    _check_self_contained(content)
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = FATAL_ONLY
    options.add_session_config_entry("session.load_model_format", "ONNX")  # as it was checked
    try:
        return runtime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors have no narrower base
        raise ValueError(f"onnxruntime cannot load it: {_first_line(error)}") from None


def _check_self_contained(content: bytes) -> None:
    """Check that the model keeps no weights elsewhere, and has no operator that could open a file."""
    onnx = require("onnx", extra="onnx")
    decode_error = require("google.protobuf.message", extra="onnx").DecodeError
    try:
        model = onnx.load_model_from_string(content)
    except decode_error:
        raise ValueError("it is damaged, or is not an ONNX file") from None
    own_functions = {(function.domain, function.name) for function in model.functions}
    for part in messages_in(model):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location == part.EXTERNAL):
            raise ValueError("it keeps weights in another file: export it with external_data=False")
        is_foreign = isinstance(part, onnx.NodeProto) and part.domain not in STANDARD_DOMAINS
        if is_foreign and (part.domain, part.op_type) not in own_functions:
            raise ValueError(f"its operator {part.op_type!r:.60} of {part.domain!r:.60} is not standard ONNX")


def _fits(shape: list[Any], wanted: list[Sequence[int]]) -> bool:
    """Whether an input's first axis is free, and the others are as wanted."""
    if len(shape) != 1 + len(wanted) or isinstance(shape[0], int):
        return False
    return all(size in sizes for size, sizes in zip(shape[1:], wanted, strict=True))


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]
