"""From an observation back to the engine's state, as far as the effects of a move depend on it.

Features are made this way, and so they can hold nothing that the seat does not know.
"""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit
from .._support.intrinsics.spread import gatherer
from ..core.actions import NO_PLAY, SET
from ..core.cards import ABOVE_TWO, ONE_JOKER, REAL_CARDS, THREE
from ..core.rules import MAX_PLAYERS, Rules
from ..engine.bits import bits_below, count_cards
from ..engine.state import BOMB, NO_PLACE, OVER, RULE_FIELDS, State, as_state, blank_row
from .observation import (
    LARGE_HAND,
    OBSERVATION_SIZE,
    PLANE,
    RULE_PLACES,
    V0_RULE_COUNT,
    as_additions,
    as_observation,
)

_PLAYERS = RULE_FIELDS["players"].start
_gather_plane = gatherer(PLANE)
TOLERANCE = 0.01  # of each number, which is more than the rounding of bfloat16


def new_rows() -> Ints:
    """For `recall` to fill, and a spare one. Rules that an observation is too short to show stay off."""
    return np.tile(blank_row(Rules()), (2, 1))


@compiled
def read_count(number: float, scale: int) -> int:
    return int(np.floor(number * scale + 0.5))


@compiled
def read_bits(numbers: Floats) -> int:
    bits = 0
    for index in range(len(numbers)):
        bits |= int(numbers[index] > 0.5) << index
    return bits


@compiled
def read_plane(plane: Floats) -> int:
    bits = _gather_plane(plane)
    return ((bits << (4 * THREE)) & REAL_CARDS) + count_bits(bits >> 52) * ONE_JOKER


@compiled
def recall_rule(numbers: Floats, row: Ints, rule: int) -> None:
    place, slot, origin, scale = RULE_PLACES[rule]
    row[slot] = origin + read_count(numbers[place], scale)
    as_state(row).switches |= int(row[slot] != origin) << (rule + 1)


@compiled
def recall(numbers: Floats, row: Ints) -> None:
    """The observer takes seat 0."""
    seen, state = as_observation(numbers), as_state(row)
    later = len(numbers) > OBSERVATION_SIZE
    state.switches = 1  # here it tells apart any two sets of rules under which a play differs, and is never 0
    for rule in range(V0_RULE_COUNT):
        recall_rule(numbers, row, rule)
    for rule in range(V0_RULE_COUNT, len(RULE_PLACES) if later else 0):
        recall_rule(numbers, row, rule)
    state.switches |= (state.rules.straight_revolution & 7) << 56
    row[_PLAYERS] = count_bits(read_bits(seen.seated))
    state.deck = (bits_below(4 * state.rules.ranks) << (4 * THREE)) + state.rules.jokers * ONE_JOKER

    phase, kind, ranks = read_bits(seen.phase), read_bits(seen.pile_kind), read_bits(seen.pile_ranks)
    state.phase = lowest_bit(phase) if phase else OVER
    state.pile_kind = SET + lowest_bit(kind) if kind else NO_PLAY
    state.pile_rank = lowest_bit(ranks) if ranks else 0
    state.pile_suits = read_bits(seen.pile_suits)
    state.pile_size = min(max(read_count(seen.pile_size, 16), 0), ABOVE_TWO)
    state.pile_jokers = read_count(seen.pile_jokers, 2)
    state.lock = state.pile_suits if seen.locked > 0.5 else 0
    state.revolution, state.jack_back = seen.revolution > 0.5, seen.jack_back > 0.5
    state.picks_left, state.fouling = read_count(seen.picks_left, 4), seen.fouling > 0.5
    state.in_round, state.passed = read_bits(seen.in_round), read_bits(seen.passed)
    for seat in range(MAX_PLAYERS):
        state.sizes[seat] = read_count(seen.hand_size[seat], LARGE_HAND)
    state.version = later
    if later:
        recall_additions(numbers, state)


@compiled
def recall_additions(numbers: Floats, state: State) -> None:
    seen, added, players = as_observation(numbers), as_additions(numbers), state.rules.players
    state.phase = BOMB if added.naming > 0.5 else state.phase
    state.number_lock = added.number_locked > 0.5
    if state.rules.partial_lock:
        state.lock = read_bits(added.locked_suits)
    title = read_count(seen.title[0], players)
    state.titles[0] = players - title if title else NO_PLACE
    state.finishers = 0  # enough to say whether first place is taken
    for seat in range(players):
        state.finishers |= read_count(seen.place[seat], players) == players


@compiled
def could_be_observation(numbers: Floats) -> bool:
    """It finds what rescaling, noise or another layout does, not every position that cannot arise."""
    seen, stray = as_observation(numbers), False
    for index in range(len(numbers)):
        stray |= not abs(numbers[index] - np.float32(0.5)) <= np.float32(0.5 + TOLERANCE)
    for index in range(2 * PLANE):  # `hand` and `unseen` hold only ones and zeros
        stray |= abs(numbers[index] - np.float32(0.5)) < np.float32(0.5 - TOLERANCE)
    if stray:
        return False
    hand, unseen = read_plane(seen.hand), read_plane(seen.unseen)
    sized = min(count_cards(hand), LARGE_HAND) == read_count(seen.hand_size[0], LARGE_HAND)
    return sized and hand & unseen & REAL_CARDS == 0 and seen.seated[1] > 0.5
