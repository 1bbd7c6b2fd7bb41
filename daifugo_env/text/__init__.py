"""The game in words, for language models."""

from ..match.describing import describe_view
from .bot import TextBot
from .question import Replies, prompt
from .reading import UnreadableReplyError, read_reply
from .rules import describe_rules

__all__ = [
    "Replies",
    "TextBot",
    "UnreadableReplyError",
    "describe_rules",
    "describe_view",
    "prompt",
    "read_reply",
]
