"""The bots, by name."""

from .base import BatchBot, Bot
from .loading import TIERS, bot_names, load_bot, load_policy, weights_files

__all__ = ["TIERS", "BatchBot", "Bot", "bot_names", "load_bot", "load_policy", "weights_files"]
