"""The settings and the current match on disk. Trouble with either is reported, and play goes on."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import filelock
import platformdirs

from .._support.files import BadFileError, read_json, write_json
from ..match.autosave import Autosave
from ..match.game import Game
from ..match.records import MATCH_FORMAT, MATCH_VERSION
from .errors import FolderInUseError
from .language import tr
from .match import Match
from .scene import Seat, seats_for
from .settings import Settings
from .words import explain

HEADERS: dict[str, dict[str, Any]] = {
    "match": {"format": MATCH_FORMAT, "version": MATCH_VERSION},
    "settings": {"format": "daifugo-settings", "version": 2},
}
Stored = TypeVar("Stored")


class DataFolder:
    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path = path or _default_folder()
        self.warn = warn
        self._write_failed = False
        self._unmovable: set[str] = set()  # damaged files that could not be moved
        self._autosave: Autosave | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other tables out. The system frees the lock of a table that is killed."""
        with ExitStack() as held:
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                held.enter_context(filelock.FileLock(self.path / "table.lock", timeout=0))
            except filelock.Timeout:
                raise FolderInUseError(
                    f"another table is open on {self.path}; close it, or give this one another --folder"
                ) from None
            except OSError:
                pass  # a folder that cannot be written is reported at the first save
            held.callback(self._close_match)
            yield

    def load_settings(self) -> Settings:
        settings = self._load("settings", Settings.from_dict) or Settings()
        settings.on_change = lambda changed: self._save(
            "settings", lambda path: _write_settings(path, changed)
        )
        return settings

    @property
    def has_match(self) -> bool:
        return os.path.lexists(self.path / "match.json")

    def load_match(self) -> Match | None:
        return self._load("match", Match.from_dict)

    def save_match(self, match: Match) -> None:
        self._save("match", lambda path: self._write_match(path, match))

    def _write_match(self, path: Path, match: Match) -> None:
        autosave, self._autosave = self._autosave, None  # after a failure, the next save starts afresh
        if autosave and autosave.can_follow(match.game):
            autosave.add_move()
        else:
            header = HEADERS["match"] | {"opponents": list(match.opponents)}
            # Version 2 only adds names, so a match without any stays open to the first release.
            header |= {"people": list(match.names)} if any(match.names) else {"version": 1}
            autosave = Autosave(path, header, match.game)
        self._autosave = autosave

    def _close_match(self) -> None:
        autosave, self._autosave = self._autosave, None
        if autosave:
            with suppress(OSError):  # the file is whole as it is
                autosave.close()

    def _load(self, name: str, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        path = self.path / f"{name}.json"
        if name in self._unmovable:
            return None
        try:
            return _read(path, name, build)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except BadFileError as error:
            self._set_aside(path, explain(error))
        except OSError as error:
            self._set_aside(path, str(error.strerror))
        return None

    def _set_aside(self, path: Path, cause: str) -> None:
        names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
        try:
            aside = path.rename(next(name for name in names if not name.exists()))
            outcome = tr("It has been set aside as {name}.", name=aside.name)
        except OSError:
            self._unmovable.add(path.stem)
            outcome = tr("It could not be moved either, so it stays as it is and nothing is saved over it.")
        self.warn(tr("Cannot use {path}: {cause}. {outcome}", path=path, cause=cause, outcome=outcome))

    def _save(self, name: str, write: Callable[[Path], None]) -> None:
        if name in self._unmovable:
            return
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            write(self.path / f"{name}.json")
        except OSError as error:
            if not self._write_failed:
                self.warn(
                    tr(
                        "Cannot save in {path}: {cause}. You can play on, but it will not be kept.",
                        path=self.path,
                        cause=error.strerror,
                    )
                )
            self._write_failed = True


def open_game(path: Path | None) -> tuple[Game, tuple[Seat, ...]]:
    """From `Game.save` or from the table's own save, which is the default."""
    path = path or _default_folder() / "match.json"
    try:
        match = _read(path, "match", Match.from_dict)
    except BadFileError as error:
        if error.values.get("wanted") != MATCH_FORMAT:
            raise
        game = Game.load(path)
        return game, seats_for(game.rules.players)
    return match.game, match.seats


def chosen_language() -> str:
    """That of the settings in the usual folder, which are left as they are."""
    with suppress(ValueError, OSError):
        return _read(_default_folder() / "settings.json", "settings", Settings.from_dict).language
    return "system"


def _write_settings(path: Path, settings: Settings) -> None:
    write_json(path, HEADERS["settings"] | settings.to_dict())


def _default_folder() -> Path:
    return platformdirs.user_data_path("daifugo-env", appauthor=False)


def _read(path: Path, name: str, build: Callable[[dict[str, Any]], Stored]) -> Stored:
    data = read_json(path, HEADERS[name]["format"], HEADERS[name]["version"])
    try:
        return build(data)
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, error) from None
