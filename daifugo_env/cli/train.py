"""`daifugo train --out DIR`."""

import tyro

from .. import learn


def main(argv: list[str]) -> None:
    config = (tyro.conf.FlagCreatePairsOff,)
    settings = tyro.cli(learn.Settings, args=argv, prog="daifugo train", config=config)
    learn.train(settings)
