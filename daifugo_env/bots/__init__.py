"""The bots, by name."""

from .base import BatchBot, Bot
from .habits import MoveTraits
from .loading import TIERS, bot_names, load_bot, load_policy, weights_files

__all__ = ["TIERS", "BatchBot", "Bot", "MoveTraits", "bot_names", "load_bot", "load_policy", "weights_files"]
