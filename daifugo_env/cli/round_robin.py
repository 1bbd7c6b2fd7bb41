"""`daifugo round-robin BOT BOT ...`."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from tyro.conf import Positional, arg

from ..arena import round_robin
from .evaluation import RunFlags, run
from .flags import RuleFlags, parse


@dataclass(frozen=True)
class Settings:
    """Play each bot against a table of each other bot, for a cross-table and ratings."""

    bots: Annotated[Positional[list[str]], arg(metavar="BOT BOT [BOT ...]")]
    """Two or more, each a name, a .safetensors file or module:factory."""
    rules: RuleFlags
    run: RunFlags
    matches: int | None = None
    """For each cell of the cross-table, rounded up to whole deals. Left out: about 1,600 rounds."""
    margin: float | None = None
    """In place of --matches: the widest cell's interval to aim for, such as 0.02. A pilot sizes the run."""
    seed: int = 0
    """Fixes the deals, which all cells share, and the bots' luck."""


def main(argv: list[str]) -> None:
    settings = parse(Settings, argv, "round-robin")
    rules = settings.rules.build()
    contest = partial(
        round_robin,
        settings.bots,
        rules,
        matches=settings.matches,
        margin=settings.margin,
        seed=settings.seed,
    )
    run(contest, settings.run)
