"""The one way from anything that a user may seat to a bot."""

import os
import reprlib

from .._support.files import StrPath
from .adapters import BatchPlayer, FunctionBot, PolicyFunction, with_act
from .base import Bot
from .loading import load_bot

Player = StrPath | Bot | BatchPlayer | PolicyFunction


def as_bot(player: Player, seed: int | None = 0) -> Bot:
    """The result has `act`, and `act_batch` if the player has. `seed` is for one that is loaded by name."""
    if isinstance(player, str | os.PathLike):
        return load_bot(player, seed)
    if isinstance(player, type):
        raise TypeError(f"{player.__name__} is a class; seat an instance of it")
    if isinstance(player, Bot | BatchPlayer):
        return with_act(player)
    if callable(player):
        return FunctionBot(player)
    raise TypeError(
        f"{reprlib.repr(player)} cannot play: give a bot's name, a weights file, an object with act(view) "
        "or act_batch(decisions), or a function from observation and action mask to action id"
    )
