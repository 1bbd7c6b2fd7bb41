"""The action table: every move that any rules allow, under an id that never changes.

    0            pass
    1 - 2314     plays with at most one Joker: sets, the lone Joker, straights
    2315 - 2367  picks
    2368 - 2840  UECda's own plays
    2841 - 8383  plays with two Jokers
    8384 - 8396  ranks named for the Queen bomber

It grows only at its end, and any rules need only a prefix of it.
The columns and indexes below are constants to compiled code.
"""

import hashlib
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .cards import ABOVE_TWO, ALL_SUITS, BELOW_THREE, DECK, JOKER, ONE_JOKER, THREE, TWO, Card

KIND_NAMES = ("pass", "set", "straight", "jokers", "pick", "name")
NO_PLAY, SET, STRAIGHT, JOKERS, PICK, NAME = range(len(KIND_NAMES))
ANY_RULES, NOT_UECDA, ONLY_UECDA = range(3)
SHORTEST_STRAIGHT, LONGEST_STRAIGHT = 3, 14
LARGEST_SET = 5


class ActionRow(NamedTuple):
    """One move of the action table. Its action id is its index in `ROWS`."""

    kind: int
    cards: int = 0  # what leaves the hand
    size: int = 0
    rank: int = 0  # of a set, the lowest of a straight, or the one that is named
    suits: int = 0  # one bit a suit, with those that Jokers name
    named: int = 0  # the cards that Jokers stand for
    rules: int = ANY_RULES


_RANKS = range(THREE, TWO + 1)


def _sets(jokers: int) -> Iterator[ActionRow]:
    """Yield the sets of up to four cards that have this many bare Jokers and at least one real card."""
    for size in range(jokers + 1, 5):
        for rank in _RANKS:
            for suits in range(1, ALL_SUITS + 1):
                if suits.bit_count() + jokers == size:
                    cards = (suits << (4 * rank)) + jokers * ONE_JOKER
                    yield ActionRow(SET, cards, size, rank, suits, rules=NOT_UECDA if jokers else ANY_RULES)


def _straight(suit: int, low: int, size: int, places: tuple[int, ...], rules: int = ANY_RULES) -> ActionRow:
    """Return the straight of `size` cards from rank `low` up, with Jokers at `places`, from 0."""
    run = sum(Card(low + place, suit).bit for place in range(size))
    named = sum(Card(low + place, suit).bit for place in places)
    return ActionRow(STRAIGHT, run - named + len(places) * ONE_JOKER, size, low, 1 << suit, named, rules)


def _straights(jokers: int) -> Iterator[ActionRow]:
    """Yield every straight within 3 to 2, with each placing of this many Jokers."""
    for size in range(SHORTEST_STRAIGHT, len(_RANKS) + 1):
        for low in range(THREE, TWO - size + 2):
            for suit in range(4):
                for places in combinations(range(size), jokers):
                    yield _straight(suit, low, size, places)


def _uecda_plays() -> Iterator[ActionRow]:
    """Yield the plays that only UECda's rules allow.

    They are the sets whose Joker names a suit or makes a fifth card, and the straights whose Joker stands
    below the 3 or above the 2.
    """
    for rank in _RANKS:
        for suits in range(1, ALL_SUITS + 1):
            cards = (suits << (4 * rank)) + ONE_JOKER
            size = suits.bit_count() + 1
            missing_suits = [1 << suit for suit in range(4) if not suits & (1 << suit)]
            for named in missing_suits or [0]:  # as a fifth card, the Joker names no suit
                yield ActionRow(SET, cards, size, rank, suits | named, named << (4 * rank), ONLY_UECDA)
    for size in range(SHORTEST_STRAIGHT, LONGEST_STRAIGHT + 1):
        for suit in range(4):
            yield _straight(suit, BELOW_THREE, size, (0,), ONLY_UECDA)
            yield _straight(suit, ABOVE_TWO - size + 1, size, (size - 1,), ONLY_UECDA)


ROWS = [
    ActionRow(NO_PLAY),
    *_sets(0),
    *_sets(1),
    ActionRow(JOKERS, ONE_JOKER, 1),
    *_straights(0),
    *_straights(1),
]
FIRST_PICK = len(ROWS)
ROWS += [ActionRow(PICK, card.bit, 1) for card in (*DECK, JOKER)]
EVERYDAY_ACTIONS = len(ROWS)
ROWS += _uecda_plays()
UECDA_ACTIONS = len(ROWS)
ROWS += [ActionRow(JOKERS, 2 * ONE_JOKER, 2), *_sets(2), *_straights(2)]
CARD_ACTIONS = FIRST_NAME = len(ROWS)  # all but the bomber's names
ROWS += [ActionRow(NAME, rank=rank) for rank in _RANKS]
ALL_ACTIONS = len(ROWS)

PASS = 0
FIRST_SINGLE = 1
LONE_JOKER = ROWS.index(ActionRow(JOKERS, ONE_JOKER, 1))
JOKER_PICK = EVERYDAY_ACTIONS - 1
JOKER_PAIR = UECDA_ACTIONS

_TABLE = np.array(ROWS, dtype="<i8")
CARDS = _TABLE[:, 1].astype(np.int64)
KIND, SIZE, RANK, SUITS, RULES = (_TABLE[:, column].astype(np.int8) for column in (0, 2, 3, 4, 6))


def table_hash(length: int) -> str:
    """Return a hash of the table's first `length` rows, which no later action changes."""
    return hashlib.sha256(_TABLE[:length].tobytes()).hexdigest()[:16]


def _index_sets() -> np.typing.NDArray[np.int16]:
    """Build `SET_ACTION`. It goes through the table backwards, so that the first fitting set stays."""
    index = np.zeros((ABOVE_TWO, ALL_SUITS + 1, 4), np.int16)
    for action, row in reversed(list(enumerate(ROWS))):
        if row.kind == SET:
            way = NAMED_JOKER if row.rules == ONLY_UECDA else row.cards // ONE_JOKER
            index[row.rank, (row.cards >> (4 * row.rank)) & ALL_SUITS, way] = action
    return index


def _index_straights() -> np.typing.NDArray[np.int16]:
    """Build `STRAIGHT_ACTION`. It goes through the table backwards, so that the first placing stays."""
    index = np.zeros((4 * ABOVE_TWO, LONGEST_STRAIGHT + 1, 3), np.int16)
    for action, row in reversed(list(enumerate(ROWS))):
        if row.kind == STRAIGHT:
            first_placing = action
            if row.rank + row.size - 1 == ABOVE_TWO:
                # Its Joker can only be last, and whoever reads the index adds the Joker's place.
                first_placing -= row.size - 1
            start = 4 * row.rank + row.suits.bit_length() - 1
            index[start, row.size, row.cards // ONE_JOKER] = first_placing
    return index


NAMED_JOKER = 3
# [rank, real suits, Jokers or NAMED_JOKER]: the first such set. Those that name other suits follow it.
SET_ACTION = _index_sets()
# [bit of the lowest card, size, Jokers]: the straight with its Jokers lowest. Other placings follow it.
STRAIGHT_ACTION = _index_straights()
