"""The settings and the current match on disk. Trouble with either is reported, and play goes on."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from .._support.files import BadFileError, read_json, write_json
from ..match.game import Game
from .match import Match
from .scene import Seat, seats_for
from .settings import Settings

VERSION = 1
Stored = TypeVar("Stored")


class DataFolder:
    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path = path or _default_folder()
        self.warn = warn
        self._write_failed = False
        self._unmovable: set[str] = set()  # damaged files that could not be moved

    def load_settings(self) -> Settings:
        settings = self._load("settings", Settings.from_dict) or Settings()
        settings.on_change = lambda changed: self._save("settings", changed.to_dict())
        return settings

    def load_match(self) -> Match | None:
        return self._load("match", Match.from_dict)

    def save_match(self, match: Match) -> None:
        self._save("match", match.to_dict())

    def _load(self, name: str, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        path = self.path / f"{name}.json"
        if name in self._unmovable:
            return None
        try:
            return _read(path, name, build)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except BadFileError as error:
            self._set_aside(path, error.cause)
        except OSError as error:
            self._set_aside(path, str(error.strerror))
        return None

    def _set_aside(self, path: Path, cause: str) -> None:
        names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
        try:
            aside = path.rename(next(name for name in names if not name.exists()))
            outcome = f"It has been set aside as {aside.name}."
        except OSError:
            self._unmovable.add(path.stem)
            outcome = "It could not be moved either, so it stays as it is and nothing is saved over it."
        self.warn(f"Cannot use {path}: {cause}. {outcome}")

    def _save(self, name: str, data: dict[str, Any]) -> None:
        if name in self._unmovable:
            return
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            write_json(self.path / f"{name}.json", {"format": f"daifugo-{name}", "version": VERSION} | data)
        except OSError as error:
            if not self._write_failed:
                self.warn(
                    f"Cannot save in {self.path}: {error.strerror}. You can play on, but it will not be kept."
                )
            self._write_failed = True


def open_game(path: Path | None) -> tuple[Game, tuple[Seat, ...]]:
    """From `Game.save` or from the table's own save, which is the default."""
    path = path or _default_folder() / "match.json"
    try:
        game = Game.load(path)
    except BadFileError as error:
        if (error.reason, error.values.get("found")) != ("other_format", "daifugo-match"):
            raise
        match = _read(path, "match", Match.from_dict)
        return match.game, match.seats
    return game, seats_for(game.rules.players)


def _default_folder() -> Path:
    return platformdirs.user_data_path("daifugo-env", appauthor=False)


def _read(path: Path, name: str, build: Callable[[dict[str, Any]], Stored]) -> Stored:
    data = read_json(path, f"daifugo-{name}", VERSION)
    try:
        return build(data)
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, error) from None
