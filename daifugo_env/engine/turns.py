"""Making a move: whose turn follows, who goes out, and when the round ends."""

from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits, lowest_bit
from ..core.actions import CARDS, PASS, SIZE
from .bits import draw, has_bit, without_lowest
from .deal import STALEMATE_DRAW, await_returns, deal, hand_over, round_key
from .effects import (
    CLEARED,
    CUTS,
    DETHRONED,
    FIVE_SKIP,
    FOULED,
    MATCH_OVER,
    ROUND_OVER,
    SEVEN_GIVE,
    STALEMATE,
    TEN_DISCARD,
    WENT_OUT,
)
from .knowledge import remember_pass
from .pile import clear_pile, fouls, lay
from .state import (
    DISCARD,
    EXCHANGE,
    GIVE,
    NOBODY,
    OVER,
    PLAY,
    State,
    next_among,
    next_in_round,
    seat_with_title,
)

STALEMATE_PASSES = 20


@compiled
def make_move(state: State, action: int) -> int:
    """Make a legal move. Returns the bits of `effects` for all that it brought about."""
    seat = state.turn
    if state.phase == EXCHANGE:
        return_card(state, CARDS[action])
        return 0
    effects = 0
    if state.phase != PLAY:
        pick_card(state, action)
    elif action == PASS:
        effects = pass_turn(state)
    else:
        effects = play_cards(state, action)
    if state.picks_left:
        return effects
    state.phase, state.receiver = PLAY, NOBODY
    if state.sizes[seat] == 0:
        effects |= go_out(state)
    state.fouling = 0
    if count_bits(state.in_round) <= 1 or effects & STALEMATE:
        return effects | end_round(state)
    return effects | move_on(state, effects)


@compiled
def return_card(state: State, card: int) -> None:
    hand_over(state, state.turn, state.receiver, card)
    state.picks_left -= 1
    if state.picks_left == 0:
        await_returns(state, state.titles[state.turn] + 1)


@compiled
def shed(state: State, action: int) -> None:
    """The mover's cards leave the game face up."""
    state.hands[state.turn] -= CARDS[action]
    state.sizes[state.turn] -= SIZE[action]
    state.played[state.turn] += CARDS[action]
    state.gone += CARDS[action]


@compiled
def play_cards(state: State, action: int) -> int:
    seat = state.turn
    state.fouling = fouls(state, action)
    effects = lay(state, action)
    shed(state, action)
    state.owner, state.passes = seat, 0
    if effects & (SEVEN_GIVE | TEN_DISCARD) and state.sizes[seat]:
        state.picks_left = SIZE[action]
        state.phase = GIVE if effects & SEVEN_GIVE else DISCARD
        state.receiver = next_in_round(state, seat) if effects & SEVEN_GIVE else NOBODY
    return effects


@compiled
def pick_card(state: State, action: int) -> None:
    if action != PASS and state.phase == GIVE:
        hand_over(state, state.turn, state.receiver, CARDS[action])
    else:
        shed(state, action)
    state.picks_left = state.picks_left - 1 if action != PASS and state.sizes[state.turn] else 0


@compiled
def pass_turn(state: State) -> int:
    remember_pass(state)
    state.passed |= 1 << state.turn
    state.passes += 1
    return STALEMATE if state.rules.uecda and state.passes == STALEMATE_PASSES else 0


@compiled
def finish(state: State, seat: int) -> None:
    state.in_round &= ~(1 << seat)
    state.places[seat] = state.finishers
    state.finishers += 1


@compiled
def go_out(state: State) -> int:
    seat = state.turn
    if state.fouling:
        state.in_round &= ~(1 << seat)
        state.foulers += 1
        state.places[seat] = state.rules.players - state.foulers
        return FOULED
    finish(state, seat)
    champion = seat_with_title(state, 0) if state.rules.dethroning else NOBODY
    if champion == NOBODY or not has_bit(state.in_round, champion):
        return WENT_OUT
    state.in_round &= ~(1 << champion)
    state.hands[champion] = state.sizes[champion] = 0
    state.dethroned = champion
    return WENT_OUT | DETHRONED


@compiled
def next_to_answer(state: State, skips: int) -> int:
    """NOBODY if the pile clears first."""
    in_trick, seat = state.in_round & ~state.passed, state.turn
    if state.rules.uecda:
        return next_among(state, in_trick, seat) if in_trick else NOBODY
    for _ in range(skips + 1):
        seat = next_among(state, in_trick | (1 << state.owner), seat)
        if seat == state.owner:
            return NOBODY
    return seat


@compiled
def move_on(state: State, effects: int) -> int:
    if not effects & CUTS:
        state.turn = next_to_answer(state, state.pile_size if effects & FIVE_SKIP else 0)
        if state.turn != NOBODY:
            return 0
    clear_pile(state)
    if not has_bit(state.in_round, state.owner):
        state.owner = next_in_round(state, state.owner)
    state.turn = state.owner
    return CLEARED


@compiled
def end_round(state: State) -> int:
    # One player is left, or none; after a stalemate there are more, and the lot orders them.
    while state.in_round:
        seats = state.in_round
        for _ in range(draw(round_key(state), STALEMATE_DRAW + state.finishers, count_bits(seats))):
            seats = without_lowest(seats)
        finish(state, lowest_bit(seats))
    if state.dethroned != NOBODY:
        finish(state, state.dethroned)
    for seat in range(state.rules.players):
        state.results[seat] = state.places[seat]
        state.scores[seat] += state.points[state.places[seat]]
    if state.round_index == state.final_round:
        clear_pile(state)
        state.phase, state.turn = OVER, NOBODY
        return ROUND_OVER | MATCH_OVER
    state.round_index += 1
    deal(state)
    return ROUND_OVER
