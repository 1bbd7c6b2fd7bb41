"""A first round with given hands, in place of a shuffle."""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._support.arrays import Ints
from ..core.cards import DIAMOND_THREE, REAL_CARDS, Card, from_bits, parse_cards, to_bits
from ..core.rules import Rules
from ..engine import calls
from ..engine.bits import count_cards, count_jokers
from ..engine.deal import draw_blind, may_be_blind
from ..engine.state import NO_PLACE, NOBODY, State, blank_row, fields_of
from ..engine.tribute import tribute_due
from .events import finishing_order

Hand = str | Iterable[Card | str]


class Opening(NamedTuple):
    """How a game starts when its first hands are given."""

    hands: tuple[int, ...]  # bit sets
    leader: int | None  # None to let the rules name one
    previous: tuple[int, ...] | None  # the last round's seats, from first to last
    exchange: bool  # whether tribute and returns come first
    orders: tuple[tuple[int, ...], ...] = ()  # of the match's earlier rounds
    blind: int | None = None  # None to draw them from the cards in no hand

    @classmethod
    def checked(
        cls,
        rules: Rules,
        hands: Sequence[Hand],
        leader: Any,
        previous: Any,
        exchange: Any,
        orders: Any = (),
        blind: Hand | None = None,
    ) -> "Opening":
        """Make an opening from a caller's arguments. Raise ValueError if they do not fit the rules."""
        if isinstance(hands, str) or not isinstance(hands, Sequence) or len(hands) != rules.players:
            raise ValueError(f"hands must be a list of {rules.players} hands, one for each seat")
        if not isinstance(exchange, bool):
            raise ValueError(f"exchange must be True or False, not {exchange!r}")
        if exchange and previous is None:
            raise ValueError("an exchange needs previous, last round's finishing order")
        if not isinstance(orders, Sequence) or len(orders) >= rules.rounds:
            raise ValueError(f"orders must list fewer than {rules.rounds} rounds")
        cards = [_cards(hand, f"the hand of seat {seat}") for seat, hand in enumerate(hands)]
        if not all(cards):
            raise ValueError(f"the hand of seat {cards.index(())} is empty")
        unseen = () if blind is None else _cards(blind, "blind")
        given = to_bits(card for hand in (*cards, unseen) for card in hand)
        if count_jokers(given) > rules.jokers:
            raise ValueError(f"the hands hold more Jokers than the rules' {rules.jokers}")
        strays = from_bits(given & REAL_CARDS & ~to_bits(rules.deck))
        if strays:
            raise ValueError(f"{strays[0]} is not in a deck of {rules.ranks} ranks")
        return cls(
            tuple(map(to_bits, cards)),
            None if leader is None else as_seat(rules, leader, "leader"),
            None if previous is None else _order(rules, previous, "previous"),
            exchange,
            tuple(_order(rules, order, "each of orders") for order in orders),
            None if blind is None else to_bits(unseen),
        )

    def start(self, rules: Rules, seed: int, log: Ints) -> Ints:
        """Return the state's row at the start of the round, and begin the round's log in `log`."""
        row = blank_row(rules)
        state = fields_of(row)
        state.seed = seed
        state.round_index = len(self.orders)
        state.hands[: rules.players] = self.hands
        spare = int(state.deck) - sum(self.hands)
        state.blind = self._blind(state, spare)
        state.gone = spare - state.blind
        state.leader = NOBODY if self.leader is None else self.leader
        counts = Counter(self.orders)
        if counts:  # score the earlier rounds, each distinct order at once
            points = np.outer(list(counts.values()), rules.points)
            np.add.at(state.scores, np.array(list(counts)), points)
        for place, seat in enumerate(self.previous or ()):
            state.titles[seat] = state.results[seat] = place
            due = tribute_due(state, rules.players - 1 - place) if self.exchange else 0
            if len(from_bits(self.hands[seat])) < due:
                raise ValueError(f"seat {seat} needs at least {due} cards to pay its tribute")
        if self.leader is None and rules.diamond_three_leads and spare & DIAMOND_THREE:
            raise ValueError("the holder of 3D leads, but nobody holds it: name a leader")
        calls.start_from_hands(row, log, self.exchange)
        return row

    def _blind(self, state: State, spare: int) -> int:
        """Return the blind cards: the given ones once checked, or else a draw from the `spare` cards."""
        wanted = state.rules.blind
        room = count_cards(spare & int(may_be_blind(state)))
        if self.blind is None and room < wanted:
            raise ValueError(
                f"the rules keep {wanted} cards blind, but the hands leave only {room} that can be"
            )
        if self.blind is None:
            return int(draw_blind(state, spare))
        if count_cards(self.blind) != wanted:
            raise ValueError(f"blind must hold the rules' {wanted} cards, not {count_cards(self.blind)}")
        barred = from_bits(self.blind & ~int(may_be_blind(state)))
        if barred:
            raise ValueError(f"{barred[0]} cannot be blind under these rules")
        return self.blind


def opening_of(rules: Rules, row: Ints, orders: tuple[tuple[int, ...], ...]) -> Opening:
    """Return the opening that deals this row's round again, after the earlier rounds' `orders`."""
    state = fields_of(row)
    titles = state.titles[: rules.players].tolist()
    leader = int(state.leader)
    return Opening(
        tuple(state.dealt[: rules.players].tolist()),
        None if leader == NOBODY else leader,
        None if titles[0] == NO_PLACE else finishing_order(titles),
        bool(state.exchanged),
        orders,
        int(state.blind),
    )


def as_seat(rules: Rules, seat: Any, name: str = "seat") -> int:
    """Return a caller's seat as an int. Raise a ValueError that calls it `name` if there is no such seat."""
    if isinstance(seat, bool) or not hasattr(seat, "__index__") or not 0 <= seat < rules.players:
        raise ValueError(f"{name} must be a seat from 0 to {rules.players - 1}, not {seat!r}")
    return operator.index(seat)


def _order(rules: Rules, order: Any, name: str) -> tuple[int, ...]:
    """Check a caller's finishing order, which must list each seat once."""
    seats: tuple[int, ...] = ()
    if isinstance(order, Iterable):
        seats = tuple(as_seat(rules, seat, f"each of {name}") for seat in order)
    if sorted(seats) != list(range(rules.players)):
        raise ValueError(f"{name} must list each seat from 0 to {rules.players - 1} once, not {order!r:.60}")
    return seats


def _cards(hand: Hand, name: str) -> tuple[Card, ...]:
    """Read a caller's hand, which is text or a collection of cards."""
    if not isinstance(hand, Iterable):
        raise ValueError(f'{name} must be cards, such as "3S 4H", not {hand!r}')
    return parse_cards(hand if isinstance(hand, str) else " ".join(map(str, hand)))
