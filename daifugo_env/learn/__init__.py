"""The PPO self-play trainer behind `daifugo train`.

Only `Settings` works without the `train` extra.
"""

from typing import TYPE_CHECKING

from .._support.errors import require
from .settings import Settings

__all__ = ["Muon", "Settings", "train", "train_best_response"]

if TYPE_CHECKING:
    from .exploiter import train_best_response
    from .loop import train
    from .muon import Muon
else:

    def __getattr__(name: str) -> object:
        """Import a name at its first use, so that `daifugo train --help` needs no Torch."""
        modules = {"Muon": ".muon", "train": ".loop", "train_best_response": ".exploiter"}
        if name not in modules:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(require(__name__ + modules[name]), name)
