"""The PettingZoo and Gymnasium adapters. They decide no rule."""

import gymnasium
import pettingzoo

from ..core.rules import VERSIONS
from .aec import DaifugoEnv, env
from .parallel import ParallelDaifugoEnv, parallel_env

__all__ = ["DaifugoEnv", "ParallelDaifugoEnv", "env", "parallel_env"]

for _version in VERSIONS:
    _id, _options = f"daifugo/daifugo-v{_version}", {"version": _version}
    pettingzoo.register("aec", _id, entry_point=f"{__name__}.aec:env", kwargs=_options)
    pettingzoo.register("parallel", _id, entry_point=f"{__name__}.parallel:parallel_env", kwargs=_options)
    gymnasium.register(
        f"Daifugo-v{_version}",
        entry_point=f"{__name__}.one_seat:OneSeatEnv",
        vector_entry_point=f"{__name__}.vector:make_vector_env",
        kwargs=_options,
    )
