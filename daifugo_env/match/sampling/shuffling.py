"""Many deals that fit a view, each as likely as the shuffle makes it, and the games that they come from.

A Metropolis chain leads from one deal to the next, so only the first has to be searched for.
"""

import numpy as np

from ..._support.arrays import Ints
from ..._support.compiling import compiled, entry
from ..._support.intrinsics.bits import count_bits, mix
from ...core.cards import ONE_JOKER
from ...core.rules import MAX_PLAYERS
from ...engine.bits import count_cards, draw, without_lowest
from ...engine.deal import begin_round
from ...engine.log import begin_log, log_size, make_logged_move
from ...engine.state import FIELDS, GIVE, as_state, copy_row
from ..game import Game
from ..opening import opening_of
from ..view import View
from .history import (
    BLIND,
    TRANSFERS,
    History,
    could_be_tribute,
    hand_before,
    holder_of,
    is_seen,
    present,
    receiver_from,
    transfer_of,
    ways_to_deal,
    write_transfers,
)

SWAPS_A_CARD = 8  # between two deals, which leaves them all but independent
RESOLUTION = 2**30  # of a random fraction
CURRENT, PROPOSED = range(2)  # a chain's two rows
_RETURNS = 3  # the most that an exchange has
_PARTIAL_DRAW = 4  # in a proposal's stream, whose earlier draws choose the change and accept it


def shuffled(history: History, deal: Ints, count: int, rng: np.random.Generator) -> Ints:
    """Return `count` deals that fit the history, from a chain that starts at `deal`."""
    deals = np.empty((count, len(deal)), np.int64)
    swaps = SWAPS_A_CARD * (len(history.hidden) + _RETURNS)
    _shuffle(history, np.tile(deal, (2, 1)), int(rng.integers(2**63)), swaps, deals)
    return deals


def games_from_deals(view: View, history: History, deals: Ints, rng: np.random.Generator) -> list[Game]:
    """Return a game for each deal. It opens at this round's deal, and stands at the view."""
    count = len(deals)
    opening = opening_of(view.rules, history.states[0], view._orders[: view.round])
    rows = np.tile(history.states[0], (count, 1))
    logs = np.zeros((count, log_size(view.rules)), np.int64)
    rows[:, FIELDS["final_round"]] = view._read("final_round")
    if view.turn is not None:  # or else no deal follows, and the seed may have drawn a stalemate's places
        rows[:, FIELDS["seed"].start] = rng.integers(2**48, size=count)
    actions = np.empty((count, len(history.actions)), np.int64)
    _replay(history, deals, int(rng.integers(2**63)), rows, logs, actions)
    dealt = rows[:, FIELDS["dealt"]][:, : view.rules.players].tolist()
    blinds = deals[:, BLIND].tolist()
    openings = (
        opening._replace(hands=tuple(hands), blind=blind) for hands, blind in zip(dealt, blinds, strict=True)
    )
    return [
        Game._resumed(view.rules, each, view._orders, row, log, moves)
        for each, row, log, moves in zip(openings, rows, logs, actions.tolist(), strict=True)
    ]


@compiled
def propose(history: History, deal: Ints, key: int) -> int:
    """Change a deal a little, at random. Return the seats whose hands or moves changed, as bits."""
    transfers = len(history.transfers)
    index = draw(key, 0, 8 * max(transfers, _RETURNS))  # one proposal in eight is about a transfer
    if index < transfers:
        return _change_transfer(history, deal, index, key)
    return _swap_cards(history, deal, key)


@compiled
def _swap_cards(history: History, deal: Ints, key: int) -> int:
    """Let two hidden cards change places, in the hands and in the unseen transfers."""
    if len(history.hidden) == 0:
        return 0
    one = draw(key, 1, len(history.hidden))
    another = draw(key, 2, len(history.hidden))
    first = history.hidden[one]
    second = history.hidden[another]
    changed = 0
    holder = holder_of(history, deal, one)
    other = holder_of(history, deal, another)
    if holder != other and first != second:
        deal[holder] += second - first
        deal[other] += first - second
        changed = (1 << holder) | (1 << other)
    return changed | _swap_in_transfers(history, deal, first, second, len(history.transfers), key)


@compiled
def _change_transfer(history: History, deal: Ints, index: int, key: int) -> int:
    """Make an unseen transfer another of the cards that its receiver had afterwards."""
    if is_seen(history, index):
        return 0
    stop = max(index + 1, history.returns)  # the returns count as one exchange
    cards = hand_before(history, deal, transfer_of(history, index).receiver, history.transfers[stop - 1] + 1)
    for _ in range(draw(key, 1, count_bits(cards))):
        cards = without_lowest(cards)
    card = min(cards & -cards, ONE_JOKER)
    return _swap_in_transfers(history, deal, card, deal[TRANSFERS + index], stop, key)


@compiled
def _swap_in_transfers(history: History, deal: Ints, first: int, second: int, stop: int, key: int) -> int:
    """Put each of two cards in the other's place, in the unseen transfers before number `stop`.

    Where two Jokers can be handed over, changing all at once would never lead to that, nor away from it.
    So half of the swaps of such a Joker change each transfer only by the toss of a coin.
    """
    if first == second:
        return 0
    has_twin = max(first, second) == ONE_JOKER and present(history).rules.jokers == 2
    is_partial = has_twin and stop > 1 and draw(key, _PARTIAL_DRAW, 2) == 0
    changed = 0
    for index in range(stop):
        card = deal[TRANSFERS + index]
        is_spared = is_partial and draw(key, _PARTIAL_DRAW + 1 + index, 2) == 0
        if card in (first, second) and not is_seen(history, index) and not is_spared:
            deal[TRANSFERS + index] = first + second - card
            transfer = transfer_of(history, index)
            changed |= (1 << transfer.turn) | (int(transfer.phase == GIVE) << transfer.receiver)
    return changed


@entry
def _shuffle(history: History, chain: Ints, seed: int, swaps: int, deals: Ints) -> None:
    """Fill `deals` with a sample after every `swaps` swaps."""
    weight = ways_to_deal(history, chain[CURRENT])
    for index in range(len(deals)):
        for swap in range(swaps):
            copy_row(chain[CURRENT], chain[PROPOSED])
            key = mix(seed, index * swaps + swap)
            if propose(history, chain[PROPOSED], key):
                new_weight = ways_to_deal(history, chain[PROPOSED])
                if new_weight * RESOLUTION > weight * draw(key, 3, RESOLUTION):
                    weight = new_weight
                    copy_row(chain[PROPOSED], chain[CURRENT])
        copy_row(chain[CURRENT], deals[index])


@compiled
def _draw_cards(cards: int, count: int, key: int) -> int:
    """Draw `count` of these cards at random, from the stream that `key` names."""
    drawn = 0
    for index in range(count):
        rest = cards - drawn
        for _ in range(draw(key, index, count_cards(rest))):
            rest -= min(rest & -rest, ONE_JOKER)
        drawn += min(rest & -rest, ONE_JOKER)
    return drawn


@entry
def _replay(history: History, deals: Ints, seed: int, rows: Ints, logs: Ints, actions: Ints) -> None:
    """Undo the tribute in each deal, and play the round. Each row comes as the history's first state."""
    for game in range(len(deals)):
        state = as_state(rows[game])
        deal = deals[game]
        log = logs[game]
        for seat in range(MAX_PLAYERS):
            state.hands[seat] = hand_before(history, deal, seat, 0)
        for payer in range(MAX_PLAYERS):
            tribute = state.tributes[payer]
            if tribute:
                receiver = receiver_from(state, payer)
                if history.seat not in (payer, receiver):
                    cards = could_be_tribute(history, deal, payer)
                    key = mix(mix(seed, game), payer)
                    tribute = _draw_cards(cards, count_cards(tribute), key)
                state.hands[payer] += tribute
                state.hands[receiver] -= tribute
        state.blind = deal[BLIND]
        begin_round(state, state.exchanged != 0)
        begin_log(state, log)
        write_transfers(history, deal)
        copy_row(history.actions, actions[game])
        for turn in range(len(history.actions)):
            make_logged_move(state, log, log[:0], history.actions[turn])
