"""`daifugo train --out DIR`."""

import tyro

from .._support.errors import require
from .._support.terminal import leave
from ..learn import Settings


def main(argv: list[str]) -> None:
    """Train as the flags say. A run that a signal stops exits with 128 plus its number."""
    config = (tyro.conf.FlagCreatePairsOff,)
    settings = tyro.cli(Settings, args=argv, prog="daifugo train", config=config)
    loop = require("daifugo_env.learn.loop")
    if (stop := loop.spend_budget(settings)) != loop.FINISHED:
        leave(stop)
