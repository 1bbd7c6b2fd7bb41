"""The start of a round: the deal, the tribute and the returns."""

from .._support.compiling import compiled, outlined
from .._support.intrinsics.bits import count_bits, mix
from ..core.cards import DIAMOND_THREE, ONE_JOKER, REAL_CARDS
from ..core.rules import MAX_PLAYERS
from .bits import bits_below, common, count_cards, draw, without_lowest
from .pile import clear_pile
from .state import EXCHANGE, NO_PLACE, NOBODY, PLAY, State, seat_after, seat_with_title
from .tribute import first_paid, tribute_due

# Each random draw of a round has its own index in the round's stream. The cards take those below these.
STARTING_SEAT_DRAW, STALEMATE_DRAW, BLIND_DRAW = 64, 65, 128


@compiled
def round_key(state: State) -> int:
    """Return the key of this round's random stream.

    Draws depend on the seed and the round alone, so play cannot disturb later deals.
    """
    return mix(mix(state.seed, 0), state.round_index)


@compiled
def has_titles(state: State) -> bool:
    """Whether the players hold titles in this round."""
    return bool(state.titles[0] != NO_PLACE)


@compiled
def starting_seat(state: State) -> int:
    """Return the seat at which the deal starts, and which leads unless the 3 of diamonds decides.

    Without titles it is drawn. With them it is the last round's loser or, under some rules, its winner.
    """
    if not has_titles(state):
        return draw(round_key(state), STARTING_SEAT_DRAW, state.rules.players)
    place = 0 if state.rules.uecda or state.rules.winner_leads else state.rules.players - 1
    return seat_with_title(state, place)


@compiled
def usual_leader(state: State) -> int:
    """Return who leads the first trick by the rules, or NOBODY if the 3 of diamonds decides."""
    return NOBODY if state.rules.diamond_three_leads else starting_seat(state)


@compiled
def may_be_blind(state: State) -> int:
    """Return the cards that may be kept blind: no Joker, nor the 3 of diamonds if its holder leads."""
    cards = state.deck & REAL_CARDS
    if state.rules.diamond_three_leads:
        cards &= ~DIAMOND_THREE
    return cards


@compiled
def draw_blind(state: State, cards: int) -> int:
    """Draw from `cards` as many as the rules keep blind. There must be enough that may be blind."""
    cards &= may_be_blind(state)
    blind = 0
    for count in range(state.rules.blind):
        rest = cards - blind
        for _ in range(draw(round_key(state), BLIND_DRAW + count, count_bits(rest))):
            rest = without_lowest(rest)
        blind += rest & -rest  # the lowest that is left
    return blind


@compiled
def shuffle_out(state: State) -> None:
    """Draw the blind cards, and deal the rest into the hands.

    Each card takes one of the free places in the hands at random, which is as fair as a shuffle.
    """
    state.blind = draw_blind(state, state.deck)
    players = state.rules.players
    cards = state.deck - state.blind
    start = starting_seat(state)
    key = round_key(state)
    room = state.sizes  # borrowed to count each hand's free places; `begin_round` sets the sizes again
    total = count_cards(cards)
    for seat in range(MAX_PLAYERS):
        state.hands[seat] = room[seat] = 0
    for step in range(players):
        room[seat_after(start, step, players)] = total // players + (step < total % players)
    for count in range(total):
        place = draw(key, count, total - count)
        # Find the hand that has this place, with no branch: the processor could not guess a random one.
        seat = 0
        for other in range(MAX_PLAYERS - 1):
            place -= room[other]
            seat += place >= 0
        card = min(cards & -cards, ONE_JOKER)  # the lowest that is left
        room[seat] -= 1
        state.hands[seat] += card
        cards -= card


@compiled
def hand_over(state: State, giver: int, receiver: int, card: int) -> None:
    """Move a card from one hand to another, and keep `handed` up to date."""
    state.hands[giver] -= card
    state.hands[receiver] += card
    state.sizes[giver] -= 1
    state.sizes[receiver] += 1
    # A card can come round unseen and be handed over again. A real one is noted once, and Jokers up to two.
    if state.handed[giver, receiver] + card < 3 * ONE_JOKER:
        state.handed[giver, receiver] += card - (state.handed[giver, receiver] & card & REAL_CARDS)
    # If the receiver had handed this card to anybody, it has now come back.
    for other in range(MAX_PLAYERS):
        state.handed[receiver, other] -= common(state.handed[receiver, other], card)


@compiled
def await_returns(state: State, place: int) -> None:
    """Ask this place for its returns or, if it owes none, start the first trick."""
    state.picks_left = tribute_due(state, place)
    if state.picks_left:
        state.phase = EXCHANGE
        state.turn = state.owner = seat_with_title(state, place)
        state.receiver = seat_with_title(state, state.rules.players - 1 - place)
        return
    leader = state.leader
    if leader == NOBODY:
        for seat in range(state.rules.players):
            if state.hands[seat] & DIAMOND_THREE:
                leader = seat
    state.phase = PLAY
    state.turn = state.owner = leader
    state.receiver = NOBODY


@compiled
def begin_round(state: State, exchange: bool) -> None:
    """Begin a round from the state's `hands`, `blind`, `gone` and `leader`.

    With `exchange`, the tribute is paid at once, and the round opens with the returns.
    """
    clear_pile(state)
    state.revolution = state.passes = state.fouling = state.finishers = state.foulers = 0
    state.moves = state.skips = state.named = state.bombed = state.bombed_before_fall = 0
    state.direction = 1
    state.exchanged = exchange
    state.dethroned = NOBODY
    state.in_round = bits_below(state.rules.players)
    for seat in range(MAX_PLAYERS):
        state.dealt[seat] = state.hands[seat]
        state.sizes[seat] = state.dealt_sizes[seat] = count_cards(state.hands[seat])
        state.places[seat] = NO_PLACE
        state.played[seat] = state.tributes[seat] = state.declined[seat] = 0
        for other in range(MAX_PLAYERS):
            state.handed[seat, other] = 0
    if exchange:
        for place in range(2):
            payer = seat_with_title(state, state.rules.players - 1 - place)
            for _ in range(tribute_due(state, place)):
                card = first_paid(state.hands[payer])
                state.tributes[payer] += card
                hand_over(state, payer, seat_with_title(state, place), card)
    await_returns(state, 0 if exchange else MAX_PLAYERS)  # a place past the last owes no returns


@outlined
def deal(state: State) -> None:
    """Deal a round and begin it, with the last round's results as its titles."""
    for seat in range(MAX_PLAYERS):
        state.titles[seat] = state.results[seat]
    shuffle_out(state)
    state.gone = 0
    state.leader = usual_leader(state)
    begin_round(state, has_titles(state))


@compiled
def begin_match(state: State, seed: int) -> None:
    """Clear the scores and the results, and deal the first round from this seed."""
    state.seed = seed
    state.round_index = 0
    for seat in range(MAX_PLAYERS):
        state.scores[seat] = 0
        state.results[seat] = NO_PLACE
    deal(state)
