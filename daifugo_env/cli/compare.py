"""`daifugo compare A B OPPONENT`."""

from dataclasses import dataclass
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import compare
from .evaluation import ContestFlags
from .flags import parse


@dataclass(frozen=True)
class Settings(ContestFlags):
    """Score bot A minus bot B, each against the same table on the same deals."""

    a: Annotated[Positional[str], arg(metavar="A")]
    """A bot's name, a .safetensors file or module:factory."""
    b: Annotated[Positional[str], arg(metavar="B")]
    """The bot to compare it with."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after theirs."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "compare")
    settings.play(compare, settings.a, settings.b, [settings.opponent, *settings.others])
