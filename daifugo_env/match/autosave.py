"""A file that keeps up with a game, at a cost that does not grow with the game.

The moves are the last thing in the file, and blank room is left after them:

    {..., "game": {..., "rounds": [..., {"hands": [...], "moves": ["3S", "pass"     room     ]}]}}

A move is written into that room. It never crosses from one sector to the next, so it reaches the disk
whole or not at all, and at every moment the file is plain JSON that holds the whole match.
"""

import json
import os
from pathlib import Path
from typing import Any

from .._support.files import write_atomically
from ..core.cards import from_bits, write_cards
from ..core.moves import move_of
from .game import Game

SECTOR = 512
ROOM = 2**16  # enough for dozens of rounds
_CLOSING = b"\n    ]\n   }\n  ]\n }\n}\n"


class Autosave:
    """Saves `header`, with the game under "game"."""

    def __init__(self, path: Path, header: dict[str, Any], game: Game) -> None:
        self._path, self._game = path, game
        self._moves, self._round = len(game._actions), game.round
        text = json.dumps(header | {"game": game.to_dict()}, indent=1)
        self._text = bytearray(text.rstrip("]} \n").encode())  # all that comes before the room
        self._room_ends = 0
        self._written: tuple[int, int] | None = None
        self._write(ROOM)

    def can_follow(self, game: Game) -> bool:
        """Whether this is the saved game, one move later."""
        return game is self._game and len(game._actions) == self._moves + 1

    def add_move(self) -> None:
        game = self._game
        text = "," * (not self._text.endswith(b"[")) + f'\n     "{move_of(game._actions[-1])}"'
        if game.round != self._round:
            hands = json.dumps([write_cards(from_bits(hand)) for hand in game._read_each("dealt")])
            text += f'\n    ]\n   }},\n   {{\n    "hands": {hands},\n    "moves": ['
        if len(text) > (left := -len(self._text) % SECTOR):
            self._text += b" " * left
        start = len(self._text)
        self._text += text.encode()
        self._moves, self._round = self._moves + 1, game.round
        if len(self._text) > self._room_ends or self._stamp() != self._written:
            self._write(ROOM)
            return
        with self._path.open("r+b") as file:
            file.seek(start)
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        self._written = self._stamp()

    def close(self) -> None:
        """Take the room out."""
        if self._stamp() == self._written:
            self._write(0)

    def _write(self, room: int) -> None:
        write_atomically(self._path, bytes(self._text) + b" " * room + _CLOSING)
        self._room_ends, self._written = len(self._text) + room, self._stamp()

    def _stamp(self) -> tuple[int, int] | None:
        """It tells whether somebody else has changed or removed the file."""
        status = self._path.stat() if self._path.exists() else None
        return (status.st_size, status.st_mtime_ns) if status else None
