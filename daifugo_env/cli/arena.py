"""`daifugo arena A B`."""

from dataclasses import dataclass
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import arena
from .evaluation import ContestFlags
from .flags import parse


@dataclass(frozen=True)
class Settings(ContestFlags):
    """Score one bot against a table of others, with each deal played from every seat."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors file or module:factory."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after the bot's."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "arena")
    settings.play(arena, settings.bot, [settings.opponent, *settings.others])
