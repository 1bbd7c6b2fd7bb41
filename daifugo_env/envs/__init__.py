"""The PettingZoo and Gymnasium adapters. They decide no rule."""

import gymnasium
import pettingzoo

from .aec import DaifugoEnv, env

__all__ = ["DaifugoEnv", "env"]

pettingzoo.register("aec", "daifugo/daifugo-v0", entry_point=f"{__name__}.aec:env")
gymnasium.register(
    "Daifugo-v0",
    entry_point=f"{__name__}.one_seat:OneSeatEnv",
    vector_entry_point=f"{__name__}.vector:make_vector_env",
)
