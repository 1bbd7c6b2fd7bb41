"""`daifugo round-robin BOT BOT ...`."""

from dataclasses import dataclass
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import round_robin
from .evaluation import ContestFlags
from .flags import parse


@dataclass(frozen=True)
class Settings(ContestFlags):
    """Play each bot against a table of each other bot, for a cross-table and ratings."""

    bots: Annotated[Positional[list[str]], arg(metavar="BOT BOT [BOT ...]")]
    """Two or more, each a name, a .safetensors file or module:factory."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "round-robin")
    settings.play(round_robin, settings.bots)
