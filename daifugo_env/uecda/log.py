"""The official server's log, as games. docs/uecda.md describes its lines."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from .._support.files import BadFileError, StrPath, read_bytes
from .._support.terminal import printable
from ..core.errors import IllegalMoveError
from ..core.rules import Rules
from ..match.game import Game
from ..match.internal import advance
from .tables import PLAYERS

RULES = Rules.preset("uecda", rounds=1)

_LINE = re.compile(r"%(?:-----|\d+)%(\w+)%(.*)")
_SETTINGS = {
    **dict.fromkeys(("RULE_KAKUMEI", "RULE_SHIBARI", "RULE_KAIDAN", "RULE_8GIRI", "RULE_CHANGE"), "YES"),
    **dict.fromkeys(("RULE_KINSOKU", "RULE_5TOBI", "RULE_6REVERS", "RULE_11BACK"), "NO"),
}
_FIVE = "[0-4]{5}"
_SHAPES = {  # of a game's lines, in their order
    "mibun": re.compile(_FIVE),
    "seat": re.compile(_FIVE),
    "palyer_cards": re.compile(r"(?:[SHDCJ][2-9TJQKA] *){53}"),
    "change_cards": re.compile(r"NULL|(?:[0-4]{2}(?:[^E ]{2})+EE *)*"),
    "play": re.compile(r"(?:[0-4](?:[^E ]{2})*EE *)*"),
    "result": re.compile(_FIVE),
}
_NO_TITLES = "22222"
_JOKER_SUITS = dict(zip("KLMN", "SHDC", strict=True))


@dataclass(frozen=True)
class LoggedGame:
    """One game of a server's log, which `game()` replays.

    Attributes:
        path: The log's file.
        line: The number of the game's first line, from 1.
        names: The players' names, by seat. Those who share a name have their number after it.
        players: The players' numbers, by seat. They are numbered as they connected.
    """

    path: StrPath
    line: int
    names: tuple[str, ...]
    players: tuple[int, ...]
    _values: dict[str, str] = field(repr=False)  # by key

    @property
    def has_titles(self) -> bool:
        """Whether the game began with titles. Games without them begin the blocks, which are independent."""
        return self._values["mibun"] != _NO_TITLES

    def game(self) -> Game:
        """Replay the game through the engine.

        Returns:
            A match of one round. It is unfinished if the log stops in it.

        Raises:
            BadFileError: If the game's lines are damaged, as when its plays do not lead to its result.
        """
        try:
            return self._replay()
        except ValueError as error:
            raise BadFileError(self.path, f"the game at line {self.line} is damaged: {error}") from None

    def _replay(self) -> Game:
        """Make the logged returns and plays, and check them against the logged result."""
        game = self._dealt(seed=0)
        result = self._values.get("result")
        for turn in self._values.get("change_cards", "").split():
            if game.phase == "exchange" and self._is_mover(turn, game):
                for card in _cards(turn[2:-2]):
                    advance(game, f"pick {card}")
        for number, turn in enumerate(self._values.get("play", "").split(), 1):
            if not self._is_mover(turn, game) or game.phase != "play":
                raise ValueError(f"play {number}, {turn:.30}, is out of turn")
            _attempt(game, turn[1:-2])
        went_out = sum(not game.hand(seat) for seat in PLAYERS)
        if result is None:  # A stalemate is not over until the server's draw is known.
            is_drawn = game.turn is None and went_out < len(PLAYERS) - 1
            return game.at(len(game.moves) - 1) if is_drawn else game
        order = [self.players.index(player) for player in _each_player(result, "result")]
        if game.turn is not None or game.orders[0][:went_out] != order[:went_out]:
            raise ValueError("its plays do not lead to its result")
        seeds = count(1)
        moves = game.moves
        # Find a seed whose draw, after a stalemate, falls as the server's did.
        while game.orders[0] != order:
            game = self._dealt(next(seeds))
            for move in moves:
                advance(game, move)
        return game

    def _dealt(self, seed: int) -> Game:
        """Return the game before its first move, with the logged hands and titles."""
        hands = self._values["palyer_cards"].split()
        if len(hands) != len(PLAYERS):
            raise ValueError(f"it deals {len(hands)} hands")
        previous = None
        if self.has_titles:
            places = _each_player(self._values["mibun"], "mibun")
            previous = sorted(PLAYERS, key=lambda seat: places[self.players[seat]])
        seated = [_cards(hands[player]) for player in self.players]
        return Game.from_hands(RULES, seated, previous=previous, exchange=bool(previous), seed=seed)

    def _is_mover(self, turn: str, game: Game) -> bool:
        """Return whether a logged turn, which begins with its player's number, is the mover's."""
        return game.turn is not None and turn[0] == str(self.players[game.turn])


def is_log(path: StrPath) -> bool:
    """Return whether the file begins as a UECda server's log does."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return bool(_LINE.match(file.read(1000).lstrip()))


def read_log(path: StrPath) -> list[LoggedGame]:
    """Read the games in a log of the official UECda server.

    Args:
        path: The log's file.

    Returns:
        Every game whose deal the log holds, in order. `LoggedGame.game` replays one.

    Raises:
        OSError: If the file cannot be opened.
        BadFileError: If the log is damaged, is of other rules, holds no game or is over 64 MB.
    """
    lines = re.split("\r\n?|\n", read_bytes(path).decode("utf-8-sig", "replace").rstrip())
    try:
        games = list(_games(path, lines))
    except ValueError as error:
        raise BadFileError(path, error) from None
    if not games:
        raise BadFileError(path, "it holds no game of a UECda server")
    return games


def _games(path: StrPath, lines: list[str]) -> Iterator[LoggedGame]:
    """Yield each game as soon as its deal is read, and check the settings and the order of the lines."""
    names = _labels([])
    values = dict[str, str]()
    for number, key, value in _entries(lines):
        if key == "palyer_name":
            names = _labels(value.split())
        elif value != _SETTINGS.get(key, value):
            raise ValueError(f"the server did not play the tournament's rules: {key} is {value!r:.20}")
        elif key in _SHAPES:
            if len(values) == len(_SHAPES):  # the last game is whole, so this line begins another
                values = {}
            due = list(_SHAPES)[len(values)]
            if key != due:
                raise ValueError(f"line {number} holds {key}, where {due} is due")
            values[key] = value
            if key == "mibun":
                first = number
            elif key == "palyer_cards":  # The game's later lines are still to be added to its values.
                players = _each_player(values["seat"], f"seat, in the game at line {first},")
                yield LoggedGame(path, first, tuple(names[player] for player in players), players, values)


def _entries(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, key and value.

    The last line may be cut off, so only what is whole of it is yielded.
    """
    for number, line in enumerate(map(str.strip, lines), 1):
        found = _LINE.fullmatch(line)
        key, value = (found[1], found[2].strip()) if found else ("", "")
        whole = bool(found) and (key not in _SHAPES or bool(_SHAPES[key].fullmatch(value)))
        if number == len(lines) and key not in _SHAPES:
            return
        if whole:
            yield number, key, value
        elif number == len(lines):
            if key in ("change_cards", "play") and (start := _SHAPES[key].match(value)):
                yield number, key, start[0]
        elif line:
            raise ValueError(f"line {number} is not a whole line of a UECda server's log")


def _labels(names: list[str]) -> list[str]:
    """Return a label for each player: their name, with their number after it if they share the name.

    A name that is empty or holds a space leaves no way to tell whose is which, so then all are "Player".
    """
    names = list(map(printable, names)) if len(names) == len(PLAYERS) else ["Player"] * len(PLAYERS)
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} #{player}" for player, name in enumerate(names)]


def _each_player(digits: str, key: str) -> tuple[int, ...]:
    """Read five digits, which must all differ. `key` names them in the error."""
    if len(set(digits)) != len(PLAYERS):
        raise ValueError(f"{key} must hold each of 0 to 4 once, not {digits}")
    return tuple(map(int, digits))


def _cards(text: str) -> list[str]:
    """Translate the log's cards, which have the suit first, into our notation."""
    return ["JK" if suit == "J" else rank + suit for suit, rank in re.findall("(.)(.)", text)]


def _attempt(game: Game, text: str) -> None:
    """Make a logged play, or else pass. The server logs what it refused too, and counts that as a pass."""
    with suppress(IllegalMoveError):
        advance(game, _play(re.findall("(.)(.)", text)))
        return
    advance(game, "pass")


def _play(cards: list[tuple[str, str]]) -> str:
    """Translate a logged play, as pairs of suit and rank, into our notation."""
    words = []
    for index, (suit, rank) in enumerate(cards):
        if suit in _JOKER_SUITS:  # Cards are in rising order, and x is the rank beyond either end.
            named = rank.replace("x", "+" if index else "-") + _JOKER_SUITS[suit]
            words.append(f"JK={named}" if len(cards) > 1 else "JK")
        elif suit != "J":
            words.append(rank + suit)
        elif [other for _, other in cards] == [rank] * 5:  # Only the fifth of a kind may have no suit.
            words.append("JK")
        else:
            return "pass"
    return " ".join(words) or "pass"
