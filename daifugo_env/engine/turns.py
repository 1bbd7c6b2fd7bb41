"""Making a move, and whose turn follows."""

from .._support.compiling import compiled
from .._support.intrinsics.bits import count_bits
from ..core.actions import CARDS, PASS, RANK
from .bits import count_cards, has_bit, whole_rank
from .deal import await_returns, hand_over
from .effects import CLEARED, CUTS, EQUAL_SKIP, FIVE_SKIP, QUEEN_BOMBER, SEVEN_GIVE, STALEMATE, TEN_DISCARD
from .finishing import empty_hands_go_out, end_round
from .knowledge import remember_pass
from .pile import clear_pile, fouls, lay
from .state import BOMB, DISCARD, EXCHANGE, GIVE, NOBODY, PLAY, State, next_among, next_in_round

STALEMATE_PASSES = 20


@compiled
def make_move(state: State, action: int) -> int:
    """Make a legal move, and return the bits of `effects` for all that it brought about."""
    seat = state.turn
    state.moves += 1
    if state.phase == EXCHANGE:
        return_card(state, CARDS[action])
        return 0
    effects = 0
    if state.phase != PLAY:
        pick(state, action)
    elif action == PASS:
        effects = pass_turn(state)
    else:
        effects = play_cards(state, action)
    if state.picks_left:
        return effects
    if state.sizes[seat] == 0 or state.named:
        effects |= empty_hands_go_out(state)
    state.phase = PLAY
    state.receiver = NOBODY
    state.fouling = state.named = 0
    if count_bits(state.in_round) <= 1 or effects & STALEMATE:
        return effects | end_round(state)
    return effects | move_on(state, effects)


@compiled
def return_card(state: State, card: int) -> None:
    """Return a card for the tribute. After the player's last, the next place returns or play begins."""
    hand_over(state, state.turn, state.receiver, card)
    state.picks_left -= 1
    if state.picks_left == 0:
        await_returns(state, state.titles[state.turn] + 1)


@compiled
def shed(state: State, seat: int, cards: int) -> None:
    """Take cards out of a seat's hand. They leave the game face up."""
    state.hands[seat] -= cards
    state.sizes[seat] -= count_cards(cards)
    state.played[seat] += cards
    state.gone += cards


@compiled
def play_cards(state: State, action: int) -> int:
    """Make the mover's play, begin any gift, discard or bomb that it earns, and return its effects."""
    seat = state.turn
    state.fouling = fouls(state, action)
    effects = lay(state, action)
    shed(state, seat, CARDS[action])
    state.owner = seat
    state.passes = 0
    state.skips = (state.pile_size if effects & FIVE_SKIP else 0) + int(effects & EQUAL_SKIP != 0)
    if state.rare_rules and state.rules.play_after_pass:
        state.passed = 0
    if effects & (SEVEN_GIVE | TEN_DISCARD | QUEEN_BOMBER) and state.sizes[seat]:
        state.picks_left = state.pile_size
        if effects & SEVEN_GIVE:
            state.phase = GIVE
            state.receiver = next_in_round(state, seat)
        else:
            state.phase = DISCARD if effects & TEN_DISCARD else BOMB
            state.receiver = NOBODY
    return effects


@compiled
def pick(state: State, action: int) -> None:
    """Give or discard a card, name a rank, or stop."""
    if action == PASS:
        state.picks_left = 0
        return
    if state.phase == GIVE:
        hand_over(state, state.turn, state.receiver, CARDS[action])
    elif state.phase == DISCARD:
        shed(state, state.turn, CARDS[action])
    else:
        bomb(state, whole_rank(int(RANK[action])))
    state.picks_left = state.picks_left - 1 if state.sizes[state.turn] else 0


@compiled
def bomb(state: State, cards: int) -> None:
    """Take the cards of a named rank out of every hand."""
    state.named |= cards
    state.bombed |= cards
    for seat in range(state.rules.players):
        shed(state, seat, state.hands[seat] & cards)


@compiled
def pass_turn(state: State) -> int:
    """Pass for the mover. Return STALEMATE if this pass makes one under UECda's rules, or else 0."""
    remember_pass(state)
    state.passed |= 1 << state.turn
    state.passes += 1
    return STALEMATE if state.rules.uecda and state.passes == STALEMATE_PASSES else 0


@compiled
def next_to_answer(state: State, skips: int) -> int:
    """Return who answers the pile next, after `skips` players are skipped, or NOBODY if it clears first."""
    in_trick = state.in_round & ~state.passed
    seat = state.turn
    if state.rules.uecda:
        return next_among(state, in_trick, seat) if in_trick else NOBODY
    for _ in range(skips + 1):
        seat = next_among(state, in_trick | (1 << state.owner), seat)
        if seat == state.owner:
            return NOBODY
    return seat


@compiled
def move_on(state: State, effects: int) -> int:
    """Give the turn to whoever answers next and return 0, or clear the pile and return CLEARED.

    The pile's owner then leads or, if the owner is out of the round, the next player who is in it.
    """
    skips = state.skips
    state.skips = 0
    if not effects & CUTS:
        state.turn = next_to_answer(state, skips)
        if state.turn != NOBODY:
            return 0
    clear_pile(state)
    if not has_bit(state.in_round, state.owner):
        state.owner = next_in_round(state, state.owner)
    state.turn = state.owner
    return CLEARED
