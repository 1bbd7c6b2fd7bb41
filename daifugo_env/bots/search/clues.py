"""What the reflex network notices. A clue is a mix of a few small counts, and selects a row of its table."""

from ..._support.compiling import compiled
from ..._support.intrinsics.bits import count_bits
from ...core.actions import CARDS, JOKERS, KIND, PICK, SET, SIZE, STRAIGHT
from ...core.cards import (
    ABOVE_TWO,
    ALL_SUITS,
    DIAMOND_THREE,
    EIGHT,
    JOKER_SHIFT,
    NINE,
    ONE_JOKER,
    REAL_CARDS,
    SPADE_THREE,
)
from ...engine.bits import suits_at
from ...engine.pile import revolts
from ...engine.state import State, next_in_round
from .glance import (
    EIGHTS,
    LEADS,
    SITUATIONS,
    Glance,
    Plan,
    beating,
    beyond,
    plan_for,
    ranks_with,
    trick_after,
    weakest,
)

Count = tuple[int, int]  # a number, and how many it can be; a higher one is taken as the highest
Clue = tuple[int, int]  # which row, and of how many
ONLY = (0, 1)
GONE, HELD, UNSEEN = range(3)


@compiled
def clue(first: Count, second: Count, third: Count, fourth: Count) -> Clue:
    index, rows = 0, 1
    for number, count in (first, second, third, fourth):
        index, rows = index * count + min(number, count - 1), rows * count
    return index, rows


@compiled
def level(rank: int, reverse: int) -> Count:
    """Strength, with the 8 set apart."""
    return ABOVE_TWO + 1 if rank == EIGHT else ABOVE_TWO - rank if reverse else rank, ABOVE_TWO + 2


@compiled
def shape_of(kind: int, size: int) -> Count:
    """A pass, sets of 1 to 4 or more, a short straight, a long one, the Joker, a pick."""
    if kind == SET:
        return min(size, 4), 9
    return 5 + int(size > 3) if kind == STRAIGHT else 7 * int(kind == JOKERS) + 8 * int(kind == PICK), 9


@compiled
def whereabouts(card: int, hand: int, unseen: int) -> Count:
    return HELD * int(hand & card != 0) + UNSEEN * int(unseen & card != 0), 3


@compiled
def table_clues(state: State, seen: Glance) -> tuple[Clue, ...]:
    joker, spade = (
        whereabouts(ONE_JOKER, seen.hand, seen.unseen),
        whereabouts(SPADE_THREE, seen.hand, seen.unseen),
    )
    pile, locked = shape_of(state.pile_kind, state.pile_size), int(state.lock != 0)
    return (
        clue(
            (seen.situation, SITUATIONS),
            (state.sizes[state.turn], 13),
            (count_bits(state.in_round) - 2, 4),
            ONLY,
        ),
        clue(pile, level(state.pile_rank, state.revolution), (locked, 2), ONLY),
        clue(joker, spade, (state.revolution, 2), (seen.plays, 9)),
        clue((state.titles[state.turn] + 1, 6), (state.finishers, 4), (seen.smallest - 1, 7), ONLY),
    )


@compiled
def rank_clue(state: State, seen: Glance, rank: int) -> Clue:
    held, unseen = count_bits(suits_at(seen.hand, rank)), count_bits(suits_at(seen.unseen, rank))
    return clue(level(rank, state.revolution), (held, 5), (unseen, 5), ONLY)


@compiled
def opponent_clue(state: State, other: int) -> Clue:
    owns, passed = int(state.owner == other), state.passed >> other & 1
    return clue((state.sizes[other] - 1, 10), (owns, 2), (passed, 2), (state.titles[other] + 1, 6))


@compiled
def hand_clues(seen: Glance, cards: int, plan: Plan, reverse: int) -> tuple[Clue, ...]:
    """Of the hand without these cards: its weak end, its strong end, and what it could become."""
    real, joker = seen.hand - cards & REAL_CARDS, whereabouts(ONE_JOKER, seen.hand - cards, seen.unseen)
    singles, pairs = count_bits(plan.weak_singles), count_bits(plan.weak_pairs)
    larger, eights = count_bits(plan.triples) + plan.straights, count_bits(suits_at(real, EIGHT))
    low, top = weakest(plan.weak_singles, reverse), weakest(real, 1 - reverse)
    next_low = weakest(plan.weak_singles & ~(1 << 4 * low), reverse)
    nearly_out = int(count_bits(plan.ranks) + plan.straights <= 3)
    over_top = count_bits(seen.unseen & beyond(top, reverse))
    over_next = count_bits(seen.unseen & beating(real & ~(ALL_SUITS << 4 * top), reverse))
    over_pair = count_bits(ranks_with(seen.unseen, 2) & beating(plan.pairs, reverse)) + 1 if plan.pairs else 0
    could_run = plan.rest & (plan.rest >> 4 | plan.rest >> 8) != 0
    could_revolt = ranks_with(real, 4 - int(joker[0] == HELD)) != 0
    threes = int(real & SPADE_THREE != 0) + 2 * int(cards == DIAMOND_THREE)
    balance = max(2 * count_bits(real & beyond(NINE, reverse)) - count_bits(real) + 8 >> 1, 0)
    return (
        clue((singles, 6), (pairs, 4), (larger, 3), (eights, 3)),
        clue(level(low, reverse), level(next_low, reverse), (nearly_out, 2), ONLY),
        clue(
            level(weakest(plan.weak_pairs, reverse), reverse),
            (over_pair, 6),
            (count_bits(plan.pairs), 4),
            ONLY,
        ),
        clue((over_top, 7), (over_next, 12), (count_bits(suits_at(real, top)), 4), joker),
        clue((int(could_run) + 2 * int(could_revolt), 4), joker, (threes, 4), (balance, 9)),
    )


@compiled
def move_clues(state: State, seen: Glance, action: int) -> tuple[Clue, ...]:
    cards, reverse = CARDS[action], state.revolution ^ int(revolts(state, action))
    real, joker = seen.hand - cards & REAL_CARDS, whereabouts(ONE_JOKER, seen.hand - cards, seen.unseen)
    trick, plan = trick_after(state, seen, action, reverse), plan_for(seen, real, reverse)
    shape, situation = shape_of(int(KIND[action]), int(SIZE[action])), (seen.situation, SITUATIONS)
    leads, next_size = int(seen.situation == LEADS), state.sizes[next_in_round(state, state.turn)]
    answers, sets = count_bits(trick.answers), count_bits(plan.ranks)
    plays, danger = sets + plan.straights, 2 + int(answers > 2) if answers else trick.wild
    weaker, kept = plan.ranks & beyond(trick.rank, 1 - reverse), count_bits(suits_at(real, trick.rank))
    return (
        clue(shape, level(trick.rank, state.revolution), (cards >> JOKER_SHIFT, 2), (leads, 2)),
        clue(shape, situation, (kept, 4), (max(seen.plays - plays + 1, 0), 4)),
        clue(shape, (answers, 7), (trick.wild, 2), (seen.in_trick, 4)),
        clue(
            shape,
            (trick.follow + 4 * int(trick.follows & EIGHTS != 0), 8),
            (trick.lock, 3),
            (trick.suit_top, 2),
        ),
        clue(shape, (seen.smallest - 1, 5), (next_size - 1, 4), (danger, 4)),
        clue(shape, (count_bits(weaker), 5), (count_bits(weaker & plan.pairs), 3), situation),
        clue((plan.losers + plan.straights, 7), (sets - plan.losers, 5), joker, (danger, 4)),
        clue(
            (plays, 5),
            (plan.losers, 4),
            (trick.follow + 4 * int(joker[0] == HELD), 8),
            (danger + 4 * leads, 8),
        ),
        *hand_clues(seen, cards, plan, reverse),
    )
