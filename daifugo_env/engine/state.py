"""A whole match as one row of int64, which compiled code reads through named fields."""

from functools import lru_cache
from typing import Annotated, Any, cast

import numpy as np

from .._support.arrays import Ints, record, slices
from .._support.compiling import compiled
from .._support.intrinsics.bits import highest_bit, lowest_bit
from .._support.intrinsics.memory import record_at
from ..core.cards import to_bits
from ..core.rules import COMMON_RULES, COMMON_SWITCHES, DECLARATIONS, DEFAULTS, MAX_PLAYERS, Rules
from .bits import bits_below

PHASE_NAMES = ("exchange", "play", "give", "discard", "over", "bomb")
EXCHANGE, PLAY, GIVE, DISCARD, OVER, BOMB = range(len(PHASE_NAMES))
NOBODY = -1
NO_PLACE = -1
PILE_SHAPES = 3  # singles, pairs, and all larger plays


class State:
    """The fields of a match's row, in their order.

    Cards are the bit sets of `core.cards`. A group of seats has one bit a seat. Places count from 0.
    """

    # The trick
    phase: int
    turn: int  # NOBODY once the match is over
    pile: int  # the action to beat; PASS if there is none
    pile_kind: int
    pile_size: int
    pile_rank: int
    pile_suits: int
    pile_jokers: int
    lock: int  # the locked suits
    number_lock: int
    jack_back: int
    revolution: int
    owner: int  # who made the last play, or leads
    passed: int  # a group of seats
    passes: int  # in a row
    picks_left: int
    receiver: int  # of the cards being picked; NOBODY for a discard
    fouling: int  # whether the last play is a foul if its player's hand ends up empty
    skips: int  # that the last play has earned, while its player still gives, discards or names
    named: int  # all the cards of the ranks that this bomb has named

    # The round
    direction: int  # +1 or -1
    rare_rules: int  # whether any is in force. If not, a move is quicker for not reading them.
    moves: int  # made in this round
    turns: int  # entries in its log, if one is kept
    in_round: int  # a group of seats
    bombed: int  # all the cards of the ranks that any bomb has named
    gone: int  # cards that everybody knows to be in no hand
    hands: Annotated[Ints, MAX_PLAYERS]
    sizes: Annotated[Ints, MAX_PLAYERS]
    places: Annotated[Ints, MAX_PLAYERS]  # so far
    finishers: int  # how many went out without a foul
    foulers: int
    dethroned: int

    # The match
    seed: int
    round_index: int
    final_round: int  # a search sets it to this round, to spare the next deal
    scores: Annotated[Ints, MAX_PLAYERS]
    results: Annotated[Ints, MAX_PLAYERS]  # the places of the last round that was finished
    titles: Annotated[Ints, MAX_PLAYERS]  # `results` as they stood at this round's deal

    # What players remember of the round. No rule depends on it.
    played: Annotated[Ints, MAX_PLAYERS]  # discards and bombed cards too
    tributes: Annotated[Ints, MAX_PLAYERS]  # by payer
    handed: Annotated[Ints, MAX_PLAYERS, MAX_PLAYERS]  # [giver, receiver], unless it came back
    declined: Annotated[Ints, MAX_PLAYERS]  # the weakest pile passed on: 4 bits for each order and shape

    # What follows from the rules
    switches: int  # `COMMON_SWITCHES`, a bit each
    deck: int
    rules: Rules  # a slot for each field

    # Few moves read the rest, nor the rare rules, so a batch need not fetch them from memory.
    points: Annotated[Ints, MAX_PLAYERS]  # by place
    leader: int  # of the first trick; NOBODY if the 3 of diamonds decides
    exchanged: int
    blind: int
    bombed_before_fall: int  # `bombed` as it stood at a dethroning
    dealt: Annotated[Ints, MAX_PLAYERS]
    dealt_sizes: Annotated[Ints, MAX_PLAYERS]


_RULES = record(Rules, np.int64)
STATE = record(State, np.int64, {Rules: _RULES})
STATE_SIZE = STATE.itemsize // 8
FIELDS = slices(STATE, np.int64)
RULE_FIELDS = slices(_RULES, np.int64, FIELDS["rules"].start)
BUSY_SIZE = RULE_FIELDS[COMMON_RULES[-1]].stop  # as far as a usual move reads
TRICK_SIZE = FIELDS["direction"].start


@compiled
def as_state(row: Ints) -> State:
    """Return the row as a record with named fields. Writing to a field writes to the row."""
    return record_at(row, 0, STATE)


@compiled
def copy_row(source: np.typing.NDArray[Any], target: np.typing.NDArray[Any]) -> None:
    """Copy `source` into the start of `target`.

    Assigning a slice would allocate, in case the two overlap.
    """
    for word in range(len(source)):
        target[word] = source[word]


@compiled
def copy_trick(source: Ints, target: Ints) -> None:
    """Copy the fields of the trick from one row to another."""
    for word in range(TRICK_SIZE):
        target[word] = source[word]


def fields_of(row: Ints) -> State:
    """Return the row as a record with named fields, as `as_state` does, for Python callers."""
    return cast(State, row.view(STATE)[0])


def blank_row(rules: Rules) -> Ints:
    """Return a new row for a match under these rules, before its seed and its first deal."""
    return _blank_row(rules).copy()


@lru_cache(maxsize=256)
def _blank_row(rules: Rules) -> Ints:
    """Build the row that `blank_row` copies. It is cached, so nobody may write to it."""
    row = np.zeros(STATE_SIZE, np.int64)
    row[FIELDS["rules"]] = [getattr(rules, name) for name in DECLARATIONS]
    state = fields_of(row)
    state.switches = sum(getattr(rules, name) << bit for bit, name in enumerate(COMMON_SWITCHES))
    state.deck = to_bits(rules.deck)
    state.final_round = rules.rounds - 1
    state.rare_rules = any(getattr(rules, name) != DEFAULTS[name] for name in DEFAULTS.keys() - COMMON_RULES)
    state.points[: rules.players] = rules.points
    state.titles[:] = state.results[:] = NO_PLACE
    return row


@compiled
def seat_with_title(state: State, place: int) -> int:
    """Return the seat that holds the title of this place, counted from 0, or NOBODY if none does."""
    for seat in range(state.rules.players):
        if state.titles[seat] == place:
            return seat
    return NOBODY


@compiled
def seat_after(seat: int, steps: int, players: int) -> int:
    """Return the seat that is `steps` up the seat numbers from this one, once round at most."""
    ahead = seat + steps
    return ahead - players * (ahead >= players)  # wraps round with no division and no branch


@compiled
def next_among(state: State, seats: int, seat: int) -> int:
    """Return the first of a group of seats that comes after `seat` in the direction of play.

    It goes once round at most, and so comes to `seat` itself last. The group must not be empty.
    """
    if state.direction > 0:
        later = seats & ~bits_below(seat + 1)
        return lowest_bit(later or seats)
    earlier = seats & bits_below(seat)
    return highest_bit(earlier or seats)


@compiled
def next_in_round(state: State, seat: int) -> int:
    """Return the next seat in the direction of play that is still in the round."""
    return next_among(state, state.in_round, seat)
