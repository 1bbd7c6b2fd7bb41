"""Daifugo as an OpenSpiel game. Importing this registers it as "python_daifugo"."""

from .._support.errors import require

require("pyspiel", extra="spiel")

from .game import load_game, state_from  # noqa: E402

__all__ = ["load_game", "state_from"]
