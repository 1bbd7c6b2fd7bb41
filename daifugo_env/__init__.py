"""Daifugo (President) as a reinforcement-learning environment."""

from .batch import BatchEnv
from .bots import Bot, load_bot, load_policy
from .cards import Card
from .envs import env
from .events import Event
from .features.moves import MOVE_SLICES
from .features.observation import OBSERVATION_SIZE, OBSERVATION_SLICES
from .files import BadFileError
from .game import Game
from .moves import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, Move
from .rules import PRESETS, Rules
from .step import Decisions, Step
from .view import View

__version__ = "0.1.0"
__all__ = [
    "MOVE_SLICES",
    "OBSERVATION_SIZE",
    "OBSERVATION_SLICES",
    "PRESETS",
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
    "load_policy",
]
