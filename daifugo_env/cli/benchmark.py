"""`daifugo benchmark BOT`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import benchmark
from ..arena.suite import DEALS
from .evaluation import RunFlags, run
from .flags import parse


@dataclass(frozen=True)
class Settings:
    """Score a bot on the fixed suite: frozen opponents under every preset, at every table size."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors file or module:factory."""
    run: RunFlags
    deals: int = DEALS
    """Deals in each of the suite's arenas. More give the same score a narrower interval."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "benchmark")
    run(partial(benchmark, settings.bot, deals=settings.deals), settings.run)
