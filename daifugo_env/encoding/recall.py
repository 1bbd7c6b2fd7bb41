"""From an observation back to the engine's state, as far as the effects of a move depend on it.

Features are made this way, and so they can hold nothing that the seat does not know.
"""

import numpy as np

from .._support.arrays import Floats, Ints
from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit
from .._support.intrinsics.spread import comparer, range_checker
from ..core.actions import NO_PLAY, SET
from ..core.cards import ABOVE_TWO, ONE_JOKER, REAL_CARDS, THREE
from ..core.rules import MAX_PLAYERS, Rules
from ..engine.bits import bits_below, count_cards
from ..engine.state import BOMB, NO_PLACE, OVER, RULE_FIELDS, State, as_state, blank_row
from .observation import LARGE_HAND, OBSERVATION_SIZE, OBSERVATION_SLICES, RULE_PLACES, as_observation

_PLAYERS = RULE_FIELDS["players"].start
TOLERANCE = 0.01  # of each number, which is more than the rounding of bfloat16
_FEW, _MANY = 16, 64  # numbers that are compared at once
_few_above = comparer(_FEW)
_many_above = comparer(_MANY)
_in_range = range_checker(OBSERVATION_SIZE, -TOLERANCE, 1 + TOLERANCE)


def _part(first: str, last: str = "") -> tuple[int, int]:
    """Return the start and the length of a part of the observation, or of the parts `first` to `last`."""
    start = OBSERVATION_SLICES[first].start
    return start, OBSERVATION_SLICES[last or first].stop - start


HAND = _part("hand")
UNSEEN = _part("unseen")
_SEATED = _part("seated")
_IN_ROUND = _part("in_round")
_PASSED = _part("passed")
_PHASE = _part("phase")
_KIND = _part("pile_kind")
_RANKS = _part("pile_ranks")
_SUITS = _part("pile_suits")
_SWITCHES = _part("rule_straights", "rule_uecda")
_RARE_SWITCHES = _part("rule_winner_leads", [*OBSERVATION_SLICES][-1])  # to the end, where a new rule goes
assert _RARE_SWITCHES[1] <= 32, "the key that `recall_rules` makes has no room for more"
_LOCKED_SUITS = _part("locked_suits")


def new_rows() -> Ints:
    """Return two rows of state: one for `recall` to fill, and a spare one."""
    return np.tile(blank_row(Rules()), (2, 1))


@compiled
def read_count(number: float, scale: int) -> int:
    """Return the whole number that the observation shows divided by `scale`."""
    return int(np.floor(number * scale + 0.5))


@compiled
def read_bits(numbers: Floats, part: tuple[int, int]) -> int:
    """Return a bit for each number of a part, set if it is above 0.5. `part` is a start and a length."""
    start, length = part
    if length <= _FEW:
        first = min(start, OBSERVATION_SIZE - _FEW)  # so as not to read past the end
        bits = _few_above(numbers, first, 0.5)
    else:
        first = min(start, OBSERVATION_SIZE - _MANY)
        bits = _many_above(numbers, first, 0.5)
    return (bits >> (start - first)) & bits_below(length)


@compiled
def read_plane(numbers: Floats, part: tuple[int, int]) -> int:
    """Return the bit set of the cards in a card plane, such as `HAND`."""
    bits = read_bits(numbers, part)
    return ((bits << (4 * THREE)) & REAL_CARDS) + count_bits(bits >> 52) * ONE_JOKER


@compiled
def recall_rules(numbers: Floats, row: Ints) -> None:
    """Read the rules into the row, and leave in `switches` a key of those that affect a play."""
    seen = as_observation(numbers)
    state = as_state(row)
    rare = read_bits(numbers, _RARE_SWITCHES)
    switches = read_bits(numbers, _SWITCHES) | (rare << 16)
    switches |= (read_count(seen.rule_straight_revolution, 8) << 48) | (1 << 60)
    if switches != state.switches:  # most often the last position's rules were the same
        state.switches = switches
        for rule in range(len(RULE_PLACES)):
            place, slot, origin, scale = RULE_PLACES[rule]
            row[slot] = origin + read_count(numbers[place], scale)
    state.rare_rules = rare != 0
    row[_PLAYERS] = count_bits(read_bits(numbers, _SEATED))


@compiled
def recall(numbers: Floats, row: Ints) -> None:
    """Fill the row from an observation, with the observer in seat 0.

    The deck's make-up is left out, since `unseen` says more.
    """
    seen = as_observation(numbers)
    state = as_state(row)
    recall_rules(numbers, row)
    phase = read_bits(numbers, _PHASE)
    kind = read_bits(numbers, _KIND)
    ranks = read_bits(numbers, _RANKS)
    state.phase = lowest_bit(phase) if phase else OVER
    state.pile_kind = SET + lowest_bit(kind) if kind else NO_PLAY
    state.pile_rank = lowest_bit(ranks) if ranks else 0
    state.pile_suits = read_bits(numbers, _SUITS)
    state.pile_size = min(max(read_count(seen.pile_size, 16), 0), ABOVE_TWO)
    state.pile_jokers = read_count(seen.pile_jokers, 2)
    state.lock = state.pile_suits if seen.locked > 0.5 else 0
    state.revolution = seen.revolution > 0.5
    state.jack_back = seen.jack_back > 0.5
    state.picks_left = read_count(seen.picks_left, 4)
    state.fouling = seen.fouling > 0.5
    state.in_round = read_bits(numbers, _IN_ROUND)
    state.passed = read_bits(numbers, _PASSED)
    for seat in range(MAX_PLAYERS):
        state.sizes[seat] = read_count(seen.hand_size[seat], LARGE_HAND)
    state.number_lock = seen.number_locked > 0.5
    if state.rare_rules:
        recall_rare_rules(numbers, state)


@compiled
def recall_rare_rules(numbers: Floats, state: State) -> None:
    """Read what only rare rules need: the bomb's phase, a partial lock, and what gekokujo depends on."""
    seen = as_observation(numbers)
    players = state.rules.players
    if seen.naming > 0.5:
        state.phase = BOMB
    if state.rules.partial_lock:
        state.lock = read_bits(numbers, _LOCKED_SUITS)
    title = read_count(seen.title[0], players)
    state.titles[0] = players - title if title else NO_PLACE
    state.finishers = 0  # enough to say whether first place is taken
    for seat in range(players):
        state.finishers |= read_count(seen.place[seat], players) == players


@compiled
def could_be_observation(numbers: Floats) -> bool:
    """Whether the numbers pass for an observation.

    It finds what rescaling, noise or another layout does, not every position that cannot arise.
    """
    if not _in_range(numbers):
        return False
    strays = 0
    for start, length in (HAND, UNSEEN):  # which hold only ones and zeros
        between = _many_above(numbers, start, TOLERANCE) ^ _many_above(numbers, start, 1 - TOLERANCE)
        strays |= between & bits_below(length)
    if strays:
        return False
    seen = as_observation(numbers)
    hand = read_plane(numbers, HAND)
    unseen = read_plane(numbers, UNSEEN)
    sized = min(count_cards(hand), LARGE_HAND) == read_count(seen.hand_size[0], LARGE_HAND)
    return sized and hand & unseen & REAL_CARDS == 0 and seen.seated[1] > 0.5
