"""From an observation back to the engine's state, as far as the effects of a move depend on it.

Features are made this way, and so they can hold nothing that the seat does not know.
"""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit
from ..core.actions import NO_PLAY, SET
from ..core.cards import ABOVE_TWO, ONE_JOKER, REAL_CARDS, THREE
from ..core.rules import MAX_PLAYERS, V0_SWITCHES
from ..engine.state import OVER, RULE_FIELDS, as_state
from .observation import LARGE_HAND, OBSERVATION_SLICES, as_observation

# Where each rule stands in the observation and in the state, and what it was divided by.
_SCALES = dict.fromkeys(V0_SWITCHES, 1) | {"jokers": 2, "straight_revolution": 8}
_RULES = np.array(
    [(OBSERVATION_SLICES[f"rule_{name}"].start, RULE_FIELDS[name].start, by) for name, by in _SCALES.items()]
)
_PLAYERS = RULE_FIELDS["players"].start


@compiled
def read_count(number: float, scale: int) -> int:
    return int(number * scale + 0.5)


@compiled
def read_bits(numbers: Floats) -> int:
    bits = 0
    for index in range(len(numbers)):
        bits |= int(numbers[index] > 0.5) << index
    return bits


@compiled
def read_plane(plane: Floats) -> int:
    bits = read_bits(plane)
    return ((bits << (4 * THREE)) & REAL_CARDS) + count_bits(bits >> 52) * ONE_JOKER


@compiled
def recall(numbers: Floats, row: Ints) -> None:
    """The observer takes seat 0."""
    seen, state = as_observation(numbers), as_state(row)
    for index in range(len(_RULES)):
        row[_RULES[index, 1]] = read_count(numbers[_RULES[index, 0]], _RULES[index, 2])
    row[_PLAYERS] = count_bits(read_bits(seen.seated))
    state.deck = REAL_CARDS + state.rules.jokers * ONE_JOKER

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
