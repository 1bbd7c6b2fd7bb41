"""A client for the server of UECda, the tournament for Daifugo programs."""

from .client import DEFAULT_HOST, DEFAULT_PORT, Tally, play_on_server
from .connection import ProtocolError

__all__ = ["DEFAULT_HOST", "DEFAULT_PORT", "ProtocolError", "Tally", "play_on_server"]
