"""The bots, by name."""

from .base import BatchBot, Bot
from .habits import MoveTraits
from .loading import TIERS, bot_names, load_bot, weights_files
from .pretrained import load_policy

__all__ = ["TIERS", "BatchBot", "Bot", "MoveTraits", "bot_names", "load_bot", "load_policy", "weights_files"]
