"""The networks as Torch modules. Importing this needs the `train` extra."""

from .._support.errors import require

require("torch")

from .networks.modules import Critic, Policy, save_policy, segment_log_softmax  # noqa: E402
from .networks.onnx_file import save_onnx  # noqa: E402
from .networks.reflex_module import Reflex, save_reflex  # noqa: E402

__all__ = ["Critic", "Policy", "Reflex", "save_onnx", "save_policy", "save_reflex", "segment_log_softmax"]
