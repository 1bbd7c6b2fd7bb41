"""Opening a saved game of any kind, for `daifugo replay` and `daifugo review`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tyro.conf import Positional

from .._support.arguments import as_count
from .._support.files import BadFileError
from ..formats import MATCH, SETTINGS
from ..match.game import Game
from ..table.coach.rounds import Helped
from ..table.errors import NoDisplayError
from ..table.saves.match import Match
from ..table.saves.settings import Settings
from ..table.saves.storage import default_folder, read
from ..table.scenes.scene import Seat, seats_for
from ..table.text.language import tr
from ..uecda.log import is_log, read_log

if TYPE_CHECKING:
    from ..table.window.loop import Window


class Saved(NamedTuple):
    game: Game
    seats: tuple[Seat, ...]
    bots: dict[int, str]  # by seat, where the file names them
    review: Any  # as it is stored
    helped: Helped = Helped()


@dataclass(frozen=True)
class SavedFlags:
    file: Positional[Path | None] = None
    """From Game.save, a match of `daifugo play`, or a UECda log. By default, your latest match."""
    window: bool = False
    """Step forward and back at the table, in place of printing."""
    game: int = 1
    """Which of a log's games, from 1."""
    language: Literal["en", "ja", "system"] | None = None
    """By default, that of `daifugo play`."""
    folder: Path | None = None
    """Where `daifugo play` keeps the latest match and the settings, if you gave it a --folder."""

    @property
    def path(self) -> Path:
        return self.file or (self.folder or default_folder()) / "match.json"

    @cached_property
    def settings(self) -> Settings:
        """Their file is left as it is."""
        with suppress(ValueError, OSError):
            return read((self.folder or default_folder()) / "settings.json", SETTINGS, Settings.from_dict)
        return Settings()

    def open(self) -> Saved:
        if self.path.is_file() and is_log(self.path):
            return _from_log(self.path, self.game)
        if self.game != 1:
            raise ValueError("--game is only for a UECda server's log")
        try:
            return read(self.path, MATCH, _from_match)
        except BadFileError as error:
            if error.values.get("wanted") != MATCH.name:
                raise
        game = Game.load(self.path)
        return Saved(game, seats_for(game.rules.players), {}, [])


@contextmanager
def opened_window(settings: Settings) -> Iterator["Window"]:
    from ..table.window.loop import Window, require_display  # and with it pygame

    try:
        require_display()
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; without --window the game is printed") from None
    with closing(Window(settings)) as window:
        yield window


def _from_match(data: dict[str, Any]) -> Saved:
    match = Match.from_dict(data)
    return Saved(match.game, match.seats, match.bots, data.get("review", []), match.helped)


def _from_log(path: Path, number: int) -> Saved:
    log = read_log(path)
    logged = log[as_count(number, "--game", 1, len(log)) - 1]
    game = logged.game()
    print(
        tr("Game {number:,} of {count:,} in the log; --game chooses another", number=number, count=len(log))
    )
    seats = (Seat(name, badge=str(player)) for name, player in zip(logged.names, logged.players, strict=True))
    return Saved(game, tuple(seats), {}, [])
