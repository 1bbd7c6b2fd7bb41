"""`daifugo compare A B OPPONENT`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import compare
from .evaluation import RunFlags, run
from .flags import RuleFlags, parse


@dataclass(frozen=True)
class Settings:
    """Score bot A minus bot B, each against the same table on the same deals."""

    a: Annotated[Positional[str], arg(metavar="A")]
    """A bot's name, a .safetensors file or module:factory."""
    b: Annotated[Positional[str], arg(metavar="B")]
    """The bot to compare it with."""
    opponent: Annotated[Positional[str], arg(metavar="OPPONENT")]
    """The bot in all the other seats."""
    rules: RuleFlags
    run: RunFlags
    others: Annotated[Positional[tuple[str, ...]], arg(metavar="[OPPONENT ...]")] = ()
    """For a mixed table, name an opponent for each seat after theirs."""
    matches: int | None = None
    """For each of the two, rounded up to whole deals. Left out: about 1,600 rounds."""
    margin: float | None = None
    """In place of --matches: the difference's interval to aim for, such as 0.02. A pilot sizes the run."""
    seed: int = 0
    """Fixes the deals and the bots' luck."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "compare")
    table, rules = [settings.opponent, *settings.others], settings.rules.build()
    contest = partial(
        compare,
        settings.a,
        settings.b,
        table,
        rules,
        matches=settings.matches,
        margin=settings.margin,
        seed=settings.seed,
    )
    run(contest, settings.run)
