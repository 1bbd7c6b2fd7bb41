"""The settings and the current match on disk. Trouble with either is reported, and play goes on."""

import itertools
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import filelock
import platformdirs

from .._support.files import BadFileError, read_json, write_json
from ..match.autosave import Autosave
from ..match.records import MATCH_FORMAT, MATCH_VERSION
from .errors import FolderInUseError
from .language import tr
from .match import Match
from .settings import Settings
from .words import explain

HEADERS: dict[str, dict[str, Any]] = {
    "match": {"format": MATCH_FORMAT, "version": MATCH_VERSION},
    "settings": {"format": "daifugo-settings", "version": 2},
}
Stored = TypeVar("Stored")


class DataFolder:
    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path = path or default_folder()
        self.warn = warn
        self._write_failed = False
        self._unmovable: set[Path] = set()  # damaged files that could not be moved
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
        def save(changed: Settings) -> None:
            self.save(path, lambda path: write_json(path, HEADERS["settings"] | changed.to_dict()))

        path = self.path / "settings.json"
        settings = self.load(path, "settings", Settings.from_dict) or Settings()
        settings.on_change = save
        return settings

    @property
    def has_match(self) -> bool:
        return os.path.lexists(self.path / "match.json")

    def load_match(self) -> Match | None:
        def build(data: dict[str, Any]) -> Match:
            changed = datetime.fromtimestamp(path.stat().st_mtime)  # the first release did not say
            return Match.from_dict({"started": changed.isoformat()} | data)

        return self.load(path := self.path / "match.json", "match", build)

    def save_match(self, match: Match) -> None:
        self.save(self.path / "match.json", lambda path: self._write_match(path, match))

    def _write_match(self, path: Path, match: Match) -> None:
        autosave, self._autosave = self._autosave, None  # after a failure, the next save starts afresh
        if autosave and autosave.can_follow(match.game):
            autosave.add_move()
        else:
            autosave = Autosave(path, match_header(match), match.game)
        self._autosave = autosave

    def _close_match(self) -> None:
        autosave, self._autosave = self._autosave, None
        if autosave:
            with suppress(OSError):  # the file is whole as it is
                autosave.close()

    def load(self, path: Path, kind: str, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        """None if there is no such file, or if it is damaged, when it is set aside."""
        if path in self._unmovable:
            return None
        try:
            return read(path, kind, build)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (BadFileError, OSError) as error:
            self._set_aside(path, cause_of(error))
        return None

    def _set_aside(self, path: Path, cause: str) -> None:
        names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
        try:
            aside = path.rename(next(name for name in names if not name.exists()))
            outcome = tr("It has been set aside as {name}.", name=aside.name)
        except OSError:
            self._unmovable.add(path)
            outcome = tr("It could not be moved either, so it stays as it is and nothing is saved over it.")
        self.warn(tr("Cannot use {path}: {cause}. {outcome}", path=path, cause=cause, outcome=outcome))

    def save(self, path: Path, write: Callable[[Path], None]) -> None:
        if path in self._unmovable:
            return
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write(path)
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


def match_header(match: Match) -> dict[str, Any]:
    people = list(match.names) or [""] * match.game.rules.players
    about = {"started": match.started.isoformat(), "opponents": list(match.opponents), "people": people}
    return HEADERS["match"] | about


def cause_of(error: BadFileError | OSError) -> str:
    return str(error.strerror) if isinstance(error, OSError) else explain(error)


def chosen_language() -> str:
    """That of the settings in the usual folder, which are left as they are."""
    with suppress(ValueError, OSError):
        return read(default_folder() / "settings.json", "settings", Settings.from_dict).language
    return "system"


def default_folder() -> Path:
    return platformdirs.user_data_path("daifugo-env", appauthor=False)


def read(path: Path, kind: str, build: Callable[[dict[str, Any]], Stored]) -> Stored:
    data = read_json(path, HEADERS[kind]["format"], HEADERS[kind]["version"])
    try:
        return build(data)
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, error) from None
