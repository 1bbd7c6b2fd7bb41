"""Daifugo (President) as a reinforcement-learning environment.

`env` and `parallel_env` make the PettingZoo environments, and importing this package registers Gymnasium's
"Daifugo-v1" and "DaifugoText-v1". `BatchEnv` steps many games at once, `Game` is one match under some
`Rules`, and `load_bot` gives a player.
"""

from ._support.files import BadFileError
from .batch.env import BatchEnv
from .batch.step import Step
from .bots import Bot, load_bot, load_critic, load_policy
from .core.cards import Card
from .core.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError
from .core.moves import Move
from .core.rules import PRESETS, Rules
from .encoding.decisions import Decisions
from .encoding.history import TOKEN_SIZES
from .encoding.moves import MOVE_SIZE, MOVE_SLICES, move_slices
from .encoding.observation import OBSERVATION_SIZE, OBSERVATION_SLICES, observation_size, observation_slices
from .engine.log import TURN_KINDS
from .envs import env, parallel_env
from .match.events import Event
from .match.game import Game
from .match.view import View

__version__ = "0.4.0"
__all__ = [
    "MOVE_SIZE",
    "MOVE_SLICES",
    "OBSERVATION_SIZE",
    "OBSERVATION_SLICES",
    "PRESETS",
    "TOKEN_SIZES",
    "TURN_KINDS",
    "AmbiguousMoveError",
    "BadFileError",
    "BatchEnv",
    "Bot",
    "Card",
    "Decisions",
    "Event",
    "Game",
    "IllegalMoveError",
    "MalformedMoveError",
    "Move",
    "Rules",
    "Step",
    "View",
    "env",
    "load_bot",
    "load_critic",
    "load_policy",
    "move_slices",
    "observation_size",
    "observation_slices",
    "parallel_env",
]
