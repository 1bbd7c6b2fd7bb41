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
    """Score a bot on a fixed suite: frozen opponents under many rules, at tables of several sizes."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors file or module:factory."""
    run: RunFlags
    suite: str = "v0"
    """v0, or v1, which has more rules and a narrower interval."""
    track: str | None = None
    """Run one track of v1 alone: standard, presets or unseen."""
    deals: int = DEALS
    """Deals in each arena; more narrow the interval. Left out, v1 plays its own, larger numbers."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "benchmark")
    run(
        partial(benchmark, settings.bot, suite=settings.suite, track=settings.track, deals=settings.deals),
        settings.run,
    )
