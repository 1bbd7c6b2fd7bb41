"""The PettingZoo and Gymnasium adapters. They decide no rule."""

import os

# Importing PettingZoo overwrites the user's choice, so it is put back below.
_AUDIO_DRIVER = os.environ.get("SDL_AUDIODRIVER")

import gymnasium  # noqa: E402
import pettingzoo  # noqa: E402

from .._support.arguments import VERSION  # noqa: E402
from .aec import DaifugoEnv, env  # noqa: E402
from .one_seat import OneSeatEnv  # noqa: E402
from .parallel import ParallelDaifugoEnv, parallel_env  # noqa: E402
from .text import TextEnv  # noqa: E402
from .vector import make_vector_env  # noqa: E402

if _AUDIO_DRIVER is not None:
    os.environ["SDL_AUDIODRIVER"] = _AUDIO_DRIVER

__all__ = [
    "DaifugoEnv",
    "OneSeatEnv",
    "ParallelDaifugoEnv",
    "TextEnv",
    "env",
    "make_vector_env",
    "parallel_env",
]

for _version in range(VERSION + 1):  # The retired id is listed so that its error can say how to upgrade.
    _id = f"daifugo/daifugo-v{_version}"
    _options = {"version": _version}
    pettingzoo.register("aec", _id, entry_point=f"{__name__}.aec:env", kwargs=_options)
    pettingzoo.register("parallel", _id, entry_point=f"{__name__}.parallel:parallel_env", kwargs=_options)
    gymnasium.register(
        f"Daifugo-v{_version}",
        entry_point=f"{__name__}.one_seat:OneSeatEnv",
        vector_entry_point=f"{__name__}.vector:make_vector_env",
        kwargs=_options,
    )
gymnasium.register(f"DaifugoText-v{VERSION}", entry_point=f"{__name__}.text:TextEnv")
