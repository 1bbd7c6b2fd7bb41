"""The bots, by name."""

from .base import BatchBot, Bot
from .loading import TIERS, bot_names, load_bot, load_critic, load_policy, weights_files
from .search.analysis import Analyst, Prospect
from .traits import MoveTraits

__all__ = [
    "TIERS",
    "Analyst",
    "BatchBot",
    "Bot",
    "MoveTraits",
    "Prospect",
    "bot_names",
    "load_bot",
    "load_critic",
    "load_policy",
    "weights_files",
]
