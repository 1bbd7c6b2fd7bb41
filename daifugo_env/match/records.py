"""The saved game's format. docs/games.md describes it."""

from typing import Any, NamedTuple

from .._support.arguments import as_count
from .._support.seeds import as_seed
from ..core.cards import from_bits, parse_cards, to_bits, write_cards
from ..core.rules import Rules
from ..formats import GAME
from .opening import Opening


class RecordedRound(NamedTuple):
    """One round of a saved game."""

    hands: list[int]  # as dealt
    moves: list[str]


class Seating(NamedTuple):
    """Who played a saved game, if its file says so."""

    players: tuple[str, ...]  # their names, by seat
    seat: int  # of the one that the file is about, such as the bot that the arena scored

    def to_dict(self) -> dict[str, Any]:
        """Return the keys that this adds to a saved game."""
        return {"players": list(self.players), "seat": self.seat}

    @classmethod
    def from_dict(cls, data: dict[str, Any], rules: Rules) -> "Seating | None":
        """Read who played from a file's data, or return None if it does not say."""
        if "players" not in data:
            return None
        players = _texts(data, "players")
        if len(players) != rules.players or not all(players):
            raise ValueError(f'"players" must list {rules.players} names')
        return cls(tuple(players), as_count(data.get("seat"), '"seat"', 0, rules.players - 1))


class Record(NamedTuple):
    """All that it takes to play a match again."""

    rules: Rules
    seed: int
    opening: Opening | None
    rounds: list[RecordedRound]

    def to_dict(self) -> dict[str, Any]:
        """Return the data of a file in the latest format."""
        data: dict[str, Any] = GAME.header | {"rules": self.rules.to_dict(), "seed": self.seed}
        if opening := self.opening:
            data["opening"] = {
                "leader": opening.leader,
                "previous": opening.previous and list(opening.previous),
                "exchange": opening.exchange,
                "orders": [list(order) for order in opening.orders],
            }
            if opening.blind:
                data["opening"]["blind"] = write_cards(from_bits(opening.blind))
        data["rounds"] = [
            {"hands": [write_cards(from_bits(hand)) for hand in hands], "moves": moves}
            for hands, moves in self.rounds
        ]
        return data

    @classmethod
    def from_dict(cls, data: Any) -> "Record":
        """Read a file's data. Raise ValueError unless it is well formed; the moves are not tried here."""
        GAME.check(data)
        rules = Rules.from_dict(_field(data, "rules", dict))
        entries = _field(data, "rounds", list)
        if not 1 <= len(entries) <= rules.rounds:
            raise ValueError(f'"rounds" must list from 1 to {rules.rounds} rounds')
        rounds = [
            RecordedRound(
                [to_bits(parse_cards(hand)) for hand in _texts(entry, "hands")], _texts(entry, "moves")
            )
            for entry in entries
        ]
        opening = None
        if data.get("opening") is not None:
            given = _field(data, "opening", dict)
            opening = Opening.checked(
                rules,
                entries[0]["hands"],
                given.get("leader"),
                given.get("previous"),
                _field(given, "exchange", bool),
                _field(given, "orders", list),
                _field(given, "blind", str) if "blind" in given else None,
            )
        return cls(rules, as_seed(_field(data, "seed", int)), opening, rounds)


def _field(data: Any, name: str, kind: type) -> Any:
    if not isinstance(data, dict) or not isinstance(data.get(name), kind):
        raise ValueError(f'"{name}" is missing, or is not of type {kind.__name__}')
    return data[name]


def _texts(data: Any, name: str) -> list[str]:
    texts: list[str] = _field(data, name, list)
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f'each of "{name}" must be text')
    return texts
