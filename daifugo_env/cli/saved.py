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
    game: Game
    seats: tuple[Seat, ...]
    bots: dict[int, str]  # by seat, where the file names them
    review: Any  # as it is stored
    helped: Helped = Helped()
    players: tuple[str, ...] = ()  # their whole names, in a record of the arena
    seat: int = 0  # that the file is about
    has_secrets: bool = False  # It is a match of the table's that can still be played on.

    @property
    def viewer(self) -> int:
        """Whose hand may be shown in a round under way: the only person's, and among friends nobody's."""
        people = [index for index, seat in enumerate(self.seats) if seat.is_person]
        return people[0] if len(people) == 1 else ONLOOKER

    def is_secret(self, round: int) -> bool:
        """Whether this round, from 0, is under way at the table."""
        return self.has_secrets and round == self.game.round


@dataclass(frozen=True)
class SavedFlags:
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
        return _from_game(self.path)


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
    review = data.get("review", [])
    return Saved(match.game, match.seats, match.bots, review, match.helped, has_secrets=match.unfinished)


def _from_game(path: Path) -> Saved:
    game, seating = load_with_seating(path)
    if seating is None:
        return Saved(game, seats_for(game.rules.players), {}, [])
    names = dict(enumerate(seating.players))
    # A sentence has room only for a short name. One bot often has several seats, so each has its number.
    seats = tuple(Seat(f"{level_name(name)} ({seat})", badge=str(seat)) for seat, name in names.items())
    return Saved(game, seats, names, [], seat=seating.seat, players=seating.players)


def _from_log(path: Path, number: int) -> Saved:
    log = read_log(path)
    logged = log[as_count(number, "--game", 1, len(log)) - 1]
    game = logged.game()
    print(
        tr("Game {number:,} of {count:,} in the log; --game chooses another", number=number, count=len(log))
    )
    seats = (Seat(name, badge=str(player)) for name, player in zip(logged.names, logged.players, strict=True))
    return Saved(game, tuple(seats), {}, [])
