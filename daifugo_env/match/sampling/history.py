"""A round as one seat has followed it, and the deals that could lie behind it.

A deal is a row of int64. It says where each card ends up, and which card each transfer was:

    0 - 4   each seat's cards: those that it holds, has played, or lost by a dethroning
    5       the blind
    6 on    a card for each return and gift, in the order of the moves

The hands at any earlier turn follow by undoing the transfers since.
"""

from typing import NamedTuple

import numpy as np

from ..._support.arrays import Ints
from ..._support.compiling import compiled, entry
from ...core.actions import CARDS, KIND, PICK
from ...core.cards import DIAMOND_THREE, ONE_JOKER, REAL_CARDS, from_bits
from ...core.rules import MAX_PLAYERS
from ...engine.bits import common, count_cards, count_jokers, holds
from ...engine.deal import may_be_blind
from ...engine.knowledge import traced_to, unseen_by
from ...engine.log import pick_of
from ...engine.state import EXCHANGE, FIELDS, NOBODY, State, as_state, copy_row, fields_of, seat_with_title
from ...engine.tribute import first_paid, paid_before
from ...engine.turns import make_move
from ..internal import state_row
from ..view import View
from .imagining import any_game_for

BLIND, TRANSFERS = MAX_PLAYERS, MAX_PLAYERS + 1  # places in a deal


class History(NamedTuple):
    """A round's states and moves, and what one seat does not know of them."""

    seat: int
    states: Ints  # before each move, and after the last. Their hands are scratch space.
    actions: Ints
    transfers: Ints  # the turns at which a card changed hands
    returns: int  # how many of those were in the exchange
    hidden: Ints  # the cards that could be in any hand, a bit set each
    knows_tribute: bool  # whether the seat was told which of its cards it was paid


def history_of(view: View, seed: int, knows_tribute: bool) -> tuple[History, Ints]:
    """Lay out the round that a view has followed, and return it with one deal that fits it."""
    game = any_game_for(view, seed)
    actions = np.array([move.action for move in game.moves], np.int64)
    states = np.tile(state_row(game.at(0)), (len(actions) + 1, 1))
    states[0, FIELDS["final_round"]] = view.round  # a round that has ended stays on the table
    unseen = int(_replay(states, actions, view.seat))
    receivers = states[:-1, FIELDS["receiver"].start]
    phases = states[:-1, FIELDS["phase"].start]
    transfers = np.flatnonzero((receivers != NOBODY) & (KIND[actions] == PICK))
    start = fields_of(states[0])
    deal = np.array([*start.hands, start.blind, *CARDS[actions[transfers]]], np.int64)
    for turn, card in zip(transfers, deal[TRANSFERS:], strict=True):
        deal[fields_of(states[turn]).turn] -= card
        deal[receivers[turn]] += card
    now = fields_of(states[-1])
    if now.dethroned == view.seat:  # it knows what it lost
        unseen -= common(unseen, int(deal[view.seat] - now.played[view.seat]))
    elif now.dethroned != NOBODY and now.rules.blind:  # a rank bombed after the fall may be in either
        out_of_play = int(deal[BLIND] + deal[now.dethroned] - now.played[now.dethroned])
        unseen += out_of_play & int(now.bombed & ~now.bombed_before_fall)
    hidden = np.array([card.bit for card in from_bits(unseen)], np.int64)
    returns = int((phases == EXCHANGE).sum())
    return History(view.seat, states, actions, transfers, returns, hidden, knows_tribute), deal


@entry
def _replay(states: Ints, actions: Ints, seat: int) -> int:
    """Fill in the states after the first, and return the cards that are hidden from the seat."""
    for turn in range(len(actions)):
        copy_row(states[turn], states[turn + 1])
        make_move(as_state(states[turn + 1]), actions[turn])
    now = as_state(states[len(actions)])
    hidden = unseen_by(now, seat)
    if now.rules.uecda:  # it has no gifts, so a card that has been placed stays there
        if now.leader == NOBODY and now.phase != EXCHANGE:
            hidden &= ~DIAMOND_THREE
        for other in range(MAX_PLAYERS):
            hidden &= ~traced_to(now, seat, other)
    return hidden


@compiled
def present(history: History) -> State:
    """Return the state after the last move."""
    return as_state(history.states[len(history.actions)])


@compiled
def transfer_of(history: History, index: int) -> State:
    """Return the state before this one of the transfers. Its `turn` gives, and its `receiver` gets."""
    return as_state(history.states[history.transfers[index]])


@compiled
def is_seen(history: History, index: int) -> bool:
    """Whether the seat took part in this one of the transfers, and so saw its card."""
    transfer = transfer_of(history, index)
    return history.seat in (transfer.turn, transfer.receiver)


@compiled
def write_transfers(history: History, deal: Ints) -> None:
    """Make the history's returns and gifts those of this deal."""
    for index in range(len(history.transfers)):
        history.actions[history.transfers[index]] = pick_of(deal[TRANSFERS + index])


@compiled
def hand_before(history: History, deal: Ints, seat: int, turn: int) -> int:
    """Return a seat's hand before this turn, in this deal."""
    hand = deal[seat] - as_state(history.states[turn]).played[seat]
    for index in range(len(history.transfers)):
        if history.transfers[index] >= turn:
            transfer = transfer_of(history, index)
            hand += deal[TRANSFERS + index] * (int(transfer.turn == seat) - int(transfer.receiver == seat))
    return int(hand)


@compiled
def is_possible(history: History, deal: Ints) -> bool:
    """Whether every card was where the seat saw it, and where it was handed to."""
    now = present(history)
    possible = (deal[BLIND] & ~may_be_blind(now)) == 0
    if now.bombed:
        for seat in range(MAX_PLAYERS):
            possible &= seat == now.dethroned or (deal[seat] - now.played[seat]) & now.bombed == 0
    for index in range(len(history.transfers)):
        hand = hand_before(history, deal, transfer_of(history, index).receiver, history.transfers[index] + 1)
        possible &= holds(hand, deal[TRANSFERS + index])
    opening = as_state(history.states[history.returns])
    if opening.leader == NOBODY and opening.phase != EXCHANGE:
        possible &= holds(hand_before(history, deal, opening.turn, history.returns), DIAMOND_THREE)
    return bool(possible)


@compiled
def receiver_from(state: State, payer: int) -> int:
    """Return the seat to which this one pays any tribute."""
    return seat_with_title(state, state.rules.players - 1 - state.titles[payer])


@compiled
def could_be_tribute(history: History, deal: Ints, payer: int) -> int:
    """Return the receiver's cards that rank above all that the payer kept."""
    kept = hand_before(history, deal, payer, 0)
    above = (paid_before(first_paid(kept)) if kept else -1) | ~REAL_CARDS  # -1 has every card
    return hand_before(history, deal, receiver_from(as_state(history.states[0]), payer), 0) & above


@compiled
def ways_to_deal(history: History, deal: Ints) -> float:
    """Return the weight that a chain must give a deal, so as to draw it as often as the shuffle does.

    It counts the shuffles that lead to the deal, unscaled, as if two Jokers could be told apart: they can
    lie in two hands in two ways, and in one hand in only one.
    """
    ways = 1.0 * is_possible(history, deal)
    for seat in range(MAX_PLAYERS):
        ways *= _ways_to_pay(history, deal, seat)
        if count_jokers(hand_before(history, deal, seat, 0)) == 2:
            ways /= 2
        # A swap can take either Joker from a hand that still hides both, which already halves its chance.
        if seat != history.seat and count_jokers(deal[seat] - present(history).played[seat]) == 2:
            ways *= 2
    return ways


@compiled
def _ways_to_pay(history: History, deal: Ints, payer: int) -> float:
    """Count the choices of the receiver's cards that could have been this seat's tribute, or 1 for none."""
    start = as_state(history.states[0])
    tribute = start.tributes[payer]
    if not tribute:
        return 1.0
    could_be_paid = could_be_tribute(history, deal, payer)
    is_receiver = history.seat == receiver_from(start, payer)
    took_part = is_receiver or history.seat == payer
    if took_part and not holds(could_be_paid, tribute):
        return 0.0
    if took_part and (history.knows_tribute or not is_receiver):
        ways = count_jokers(could_be_paid) if count_jokers(tribute) == 1 else 1
    else:
        count = count_cards(could_be_paid)
        ways = count * (count - 1) // 2 if count_cards(tribute) == 2 else count
    # A payer who kept a Joker was dealt both. That is one shuffle, whichever of them it paid.
    kept_a_joker = count_jokers(hand_before(history, deal, payer, 0)) > 0
    return ways / 2 if kept_a_joker else 1.0 * ways


@compiled
def holder_of(history: History, deal: Ints, index: int) -> int:
    """Return the seat that holds this one of the hidden cards now, or BLIND."""
    card = history.hidden[index]
    played = present(history).played
    earlier = int(index > 0 and history.hidden[index - 1] == card)  # the second Joker
    for other in range(MAX_PLAYERS):
        hand = deal[other] - played[other] if other != history.seat else 0
        earlier -= count_jokers(hand) if card == ONE_JOKER else int((hand & card) != 0)
        if earlier < 0:
            return other
    return BLIND
