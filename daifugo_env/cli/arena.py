"""`daifugo arena A B`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import arena
from .evaluation import RunFlags, run
from .flags import RuleFlags, parse


@dataclass(frozen=True)
class Settings:
    """Score one bot against a table of another, with each deal played from every seat."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors file or module:factory."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    rules: RuleFlags
    run: RunFlags
    matches: int | None = None
    """Rounded up to whole deals, which take a match for each seat. Left out: about 1,600 rounds."""
    seed: int = 0
    """Fixes the deals and the bots' luck."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "arena")
    rules = settings.rules.build()
    contest = partial(
        arena, settings.bot, settings.opponent, rules, matches=settings.matches, seed=settings.seed
    )
    run(contest, settings.run)
