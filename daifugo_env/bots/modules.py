"""The networks as Torch modules. Importing this needs the `train` extra."""

from .._support.errors import require

require("torch")

from .networks.module_files import save_policy  # noqa: E402
from .networks.modules import Critic, Policy, hidden_ranks, segment_log_softmax  # noqa: E402
from .networks.onnx_file import save_onnx  # noqa: E402
from .networks.protocol import Samples  # noqa: E402
from .networks.reflex_module import Reflex, save_reflex  # noqa: E402

__all__ = [
    "Critic",
    "Policy",
    "Reflex",
    "Samples",
    "hidden_ranks",
    "save_onnx",
    "save_policy",
    "save_reflex",
    "segment_log_softmax",
]
