"""The bots, by name."""

from .base import BatchBot, Bot
from .habits import MoveTraits
from .loading import TIERS, bot_names, load_bot, weights_files
from .pretrained import load_critic, load_policy
from .search.analysis import Analyst, Prospect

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
