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
    """Score one bot against a table of others, with each deal played from every seat."""

    bot: Annotated[Positional[str], arg(metavar="BOT")]
    """A bot's name, a .safetensors file or module:factory."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    rules: RuleFlags
    run: RunFlags
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after the bot's."""
    matches: int | None = None
    """Rounded up to whole deals, which take a match for each seat. Left out: about 1,600 rounds."""
    margin: float | None = None
    """In place of --matches: the interval to aim for, such as 0.02. A pilot sizes the run."""
    seed: int = 0
    """Fixes the deals and the bots' luck."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "arena")
    table, rules = [settings.opponent, *settings.others], settings.rules.build()
    contest = partial(
        arena,
        settings.bot,
        table,
        rules,
        matches=settings.matches,
        margin=settings.margin,
        seed=settings.seed,
    )
    run(contest, settings.run)
