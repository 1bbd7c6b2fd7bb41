"""The settings and the current match on disk. Trouble with either is reported, and play goes on."""

import itertools
import json
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import platformdirs

from ..._support.files import BadFileError, FolderInUseError, locked, write_atomically, write_json
from ...core.cards import from_bits, write_cards
from ...engine.state import fields_of
from ...formats import MATCH, SETTINGS, Format
from ...match.internal import state_row
from ..text.language import tr
from ..text.words import explain
from .match import Match
from .settings import Settings

Stored = TypeVar("Stored")


class DataFolder:
    """The folder in which the table keeps its files.

    Attributes:
        path: The folder. It is the platform's own if none was given.
        warn: Called with a message when a file cannot be read or written.
    """

    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path = path or default_folder()
        self.warn = warn
        self._write_failed = False
        self._left_alone: set[Path] = set()  # a newer release's files, and damaged ones that would not move
        self._text: _MatchText | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other tables out of the folder. Raise FolderInUseError if one has it already."""
        refusal = f"another table is open on {self.path}; close it, or give this one another --folder"
        with ExitStack() as held:
            try:
                held.enter_context(locked(self.path / "table.lock", refusal))
            except FolderInUseError:
                raise
            except OSError:
                pass  # A folder that cannot be written is reported at the first save.
            yield

    def load_settings(self) -> Settings:
        """Return the stored settings, or else the defaults. They save themselves whenever they change."""
        path = self.path / "settings.json"

        def save(changed: Settings) -> None:
            self.save(path, lambda path: write_json(path, SETTINGS.header | changed.to_dict()))

        settings = self.load(path, SETTINGS, Settings.from_dict) or Settings()
        settings.on_change = save
        return settings

    @property
    def has_match(self) -> bool:
        """Whether there is a `match.json`, even one that cannot be read."""
        return os.path.lexists(self.path / "match.json")

    def load_match(self) -> Match | None:
        """Return the current match, or None if there is none that can be used."""
        return self.load(self.path / "match.json", MATCH, Match.from_dict)

    def save_match(self, match: Match) -> None:
        """Save a match as the current one."""
        if self._text is None or not self._text.catch_up(match):
            self._text = _MatchText(match)
        self.save(self.path / "match.json", partial(write_atomically, content=self._text.whole()))

    def load(self, path: Path, kind: Format, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        """Return what `build` makes of a file's data, or None if the file is missing or cannot be used."""
        if path in self._left_alone:
            return None
        try:
            return read(path, kind, build)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (BadFileError, OSError) as error:
            self._give_up_on(path, error)
            return None

    def save(self, path: Path, write: Callable[[Path], None]) -> None:
        """Have `write` make a file, unless it is one that is left alone. Only the first failure warns."""
        if path in self._left_alone:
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

    def _give_up_on(self, path: Path, error: BadFileError | OSError) -> None:
        """Set a damaged file aside, or leave a newer release's alone, and tell the person."""
        is_newer = isinstance(error, BadFileError) and error.reason == "newer"
        aside = None if is_newer else _set_aside(path)
        if aside:
            outcome = tr("It has been set aside as {name}.", name=aside.name)
        else:
            self._left_alone.add(path)
            outcome = tr("It stays as it is, and nothing is saved over it.")
        cause = cause_of(error)
        self.warn(tr("Cannot use {path}: {cause}. {outcome}", path=path, cause=cause, outcome=outcome))


def _set_aside(path: Path) -> Path | None:
    """Rename a damaged file, and return its new path. Return None if it cannot be moved."""
    names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
    with suppress(OSError):
        free = next(name for name in names if not name.exists())
        return path.rename(free)
    return None


class _MatchText:
    """A match as JSON. It is saved at every move, so the text of the earlier moves is kept.

    The moves come last in the file. The text is kept without the closing brackets that follow them, so that
    a move can be added to its end.
    """

    def __init__(self, match: Match) -> None:
        game = match.game
        self._game = game
        self._moves = len(game.moves)  # how many the text has
        self._round = game.round
        data = match_header(match) | {"game": game.to_dict()}
        self._text = json.dumps(data, indent=1).rstrip("]} \n")

    def catch_up(self, match: Match) -> bool:
        """Add the latest move and any new deal. Return False if this is not the same game one move later."""
        game = match.game
        moves = game.moves
        if game is not self._game or len(moves) != self._moves + 1:
            return False
        is_first_of_round = self._text.endswith("[")
        comma = "" if is_first_of_round else ","
        self._text += f'{comma}\n     "{moves[-1]}"'
        if game.round != self._round:
            dealt = fields_of(state_row(game)).dealt[: game.rules.players].tolist()
            hands = json.dumps([write_cards(from_bits(hand)) for hand in dealt])
            self._text += f'\n    ]\n   }},\n   {{\n    "hands": {hands},\n    "moves": ['
        self._moves = len(moves)
        self._round = game.round
        return True

    def whole(self) -> bytes:
        """Return the file's content, with its closing brackets."""
        return (self._text + "\n    ]\n   }\n  ]\n }\n}\n").encode()


def match_header(match: Match) -> dict[str, Any]:
    """Return all that `match.json` holds but for the game."""
    return {
        **MATCH.header,
        "started": match.started.isoformat(),
        "opponents": list(match.opponents),
        "people": list(match.names) or [""] * match.game.rules.players,
        "hints": match.hints,
        "hinted": match.helped.hinted,
        "undone": match.helped.undone,
    }


def cause_of(error: BadFileError | OSError) -> str:
    """Say why a file cannot be used, without naming the file."""
    return str(error.strerror) if isinstance(error, OSError) else explain(error)


def default_folder() -> Path:
    return platformdirs.user_data_path("daifugo-env", appauthor=False)


def read(path: Path, kind: Format, build: Callable[[dict[str, Any]], Stored]) -> Stored:
    """Return what `build` makes of a file's data. Raise BadFileError or OSError if it cannot be used."""
    data = kind.read(path)
    try:
        return build(data)
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, error) from None
