"""Who goes out, in which place, and the end of the round."""

from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import count_bits, lowest_bit
from .bits import draw, has_bit, without_lowest
from .deal import STALEMATE_DRAW, deal, round_key
from .effects import DETHRONED, FIRST_OUT, FOULED, GEKOKUJO, MATCH_OVER, ROUND_OVER, WENT_OUT
from .pile import clear_pile
from .state import NOBODY, OVER, State, next_in_round, seat_with_title


@compiled
def finish(state: State, seat: int) -> None:
    """Take a seat out of the round, and give it the best place that is free."""
    state.in_round &= ~(1 << seat)
    state.places[seat] = state.finishers
    state.finishers += 1


@compiled
def would_overthrow(state: State, seat: int) -> bool:
    """Whether this seat's going out without a foul is gekokujo."""
    return (
        state.rules.gekokujo != 0 and state.finishers == 0 and state.titles[seat] == state.rules.players - 1
    )


@compiled
def go_out(state: State, seat: int) -> int:
    """Take a seat whose hand is empty out of the round, and return the effects.

    A foul takes the worst place that is free. Gekokujo places all who are left, in the reverse order of their
    titles. Any other finish dethrones the last round's winner, if the rules say so and that player is still
    in.
    """
    if state.fouling and seat == state.turn:
        state.in_round &= ~(1 << seat)
        state.foulers += 1
        state.places[seat] = state.rules.players - state.foulers
        return FOULED
    if would_overthrow(state, seat):
        for place in range(state.rules.players - 1, -1, -1):
            other = seat_with_title(state, place)
            if has_bit(state.in_round, other):
                finish(state, other)
        return WENT_OUT | GEKOKUJO
    finish(state, seat)
    champion = seat_with_title(state, 0) if state.rules.dethroning else NOBODY
    if champion == NOBODY or not has_bit(state.in_round, champion):
        return WENT_OUT
    state.in_round &= ~(1 << champion)
    state.hands[champion] = state.sizes[champion] = 0
    state.dethroned = champion
    state.bombed_before_fall = state.bombed
    return WENT_OUT | DETHRONED


@outlined
def empty_hands_go_out(state: State) -> int:
    """Let each player whose hand is empty go out, and return the effects.

    They go from the mover on, while the round lasts. Only a bomb empties the hands of others.
    """
    effects = 0
    seat = state.turn
    for _ in range(state.rules.players):
        if count_bits(state.in_round) <= 1:
            break
        if state.sizes[seat] == 0:
            effects |= go_out(state, seat) | (FIRST_OUT << seat)
        if state.in_round:
            seat = next_in_round(state, seat)
    return effects


@outlined
def end_round(state: State) -> int:
    """Place those who are left, score the round, and deal the next or end the match. Return the effects."""
    # One player is left, or none; after a stalemate there are more, and a random draw orders them.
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
        state.phase = OVER
        state.turn = NOBODY
        state.skips = 0
        return ROUND_OVER | MATCH_OVER
    state.round_index += 1
    deal(state)
    return ROUND_OVER
