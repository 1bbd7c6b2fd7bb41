"""The command `daifugo uecda`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import tyro

from ..bots import load_bot
from ..uecda import DEFAULT_HOST, DEFAULT_PORT, play_on_server
from .flags import parse


@dataclass
class UecdaFlags:
    """Seat a bot at a UECda server, and play until the server's last game."""

    bot: Annotated[tyro.conf.Positional[str], tyro.conf.arg(metavar="BOT")]
    """A bot's name, a weights file or module:factory."""
    host: str = DEFAULT_HOST
    """Where the server runs."""
    port: int = DEFAULT_PORT
    """The server's port."""
    seed: int = 0
    """Fixes the bot's random choices. The deals are the server's."""


def main(argv: list[str]) -> None:
    """Play on the server that the flags name, and print the result."""
    flags = parse(UecdaFlags, argv, "uecda")
    bot = load_bot(flags.bot, seed=flags.seed)
    print(play_on_server(bot, flags.host, flags.port, name=Path(flags.bot).stem))
