"""From a bot's name or a weights file to its networks as Torch modules. Torch is imported only then."""

from pathlib import Path
from typing import TYPE_CHECKING

from .._support.files import StrPath
from .loading import bot_names, weights_files
from .networks.files import read_weights
from .networks.layers import parts_of

if TYPE_CHECKING:
    from .modules import Critic, Policy


def load_policy(name: StrPath, version: int = 0) -> "Policy":
    """A bot's everyday network as a Torch module: `policy(observation, action_mask)` gives logits.

    A network from before `version` gets that version's new inputs, with weights of 0.
    """
    file = _everyday_file(name)
    from .modules import Policy

    return Policy.from_tensors(read_weights(file), version).eval()


def load_critic(name: StrPath, version: int = 0) -> "Critic":
    """That policy's critic: `critic(observation, state)` gives each seat's expected reward in the round."""
    tensors = read_weights(_everyday_file(name))
    if "critic" not in parts_of(tensors):
        raise ValueError(f"{name} has no critic; selfplay has one, as has a file from daifugo train")
    from .modules import Critic

    return Critic.from_tensors(tensors, version).eval()


def _everyday_file(name: StrPath) -> Path:
    if not (files := weights_files(name)):
        networks = ", ".join(filter(weights_files, bot_names()))
        raise ValueError(f"{name} has no network; choose from {networks}, or a .safetensors file")
    return files[0]
