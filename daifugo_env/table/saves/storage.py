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
    def __init__(self, path: Path | None, warn: Callable[[str], None]) -> None:
        self.path = path or default_folder()
        self.warn = warn
        self._write_failed = False
        self._left_alone: set[Path] = set()  # a newer release's files, and damaged ones that would not move
        self._text: _MatchText | None = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        refusal = f"another table is open on {self.path}; close it, or give this one another --folder"
        with ExitStack() as held:
            try:
                held.enter_context(locked(self.path / "table.lock", refusal))
            except FolderInUseError:
                raise
            except OSError:
                pass  # a folder that cannot be written is reported at the first save
            yield

    def load_settings(self) -> Settings:
        def save(changed: Settings) -> None:
            self.save(path, lambda path: write_json(path, SETTINGS.header | changed.to_dict()))

        path = self.path / "settings.json"
        settings = self.load(path, SETTINGS, Settings.from_dict) or Settings()
        settings.on_change = save
        return settings

    @property
    def has_match(self) -> bool:
        return os.path.lexists(self.path / "match.json")

    def load_match(self) -> Match | None:
        return self.load(self.path / "match.json", MATCH, Match.from_dict)

    def save_match(self, match: Match) -> None:
        if not (self._text and self._text.follow(match)):
            self._text = _MatchText(match)
        self.save(self.path / "match.json", partial(write_atomically, content=self._text.whole()))

    def load(self, path: Path, kind: Format, build: Callable[[dict[str, Any]], Stored]) -> Stored | None:
        """None if there is no such file, or it cannot be used. A damaged one is set aside."""
        if path in self._left_alone:
            return None
        try:
            return read(path, kind, build)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (BadFileError, OSError) as error:
            is_newer = isinstance(error, BadFileError) and error.reason == "newer"
            if is_newer or not (aside := _set_aside(path)):
                self._left_alone.add(path)
                outcome = tr("It stays as it is, and nothing is saved over it.")
            else:
                outcome = tr("It has been set aside as {name}.", name=aside.name)
            cause = cause_of(error)
            self.warn(tr("Cannot use {path}: {cause}. {outcome}", path=path, cause=cause, outcome=outcome))
        return None

    def save(self, path: Path, write: Callable[[Path], None]) -> None:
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


def _set_aside(path: Path) -> Path | None:
    names = (path.with_suffix(f".damaged-{number}.json") for number in itertools.count(1))
    with suppress(OSError):
        return path.rename(next(name for name in names if not name.exists()))
    return None


class _MatchText:
    """A match as JSON. It is saved at every move, so the text of the earlier moves is kept."""

    def __init__(self, match: Match) -> None:
        game = self._game = match.game
        self._moves, self._round = len(game.moves), game.round
        # The moves come last in the file, so only closing brackets follow them.
        self._text = json.dumps(match_header(match) | {"game": game.to_dict()}, indent=1).rstrip("]} \n")

    def follow(self, match: Match) -> bool:
        """Add the latest move, if this is the same game one move later."""
        game, moves = match.game, match.game.moves
        if game is not self._game or len(moves) != self._moves + 1:
            return False
        self._text += "," * (not self._text.endswith("[")) + f'\n     "{moves[-1]}"'
        if game.round != self._round:
            dealt = fields_of(state_row(game)).dealt[: game.rules.players].tolist()
            hands = json.dumps([write_cards(from_bits(hand)) for hand in dealt])
            self._text += f'\n    ]\n   }},\n   {{\n    "hands": {hands},\n    "moves": ['
        self._moves, self._round = len(moves), game.round
        return True

    def whole(self) -> bytes:
        return (self._text + "\n    ]\n   }\n  ]\n }\n}\n").encode()


def match_header(match: Match) -> dict[str, Any]:
    people = list(match.names) or [""] * match.game.rules.players
    about = {"started": match.started.isoformat(), "opponents": list(match.opponents), "people": people}
    return MATCH.header | about | {"hints": match.hints} | match.helped._asdict()


def cause_of(error: BadFileError | OSError) -> str:
    return str(error.strerror) if isinstance(error, OSError) else explain(error)


def default_folder() -> Path:
    return platformdirs.user_data_path("daifugo-env", appauthor=False)


def read(path: Path, kind: Format, build: Callable[[dict[str, Any]], Stored]) -> Stored:
    data = kind.read(path)
    try:
        return build(data)
    except (ValueError, RecursionError) as error:
        raise BadFileError(path, error) from None
