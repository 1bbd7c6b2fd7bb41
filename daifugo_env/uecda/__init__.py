"""A client for the server of UECda, the tournament for Daifugo programs, and a reader of its log."""

from .client import DEFAULT_HOST, DEFAULT_PORT, Tally, play_on_server
from .connection import ProtocolError
from .log import LoggedGame, read_log

__all__ = [
    "DEFAULT_HOST",
    "DEFAULT_PORT",
    "LoggedGame",
    "ProtocolError",
    "Tally",
    "play_on_server",
    "read_log",
]
