"""The history: a round's last turns as one seat saw them, a token for each. docs/observations.md has more."""

from typing import Any

import numpy as np

from .._support.arguments import as_count
from .._support.arrays import Ints
from .._support.compiling import compiled, entry
from ..core.actions import CARD_ACTIONS
from ..core.cards import JOKER
from ..core.rules import MAX_PLAYERS
from ..engine.log import (
    ACTION_BITS,
    FLAG_BITS,
    KIND_BITS,
    PILE_BITS,
    RANK_BITS,
    SEAT_BITS,
    SIZE_BITS,
    TO_BITS,
    TURN_KINDS,
    UNSEEN_CARD,
    read_field,
    seen_by,
)
from ..engine.state import State, as_state

Tokens = np.typing.NDArray[np.int16]

# Each column of a token, in order, with the number of values that it can take.
TOKEN_SIZES = {
    "seat": MAX_PLAYERS + 1,
    "kind": len(TURN_KINDS),
    "action": UNSEEN_CARD + 1,
    "pile": CARD_ACTIONS,
    "to": MAX_PLAYERS + 1,
    "rank": JOKER.rank + 1,
    "size": 15,
    "flags": 8,
}
LONGEST_HISTORY = 1200  # more than any round has turns


def as_history(turns: Any, name: str = "history") -> int:
    """0 or None asks for none."""
    return 0 if turns is None else as_count(turns, name, 0, LONGEST_HISTORY)


def tokens_for(row: Ints, log: Ints, seat: int, turns: int) -> Tokens:
    tokens = np.empty((turns, len(TOKEN_SIZES)), np.int16)
    _write_one(row, log, seat, tokens.reshape(-1).view(np.int64))
    return tokens


@compiled
def _four_columns(first: int, second: int, third: int, fourth: int) -> int:
    return first | (second << 16) | (third << 32) | (fourth << 48)


@compiled
def _counted_from(observer: int, seat: int, players: int) -> int:
    """1 for the observer, and on up the seat numbers."""
    return seat - observer + 1 + (players if seat < observer else 0)


@compiled
def write_tokens(state: State, log: Ints, seat: int, words: Ints) -> None:
    """`words` are the tokens seen as int64, two to a token, which takes a quarter of the stores."""
    players, count = state.rules.players, min(state.turns, len(words) // 2)
    padding, turns = len(words) - 2 * count, log[state.turns - count :]
    for index in range(padding):
        words[index] = 0
    tokens = words[padding:]
    for index in range(count):
        turn = seen_by(turns[index], seat)
        mover, to = _counted_from(seat, read_field(turn, SEAT_BITS), players), read_field(turn, TO_BITS)
        receiver = _counted_from(seat, to - 1, players) if to else 0
        kind, action, pile = (
            read_field(turn, KIND_BITS),
            read_field(turn, ACTION_BITS),
            read_field(turn, PILE_BITS),
        )
        rank, size, flags = (
            read_field(turn, RANK_BITS),
            read_field(turn, SIZE_BITS),
            read_field(turn, FLAG_BITS),
        )
        tokens[2 * index] = _four_columns(mover, kind, action, pile)
        tokens[2 * index + 1] = _four_columns(receiver, rank, size, flags)


@entry
def _write_one(row: Ints, log: Ints, seat: int, words: Ints) -> None:
    write_tokens(as_state(row), log, seat, words)
