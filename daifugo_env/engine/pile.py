"""What beats the pile, and what a play does to it.

Effects are summed as products, `BIT * rule * condition`, which spares each play a branch for every rule.
"""

from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import count_bits
from ..core.actions import CARDS, JOKERS, KIND, NAME, NO_PLAY, PASS, RANK, SET, SIZE, STRAIGHT, SUITS
from ..core.cards import (
    ABOVE_TWO,
    ALL_SUITS,
    EIGHT,
    FIVE,
    JACK,
    JOKER_SHIFT,
    NINE,
    QUEEN,
    SEVEN,
    SIX,
    SPADE_THREE,
    TEN,
    THREE,
    TWO,
)
from .bits import bits_below, count_jokers, suits_at, whole_rank
from .effects import (
    COUP,
    EIGHT_CUT,
    EQUAL_SKIP,
    FIVE_SKIP,
    JACK_BACK,
    NINE_CUT,
    NINE_REVERSE,
    NUMBER_LOCK,
    QUEEN_BOMBER,
    REVOLUTION,
    SANDSTORM,
    SEVEN_GIVE,
    SIX_CUT,
    SPADE_THREE_COUNTER,
    SUIT_LOCK,
    TEN_DISCARD,
    TWO_CUT,
)
from .state import State


@compiled
def is_reversed(state: State) -> bool:
    """Whether lower ranks win, as they do under a revolution or a Jack back, but not under both."""
    return bool(state.revolution != state.jack_back)


@compiled
def strength(rank: int, size: int, reverse: bool) -> int:
    """Return how strong the weak end of `size` ranks from `rank` up is: 1 for a 3, or a 2 in reverse."""
    return ABOVE_TWO - (rank + size - 1) if reverse else rank


@compiled
def next_rank(state: State) -> int:
    """Return the rank that is exactly one stronger than the pile's."""
    return state.pile_rank - 1 if is_reversed(state) else state.pile_rank + 1


@compiled
def beating_ranks(state: State) -> int:
    """Return all four bits of every rank at which a set, or the low end of a straight, beats the pile."""
    if state.pile_kind == NO_PLAY:
        return -1  # every bit
    if state.pile_kind == JOKERS:
        return 0
    if state.number_lock:
        return whole_rank(next_rank(state))
    step = state.pile_size if state.rules.uecda and state.pile_kind == STRAIGHT else 1
    if state.rare_rules and state.rules.equal_rank:
        step = 0
    lower = bits_below(4 * max(state.pile_rank - step + 1, 0))
    higher = -1 << (4 * (state.pile_rank + step))
    return lower if is_reversed(state) else higher


@compiled
def room_for_suits(state: State) -> int:
    """Return how many suits an answer to the pile can have."""
    return 1 if state.pile_kind == STRAIGHT else state.pile_size


@compiled
def fits_lock(state: State, suits: int) -> bool:
    """Whether an answer with these suits holds every locked one, once its Jokers have supplied theirs."""
    # `|` spares the branch of `or`, in the loops that list legal moves.
    return (state.lock == 0) | (count_bits(suits | state.lock) <= room_for_suits(state))


@compiled
def open_suits(state: State) -> int:
    """Return the suits that an answer may hold.

    A partial lock, which leaves room for others, rules out none.
    """
    partial = state.rare_rules != 0 and count_bits(state.lock) < room_for_suits(state)
    return ALL_SUITS if partial else state.lock or ALL_SUITS


@compiled
def can_counter(state: State) -> bool:
    """Whether the 3 of spades would beat the pile."""
    return state.rules.spade_three != 0 and state.pile_kind == JOKERS and state.pile_size == 1


@compiled
def is_set_of(action: int, rank: int, size: int) -> bool:
    """Whether the play is a set of this rank, with exactly this many cards, Jokers included."""
    return bool(KIND[action] == SET and RANK[action] == rank and SIZE[action] == size)


@compiled
def is_sandstorm(state: State, action: int) -> bool:
    """Whether the play is three 3s, and the rules make that a sandstorm."""
    return state.rare_rules != 0 and state.rules.sandstorm != 0 and is_set_of(action, THREE, 3)


@compiled
def is_coup(state: State, action: int) -> bool:
    """Whether the play is three 9s, and the rules make that a coup."""
    return state.rare_rules != 0 and state.rules.coup != 0 and is_set_of(action, NINE, 3)


@compiled
def eight_cuts(state: State, action: int) -> bool:
    """Whether the play is an 8-cut: a set of 8s or, under some rules, a straight through the 8."""
    if KIND[action] != STRAIGHT:
        return state.rules.eight_cut != 0 and RANK[action] == EIGHT
    applies = state.rules.uecda != 0 or (state.rules.eight_cut != 0 and state.rules.straight_cut != 0)
    return applies and RANK[action] <= EIGHT < RANK[action] + SIZE[action]


@compiled
def rare_cuts(state: State, action: int) -> int:
    """Return the effects of the play's cuts under the rare rules, which are all but the 8's."""
    if not state.rare_rules:
        return 0
    return (
        TWO_CUT * state.rules.two_cut * int(KIND[action] == SET and RANK[action] == TWO)
        + NINE_CUT * state.rules.nine_cut * is_set_of(action, NINE, 2)
        + SIX_CUT * state.rules.six_cut * is_set_of(action, SIX, 2)
        + SANDSTORM * is_sandstorm(state, action)
    )


@compiled
def cuts(state: State, action: int) -> bool:
    """Whether the play clears any pile that it goes on."""
    return eight_cuts(state, action) or rare_cuts(state, action) != 0


@compiled
def revolts(state: State, action: int) -> bool:
    """Whether the play starts a revolution, or ends the one that is in force."""
    if KIND[action] == STRAIGHT:
        return bool(0 < state.rules.straight_revolution <= SIZE[action])
    return (state.rules.revolution != 0 and SIZE[action] >= 4) or is_coup(state, action)


@compiled
def newly_locked(state: State, action: int) -> int:
    """Return the suits that this play adds to the lock."""
    suits = int(SUITS[action])
    jokers = state.pile_jokers + count_jokers(CARDS[action])
    if not state.rules.suit_lock or KIND[action] == JOKERS or (jokers and not state.rules.uecda):
        return 0
    partial = state.rare_rules != 0 and state.rules.partial_lock != 0
    # Whether suits match is hard for the processor to guess, so this takes no branch.
    return (suits & state.pile_suits & ~state.lock) * int((suits == state.pile_suits) | partial)


@compiled
def locks(state: State, action: int) -> bool:
    """Whether the play locks a suit that was not locked."""
    return newly_locked(state, action) != 0


@compiled
def cards_spent(hand: int, action: int) -> int:
    """Return the cards that a move takes out of the mover's hand. Naming a rank takes all of that rank."""
    return hand & whole_rank(int(RANK[action])) if KIND[action] == NAME else int(CARDS[action])


@compiled
def fouls(state: State, action: int) -> bool:
    """Whether going out on this play is forbidden."""
    if not state.rules.forbidden_finish:
        return False
    cards = CARDS[action]
    return bool(
        cards >> JOKER_SHIFT != 0
        or suits_at(cards, THREE if state.revolution else TWO) != 0
        or eight_cuts(state, action)
        or (state.rules.spade_three != 0 and cards == SPADE_THREE)
    )


@outlined
def rare_effects(state: State, action: int) -> int:
    """Return the effects of the rare rules that a legal play would fire."""
    rules = state.rules
    is_set = KIND[action] == SET
    answers = KIND[action] == state.pile_kind and SIZE[action] == state.pile_size
    equals = answers and KIND[action] != JOKERS and RANK[action] == state.pile_rank
    steps = answers and is_set and RANK[action] == next_rank(state) and not state.number_lock
    return (
        rare_cuts(state, action)
        + EQUAL_SKIP * rules.equal_skip * int(equals)
        + NUMBER_LOCK * rules.number_lock * int(steps)
        + COUP * is_coup(state, action)
        + QUEEN_BOMBER * rules.queen_bomber * int(is_set and RANK[action] == QUEEN)
    )


@compiled
def effects_of(state: State, action: int) -> int:
    """Return the effects of the house rules that a legal play would fire."""
    rank = RANK[action] if KIND[action] == SET else 0
    return (
        (rare_effects(state, action) if state.rare_rules else 0)
        + REVOLUTION * revolts(state, action)
        + EIGHT_CUT * eight_cuts(state, action)
        + SUIT_LOCK * locks(state, action)
        + SPADE_THREE_COUNTER * int(state.pile_kind == JOKERS and SIZE[action] == 1)
        + JACK_BACK * state.rules.jack_back * (rank == JACK)
        + FIVE_SKIP * state.rules.five_skip * (rank == FIVE)
        + NINE_REVERSE * state.rules.nine_reverse * (rank == NINE)
        + SEVEN_GIVE * state.rules.seven_give * (rank == SEVEN)
        + TEN_DISCARD * state.rules.ten_discard * (rank == TEN)
    )


@compiled
def _show(state: State, action: int) -> None:
    """Make this action the pile, and copy its columns of the action table into the state."""
    state.pile = action
    state.pile_kind = KIND[action]
    state.pile_size = SIZE[action]
    state.pile_rank = RANK[action]
    state.pile_suits = SUITS[action]
    state.pile_jokers = CARDS[action] >> JOKER_SHIFT


@compiled
def lay(state: State, action: int) -> int:
    """Put a play on the pile, set the flags that it fires, and return its effects."""
    effects = effects_of(state, action)
    state.lock |= newly_locked(state, action)
    _show(state, action)
    state.number_lock |= int(effects & NUMBER_LOCK != 0)
    state.revolution ^= int(effects & REVOLUTION != 0)
    state.jack_back |= int(effects & JACK_BACK != 0)
    if effects & NINE_REVERSE:
        state.direction = -state.direction
    return effects


@compiled
def clear_pile(state: State) -> None:
    """Clear the pile and all that ends with the trick: the locks, the Jack back and who has passed."""
    _show(state, PASS)
    state.lock = state.number_lock = state.jack_back = state.passed = 0
