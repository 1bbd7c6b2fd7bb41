"""The observation: what one seat knows, as numbers from 0 to 1. docs/observations.md explains them."""

from typing import Annotated, Any

import numpy as np

from .._support.arguments import check_version
from .._support.arrays import Floats, Ints, record, slices
from .._support.compiling import compiled, entry, outlined
from .._support.intrinsics.bits import lowest_bit
from .._support.intrinsics.memory import prefetcher, record_at
from .._support.intrinsics.spread import spreader
from ..core.actions import SET, STRAIGHT
from ..core.cards import ABOVE_TWO, ONE_JOKER, REAL_CARDS, THREE
from ..core.rules import COMMON_SWITCHES, MAX_PLAYERS
from ..engine.bits import bits_below, count_cards, count_jokers, has_bit, rank_counts
from ..engine.knowledge import traced_to, unseen_by
from ..engine.legal import add_legal
from ..engine.pile import is_reversed
from ..engine.state import BOMB, DISCARD, PILE_SHAPES, RULE_FIELDS, State, as_state, seat_after
from ..engine.tribute import are_partners
from ..engine.turns import STALEMATE_PASSES

PLANE = 54  # 3S 3H 3D 3C 4S ... 2C, one Joker, a second Joker
RANKS = 14  # 3 to 2, then Jokers
OPPONENTS = MAX_PLAYERS - 1
LARGE_HAND = 32
LAST_CARDS = 3


class Observation:
    """The parts of an observation, in their order.

    Seats count up from the observer, and are padded to five. Opponents are seats 1 to 4.
    A new part goes last, and is 0 unless a new rule is in force.
    """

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
    # The rest is 0 unless a rare rule is in force.
    naming: float
    named: Annotated[Floats, 13]
    bombed: Annotated[Floats, 13]
    skips: float
    number_locked: float
    locked_suits: Annotated[Floats, 4]

    rule_ranks: float
    rule_blind: float
    rule_tribute: float
    rule_winner_leads: float
    rule_play_after_pass: float
    rule_equal_rank: float
    rule_equal_skip: float
    rule_number_lock: float
    rule_partial_lock: float
    rule_two_cut: float
    rule_nine_cut: float
    rule_six_cut: float
    rule_straight_cut: float
    rule_sandstorm: float
    rule_coup: float
    rule_queen_bomber: float
    rule_gekokujo: float


OBSERVATION = record(Observation, np.float32)
OBSERVATION_SIZE = OBSERVATION.itemsize // 4
"""How many numbers an observation has, under all rules."""
OBSERVATION_SLICES = slices(OBSERVATION, np.float32)
"""Where each named part lies in an observation."""
prefetch_observation = prefetcher(4 * OBSERVATION_SIZE)
V1_SIZE = 413  # as version 1 was released. Stored networks read this much, and a new rule adds to it.
FIRST_RARE = OBSERVATION_SLICES["naming"].start


def observation_slices(version: int | None = None) -> dict[str, slice]:
    """Return where each named part lies in an observation.

    Args:
        version: The version of the environment that the caller was written for, or None for the current one.

    Returns:
        A new dict from each part's name to its slice of the observation, equal to `OBSERVATION_SLICES`.

    Raises:
        ValueError: If `version` is neither None nor the current version.
    """
    check_version(version)
    return dict(OBSERVATION_SLICES)


def observation_size(version: int | None = None) -> int:
    """Return how many numbers an observation has.

    Args:
        version: The version of the environment that the caller was written for, or None for the current one.

    Returns:
        `OBSERVATION_SIZE`, which is the same under all rules.

    Raises:
        ValueError: If `version` is neither None nor the current version.
    """
    check_version(version)
    return OBSERVATION_SIZE


# A rule stands in the observation as (its value - origin) / scale. A switch is 0 or 1.
_SCALES = {
    "jokers": (0, 2),
    "straight_revolution": (0, 8),
    "ranks": (13, -16),
    "blind": (0, 64),
    "tribute": (2, -2),
}
_SHOWN_RULES = [name.removeprefix("rule_") for name in OBSERVATION_SLICES if name.startswith("rule_")]
# For each rule that is shown: its place in the observation and in the state, its origin and its scale.
RULE_PLACES = np.array(
    [
        (OBSERVATION_SLICES[f"rule_{rule}"].start, RULE_FIELDS[rule].start, *_SCALES.get(rule, (0, 1)))
        for rule in _SHOWN_RULES
    ]
)
_FIRST_RARE_RULE = int((RULE_PLACES[:, 0] < FIRST_RARE).sum())

# Runs of ones and zeros are gathered as bits, and unpacked together. These are their places in each run.
_GROUPS = OBSERVATION_SLICES["seated"].start
_TRICK = OBSERVATION_SLICES["phase"].start
_FOULING, _KIND, _RANKS, _SUITS, _LOCKED, _SWITCHES = (
    OBSERVATION_SLICES[name].start - _TRICK
    for name in ("fouling", "pile_kind", "pile_ranks", "pile_suits", "locked", "rule_straights")
)
_spread_cards = spreader(PLANE)
_spread_groups = spreader(5 * MAX_PLAYERS)
_spread_last_cards = spreader(LAST_CARDS * MAX_PLAYERS)
_spread_trick = spreader(_SWITCHES + len(COMMON_SWITCHES))
_spread_ranks = spreader(RANKS, 4, 1 / 4)
_spread_declined = spreader(2 * PILE_SHAPES, 4, 1 / ABOVE_TWO)
# [players, place + 1]: from 1 for first down, and 0 for NO_PLACE.
_STANDING = np.array(
    [
        [0, *((players - np.arange(MAX_PLAYERS)) * (1 / max(players, 1)))]
        for players in range(MAX_PLAYERS + 1)
    ],
    np.float32,
)
# [players, rounds]: what one point adds to `score`. Two divisions would be 3% of a bare step.
_POINT = 1 / np.maximum(np.arange(MAX_PLAYERS + 1), 1)[:, None] / np.maximum(np.arange(1024), 1)
_ZERO_AND_ONE = np.array([0, 1], np.float32)


@compiled
def as_observation(numbers: Floats) -> Observation:
    """Return the numbers as a record with named fields. Writing to a field writes to them."""
    return record_at(numbers, 0, OBSERVATION)


@compiled
def scaled(count: int, by: float) -> float:
    """Return `count * by`, in single precision throughout, which saves a conversion."""
    return np.float32(count) * np.float32(by)  # type: ignore[return-value]


@compiled
def one_if(flag: bool) -> Any:
    """Return a flag as 1.0 or 0.0. Converting it takes a branch, which is slow when guessed wrongly."""
    return _ZERO_AND_ONE[int(flag)]


@compiled
def write_plane(cards: int, plane: Floats) -> None:
    """Write a bit set as a card plane: 1 for each card that it holds, and 0 for the rest."""
    real = (cards & REAL_CARDS) >> (4 * THREE)
    jokers = bits_below(count_jokers(cards))
    _spread_cards(real | (jokers << 52), plane, 0)


@compiled
def write_opponent(seen: Observation, index: int, played: int, declined: int, traced: int, paid: int) -> None:
    """Write what the observer knows of one opponent, whose `index` counts from 0.

    `played` and `declined` are the opponent's entries in the state. `traced` are the cards that the observer
    has traced to it, and `paid` is the tribute that it paid the observer.
    """
    counts = (rank_counts(played) >> (4 * THREE)) | (count_jokers(played) << 52)
    _spread_ranks(counts, seen.opponent_played, index * RANKS)
    _spread_declined(declined, seen.opponent_declined, index * 2 * PILE_SHAPES)
    seen.opponent_handed[index] = scaled(min(count_cards(traced), 4), 1 / 4)
    # The weakest card paid, from 15 for a 3 down to 1 for a Joker. With ONE_JOKER, two Jokers read as one.
    weakness = 16 - (lowest_bit(paid | ONE_JOKER) >> 2) if paid else 0
    seen.opponent_tribute[index] = scaled(weakness, 1 / 16)


@compiled
def write_seats(state: State, seat: int, seen: Observation) -> int:
    """Write each seat's cards left, title, place and score, and what is known of each opponent.

    Return the cards that the seat has traced to its opponents.
    """
    players = state.rules.players
    handed = jokers = 0
    last_cards = 0  # a row of bits, one a seat, for each size of hand: 0, 1, 2, 3 and more
    standing = _STANDING[players]
    point = _POINT[players, state.rules.rounds & 1023]
    for index in range(MAX_PLAYERS):
        if index >= players:
            seen.hand_size[index] = seen.title[index] = seen.place[index] = seen.score[index] = 0
            write_opponent(seen, max(index - 1, 0), 0, 0, 0, 0)
            continue
        other = seat_after(seat, index, players)
        size = state.sizes[other]
        seen.hand_size[index] = scaled(min(size, LARGE_HAND), 1 / LARGE_HAND)
        seen.title[index] = standing[state.titles[other] + 1]
        seen.place[index] = standing[state.places[other] + 1]
        seen.score[index] = state.scores[other] * point
        last_cards |= 1 << (MAX_PLAYERS * min(size, LAST_CARDS + 1) + index)
        if index:
            traced = traced_to(state, seat, other)
            paid = state.tributes[other] * int(
                are_partners(state, seat, other)
            )  # the product spares a branch
            write_opponent(seen, index - 1, state.played[other], state.declined[other], traced, paid)
            handed |= traced & REAL_CARDS
            jokers += count_jokers(traced)
    _spread_last_cards(last_cards >> MAX_PLAYERS, seen.last_cards, 0)  # without the row for no cards
    return handed + min(jokers, 2) * ONE_JOKER


@compiled
def write_groups(state: State, seat: int, numbers: Floats) -> None:
    """Write the groups of seats from `seated` to `owner`, each turned so that the observer comes first."""
    bits = 0
    players = state.rules.players
    everybody = bits_below(players)
    mover = (1 << (state.turn + 1)) >> 1  # NOBODY has no bit
    for group in (1 << state.owner, mover, state.passed, state.in_round):
        turned = ((group | (group << players)) >> seat) & everybody
        bits = (bits | turned) << MAX_PLAYERS
    _spread_groups(bits | everybody, numbers, _GROUPS)


@compiled
def write_trick_and_rules(state: State, numbers: Floats, seen: Observation) -> None:
    """Write the turn, the pile and the common rules, from `phase` to `rule_uecda`, and `progress`."""
    # How many ranks the pile covers, with no branch: a straight's size, 1 for a set, and otherwise 0.
    span = state.pile_size * int(state.pile_kind == STRAIGHT) + int(state.pile_kind == SET)
    phase = DISCARD if state.phase == BOMB else state.phase
    bits = (1 << phase) & bits_below(len(seen.phase))
    bits |= state.fouling << _FOULING
    bits |= ((1 << state.pile_kind) >> SET) << _KIND
    bits |= bits_below(span) << (_RANKS + state.pile_rank)
    bits |= (state.lock | state.pile_suits) << _SUITS
    flags = (
        state.lock != 0,
        state.revolution != 0,
        state.jack_back != 0,
        is_reversed(state),
        state.direction < 0,
    )
    for index, flag in enumerate(flags):
        bits |= int(flag) << (_LOCKED + index)
    _spread_trick(bits | (state.switches << _SWITCHES), numbers, _TRICK)
    seen.picks_left = scaled(state.picks_left, 1 / 4)
    seen.pile_size = scaled(state.pile_size, 1 / 16)
    seen.pile_jokers = scaled(state.pile_jokers, 1 / 2)
    seen.passes = state.passes * (1 / STALEMATE_PASSES)
    seen.rule_jokers = scaled(state.rules.jokers, 1 / 2)
    seen.rule_straight_revolution = scaled(state.rules.straight_revolution, 1 / 8)
    seen.progress = state.round_index / state.rules.rounds


@outlined
def write_rare_rules(row: Ints, numbers: Floats) -> None:
    """Write the parts that are 0 unless a rare rule is in force, from `naming` on."""
    state = as_state(row)
    seen = as_observation(numbers)
    seen.naming = state.phase == BOMB
    seen.number_locked = state.number_lock
    seen.skips = state.skips
    for index in range(len(seen.named)):
        seen.named[index] = has_bit(state.named, 4 * (THREE + index))
        seen.bombed[index] = has_bit(state.bombed, 4 * (THREE + index))
    for suit in range(4):
        seen.locked_suits[suit] = state.rules.partial_lock * has_bit(state.lock, suit)
    for rule in range(_FIRST_RARE_RULE, len(RULE_PLACES)):
        place, slot, origin, scale = RULE_PLACES[rule]
        numbers[place] = abs((row[slot] - origin) / scale)  # never -0.0


@compiled
def observe(row: Ints, seat: int, numbers: Floats) -> None:
    """Write a seat's observation. Every number is written, so `numbers` need not be cleared."""
    state = as_state(row)
    seen = as_observation(numbers)
    if state.rare_rules:
        write_rare_rules(row, numbers)
    else:
        for place in range(FIRST_RARE, OBSERVATION_SIZE):
            numbers[place] = 0
    write_plane(state.hands[seat], seen.hand)
    write_plane(unseen_by(state, seat), seen.unseen)
    write_plane(write_seats(state, seat, seen), seen.handed)
    write_groups(state, seat, numbers)
    write_trick_and_rules(state, numbers, seen)


@entry
def observe_with_mask(
    row: Ints, seat: int, numbers: Floats, mask: np.typing.NDArray[np.int8], spare: Ints
) -> None:
    """Write a seat's observation, and a 1 in `mask` for each of its legal actions.

    `mask` comes as zeros, and stays so unless the seat is to move. `spare` has room for all actions.
    """
    state = as_state(row)
    observe(row, seat, numbers)
    if seat == state.turn:
        for index in range(add_legal(state, spare, 0)):
            mask[spare[index]] = 1
