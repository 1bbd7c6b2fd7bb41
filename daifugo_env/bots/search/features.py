"""The reflex network's inputs. Each is a feature cross: a few small counts, combined into one index.

A stored network depends on the order and the size of everything here.
"""

from ..._support.compiling import compiled
from ..._support.intrinsics.bits import count_bits
from ...core.actions import CARDS, JOKERS, KIND, PICK, SET, SIZE, STRAIGHT
from ...core.cards import ABOVE_TWO, ALL_SUITS, DIAMOND_THREE, EIGHT, NINE, ONE_JOKER, REAL_CARDS, SPADE_THREE
from ...engine.bits import count_jokers, has_bit, ranks_with, suits_at
from ...engine.pile import revolts
from ...engine.state import State, next_in_round
from .summaries import (
    EIGHTS,
    LEADS,
    SITUATIONS,
    Plan,
    Position,
    beating,
    plan_for,
    spade_of,
    stronger_than,
    strongest_rank,
    trick_after,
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

RANK_FEATURE_SIZE = STRENGTHS * RANK_COUNTS * RANK_COUNTS
OPPONENT_FEATURE_SIZE = HAND_SIZES * 2 * 2 * TITLES


@compiled
def cross(first: Count, second: Count, third: Count, fourth: Count) -> Feature:
    index, size = 0, 1
    for number, values in (first, second, third, fourth):
        index, size = index * values + min(number, values - 1), size * values
    return index, size


@compiled
def strength(rank: int, reverse: int) -> Count:
    """The 8 is set apart, since it cuts."""
    in_order = ABOVE_TWO - rank if reverse else rank
    return STRENGTHS - 1 if rank == EIGHT else in_order, STRENGTHS


@compiled
def shape_of(kind: int, size: int) -> Count:
    """A pass, sets of 1 to 4 or more, a short straight, a long one, the Joker, a pick."""
    if kind == SET:
        return min(size, 4), 9
    return 5 + int(size > 3) if kind == STRAIGHT else 7 * int(kind == JOKERS) + 8 * int(kind == PICK), 9


@compiled
def whereabouts(card: int, hand: int, unseen: int) -> Count:
    return HELD * int((hand & card) != 0) + UNSEEN * int((unseen & card) != 0), 3


@compiled
def context_features(state: State, position: Position) -> tuple[Feature, ...]:
    """The mover's situation, the pile, the two special cards, and the standing in the round."""
    joker = whereabouts(ONE_JOKER, position.hand, position.unseen)
    spade_three = whereabouts(SPADE_THREE, position.hand, position.unseen)
    pile, locked = shape_of(state.pile_kind, state.pile_size), int(state.lock != 0)
    hand_size, players_left = state.sizes[state.turn], count_bits(state.in_round)
    title = state.titles[state.turn] + 1
    return (
        cross((position.situation, SITUATIONS), (hand_size, 13), (players_left - 2, 4), UNUSED),
        cross(pile, strength(state.pile_rank, state.revolution), (locked, 2), UNUSED),
        cross(joker, spade_three, (state.revolution, 2), (position.plays, 9)),
        cross((title, TITLES), (state.finishers, 4), (position.smallest - 1, 7), UNUSED),
    )


@compiled
def rank_feature(state: State, position: Position, rank: int) -> Feature:
    held, unseen = count_bits(suits_at(position.hand, rank)), count_bits(suits_at(position.unseen, rank))
    return cross(strength(rank, state.revolution), (held, RANK_COUNTS), (unseen, RANK_COUNTS), UNUSED)


@compiled
def opponent_feature(state: State, other: int) -> Feature:
    owns_pile, passed = int(state.owner == other), int(has_bit(state.passed, other))
    title = state.titles[other] + 1
    return cross((state.sizes[other] - 1, HAND_SIZES), (owns_pile, 2), (passed, 2), (title, TITLES))


@compiled
def hand_features(position: Position, cards: int, plan: Plan, reverse: int) -> tuple[Feature, ...]:
    """Of the hand without these cards."""
    hand, unseen = position.hand - cards, position.unseen
    real, joker = hand & REAL_CARDS, whereabouts(ONE_JOKER, hand, unseen)

    # Its weak end
    singles, pairs = count_bits(plan.weak_singles), count_bits(plan.weak_pairs)
    larger, eights = count_bits(plan.triples) + plan.straights, count_bits(suits_at(real, EIGHT))
    low, low_pair = weakest_rank(plan.weak_singles, reverse), weakest_rank(plan.weak_pairs, reverse)
    next_low = weakest_rank(plan.weak_singles & ~spade_of(low), reverse)
    nearly_out = int(count_bits(plan.ranks) + plan.straights <= 3)

    # Its strong end, by the unseen cards that beat it
    top = strongest_rank(real, reverse)
    below_top = real & ~(ALL_SUITS * spade_of(top))
    over_top = count_bits(unseen & stronger_than(top, reverse))
    over_next = count_bits(unseen & beating(below_top, reverse))
    over_pair = count_bits(ranks_with(unseen, 2) & beating(plan.pairs, reverse)) + 1 if plan.pairs else 0

    # What it could become
    near_straight = (plan.rest & ((plan.rest >> 4) | (plan.rest >> 8))) != 0
    could_revolt = ranks_with(real, 4 - int(joker[0] == HELD)) != 0
    threes = int((real & SPADE_THREE) != 0) + 2 * int(cards == DIAMOND_THREE)
    strong_less_weak = 2 * count_bits(real & stronger_than(NINE, reverse)) - count_bits(real)
    balance = max((strong_less_weak + 8) >> 1, 0)
    return (
        cross((singles, 6), (pairs, 4), (larger, 3), (eights, 3)),
        cross(strength(low, reverse), strength(next_low, reverse), (nearly_out, 2), UNUSED),
        cross(strength(low_pair, reverse), (over_pair, 6), (count_bits(plan.pairs), 4), UNUSED),
        cross((over_top, 7), (over_next, 12), (count_bits(suits_at(real, top)), 4), joker),
        cross((int(near_straight) + 2 * int(could_revolt), 4), joker, (threes, 4), (balance, 9)),
    )


@compiled
def move_features(state: State, position: Position, action: int) -> tuple[Feature, ...]:
    cards, reverse = CARDS[action], state.revolution ^ int(revolts(state, action))
    hand = position.hand - cards
    real, joker = hand & REAL_CARDS, whereabouts(ONE_JOKER, hand, position.unseen)
    trick, plan = trick_after(state, position, action, reverse), plan_for(position, real, reverse)
    shape, situation = shape_of(int(KIND[action]), int(SIZE[action])), (position.situation, SITUATIONS)
    leads, next_size = int(position.situation == LEADS), state.sizes[next_in_round(state, state.turn)]

    # The trick after the move
    answers = count_bits(trick.answers)
    danger = 2 + int(answers > 2) if answers else trick.joker_answers
    standing_with_eight = trick.own_standing + 4 * int((trick.own_answers & EIGHTS) != 0)
    standing_with_joker = trick.own_standing + 4 * int(joker[0] == HELD)

    # The hand after the move
    sets = count_bits(plan.ranks)
    plays = sets + plan.straights
    plays_saved = max(position.plays - plays + 1, 0)
    weaker, kept = plan.ranks & weaker_than(trick.rank, reverse), count_bits(suits_at(real, trick.rank))
    return (
        cross(shape, strength(trick.rank, state.revolution), (count_jokers(cards), 2), (leads, 2)),
        cross(shape, situation, (kept, 4), (plays_saved, 4)),
        cross(shape, (answers, 7), (trick.joker_answers, 2), (position.in_trick, 4)),
        cross(shape, (standing_with_eight, 8), (trick.lock, 3), (trick.suit_top, 2)),
        cross(shape, (position.smallest - 1, 5), (next_size - 1, 4), (danger, 4)),
        cross(shape, (count_bits(weaker), 5), (count_bits(weaker & plan.pairs), 3), situation),
        cross((plan.weak_sets + plan.straights, 7), (sets - plan.weak_sets, 5), joker, (danger, 4)),
        cross((plays, 5), (plan.weak_sets, 4), (standing_with_joker, 8), (danger + 4 * leads, 8)),
        *hand_features(position, cards, plan, reverse),
    )
