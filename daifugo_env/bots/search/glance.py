"""A quick reading of a position, of a move's prospects in the trick, and of the hand that it leaves.

It is rough, since it must cost nanoseconds, and it uses nothing that the mover does not know.
A group of ranks has the spade's bit for each.
"""

from typing import NamedTuple

from ..._support.compiling import compiled
from ..._support.intrinsics.bits import count_bits, highest_bit, lowest_bit
from ...core.actions import CARDS, JOKERS, KIND, PASS, PICK, RANK, SIZE, STRAIGHT, SUITS
from ...core.cards import ABOVE_TWO, ALL_SPADES, EIGHT, JOKER_SHIFT, REAL_CARDS, SPADE_THREE
from ...core.rules import MAX_PLAYERS
from ...engine.bits import rank_counts, ranks_held
from ...engine.knowledge import unseen_by
from ...engine.pile import cuts, locks
from ...engine.state import PLAY, State

LEADS, ANSWERS, ANSWERS_LAST, OWN_PILE, RETURNS = range(SITUATIONS := 5)
EIGHTS = 1 << 4 * EIGHT


class Glance(NamedTuple):
    """What all the moves of one position have in common."""

    hand: int
    unseen: int
    situation: int
    in_trick: int  # how many opponents
    smallest: int  # of the opponents' hands
    largest: int
    plays: int  # that would empty the hand


class Trick(NamedTuple):
    """Who could answer a move or, after a pass, the pile."""

    rank: int  # of the play, or of the card that is picked
    lock: int  # none, new or old
    answers: int  # the ranks at which the unseen cards do so
    wild: int  # whether the unseen Joker could
    follows: int  # the ranks at which the mover could
    follow: int  # 0 if none; or else 1, and more for the answers that beat the best of them
    suit_top: int  # whether the mover holds the strongest card in its suits


class Plan(NamedTuple):
    """A hand as its straights, and then each rank whole. A weak set is one that might be answered."""

    straights: int
    rest: int  # the cards that are in none
    ranks: int
    pairs: int  # or larger
    triples: int
    weak_singles: int
    weak_pairs: int
    losers: int  # how many sets are weak


@compiled
def ranks_with(cards: int, least: int) -> int:
    return rank_counts(cards & REAL_CARDS) + (8 - min(max(least, 1), 5)) * ALL_SPADES >> 3 & ALL_SPADES


@compiled
def beyond(rank: int, reverse: int) -> int:
    """Every card that is stronger."""
    return REAL_CARDS & ((1 << 4 * rank) - 1 if reverse else -1 << 4 * rank + 4)


@compiled
def weakest(cards: int, reverse: int) -> int:
    """Its rank; if there is no card, the place beyond the strongest."""
    return highest_bit(cards | 1) >> 2 if reverse else lowest_bit(cards | 1 << 4 * ABOVE_TWO) >> 2


@compiled
def beating(cards: int, reverse: int) -> int:
    """Every card that is stronger than all of these."""
    return beyond(weakest(cards, 1 - reverse), reverse)


@compiled
def straight_starts(cards: int) -> int:
    return cards & cards >> 4 & cards >> 8


@compiled
def without_straights(real: int) -> tuple[int, int]:
    """The cards that are left for sets, and the number of straights, if those cost no plays."""
    starts = straight_starts(real)
    rest, straights = real & ~(starts | starts << 4 | starts << 8), count_bits(starts & ~(starts << 4))
    worth_it = count_bits(ranks_held(rest)) + straights <= count_bits(ranks_held(real))
    return (rest, straights) if worth_it else (real, 0)


@compiled
def glance_at(state: State) -> Glance:
    seat, hand, smallest, largest = state.turn, state.hands[state.turn], 99, 0
    others = state.in_round & ~(1 << seat)
    for other in range(MAX_PLAYERS):
        if others >> other & 1:
            smallest, largest = min(smallest, state.sizes[other]), max(largest, state.sizes[other])
    in_trick = others & ~state.passed
    if state.phase != PLAY or state.pile == PASS:
        situation = LEADS if state.phase == PLAY else RETURNS
    elif state.owner == seat:
        situation = OWN_PILE
    else:
        situation = ANSWERS if in_trick & ~(1 << state.owner) else ANSWERS_LAST
    rest, straights = without_straights(hand & REAL_CARDS)
    plays = count_bits(ranks_held(rest)) + straights
    return Glance(hand, unseen_by(state, seat), situation, count_bits(in_trick), smallest, largest, plays)


@compiled
def trick_after(state: State, seen: Glance, action: int, reverse: int) -> Trick:
    kind, size, rank, suits = int(KIND[action]), int(SIZE[action]), int(RANK[action]), int(SUITS[action])
    if kind == PICK:
        rank = weakest(CARDS[action], 0)
    elif action == PASS:
        kind, size, rank = state.pile_kind, state.pile_size, state.pile_rank
        suits = state.pile_suits | state.lock  # a lone Joker has none of its own
    real, lock = seen.hand - CARDS[action] & REAL_CARDS, 2 if state.lock else int(locks(state, action))
    above = beyond(rank + (size - 1) * int(kind == STRAIGHT and not reverse), reverse)
    in_suit = above & suits * ALL_SPADES
    theirs, mine = seen.unseen & (in_suit if lock else above), real & (in_suit if lock else above)
    with_joker = size == 1 or ranks_with(theirs, 1 if kind == STRAIGHT else min(size - 1, 3)) != 0
    wild = int(with_joker) * (seen.unseen >> JOKER_SHIFT)
    if kind == STRAIGHT:
        answers, follows = straight_starts(theirs), straight_starts(mine)
    elif kind == JOKERS:
        answers, follows, wild = seen.unseen & SPADE_THREE, real & SPADE_THREE, 0
    else:
        answers, follows = ranks_with(theirs, size), ranks_with(mine, size)
    if cuts(state, action) or state.pile_kind == JOKERS or not seen.in_trick or size > seen.largest:
        answers = wild = 0
    follow = 1 + min(count_bits(answers & beating(follows, reverse)), 2) if follows else 0
    suit_top = real & in_suit & beating(seen.unseen & in_suit, reverse) != 0
    return Trick(rank, lock, answers, wild, follows, follow, int(suit_top))


@compiled
def beatable(seen: Glance, size: int, reverse: int) -> int:
    """The ranks at which a set of this size might be answered, by more than a lone Joker."""
    top = weakest(ranks_with(seen.unseen, size - (seen.unseen >> JOKER_SHIFT)), 1 - reverse)
    return beyond(top, 1 - reverse) & ~EIGHTS if size <= seen.largest else 0


@compiled
def plan_for(seen: Glance, real: int, reverse: int) -> Plan:
    rest, straights = without_straights(real)
    ranks, pairs, triples = ranks_held(rest), ranks_with(rest, 2), ranks_with(rest, 3)
    weak_singles = ranks & ~pairs & beatable(seen, 1, reverse)
    weak_pairs = pairs & ~triples & beatable(seen, 2, reverse)
    losers = count_bits(weak_singles | weak_pairs | triples & beatable(seen, 3, reverse))
    return Plan(straights, rest, ranks, pairs, triples, weak_singles, weak_pairs, losers)
