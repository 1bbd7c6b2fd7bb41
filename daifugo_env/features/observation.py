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
from ..engine.state import OVER, PILE_SHAPES, SWITCHES, State, as_state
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

# Runs of ones and zeros are gathered as bits, and unpacked together. These are their places in each run.
_GROUPS, _TRICK = OBSERVATION_SLICES["seated"].start, OBSERVATION_SLICES["phase"].start
_FOULING, _KIND, _RANKS, _SUITS, _LOCKED, _SWITCHES = (
    OBSERVATION_SLICES[name].start - _TRICK
    for name in ("fouling", "pile_kind", "pile_ranks", "pile_suits", "locked", "rule_straights")
)
_spread_cards, _spread_groups = spreader(PLANE), spreader(5 * MAX_PLAYERS)
_spread_last_cards, _spread_trick = spreader(LAST_CARDS * MAX_PLAYERS), spreader(_SWITCHES + len(SWITCHES))
_spread_ranks, _spread_declined = spreader(RANKS, 4, 1 / 4), spreader(2 * PILE_SHAPES, 4, 1 / ABOVE_TWO)
# [players, place + 1]: from 1 for first down, and 0 for NO_PLACE.
_STANDING = np.array(
    [
        [0, *((players - np.arange(MAX_PLAYERS)) * (1 / max(players, 1)))]
        for players in range(MAX_PLAYERS + 1)
    ],
    np.float32,
)


@compiled
def as_observation(numbers: Floats) -> Observation:
    return numbers.view(OBSERVATION)[0]


@compiled
def scaled(count: int, by: float) -> float:
    """In single precision throughout, which saves a conversion."""
    return np.float32(count) * np.float32(by)  # type: ignore[return-value]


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
def write_opponent(seen: Observation, index: int, played: int, declined: int, traced: int, paid: int) -> None:
    counts = rank_counts(played) >> 4 * THREE | played >> JOKER_SHIFT << 52
    _spread_ranks(counts, seen.opponent_played, index * RANKS)
    _spread_declined(declined, seen.opponent_declined, index * 2 * PILE_SHAPES)
    seen.opponent_handed[index] = scaled(min(count_cards(traced), 4), 1 / 4)
    seen.opponent_tribute[index] = scaled(16 - (lowest_bit(paid | ONE_JOKER) >> 2) if paid else 0, 1 / 16)


@compiled
def write_seats(state: State, seat: int, seen: Observation) -> int:
    """Returns the cards that the seat has traced to its opponents."""
    players, handed, jokers, last_cards = state.rule_players, 0, 0, 0
    standing, point = _STANDING[players & 7], 1 / players / state.rule_rounds
    for index in range(MAX_PLAYERS):
        if index >= players:
            seen.hand_size[index] = seen.title[index] = seen.place[index] = seen.score[index] = 0
            write_opponent(seen, max(index - 1, 0), 0, 0, 0, 0)
            continue
        # The masks tell the compiler that no index is negative.
        other = seat + index - players * (seat + index >= players) & 7
        size = state.sizes[other]
        seen.hand_size[index] = scaled(min(size, LARGE_HAND), 1 / LARGE_HAND)
        seen.title[index], seen.place[index] = (
            standing[state.titles[other] + 1 & 7],
            standing[state.places[other] + 1 & 7],
        )
        seen.score[index] = state.scores[other] * point
        last_cards |= 1 << MAX_PLAYERS * min(size, LAST_CARDS + 1) + index >> MAX_PLAYERS
        if index:
            traced, paid = (
                traced_to(state, seat, other),
                state.tributes[other] & -int(are_partners(state, seat, other)),
            )
            write_opponent(seen, index - 1, state.played[other], state.declined[other], traced, paid)
            handed, jokers = handed | traced & REAL_CARDS, jokers + (traced >> JOKER_SHIFT)
    _spread_last_cards(last_cards, seen.last_cards, 0)
    return handed + min(jokers, 2) * ONE_JOKER


@compiled
def write_groups(state: State, seat: int, numbers: Floats) -> None:
    """From `seated` to `owner`, each turned so that the observer comes first."""
    bits, everybody = 0, (1 << state.rule_players) - 1
    for group in (
        1 << state.owner,
        1 << state.turn + 1 >> 1,
        state.passed,
        state.in_round,
    ):  # NOBODY has no bit
        bits = (bits | (group | group << state.rule_players) >> seat & everybody) << MAX_PLAYERS
    _spread_groups(bits | everybody, numbers, _GROUPS)


@compiled
def write_trick_and_rules(state: State, numbers: Floats, seen: Observation) -> None:
    span = state.pile_size * int(state.pile_kind == STRAIGHT) + int(state.pile_kind == SET)
    order = (
        state.revolution | state.jack_back << 1 | int(is_reversed(state)) << 2 | int(state.direction < 0) << 3
    )
    bits = (
        1 << state.phase & 15
        | state.fouling << _FOULING
        | 1 << state.pile_kind >> SET << _KIND
        | (1 << span) - 1 << state.pile_rank + _RANKS
        | (state.lock | state.pile_suits) << _SUITS
        | (int(state.lock != 0) | order << 1) << _LOCKED
        | state.switches << _SWITCHES
    )
    _spread_trick(bits, numbers, _TRICK)
    seen.picks_left = scaled(state.picks_left, 1 / 4)
    seen.pile_size = scaled(state.pile_size, 1 / 16)
    seen.pile_jokers = scaled(state.pile_jokers, 1 / 2)
    seen.passes = state.passes * (1 / STALEMATE_PASSES)
    seen.rule_jokers = scaled(state.rule_jokers, 1 / 2)
    seen.rule_straight_revolution = scaled(state.rule_straight_revolution, 1 / 8)
    seen.progress = state.round_index / state.rule_rounds


@compiled
def observe(state: State, seat: int, numbers: Floats) -> None:
    """Writes every number, so `numbers` need not be cleared."""
    seen, seat = as_observation(numbers), seat & 7
    write_plane(state.hands[seat], seen.hand)
    write_plane(unseen_by(state, seat), seen.unseen)
    write_plane(write_seats(state, seat, seen), seen.handed)
    write_groups(state, seat, numbers)
    write_trick_and_rules(state, numbers, seen)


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
