"""The reflex network's inputs. Each is a feature cross: a few small counts, combined into one index.

A stored network depends on the order and the size of everything here. All this runs in every playout, so
flags are often multiplied or added where an `if` would cost a branch.
"""

import numpy as np

from ...._support.compiling import compiled
from ...._support.intrinsics.bits import count_bits
from ....core.actions import JOKERS, KIND, PICK, SET, SIZE, STRAIGHT
from ....core.cards import ABOVE_TWO, ALL_SUITS, DIAMOND_THREE, EIGHT, NINE, REAL_CARDS
from ....core.rules import MAX_PLAYERS
from ....engine.bits import count_jokers, has_bit, ranks_with, suits_at
from ....engine.pile import is_reversed
from ....engine.state import PLAY, State, next_in_round
from .summaries import (
    LEADS,
    SITUATIONS,
    Outcome,
    PositionSummary,
    beating,
    size_of,
    spade_of,
    stronger_than,
    strongest_rank,
    weaker_than,
    weakest_rank,
)

Count = tuple[int, int]  # a number, and how many values it can take; a higher one is clipped
Feature = tuple[int, int]  # an index, and how many values it can take
UNUSED = (0, 1)  # fills up a cross of three counts
GONE, HELD, UNSEEN = range(3)
STRENGTHS = ABOVE_TWO + 2  # every rank, and one more for the 8
RANK_COUNTS = 5  # from none to four cards
HAND_SIZES, TITLES = 10, 6  # of an opponent; having no title is one of the six
# [players, title + 1]: 0 for none, and then the five titles that a full table has.
_TITLE = np.array(
    [
        [0, *(1 + round(4 * title / max(players - 1, 1)) for title in range(MAX_PLAYERS))]
        for players in range(MAX_PLAYERS + 1)
    ]
)

RANK_FEATURE_SIZE = STRENGTHS * RANK_COUNTS * RANK_COUNTS
OPPONENT_FEATURE_SIZE = HAND_SIZES * 2 * 2 * TITLES


@compiled
def cross(first: Count, second: Count, third: Count, fourth: Count) -> Feature:
    """Combine four counts into one index, as the digits of a number. Each is first clipped to its range."""
    index = 0
    size = 1
    for number, values in (first, second, third, fourth):
        index = index * values + min(number, values - 1)
        size *= values
    return index, size


@compiled
def strength(position: PositionSummary, rank: int, reverse: int) -> Count:
    """Return a rank's strength in this order. An 8 that cuts is set apart, as the last value."""
    in_order = ABOVE_TWO - rank if reverse else rank
    value = STRENGTHS - 1 if rank == EIGHT and position.eights else in_order
    return value, STRENGTHS


@compiled
def shape_of(kind: int, size: int) -> Count:
    """Return a move's shape.

    That is 0 for a pass, 1 to 4 for a set of that size (4 for a larger one too), 5 for a straight of three,
    6 for a longer one, 7 for Jokers alone, and 8 for a pick or a name.
    """
    if kind == SET:
        return min(size, 4), 9
    if kind == STRAIGHT:
        return 5 + int(size > 3), 9
    return 7 * int(kind == JOKERS) + 8 * int(kind >= PICK), 9


@compiled
def whereabouts(card: int, hand: int, unseen: int) -> Count:
    """Return where a card is: GONE, HELD or UNSEEN."""
    return HELD * int((hand & card) != 0) + UNSEEN * int((unseen & card) != 0), 3


@compiled
def joker_whereabouts(hand: int, unseen: int) -> Count:
    """Return HELD if the hand has a Joker, or else UNSEEN if one is unseen, or else GONE."""
    where = HELD if count_jokers(hand) else UNSEEN * int(count_jokers(unseen) > 0)
    return where, 3


@compiled
def title_of(state: State, seat: int) -> Count:
    """Return 0 if the seat has no title, or else its title from 1 to 5, as at a full table."""
    return _TITLE[state.rules.players, state.titles[seat] + 1], TITLES


@compiled
def danger_of(outcome: Outcome) -> Count:
    """Return what could answer the move: 0 for nothing, 1 for a Joker, 2 for a rank or two, 3 for more."""
    answers = count_bits(outcome.trick.answers)
    danger = 2 + int(answers > 2) if answers else outcome.trick.joker_answers
    return danger, 4


@compiled
def context_features(state: State, position: PositionSummary) -> tuple[Feature, ...]:
    """Return the features of the mover's situation, the pile, the two special cards and the standing."""
    joker = joker_whereabouts(position.hand, position.unseen)
    spade_three = whereabouts(position.spade_three, position.hand, position.unseen)
    pile = shape_of(state.pile_kind, state.pile_size)
    locked = int(state.lock != 0)
    hand_size = state.sizes[state.turn]
    players_left = count_bits(state.in_round)
    gone_out = state.rules.players - players_left
    return (
        cross((position.situation, SITUATIONS), (hand_size, 13), (players_left - 2, 4), UNUSED),
        cross(pile, strength(position, state.pile_rank, int(is_reversed(state))), (locked, 2), UNUSED),
        cross(joker, spade_three, (state.revolution, 2), (position.plays, 9)),
        cross(title_of(state, state.turn), (gone_out, 4), (position.smallest - 1, 7), UNUSED),
    )


@compiled
def rank_feature(state: State, position: PositionSummary, rank: int) -> Feature:
    """Return the feature of one rank: its strength, and how many of it are held and unseen."""
    held = count_bits(suits_at(position.hand, rank))
    unseen = count_bits(suits_at(position.unseen, rank))
    return cross(
        strength(position, rank, state.revolution), (held, RANK_COUNTS), (unseen, RANK_COUNTS), UNUSED
    )


@compiled
def opponent_feature(state: State, other: int) -> Feature:
    """Return the feature of one opponent: their hand size, part in the trick and title."""
    owns_pile = int(state.owner == other)
    passed = int(has_bit(state.passed, other))
    return cross((size_of(state, other) - 1, HAND_SIZES), (owns_pile, 2), (passed, 2), title_of(state, other))


@compiled
def hand_features(state: State, position: PositionSummary, outcome: Outcome) -> tuple[Feature, ...]:
    """Return the features of the hand that a move leaves."""
    cards = outcome.cards
    grouping = outcome.grouping
    reverse = outcome.reverse
    hand = position.hand - cards
    unseen = position.unseen
    real = hand & REAL_CARDS
    joker = joker_whereabouts(hand, unseen)

    # Its weak end
    singles = count_bits(grouping.weak_singles)
    pairs = count_bits(grouping.weak_pairs)
    larger = count_bits(grouping.triples) + grouping.straights
    eights = count_bits(real & (ALL_SUITS * position.eights))
    low = weakest_rank(grouping.weak_singles, reverse)
    low_pair = weakest_rank(grouping.weak_pairs, reverse)
    next_low = weakest_rank(grouping.weak_singles & ~spade_of(low), reverse)
    nearly_out = int(count_bits(grouping.ranks) + grouping.straights <= 3)

    # Its strong end, by the unseen cards that beat it
    top = strongest_rank(real, reverse)
    below_top = real & ~(ALL_SUITS * spade_of(top))
    over_top = count_bits(unseen & stronger_than(top, reverse))
    over_next = count_bits(unseen & beating(below_top, reverse))
    over_pair = (
        count_bits(ranks_with(unseen, 2) & beating(grouping.pairs, reverse)) + 1 if grouping.pairs else 0
    )

    # What it could become
    near_straight = position.straights * int(
        (grouping.rest & ((grouping.rest >> 4) | (grouping.rest >> 8))) != 0
    )
    could_revolt = state.rules.revolution * int(ranks_with(real, 4 - count_jokers(hand)) != 0)
    diamond_goes = state.rules.diamond_three_leads * int(cards == DIAMOND_THREE)
    threes = int((real & position.spade_three) != 0) + 2 * diamond_goes
    strong_less_weak = 2 * count_bits(real & stronger_than(NINE, reverse)) - count_bits(real)
    balance = max((strong_less_weak + 8) >> 1, 0)
    return (
        cross((singles, 6), (pairs, 4), (larger, 3), (eights, 3)),
        cross(
            strength(position, low, reverse), strength(position, next_low, reverse), (nearly_out, 2), UNUSED
        ),
        cross(strength(position, low_pair, reverse), (over_pair, 6), (count_bits(grouping.pairs), 4), UNUSED),
        cross((over_top, 7), (over_next, 12), (count_bits(suits_at(real, top)), 4), joker),
        cross((near_straight + 2 * could_revolt, 4), joker, (threes, 4), (balance, 9)),
    )


@compiled
def move_features(state: State, position: PositionSummary, outcome: Outcome) -> tuple[Feature, ...]:
    """Return the features of a move: of the trick after it, and of the hand that it leaves."""
    action, cards, _, reverse, trick, grouping = outcome
    hand = position.hand - cards
    real = hand & REAL_CARDS
    joker = joker_whereabouts(hand, position.unseen)
    shape = shape_of(int(KIND[action]), int(SIZE[action]))
    situation = (position.situation, SITUATIONS)
    leads = int(position.situation == LEADS)
    next_size = size_of(state, next_in_round(state, state.turn))

    # The trick after the move
    answers = count_bits(trick.answers)
    danger = danger_of(outcome)
    power = strength(position, trick.rank, int(is_reversed(state)) if state.phase == PLAY else reverse)
    standing_with_eight = trick.own_standing + 4 * int((trick.own_answers & position.eights) != 0)
    standing_with_joker = trick.own_standing + 4 * int(joker[0] == HELD)

    # The hand after the move
    sets = count_bits(grouping.ranks)
    plays = sets + grouping.straights
    plays_saved = max(position.plays - plays + 1, 0)
    weaker = grouping.ranks & weaker_than(trick.rank, reverse)
    kept = count_bits(suits_at(real, trick.rank))
    return (
        cross(shape, power, (count_jokers(cards), 2), (leads, 2)),
        cross(shape, situation, (kept, 4), (plays_saved, 4)),
        cross(shape, (answers, 7), (trick.joker_answers, 2), (position.in_trick, 4)),
        cross(shape, (standing_with_eight, 8), (trick.lock, 3), (trick.suit_top, 2)),
        cross(shape, (position.smallest - 1, 5), (next_size - 1, 4), danger),
        cross(shape, (count_bits(weaker), 5), (count_bits(weaker & grouping.pairs), 3), situation),
        cross((grouping.weak_sets + grouping.straights, 7), (sets - grouping.weak_sets, 5), joker, danger),
        cross((plays, 5), (grouping.weak_sets, 4), (standing_with_joker, 8), (danger[0] + 4 * leads, 8)),
        *hand_features(state, position, outcome),
    )
