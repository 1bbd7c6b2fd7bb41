"""The games that a contest keeps as files."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..match.game import Game
from .deals import Deal


def records_folder(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("*-deal*-seat?.json")):
        raise ValueError(f"{folder} already holds the records of a run; choose another folder")
    return folder


def save_records(deal: Deal, games: Sequence[Game], folder: Path) -> None:
    """Such as `00-hard-vs-easy-deal0007-seat2.json`. The index keeps apart names that shorten alike."""
    names = deal.pairing.bot.identity.name, deal.pairing.opponent.name
    bot, opponent = (re.sub(r"[^\w-]+", "_", name)[-24:] for name in names)
    for seat, game in enumerate(games):
        game.save(folder / f"{deal.arena:02}-{bot}-vs-{opponent}-deal{deal.number:04}-seat{seat}.json")


def save_failure(game: Game, folder: Path | None) -> Path:
    """In the temporary folder, if there is no other or it cannot be written."""
    try:
        handle, name = tempfile.mkstemp(prefix="daifugo-failure-", suffix=".json", dir=folder)
        os.close(handle)
        game.save(name)
    except OSError:
        if folder is None:
            raise
        return save_failure(game, None)
    return Path(name)
