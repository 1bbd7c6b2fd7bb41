"""The history: a round's last turns as one seat saw them, a token for each. docs/observations.md has more."""

from typing import Any

import numpy as np

from .._support.arguments import as_count, as_switch
from .._support.arrays import Ints
from .._support.compiling import compiled, entry
from ..core.actions import CARD_ACTIONS
from ..core.cards import JOKER
from ..core.rules import MAX_PLAYERS
from ..engine.log import (
    ACTION_BITS,
    FLAG_BITS,
    KIND_BITS,
    NO_PAST,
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
"""Each column of a history's token, in order, with the number of values that it can take."""
LONGEST_HISTORY = 1200  # more than any round has turns


def as_history(turns: Any, name: str = "history") -> int:
    """Check a history's length in turns, and return it. 0 or None asks for no history, and gives 0."""
    return 0 if turns is None else as_count(turns, name, 0, LONGEST_HISTORY)


def as_across_rounds(wanted: Any, history: int) -> bool:
    """Check the argument `across_rounds`, which needs a history, and return it as a bool."""
    if as_switch(wanted, "across_rounds") and not history:
        raise ValueError("across_rounds needs a history, such as history=200")
    return bool(wanted)


def tokens_for(row: Ints, log: Ints, seat: int, turns: int, past: Ints = NO_PAST) -> Tokens:
    """Return a seat's history as [turns, columns]. With a `past`, it runs on across the rounds."""
    tokens = np.empty((turns, len(TOKEN_SIZES)), np.int16)
    _write_one(row, log, past, seat, tokens.reshape(-1).view(np.int64))
    return tokens


@compiled
def _four_columns(first: int, second: int, third: int, fourth: int) -> int:
    """Pack four int16 columns of a token into one int64, the first lowest."""
    return first | (second << 16) | (third << 32) | (fourth << 48)


@compiled
def _counted_from(observer: int, seat: int, players: int) -> int:
    """Return a seat as a token counts it: 1 for the observer, and on up the seat numbers."""
    return seat - observer + 1 + (players if seat < observer else 0)


@compiled
def write_tokens(state: State, log: Ints, seat: int, words: Ints) -> None:
    """Write the round's last turns, as this seat saw them, into `words`.

    `words` are the tokens seen as int64, two to a token, which takes a quarter of the stores.
    """
    _write_turns(log[: state.turns], seat, state.rules.players, words)


@compiled
def write_match_tokens(state: State, log: Ints, past: Ints, seat: int, words: Ints) -> None:
    """Write tokens as `write_tokens` does, with the earlier rounds in place of padding."""
    room = max(len(words) - 2 * state.turns, 0)
    start = 0
    while start < len(past) and past[start] == 0:
        start += 1
    _write_turns(past[start:], seat, state.rules.players, words[:room])
    write_tokens(state, log, seat, words[room:])


@compiled
def _write_turns(log: Ints, seat: int, players: int, words: Ints) -> None:
    """Write as many of the log's last turns as fit at the end of `words`, and zeros before them."""
    count = min(len(log), len(words) // 2)
    padding = len(words) - 2 * count
    turns = log[len(log) - count :]
    for index in range(padding):
        words[index] = 0
    tokens = words[padding:]
    for index in range(count):
        turn = seen_by(turns[index], seat)
        mover = _counted_from(seat, read_field(turn, SEAT_BITS), players)
        to = read_field(turn, TO_BITS)
        receiver = _counted_from(seat, to - 1, players) if to else 0
        kind = read_field(turn, KIND_BITS)
        action = read_field(turn, ACTION_BITS)
        pile = read_field(turn, PILE_BITS)
        rank = read_field(turn, RANK_BITS)
        size = read_field(turn, SIZE_BITS)
        flags = read_field(turn, FLAG_BITS)
        tokens[2 * index] = _four_columns(mover, kind, action, pile)
        tokens[2 * index + 1] = _four_columns(receiver, rank, size, flags)


@entry
def _write_one(row: Ints, log: Ints, past: Ints, seat: int, words: Ints) -> None:
    """Run `write_match_tokens` for one game, from Python."""
    write_match_tokens(as_state(row), log, past, seat, words)
