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
from ..match.game import Game, load_with_seating
from ..table.coach.rounds import Helped
from ..table.errors import NoDisplayError
from ..table.saves.match import Match
from ..table.saves.settings import Settings
from ..table.saves.storage import default_folder, read
from ..table.scenes.scene import ONLOOKER, Seat, seats_for
from ..table.text.language import tr
from ..table.text.words import level_name
from ..uecda.log import is_log, read_log

if TYPE_CHECKING:
    from ..table.window.loop import Window


class Saved(NamedTuple):
    """A saved game of any kind, with all that its file says about it.

    Attributes:
        game: The game, as far as it was played.
        seats: Who sits in each seat.
        bots: The bots' names by seat, where the file has them.
        review: The review as it is stored, not yet checked.
        helped: The moves at which the first seat had a hint or an undo.
        players: The players' whole names, in a record of the arena.
        seat: The seat that the file is about.
        has_secrets: Whether it is a match of the table's that can still be played on.
    """

    game: Game
    seats: tuple[Seat, ...]
    bots: dict[int, str]
    review: Any
    helped: Helped = Helped()
    players: tuple[str, ...] = ()
    seat: int = 0
    has_secrets: bool = False

    @property
    def viewer(self) -> int:
        """The seat whose hand a round under way may show: the only person's, and among friends nobody's."""
        people = [index for index, seat in enumerate(self.seats) if seat.is_person]
        return people[0] if len(people) == 1 else ONLOOKER

    def is_secret(self, round: int) -> bool:
        """Return whether this round, from 0, is under way at the table."""
        return self.has_secrets and round == self.game.round


@dataclass(frozen=True)
class SavedFlags:
    """The flags that choose a saved game, and how it is shown."""

    file: Positional[Path | None] = None
    """From Game.save or --records, a match of `daifugo play`, or a UECda log. Left out: your latest."""
    window: bool = False
    """Step forward and back at the table, in place of printing."""
    game: int = 1
    """Which of a log's games, from 1."""
    language: Literal["en", "ja", "system"] | None = None
    """By default, that of `daifugo play`."""
    folder: Path | None = None
    """Where `daifugo play` keeps the latest match and the settings, if you gave it a --folder."""

    @property
    def data_folder(self) -> Path:
        """The folder in which `daifugo play` keeps its files."""
        return self.folder or default_folder()

    @property
    def path(self) -> Path:
        """The file to open: the one that was named, or else the latest match."""
        return self.file or self.data_folder / "match.json"

    @cached_property
    def settings(self) -> Settings:
        """The table's settings, or the defaults if they cannot be read. Their file is left as it is."""
        with suppress(ValueError, OSError):
            return read(self.data_folder / "settings.json", SETTINGS, Settings.from_dict)
        return Settings()

    def open(self) -> Saved:
        """Read the file, whichever kind it is."""
        if self.path.is_file() and is_log(self.path):
            return _from_log(self.path, self.game)
        if self.game != 1:
            raise ValueError("--game is only for a UECda server's log; leave it out for any other file")
        try:
            return read(self.path, MATCH, _from_match)
        except BadFileError as error:
            is_of_another_format = error.values.get("wanted") == MATCH.name
            if not is_of_another_format:
                raise
        return _from_game(self.path)


@contextmanager
def opened_window(settings: Settings) -> Iterator["Window"]:
    """Open a window for a `with` block. Raise NoDisplayError if there is no display."""
    from ..table.window.loop import Window, require_display  # They import pygame.

    try:
        require_display()
    except NoDisplayError as error:
        raise NoDisplayError(f"{error}; without --window the game is printed") from None
    with closing(Window(settings)) as window:
        yield window


def _from_match(data: dict[str, Any]) -> Saved:
    match = Match.from_dict(data)
    review = data.get("review", [])
    return Saved(match.game, match.seats, match.bots, review, match.helped, has_secrets=match.unfinished)


def _from_game(path: Path) -> Saved:
    game, seating = load_with_seating(path)
    if seating is None:
        return Saved(game, seats_for(game.rules.players), bots={}, review=[])
    names = dict(enumerate(seating.players))
    # A sentence has room only for a short name. One bot often has several seats, so each has its number.
    seats = tuple(Seat(f"{level_name(name)} ({seat})", badge=str(seat)) for seat, name in names.items())
    return Saved(game, seats, bots=names, review=[], seat=seating.seat, players=seating.players)


def _from_log(path: Path, number: int) -> Saved:
    log = read_log(path)
    index = as_count(number, "--game", 1, len(log)) - 1
    logged = log[index]
    game = logged.game()
    print(
        tr("Game {number:,} of {count:,} in the log; --game chooses another", number=number, count=len(log))
    )
    seats = (Seat(name, badge=str(player)) for name, player in zip(logged.names, logged.players, strict=True))
    return Saved(game, tuple(seats), bots={}, review=[])
