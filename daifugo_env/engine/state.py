"""A whole match as one row of int64, which compiled code reads through named fields."""

from functools import lru_cache
from typing import Annotated, cast

import numpy as np

from ..compiling import Ints, compiled, record, slices
from ..rules import MAX_PLAYERS, Rules

PHASE_NAMES = ("exchange", "play", "give", "discard", "over")
EXCHANGE, PLAY, GIVE, DISCARD, OVER = range(len(PHASE_NAMES))
NOBODY = -1
NO_PLACE = -1
PILE_SHAPES = 3  # singles, pairs, and all larger plays


class State:
    """Cards are bit sets, as `cards` draws them. A group of seats has one bit a seat. Places count from 0."""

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
    jack_back: int
    revolution: int
    owner: int  # who made the last play, or leads
    passed: int  # a group of seats
    passes: int  # in a row
    picks_left: int
    receiver: int  # of the cards being picked; NOBODY for a discard
    fouling: int  # whether the last play is a foul if its player's hand ends up empty

    # The round
    direction: int  # +1 or -1
    in_round: int  # a group of seats
    gone: int  # cards that everybody knows to be in no hand
    hands: Annotated[Ints, MAX_PLAYERS]
    sizes: Annotated[Ints, MAX_PLAYERS]
    places: Annotated[Ints, MAX_PLAYERS]  # so far
    finishers: int  # how many went out without a foul
    foulers: int
    dethroned: int

    # The fields of `Rules`
    rule_players: int
    rule_rounds: int
    rule_jokers: int
    rule_straights: int
    rule_revolution: int
    rule_eight_cut: int
    rule_suit_lock: int
    rule_spade_three: int
    rule_jack_back: int
    rule_dethroning: int
    rule_forbidden_finish: int
    rule_five_skip: int
    rule_seven_give: int
    rule_nine_reverse: int
    rule_ten_discard: int
    rule_straight_revolution: int
    rule_diamond_three_leads: int
    rule_uecda: int

    # The match
    seed: int
    round_index: int
    scores: Annotated[Ints, MAX_PLAYERS]
    results: Annotated[Ints, MAX_PLAYERS]  # the places of the last round that was finished
    titles: Annotated[Ints, MAX_PLAYERS]  # `results` as they stood at this round's deal

    # What players remember of the round. No rule depends on it, but for `leader`.
    leader: int  # of the first trick; NOBODY if the 3 of diamonds decides
    exchanged: int
    played: Annotated[Ints, MAX_PLAYERS]  # discards too
    tributes: Annotated[Ints, MAX_PLAYERS]  # by payer
    handed: Annotated[Ints, MAX_PLAYERS, MAX_PLAYERS]  # [giver, receiver], unless it came back
    declined: Annotated[Ints, MAX_PLAYERS]  # the weakest pile passed on: 4 bits for each order and shape
    dealt: Annotated[Ints, MAX_PLAYERS]
    dealt_sizes: Annotated[Ints, MAX_PLAYERS]


STATE = record(State, np.int64)
STATE_SIZE = STATE.itemsize // 8
FIELDS = slices(STATE)


@compiled
def as_state(row: Ints) -> State:
    return row.view(STATE)[0]


def fields_of(row: Ints) -> State:
    """`as_state` for Python callers."""
    return cast(State, row.view(STATE)[0])


def blank_row(rules: Rules) -> Ints:
    """A match under these rules, before its seed and its first deal."""
    return _blank_row(rules).copy()


@lru_cache(maxsize=256)
def _blank_row(rules: Rules) -> Ints:
    row = np.zeros(STATE_SIZE, np.int64)
    for name, value in rules.to_dict().items():
        row[FIELDS[f"rule_{name}"]] = value
    row[FIELDS["titles"]] = row[FIELDS["results"]] = NO_PLACE
    return row


@compiled
def seat_with_title(state: State, place: int) -> int:
    for seat in range(state.rule_players):
        if state.titles[seat] == place:
            return seat
    return NOBODY


@compiled
def seat_after(state: State, seat: int) -> int:
    """The neighbour in the direction of play, in the round or not."""
    seat += state.direction
    if seat == state.rule_players:
        return 0
    return state.rule_players - 1 if seat < 0 else seat


@compiled
def next_in_round(state: State, seat: int) -> int:
    seat = seat_after(state, seat)
    while not state.in_round >> seat & 1:
        seat = seat_after(state, seat)
    return seat
