"""The reflex network's inputs on the house rules, and on what the others have passed on.

As in `features`, flags are often multiplied or added where an `if` would cost a branch.
"""

from ...._support.compiling import compiled
from ...._support.intrinsics.bits import count_bits, highest_bit
from ....core.actions import KIND, PASS, SIZE
from ....core.cards import (
    ABOVE_TWO,
    ALL_SUITS,
    FIVE,
    JACK,
    NINE,
    QUEEN,
    REAL_CARDS,
    SEVEN,
    SIX,
    TEN,
    THREE,
    TWO,
)
from ....core.rules import MAX_PLAYERS
from ....engine.bits import bits_below, count_cards, count_jokers, has_bit, suits_at, whole_rank
from ....engine.effects import CUTS, JACK_BACK, SUIT_LOCK
from ....engine.pile import fouls
from ....engine.state import OVER, PHASE_NAMES, PILE_SHAPES, PLAY, State
from .features import UNUSED, Count, Feature, cross, danger_of, shape_of, strength
from .summaries import LEADS, Outcome, PositionSummary, weaker_than

PHASES = len(PHASE_NAMES)
# The stored networks have rows for no effect, and for each up to the Queen bomber. They take a later rule's
# for none, though they do see what it does, such as that nobody can answer a cut.
EFFECTS = 25
_KNOWN_EFFECTS = bits_below(EFFECTS - 1) & ~SUIT_LOCK


@compiled
def held(cards: int, rank: int) -> int:
    """Return how many of these cards have this rank."""
    return count_bits(suits_at(cards, rank))


@compiled
def contender(state: State, title: int, applies: int) -> Count:
    """Return who holds this title while first place is open: 1 for the mover, and 2 for another.

    It is 0 if nobody in the round does, first place is taken, or the title's rule does not apply.
    """
    who = 0
    if applies and not state.finishers:
        for seat in range(state.rules.players):
            if state.titles[seat] == title and has_bit(state.in_round, seat):
                who = 1 + int(seat != state.turn)
    return who, 3


@compiled
def rule_context_features(state: State, position: PositionSummary) -> tuple[Feature, ...]:
    """Return the features of a position that house rules bring: its phase, Jokers and titles at stake."""
    rules = state.rules
    in_hands = -state.sizes[state.turn]
    for seat in range(MAX_PLAYERS):
        in_hands += state.sizes[seat]
    out_of_play = max(4 - 4 * in_hands // max(count_cards(position.unseen), 1), 0)  # quarters of those unseen
    jokers = count_jokers(position.hand) + 3 * count_jokers(position.unseen)
    champion = contender(state, 0, rules.dethroning)
    last = contender(state, rules.players - 1, rules.gekokujo)
    return (
        cross((state.phase, PHASES), (state.picks_left, 4), (state.jack_back, 2), (state.number_lock, 2)),
        cross((jokers, 7), (rules.players - 2, 4), (out_of_play, 4), UNUSED),
        cross(champion, last, (position.smallest - 1, 6), (max(position.plays - 1, 0), 5)),
    )


@compiled
def finish_of(state: State, position: PositionSummary, outcome: Outcome) -> Count:
    """Return how a move stands with the rule of forbidden finishes.

    That is 0 if the rule is off, and 1 if the move fouls. Otherwise it is 2 if the hand that is left has no
    forbidden card, 3 if it has some, and 4 if it has only those.
    """
    if not state.rules.forbidden_finish:
        return 0, 5
    hand = position.hand - outcome.cards
    if not hand:
        fouling = int(fouls(state, outcome.action)) if state.phase == PLAY else state.fouling
        return 2 - fouling, 5
    top = whole_rank(THREE if outcome.reverse else TWO)
    clean = hand & REAL_CARDS & ~(top | (ALL_SUITS * position.eights) | position.spade_three)
    return 2 + int(clean != hand) + int(clean == 0), 5


@compiled
def likely_to_answer(state: State, outcome: Outcome, reverse: int) -> Count:
    """Count the opponents in the trick who have not passed on a pile of this shape that was no stronger."""
    size = state.pile_size if outcome.action == PASS else int(SIZE[outcome.action])
    weakness = outcome.trick.rank if reverse else ABOVE_TWO - outcome.trick.rank
    shift = 4 * (PILE_SHAPES * reverse + min(max(size, 1), PILE_SHAPES) - 1)
    count = 0
    others = state.in_round & ~state.passed & ~(1 << state.turn)
    for other in range(MAX_PLAYERS):
        count += int(has_bit(others, other) & (((state.declined[other] >> shift) & 0b1111) < weakness))
    return count, 4


@compiled
def rule_move_features(state: State, position: PositionSummary, outcome: Outcome) -> tuple[Feature, ...]:
    """Return a move's features under house rules: its effects, and the powers that the hand keeps."""
    action, cards, effects, reverse, trick, grouping = outcome
    rules = state.rules
    hand = position.hand - cards
    danger = danger_of(outcome)
    shape = shape_of(int(KIND[action]), int(SIZE[action]))
    weak = (grouping.weak_sets, 5)
    jack_back = state.jack_back | int((effects & JACK_BACK) != 0)

    # The move itself. Where it has several effects, the latest rule's counts.
    effect = highest_bit(((effects & _KNOWN_EFFECTS) << 1) | 1)
    phase = OVER if action == PASS else state.phase  # which is free to stand for a pass
    kept = held(hand, trick.rank)
    unseen = held(position.unseen, trick.rank)
    answers = (count_bits(trick.answers) + 1) >> 1
    leads = int(position.situation == LEADS) + 2 * int((effects & CUTS) != 0)

    # The powers that the hand keeps
    sheds = held(hand, SEVEN) * rules.seven_give + held(hand, TEN) * rules.ten_discard
    cuts = (
        held(hand, TWO) * rules.two_cut
        + (held(hand, NINE) >> 1) * rules.nine_cut
        + (held(hand, SIX) >> 1) * rules.six_cut
        + int(held(hand, THREE) >= 3) * rules.sandstorm
    )
    bombs = held(hand, QUEEN) * rules.queen_bomber
    jacks = held(hand, JACK) * rules.jack_back
    lows = count_bits(hand & weaker_than(JACK if reverse else SIX, reverse))
    return (
        cross((effect, EFFECTS), (max(int(SIZE[action]) - 1, 0), 3), weak, danger),
        cross(finish_of(state, position, outcome), (count_cards(hand), 6), weak, danger),
        cross((phase, PHASES), strength(position, trick.rank, reverse), (kept, 4), (unseen, 5)),
        cross(shape, likely_to_answer(state, outcome, reverse ^ jack_back), (answers, 5), (leads, 3)),
        cross((sheds, 4), weak, (bombs, 3), (cuts, 4)),
        cross((jacks, 3), (lows, 5), (jack_back, 2), (held(hand, FIVE) * rules.five_skip, 3)),
    )
