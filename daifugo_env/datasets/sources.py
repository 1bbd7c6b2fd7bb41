"""Where a dataset's matches come from: files, folders, and bots that play them now."""

import hashlib
import os
from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from .._support.files import BadFileError, StrPath
from .._support.seeds import derive_seed
from .._support.terminal import printable
from ..arena.names import short_names
from ..arena.play.sides import Contestant
from ..bots.loading import usual_name
from ..core.rules import Rules
from ..formats import MATCH
from ..match.game import Game, load_with_seating
from ..runners.contract import BotFailure, SeatedBot
from ..runners.copies import global_generators_seeded
from ..runners.match import MatchRunner
from ..runners.seating import Player, check_seats
from ..runners.sharing import scope_in_arena
from ..table.saves.match import Match
from ..table.scenes.scene import seats_for

# Separate streams of random numbers. The deals have their own, so that none is one that the arena scores on.
_DEALS, _BOTS, _GLOBALS = range(3)


class Played(NamedTuple):
    """A match, and who played it."""

    game: Game
    players: list[str]  # by seat
    source: str = ""  # a file's name
    # Whether it is one of the arena's records, where the same moves by other players are another match.
    is_record: bool = False


class FoundMatch(NamedTuple):
    """A saved match that has been checked. Its moves are read again when its episodes are written."""

    source: Path | Game
    rules: Rules
    players: list[str]


def saved_match(source: Path | Game) -> Played:
    """Read a match, with its players' names as far as its file has them."""
    if isinstance(source, Game):
        return Played(source, [seat.name for seat in seats_for(source.rules.players)])
    file_name = printable(source.name)
    try:
        match = Match.from_dict(MATCH.read(source))
    except (ValueError, RecursionError) as error:
        # It is not a sound match of the table's. This reader takes a saved game too, and names any fault in
        # either format, except for one in a match's seats.
        game, seating = load_with_seating(source)
        if not isinstance(error, BadFileError):
            raise BadFileError(source, error) from None
        if seating is None:
            return saved_match(game)._replace(source=file_name)
        players = [printable(usual_name(name)) for name in seating.players]
        return Played(game, players, file_name, is_record=True)
    players = [usual_name(seat.level) or seat.name for seat in match.seats]
    return Played(match.game, players, file_name)


def distinct_matches(given: Iterable[StrPath | Game]) -> list[FoundMatch]:
    """Return the distinct matches among these files, folders and games.

    A match that several files hold counts once, as far as the latest of them has it. All are read now, so
    that a bad one is found early.
    """
    found: dict[bytes, FoundMatch] = {}  # by its opening and then its moves
    for each in given:
        for source, played in _matches_in(each):
            game = played.game
            players = played.players if played.is_record else None
            start = (game.at(0).to_dict(), players)
            opening = hashlib.sha256(repr(start).encode()).digest()
            moves = array("H", [move.action for move in game.moves]).tobytes()
            found.setdefault(opening + moves, FoundMatch(source, game.rules, played.players))
    # An earlier save of a match has a key that begins a later one's, and so sorts just before such a key.
    earlier = {key for key, following in pairwise(sorted(found)) if following.startswith(key)}
    return [saved for key, saved in found.items() if key not in earlier]


def _matches_in(given: StrPath | Game) -> Iterator[tuple[Path | Game, Played]]:
    """Yield the match that is given, or each one in a folder, with where it came from."""
    if not isinstance(given, str | os.PathLike | Game):
        raise ValueError(f"games must be files, folders or Games, not {given!r:.60}")
    source = given if isinstance(given, Game) else Path(given).expanduser()
    if isinstance(source, Game) or not source.is_dir():
        yield source, saved_match(source)
        return
    is_empty = True
    for path in sorted(source.rglob("[!.]*.[jJ][sS][oO][nN]")):
        if not path.is_file() or ".damaged-" in path.name:  # which the table has set aside
            continue
        try:
            yield path, saved_match(path)
            is_empty = False
        except BadFileError as error:
            if error.reason != "other_format":  # such as settings and results
                raise
    if is_empty:
        raise ValueError(f"{source} holds no saved game")


def entrants_by_seat(bots: Player | Sequence[Player], rules: Rules) -> list[Contestant]:
    """Return an entrant for each seat, or none if no bot is given. A single bot takes every seat."""
    listed = bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]
    if len(listed) not in (0, 1, rules.players):
        raise ValueError(f"name one bot, or one for each of the {rules.players} seats, not {len(listed)}")
    entrants = [Contestant(bot) for bot in listed]
    for entrant, name in zip(entrants, short_names([each.name for each in entrants]), strict=True):
        entrant.name = printable(usual_name(name))
    if len(entrants) == 1:
        entrants *= rules.players
    check_seats(entrants)
    return entrants


def bot_matches(entrants: Sequence[Contestant], rules: Rules, matches: int, seed: int) -> Iterator[Played]:
    """Play new matches between the entrants, and yield each one as it ends."""
    names = [entrant.name for entrant in entrants]
    for number in range(matches):
        game = Game(rules, derive_seed(seed, _DEALS, number))
        with global_generators_seeded(derive_seed(seed, _GLOBALS, number)):
            # Seats share a copy of a bot exactly where they would in the arena.
            copies: dict[Hashable, SeatedBot] = {}
            bots = []
            for seat, entrant in enumerate(entrants):
                key = entrant, scope_in_arena(entrant.traits).served(number, seat)
                if key not in copies:
                    copies[key] = entrant.spawn(derive_seed(seed, _BOTS, number, seat), [rules])
                bots.append(copies[key])
            try:
                MatchRunner(game, bots).run()
            except BotFailure as failure:
                at_fault = game.turn if failure.seat is None else failure.seat
                raise ValueError(f"{printable(str(failure))} in seat {at_fault}") from failure.error
        yield Played(game, names)
