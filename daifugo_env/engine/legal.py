"""Which moves are legal: all of them at once, or why one is not.

The `add_` functions write actions into `out` from index `n` on, and return the next free index. To spare a
branch, they often write an action first and then step past it only if it is legal.
"""

from .._support.arrays import Ints
from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import count_bits, lowest_bit
from ..core.actions import (
    CARDS,
    FIRST_NAME,
    FIRST_PICK,
    FIRST_SINGLE,
    JOKER_PAIR,
    JOKER_PICK,
    JOKERS,
    KIND,
    LONE_JOKER,
    LONGEST_STRAIGHT,
    NAME,
    NAMED_JOKER,
    NO_PLAY,
    NOT_UECDA,
    ONLY_UECDA,
    PASS,
    PICK,
    RANK,
    RULES,
    SET,
    SET_ACTION,
    SHORTEST_STRAIGHT,
    SIZE,
    STRAIGHT,
    STRAIGHT_ACTION,
    SUITS,
)
from ..core.cards import ALL_SPADES, CLUBS, JOKER_SHIFT, REAL_CARDS, SPADE_THREE, THREE
from .bits import bits_below, count_jokers, has_bit, holds, ranks_held, suits_at, without_lowest
from .pile import beating_ranks, can_counter, fits_lock, is_sandstorm, open_suits
from .state import BOMB, EXCHANGE, OVER, PLAY, State

# Objections. A later one has passed more of the checks.
LEGAL, GAME_OVER, WRONG_PHASE, MUST_LEAD, NOT_IN_RULES, NOT_HELD, WRONG_SHAPE, TOO_WEAK, LOCKED_OUT = range(9)


@compiled
def nameable(state: State) -> int:
    """Return the cards of the ranks that the bomber may still name."""
    return state.deck & REAL_CARDS & ~state.named


@compiled
def may_pass(state: State) -> bool:
    """Whether the mover may pass: never in the exchange, and with no pile only under UECda's rules."""
    return state.phase != EXCHANGE and (state.pile != PASS or state.rules.uecda != 0)


@compiled
def objection(state: State, action: int) -> int:
    """Return why the mover may not make this move, or LEGAL. The action must be a row of the table."""
    kind = KIND[action]
    if state.phase == OVER:
        return GAME_OVER
    if RULES[action] == (NOT_UECDA if state.rules.uecda else ONLY_UECDA):
        return NOT_IN_RULES
    if kind == STRAIGHT and not state.rules.straights:
        return NOT_IN_RULES
    if action == PASS and may_pass(state):
        return LEGAL
    picking = state.phase != PLAY and state.phase != BOMB
    if (kind == PICK) != picking or (kind == NAME) != (state.phase == BOMB):
        return WRONG_PHASE
    if action == PASS:
        return MUST_LEAD
    if kind == NAME:
        return LEGAL if suits_at(nameable(state), int(RANK[action])) else NOT_IN_RULES
    if not holds(state.hands[state.turn], CARDS[action]):
        return NOT_HELD
    if kind == PICK or state.pile == PASS or is_sandstorm(state, action):
        return LEGAL
    if CARDS[action] == SPADE_THREE and can_counter(state):
        return LEGAL
    if SIZE[action] != state.pile_size or (kind == STRAIGHT) != (state.pile_kind == STRAIGHT):
        return WRONG_SHAPE
    if kind == JOKERS:
        return TOO_WEAK if state.pile_kind == JOKERS else LEGAL
    if not has_bit(beating_ranks(state), 4 * int(RANK[action])):
        return TOO_WEAK
    return LEGAL if fits_lock(state, int(SUITS[action])) else LOCKED_OUT


@compiled
def add_cards(cards: int, first: int, out: Ints, n: int) -> int:
    """Add an action for each of these real cards, from a run of ids whose `first` is the 3 of spades'."""
    while cards:
        out[n] = first + lowest_bit(cards) - 4 * THREE
        n += 1
        cards = without_lowest(cards)
    return n


@compiled
def add_sets(state: State, real: int, jokers: int, out: Ints, n: int) -> int:
    """Add the sets of two or more cards that fit the pile's size and lock.

    `real` must hold only the cards whose ranks beat the pile.
    """
    size = state.pile_size
    # `without_lowest` in every rank at once. The club's bit keeps an empty rank from borrowing.
    second_cards = real & ((real | (ALL_SPADES << CLUBS)) - ALL_SPADES)
    ranks = ranks_held(real if jokers else second_cards)
    while ranks:
        rank = lowest_bit(ranks) >> 2
        ranks = without_lowest(ranks)
        held = suits = suits_at(real, rank)
        while suits:
            count = count_bits(suits)
            for wild in range(jokers + 1):
                if count + wild < 2 or (size and count + wild != size):
                    continue
                if wild and state.rules.uecda:
                    first = SET_ACTION[rank, suits, NAMED_JOKER]
                    for action in range(first, first + max(4 - count, 1)):
                        out[n] = action
                        n += fits_lock(state, int(SUITS[action]))
                elif count + wild <= 4:
                    out[n] = SET_ACTION[rank, suits, wild]
                    n += fits_lock(state, suits)
            suits = (suits - 1) & held  # the next subset of those held
    return n


@compiled
def add_placings(start: int, size: int, gaps: int, jokers: int, out: Ints, n: int) -> int:
    """Add one straight, in each way that up to `jokers` Jokers can stand in it and fill its `gaps`.

    `start` is the bit of its lowest card. `gaps` has a bit for each place whose card is not held.
    """
    if gaps == 0:
        out[n] = STRAIGHT_ACTION[start, size, 0]
        n += 1
    pair = STRAIGHT_ACTION[start, size, 2] + 0  # the sum widens an int16 to the type that `pair += 1` gives
    for place in range(size if jokers else 0):  # of the first Joker
        out[n] = STRAIGHT_ACTION[start, size, 1] + place
        n += gaps & ~(1 << place) == 0
        for other in range(place + 1, size if jokers == 2 else 0):  # of the second
            out[n] = pair
            n += gaps & ~((1 << place) | (1 << other)) == 0
            pair += 1
    return n


@compiled
def add_straights(state: State, real: int, jokers: int, out: Ints, n: int) -> int:
    """Add the straights that the pile allows, from the cards `real` and this many Jokers."""
    # A straight can start only where the Jokers are enough to fill the gaps in its first three places.
    first, second, third = real, real >> 4, real >> 8
    if jokers == 0:
        starts = first & second & third
    elif jokers == 1:
        starts = (first & second) | (first & third) | (second & third)
    else:
        starts = first | second | third
    places = bits_below(JOKER_SHIFT) if state.rules.uecda else REAL_CARDS
    starts &= places & beating_ranks(state)
    while starts:
        start = lowest_bit(starts)
        starts = without_lowest(starts)
        gaps = 0
        for size in range(1, (state.pile_size or LONGEST_STRAIGHT) + 1):
            top = 1 << (start + 4 * (size - 1))
            gaps |= (real & top == 0) << (size - 1)
            if not places & top or count_bits(gaps) > jokers:
                break
            if size >= max(SHORTEST_STRAIGHT, state.pile_size):
                n = add_placings(start, size, gaps, jokers, out, n)
    return n


@outlined
def add_sandstorms(state: State, hand: int, out: Ints, n: int) -> int:
    """Add the sandstorms in the hand, but for those that beat the pile as ordinary sets."""
    as_a_set = state.pile_kind == SET and state.pile_size == 3 and has_bit(beating_ranks(state), 4 * THREE)
    held = suits = suits_at(hand, THREE)
    while suits:
        wild = 3 - count_bits(suits)
        if 0 <= wild <= count_jokers(hand) and not (as_a_set and fits_lock(state, suits)):
            out[n] = SET_ACTION[THREE, suits, wild]
            n += 1
        suits = (suits - 1) & held  # the next subset of those held
    return n


@compiled
def add_plays(state: State, hand: int, out: Ints, n: int) -> int:
    """Add every play from `hand` that the pile allows."""
    if state.rare_rules and state.rules.sandstorm and state.pile_kind != NO_PLAY:
        n = add_sandstorms(state, hand, out, n)
    if state.pile_kind == JOKERS:
        out[n] = FIRST_SINGLE  # the 3 of spades
        return n + (can_counter(state) and hand & SPADE_THREE != 0)
    jokers = hand >> JOKER_SHIFT
    real = hand & REAL_CARDS & (open_suits(state) * ALL_SPADES)
    leads = state.pile_kind == NO_PLAY
    if state.pile_kind != STRAIGHT:
        beating = real & beating_ranks(state)
        if state.pile_size <= 1:
            n = add_cards(beating, FIRST_SINGLE, out, n)
            out[n] = LONE_JOKER
            n += jokers > 0
        if state.pile_size != 1:
            n = add_sets(state, beating, jokers, out, n)
            out[n] = JOKER_PAIR
            n += jokers == 2 and state.pile_size <= 2
    if state.pile_kind == STRAIGHT or (leads and state.rules.straights):
        n = add_straights(state, real, jokers, out, n)
    return n


@compiled
def add_legal(state: State, out: Ints, n: int) -> int:
    """Add the mover's legal actions. `out` needs room for the whole table."""
    if state.phase == OVER:
        return n
    out[n] = PASS
    n += may_pass(state)
    hand = state.hands[state.turn]
    if state.phase == PLAY:
        return add_plays(state, hand, out, n)
    if state.phase == BOMB:
        for rank in range(THREE, THREE + state.rules.ranks):
            out[n] = FIRST_NAME + rank - THREE
            n += has_bit(nameable(state), 4 * rank)
        return n
    n = add_cards(hand & REAL_CARDS, FIRST_PICK, out, n)
    out[n] = JOKER_PICK
    return n + (hand >> JOKER_SHIFT > 0)
