"""Rough summaries of a position, of a move's prospects in the trick, and of the hand that it leaves.

They must cost nanoseconds, so flags are often multiplied or added where an `if` would cost a branch.
They use nothing that the mover does not know.
A group of ranks is a bit set of cards that has the spade for each. `reverse` is 1 while low ranks are strong.
"""

from typing import NamedTuple

from ...._support.compiling import compiled
from ...._support.intrinsics.bits import count_bits, highest_bit, lowest_bit
from ....core.actions import CARDS, JOKERS, KIND, PASS, PICK, RANK, SIZE, STRAIGHT, SUITS
from ....core.cards import ABOVE_TWO, ALL_SPADES, EIGHT, REAL_CARDS, SPADE_THREE
from ....core.rules import MAX_PLAYERS
from ....engine.bits import bits_below, count_jokers, has_bit, ranks_held, ranks_with, whole_rank
from ....engine.effects import CUTS, JACK_BACK, NUMBER_LOCK, REVOLUTION, SUIT_LOCK
from ....engine.knowledge import unseen_by
from ....engine.pile import cards_spent, effects_of
from ....engine.state import PLAY, State

SITUATIONS = 5
LEADS, ANSWERS, ANSWERS_LAST, OWN_PILE, PICKS = range(SITUATIONS)
EIGHTS = 1 << (4 * EIGHT)  # as a group of ranks
_OLD_LOCK = 2


class PositionSummary(NamedTuple):
    """What all the moves of one position have in common."""

    hand: int
    unseen: int
    situation: int  # LEADS, ANSWERS, ...
    in_trick: int  # how many opponents could answer a play
    smallest: int  # of the opponents' hands
    largest: int
    plays: int  # that would empty the hand
    # Each of these is 0 if its house rule is off.
    straights: int
    eights: int  # as a group of ranks
    spade_three: int


class Trick(NamedTuple):
    """Who could answer a move or, after a pass, the pile."""

    rank: int  # of the play, or of the card that is picked
    lock: int  # 0 for none, 1 if the move makes it, 2 if it stood before
    answers: int  # the ranks at which the unseen cards could answer
    joker_answers: int  # whether the unseen Joker could
    own_answers: int  # the ranks at which the mover could
    own_standing: int  # 0 if there are none; or else 1, plus up to 2 for the answers that beat the best
    suit_top: int  # whether the mover holds the strongest card in the play's suits


class RoughGrouping(NamedTuple):
    """A hand split into its straights, and then each rank whole. A weak set is one that might be answered."""

    straights: int  # how many
    rest: int  # the cards that are in no straight
    ranks: int  # of those cards
    pairs: int  # the ranks with two or more
    triples: int
    weak_singles: int
    weak_pairs: int
    weak_sets: int  # how many, of any size


class Outcome(NamedTuple):
    """What one move leads to."""

    action: int
    cards: int  # that it spends
    effects: int
    reverse: int  # in the order that outlasts the trick
    trick: Trick
    grouping: RoughGrouping  # of the hand that it leaves


@compiled
def spade_of(rank: int) -> int:
    """Return the bit of this rank's spade, which stands for the rank in a group of ranks."""
    return 1 << (4 * rank)


@compiled
def stronger_than(rank: int, reverse: int) -> int:
    """Return every card but the Jokers that is stronger than this rank."""
    return REAL_CARDS & (bits_below(4 * rank) if reverse else -1 << (4 * (rank + 1)))


@compiled
def weaker_than(rank: int, reverse: int) -> int:
    """Return every card that is weaker than this rank."""
    return stronger_than(rank, 1 - reverse)


@compiled
def weakest_rank(cards: int, reverse: int) -> int:
    """Return the weakest rank among these cards or, if there is none, the place beyond the strongest."""
    return (highest_bit(cards | 1) if reverse else lowest_bit(cards | spade_of(ABOVE_TWO))) >> 2


@compiled
def strongest_rank(cards: int, reverse: int) -> int:
    """Return the strongest rank among these cards or, if there is none, the place below the weakest."""
    return weakest_rank(cards, 1 - reverse)


@compiled
def beating(cards: int, reverse: int) -> int:
    """Return every card but the Jokers that is stronger than all of these."""
    return stronger_than(strongest_rank(cards, reverse), reverse)


@compiled
def straight_starts(cards: int) -> int:
    """Return those of these cards that have the next two of their suit among them."""
    return cards & (cards >> 4) & (cards >> 8)


@compiled
def without_straights(real: int, allowed: int) -> tuple[int, int]:
    """Take a hand's straights out, if they are `allowed` and would not add plays.

    Return the cards that are left for sets, and the number of straights.
    """
    starts = straight_starts(real) * allowed
    in_straights = starts | (starts << 4) | (starts << 8)
    rest = real & ~in_straights
    straights = count_bits(starts & ~(starts << 4))
    worth_it = count_bits(ranks_held(rest)) + straights <= count_bits(ranks_held(real))
    return (rest, straights) if worth_it else (real, 0)


@compiled
def size_of(state: State, seat: int) -> int:
    """Return the hand size of a player in the round.

    A hand that a bomb has emptied counts as one card until the naming ends.
    """
    return max(int(state.sizes[seat]), 1)


@compiled
def summarize(state: State) -> PositionSummary:
    """Summarize the position for its mover."""
    seat = state.turn
    hand = state.hands[state.turn]
    smallest = 99
    largest = 0
    others = state.in_round & ~(1 << seat)
    for other in range(MAX_PLAYERS):
        if has_bit(others, other):
            smallest = min(smallest, size_of(state, other))
            largest = max(largest, state.sizes[other])
    in_trick = others & ~state.passed
    if state.phase != PLAY or state.pile == PASS:
        situation = LEADS if state.phase == PLAY else PICKS
    elif state.owner == seat:
        situation = OWN_PILE
    else:
        situation = ANSWERS if in_trick & ~(1 << state.owner) else ANSWERS_LAST
    rules = state.rules
    rest, straights = without_straights(hand & REAL_CARDS, rules.straights)
    return PositionSummary(
        hand,
        unseen_by(state, seat),
        situation,
        count_bits(others if rules.play_after_pass else in_trick),
        smallest,
        largest,
        count_bits(ranks_held(rest)) + straights,
        rules.straights,
        EIGHTS * rules.eight_cut,
        SPADE_THREE * rules.spade_three,
    )


@compiled
def trick_after(state: State, position: PositionSummary, action: int, effects: int, reverse: int) -> Trick:
    """Return who could answer the move or, after a pass, the pile."""
    kind = int(KIND[action])
    size = int(SIZE[action])
    rank = int(RANK[action])
    suits = int(SUITS[action])
    if kind == PICK:
        rank = weakest_rank(CARDS[action], 0)
    elif action == PASS:
        kind = state.pile_kind
        size = state.pile_size
        rank = state.pile_rank
        suits = state.pile_suits | state.lock  # a lone Joker has none of its own
    real = (position.hand - CARDS[action]) & REAL_CARDS
    unseen = position.unseen
    # The networks learned with a pass or a pick as locking a pile that has no suits.
    matches = KIND[action] != JOKERS and (SUITS[action] | state.pile_suits) == 0
    lock = _OLD_LOCK if state.lock else int(matches or (effects & SUIT_LOCK) != 0)

    top_rank = rank + (size - 1) * int(kind == STRAIGHT and not reverse)
    above = stronger_than(top_rank, reverse)
    if state.number_lock or effects & NUMBER_LOCK:
        above &= whole_rank(weakest_rank(above, reverse))
    elif state.rules.equal_rank:
        above |= whole_rank(top_rank) & REAL_CARDS
    in_suit = above & (suits * ALL_SPADES)
    playable = in_suit if lock else above
    theirs = unseen & playable
    mine = real & playable

    joker_fits = size == 1 or ranks_with(theirs, 1 if kind == STRAIGHT else min(size - 1, 3)) != 0
    joker_answers = int(joker_fits and count_jokers(unseen) > 0)
    if kind == STRAIGHT:
        answers = straight_starts(theirs)
        own_answers = straight_starts(mine)
    elif kind == JOKERS:
        counter = position.spade_three * int(size == 1)
        answers = unseen & counter
        own_answers = real & counter
        joker_answers = 0
    else:
        answers = ranks_with(theirs, size)
        own_answers = ranks_with(mine, size)
    if effects & CUTS or state.pile_kind == JOKERS or not position.in_trick or size > position.largest:
        answers = joker_answers = 0

    own_standing = 1 + min(count_bits(answers & beating(own_answers, reverse)), 2) if own_answers else 0
    suit_top = (real & in_suit & beating(unseen & in_suit, reverse)) != 0
    return Trick(rank, lock, answers, joker_answers, own_answers, own_standing, int(suit_top))


@compiled
def beatable(position: PositionSummary, size: int, reverse: int) -> int:
    """Return the ranks at which a set of this size might be answered, by more than a lone Joker."""
    top = strongest_rank(ranks_with(position.unseen, size - count_jokers(position.unseen)), reverse)
    return (weaker_than(top, reverse) & ~position.eights) if size <= position.largest else 0


@compiled
def rough_grouping(position: PositionSummary, real: int, reverse: int) -> RoughGrouping:
    """Split these cards, which hold no Joker, into straights and sets, and find the weak sets."""
    rest, straights = without_straights(real, position.straights)
    ranks = ranks_held(rest)
    pairs = ranks_with(rest, 2)
    triples = ranks_with(rest, 3)
    weak_singles = ranks & ~pairs & beatable(position, 1, reverse)
    weak_pairs = pairs & ~triples & beatable(position, 2, reverse)
    weak_triples = triples & beatable(position, 3, reverse)
    weak_sets = count_bits(weak_singles | weak_pairs | weak_triples)
    return RoughGrouping(straights, rest, ranks, pairs, triples, weak_singles, weak_pairs, weak_sets)


@compiled
def outcome_of(state: State, position: PositionSummary, action: int) -> Outcome:
    """Return what the move leads to: its effects, the trick after it, and the hand that it leaves."""
    cards = cards_spent(position.hand, action)
    effects = 0
    if state.phase == PLAY and action != PASS:
        effects = effects_of(state, action)
    reverse = state.revolution ^ int((effects & REVOLUTION) != 0)
    jack_back = state.jack_back | int((effects & JACK_BACK) != 0)
    trick = trick_after(state, position, action, effects, reverse ^ jack_back)
    grouping = rough_grouping(position, (position.hand - cards) & REAL_CARDS, reverse)
    return Outcome(action, cards, effects, reverse, trick, grouping)
