"""The observation: what one seat knows, as numbers from 0 to 1. docs/environment.md explains each slice."""

from typing import Annotated

import numpy as np

from ..actions import JOKERS, SET, STRAIGHT
from ..cards import ABOVE_TWO, JOKER_SHIFT, ONE_JOKER, REAL_CARDS, THREE
from ..compiling import Floats, Ints, compiled, entry, record, slices
from ..engine.bits import count_cards, lowest_bit, rank_counts
from ..engine.knowledge import are_partners, traced_to, unseen_by
from ..engine.legal import add_legal
from ..engine.pile import is_reversed
from ..engine.state import NO_PLACE, OVER, PILE_SHAPES, State, as_state
from ..engine.turns import STALEMATE_PASSES
from ..rules import MAX_PLAYERS
from .spread import spreader

PLANE = 54  # 3S 3H 3D 3C 4S ... 2C, one Joker, a second Joker
RANKS = 14  # 3 to 2, then Jokers
OPPONENTS = MAX_PLAYERS - 1
LARGE_HAND = 32
LAST_CARDS = 3


class Observation:
    """Seats count up from the observer, and are padded to five. Opponents are seats 1 to 4."""

    hand: Annotated[Floats, PLANE]
    unseen: Annotated[Floats, PLANE]
    handed: Annotated[Floats, PLANE]

    opponent_played: Annotated[Floats, OPPONENTS, RANKS]
    opponent_declined: Annotated[Floats, OPPONENTS, 2, PILE_SHAPES]
    opponent_handed: Annotated[Floats, OPPONENTS]
    opponent_tribute: Annotated[Floats, OPPONENTS]

    seated: Annotated[Floats, MAX_PLAYERS]
    in_round: Annotated[Floats, MAX_PLAYERS]
    passed: Annotated[Floats, MAX_PLAYERS]
    to_move: Annotated[Floats, MAX_PLAYERS]
    owner: Annotated[Floats, MAX_PLAYERS]
    hand_size: Annotated[Floats, MAX_PLAYERS]
    title: Annotated[Floats, MAX_PLAYERS]
    place: Annotated[Floats, MAX_PLAYERS]
    last_cards: Annotated[Floats, LAST_CARDS, MAX_PLAYERS]

    phase: Annotated[Floats, 4]
    picks_left: float
    fouling: float
    pile_kind: Annotated[Floats, 3]
    pile_size: float
    pile_ranks: Annotated[Floats, ABOVE_TWO + 1]
    pile_suits: Annotated[Floats, 4]
    pile_jokers: float
    locked: float
    revolution: float
    jack_back: float
    reversed: float
    backwards: float
    passes: float

    rule_jokers: float
    rule_straight_revolution: float
    rule_straights: float
    rule_revolution: float
    rule_eight_cut: float
    rule_suit_lock: float
    rule_spade_three: float
    rule_jack_back: float
    rule_dethroning: float
    rule_forbidden_finish: float
    rule_five_skip: float
    rule_seven_give: float
    rule_nine_reverse: float
    rule_ten_discard: float
    rule_diamond_three_leads: float
    rule_uecda: float

    score: Annotated[Floats, MAX_PLAYERS]
    progress: float


OBSERVATION = record(Observation, np.float32)
OBSERVATION_SIZE = OBSERVATION.itemsize // 4
OBSERVATION_SLICES = slices(OBSERVATION)

_spread_cards, _spread_places, _spread_seats = spreader(PLANE), spreader(ABOVE_TWO + 1), spreader(MAX_PLAYERS)
_spread_four, _spread_kinds = spreader(4), spreader(3)
_spread_ranks, _spread_declined = spreader(RANKS, 4, 1 / 4), spreader(2 * PILE_SHAPES, 4, 1 / ABOVE_TWO)


@compiled
def as_observation(numbers: Floats) -> Observation:
    return numbers.view(OBSERVATION)[0]


@compiled
def write_plane(cards: int, plane: Floats) -> None:
    _spread_cards((cards & REAL_CARDS) >> 4 * THREE | (1 << (cards >> JOKER_SHIFT)) - 1 << 52, plane, 0)


@compiled
def read_plane(plane: Floats) -> int:
    cards = (int(plane[52] > 0) + int(plane[53] > 0)) * ONE_JOKER
    for card in range(52):
        cards |= int(plane[card] > 0) << card + 4 * THREE
    return cards


@compiled
def write_opponent(state: State, seat: int, other: int, index: int, seen: Observation) -> int:
    """Returns the cards that the seat has traced to this opponent."""
    played = state.played[other]
    _spread_ranks(
        rank_counts(played) >> 4 * THREE | played >> JOKER_SHIFT << 52, seen.opponent_played, index * RANKS
    )
    _spread_declined(state.declined[other], seen.opponent_declined, index * 2 * PILE_SHAPES)
    paid = state.tributes[other] * are_partners(state, seat, other)
    seen.opponent_tribute[index] = (16 - (lowest_bit(paid | ONE_JOKER) >> 2)) / 16 * (paid != 0)
    traced = traced_to(state, seat, other)
    seen.opponent_handed[index] = min(count_cards(traced), 4) / 4
    return traced


@compiled
def from_observer(state: State, seats: int, seat: int) -> int:
    """A group of seats, turned so that the observer's is the lowest bit."""
    return (seats >> seat | seats << state.rule_players - seat) & (1 << state.rule_players) - 1


@compiled
def write_groups(state: State, seat: int, seen: Observation) -> None:
    _spread_seats((1 << state.rule_players) - 1, seen.seated, 0)
    _spread_seats(from_observer(state, state.in_round, seat), seen.in_round, 0)
    _spread_seats(from_observer(state, state.passed, seat), seen.passed, 0)
    _spread_seats(from_observer(state, 1 << state.turn + 1 >> 1, seat), seen.to_move, 0)  # NOBODY has no bit
    _spread_seats(from_observer(state, 1 << state.owner, seat), seen.owner, 0)


@compiled
def write_seat(state: State, seat: int, index: int, seen: Observation) -> None:
    size, title, place, share = (
        state.sizes[seat],
        state.titles[seat],
        state.places[seat],
        1 / state.rule_players,
    )
    seen.hand_size[index] = min(size, LARGE_HAND) / LARGE_HAND
    seen.title[index] = (state.rule_players - title) * (title != NO_PLACE) * share
    seen.place[index] = (state.rule_players - place) * (place != NO_PLACE) * share
    for count in range(LAST_CARDS):
        seen.last_cards[count, index] = size == count + 1
    seen.score[index] = state.scores[seat] * (share / state.rule_rounds)


@compiled
def write_trick(state: State, seen: Observation) -> None:
    _spread_four(1 << state.phase, seen.phase, 0)
    seen.picks_left = state.picks_left / 4
    seen.fouling = state.fouling
    _spread_kinds(1 << state.pile_kind >> SET, seen.pile_kind, 0)
    seen.pile_size = state.pile_size / 16
    span = state.pile_size if state.pile_kind == STRAIGHT else int(state.pile_kind == SET)
    _spread_places((1 << span) - 1 << state.pile_rank, seen.pile_ranks, 0)
    _spread_four(state.lock | state.pile_suits, seen.pile_suits, 0)
    seen.pile_jokers = state.pile_jokers / 2
    seen.locked = state.lock != 0
    seen.revolution = state.revolution
    seen.jack_back = state.jack_back
    seen.reversed = is_reversed(state)
    seen.backwards = state.direction < 0
    seen.passes = state.passes * (1 / STALEMATE_PASSES)


@compiled
def write_rules(state: State, seen: Observation) -> None:
    seen.rule_jokers = state.rule_jokers / 2
    seen.rule_straight_revolution = state.rule_straight_revolution / 8
    seen.rule_straights = state.rule_straights
    seen.rule_revolution = state.rule_revolution
    seen.rule_eight_cut = state.rule_eight_cut
    seen.rule_suit_lock = state.rule_suit_lock
    seen.rule_spade_three = state.rule_spade_three
    seen.rule_jack_back = state.rule_jack_back
    seen.rule_dethroning = state.rule_dethroning
    seen.rule_forbidden_finish = state.rule_forbidden_finish
    seen.rule_five_skip = state.rule_five_skip
    seen.rule_seven_give = state.rule_seven_give
    seen.rule_nine_reverse = state.rule_nine_reverse
    seen.rule_ten_discard = state.rule_ten_discard
    seen.rule_diamond_three_leads = state.rule_diamond_three_leads
    seen.rule_uecda = state.rule_uecda
    seen.progress = state.round_index / state.rule_rounds


@compiled
def observe(state: State, seat: int, numbers: Floats) -> None:
    for index in range(3 * PLANE, OBSERVATION_SIZE):  # the planes are written whole
        numbers[index] = 0
    seen = as_observation(numbers)
    handed = jokers = 0
    for index in range(state.rule_players):
        other = seat + index - state.rule_players * (seat + index >= state.rule_players)
        write_seat(state, other, index, seen)
        if index:
            traced = write_opponent(state, seat, other, index - 1, seen)
            handed, jokers = handed | traced & REAL_CARDS, jokers + (traced >> JOKER_SHIFT)
    write_plane(state.hands[seat], seen.hand)
    write_plane(unseen_by(state, seat), seen.unseen)
    write_plane(handed + min(jokers, 2) * ONE_JOKER, seen.handed)
    write_groups(state, seat, seen)
    write_trick(state, seen)
    write_rules(state, seen)


@compiled
def recall(seen: Observation, state: State) -> None:
    """Rebuild from an observation all that decides a move's effects, with the observer in seat 0."""
    state.phase = state.pile_kind = state.pile_rank = state.pile_suits = state.in_round = state.passed = 0
    for phase in range(OVER):
        state.phase += phase * (seen.phase[phase] > 0)
    for kind in range(SET, JOKERS + 1):
        state.pile_kind += kind * (seen.pile_kind[kind - SET] > 0)
    for rank in range(ABOVE_TWO, -1, -1):
        if seen.pile_ranks[rank] > 0:
            state.pile_rank = rank
    for suit in range(4):
        state.pile_suits |= int(seen.pile_suits[suit] > 0) << suit
    state.pile_size = min(max(int(seen.pile_size * 16), 0), ABOVE_TWO)
    state.pile_jokers = int(seen.pile_jokers * 2)
    state.lock = state.pile_suits if seen.locked > 0 else 0
    state.revolution, state.jack_back = seen.revolution > 0, seen.jack_back > 0
    state.picks_left, state.fouling = int(seen.picks_left * 4), seen.fouling > 0
    for seat in range(MAX_PLAYERS):
        state.sizes[seat] = int(seen.hand_size[seat] * LARGE_HAND)
        state.in_round |= int(seen.in_round[seat] > 0) << seat
        state.passed |= int(seen.passed[seat] > 0) << seat
    state.rule_straight_revolution = int(seen.rule_straight_revolution * 8)
    state.rule_straights = seen.rule_straights > 0
    state.rule_revolution = seen.rule_revolution > 0
    state.rule_eight_cut = seen.rule_eight_cut > 0
    state.rule_suit_lock = seen.rule_suit_lock > 0
    state.rule_spade_three = seen.rule_spade_three > 0
    state.rule_jack_back = seen.rule_jack_back > 0
    state.rule_forbidden_finish = seen.rule_forbidden_finish > 0
    state.rule_five_skip = seen.rule_five_skip > 0
    state.rule_seven_give = seen.rule_seven_give > 0
    state.rule_nine_reverse = seen.rule_nine_reverse > 0
    state.rule_ten_discard = seen.rule_ten_discard > 0
    state.rule_uecda = seen.rule_uecda > 0


@entry
def observe_with_mask(
    row: Ints, seat: int, numbers: Floats, mask: np.typing.NDArray[np.int8], spare: Ints
) -> None:
    """`mask` comes as zeros, and stays so unless the seat is to move. `spare` has room for all actions."""
    state = as_state(row)
    observe(state, seat, numbers)
    if seat == state.turn:
        for index in range(add_legal(state, spare, 0)):
            mask[spare[index]] = 1
