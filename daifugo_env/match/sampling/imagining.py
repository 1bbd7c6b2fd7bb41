"""Imagining a whole game that fits what one seat saw.

The other hands start as blank slots. Going through the round, each card that shows up fills a slot in the
hand that it came from, and each unseen gift moves a slot, chosen at random, and again if it leads to a
contradiction. The unseen cards fill what is left and the blind, and the engine replays the round.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from ...core.cards import DIAMOND_THREE, Card, from_bits, to_bits
from ...core.rules import MAX_PLAYERS, Rules
from ...engine.deal import may_be_blind
from ...engine.log import pick_of
from ...engine.state import NO_PLACE, blank_row, fields_of
from ...engine.tribute import in_tribute_order, paid_before
from ..events import finishing_order
from ..game import Game
from ..opening import Opening
from ..position import Turn
from ..view import View


@dataclass(frozen=True)
class Sight:
    """One round, as far as one seat has seen it."""

    rules: Rules
    seat: int
    hand: Sequence[Card]  # as dealt, before any tribute
    sizes: Sequence[int]  # as dealt
    turns: Sequence[Turn]  # the returns too
    previous: Sequence[int] | None = None
    exchange: bool = False
    tribute: Sequence[Card] = ()  # that the seat paid or was paid
    leader: int | None = None  # of the first trick; None for the holder of the 3 of diamonds
    diamond_holder: int | None = None  # after the exchange, where leading has shown it
    absent: Sequence[Card] = ()  # known to be dealt to nobody
    bombed: Sequence[int] = (0,) * MAX_PLAYERS  # by seat: the cards of the ranks named while it was in
    orders: Sequence[Sequence[int]] = ()  # of the earlier rounds
    ends_match: bool = False  # whether no deal follows, as in the view that `watch` gets


def any_game_for(view: View, seed: int) -> Game:
    """Return a game that gives this view. It is random, but some deals come more often than they should."""
    sight = sight_of(view)
    rng = random.Random(seed)
    while True:  # only the draw after a closing stalemate can come out otherwise
        game = imagine_game(sight, rng.getrandbits(48))
        if game._orders == view._orders:
            return game


def sight_of(view: View) -> Sight:
    """Return what a view has seen of its round."""
    history = view.history
    titles = view._read_each("titles")
    return Sight(
        view._rules,
        view._seat,
        hand=from_bits(view._read_each("dealt")[view._seat]),
        sizes=view._read_each("dealt_sizes"),
        turns=history,
        previous=None if titles[0] == NO_PLACE else finishing_order(titles),
        exchange=bool(view._read("exchanged")),
        tribute=view.tribute,
        leader=view._read_seat("leader"),
        diamond_holder=_diamond_holder(view, history),
        absent=from_bits(view._read("gone") - sum(view._read_each("played"))),
        bombed=[
            view._read("bombed_before_fall" if seat == view._read("dethroned") else "bombed")
            for seat in range(view._rules.players)
        ],
        orders=view._orders[: view.round],
        ends_match=view._read("final_round") == view.round,
    )


@dataclass
class _Guess:
    """Where the cards might lie. Each card that was dealt has a slot, which is blank until it is placed."""

    pool: list[Card]  # not placed yet
    cards: list[Card | None]  # by slot
    hands: list[list[int]]  # the slots that each seat holds now
    barred: list[int]  # by slot: the cards that it cannot be
    capped: frozenset[int] = frozenset()  # slots that stayed behind when tribute was paid
    gifts: list[int] = field(default_factory=list)  # the slot of each unseen gift

    def fits(self, slot: int, card: Card) -> bool:
        return not card.bit & self.barred[slot]

    def copy(self) -> "_Guess":
        hands = [hand.copy() for hand in self.hands]
        return _Guess(
            self.pool.copy(), self.cards.copy(), hands, self.barred.copy(), self.capped, self.gifts.copy()
        )

    def fill(self, slot: int, card: Card) -> None:
        self.pool.remove(card)
        self.cards[slot] = card

    def show(self, seat: int, card: Card, to: int | None) -> bool:
        """Move a card out of a hand, if that hand can hold it. Return whether it could."""
        slots = [slot for slot in self.hands[seat] if self.cards[slot] == card]
        if not slots and card in self.pool:
            slots = [slot for slot in self.hands[seat] if not self.cards[slot] and self.fits(slot, card)]
            slots.sort(key=lambda slot: slot not in self.capped)  # the others can take any card later
            if slots:
                self.fill(slots[0], card)
        if slots:
            self.move(seat, slots[0], to)
        return bool(slots)

    def move(self, seat: int, slot: int, to: int | None) -> None:
        self.hands[seat].remove(slot)
        if to is not None:
            self.hands[to].append(slot)

    def after_gift(self, turn: Turn, slot: int) -> "_Guess":
        """Return a copy in which this slot was the turn's unseen gift."""
        guess = self.copy()
        guess.gifts.append(slot)
        guess.move(turn.seat, slot, turn.to)
        return guess

    def complete(self, rng: random.Random) -> list[Card] | None:
        """Return each slot's card, with the pool in the blank ones, or None if it cannot go there."""
        guess = self.copy()
        blanks = [slot for slot, card in enumerate(self.cards) if card is None]
        for slot in sorted(blanks, key=lambda slot: (slot not in self.capped, not self.barred[slot])):
            if fitting := [card for card in guess.pool if guess.fits(slot, card)]:
                guess.fill(slot, rng.choice(fitting))
            elif not guess._take_from_another(slot, rng.sample(blanks, len(blanks))):
                return None
        return [card for card in guess.cards if card]

    def _take_from_another(self, slot: int, others: list[int]) -> bool:
        """Fill a slot with another's card, and find that one a new card in turn: an augmenting path."""
        if spare := next((card for card in self.pool if self.fits(slot, card)), None):
            self.fill(slot, spare)
            return True
        for other in others.copy():
            card = self.cards[other]
            if other in others and other != slot and card and self.fits(slot, card):
                others.remove(other)
                if self._take_from_another(other, others):
                    self.cards[slot] = card
                    return True
        return False


def imagine_game(sight: Sight, seed: int) -> Game:
    """Return a game that fits what the seat has seen. Raise ValueError if no deal does."""
    rng = random.Random(seed)
    rules = sight.rules
    returns = list(takewhile(lambda turn: turn.to is not None, sight.turns))
    start = _dealt(sight)
    slots = [hand.copy() for hand in start.hands]
    guess = _follow(start, sight, len(returns), rng) if _exchanged(start, sight, returns) else None
    cards = None if guess is None else guess.complete(rng)
    if guess is None or cards is None:
        raise ValueError("no deal fits what this seat has seen")
    free = {slot for slot, card in enumerate(guess.cards) if card is None}
    hands = tuple(to_bits(cards[slot] for slot in hand) for hand in slots)
    previous = None if sight.previous is None else tuple(sight.previous)
    opening = Opening(
        hands,
        sight.leader,
        previous,
        sight.exchange,
        tuple(map(tuple, sight.orders)),
        to_bits(cards[sum(sight.sizes) :]),
    )
    game = Game._opened(rules, rng.getrandbits(48), opening)
    if sight.ends_match:
        game._end_with_this_round()

    tributes = [list(from_bits(tribute)) for tribute in game._read_each("tributes")]
    gifts = iter(guess.gifts)
    bombed = _bombed_turns(sight.turns)
    for index, (seat, move, to) in enumerate(sight.turns):
        if index in bombed:
            continue
        if game.turn != seat:
            raise ValueError(f"seat {seat} moved out of turn")
        if move is not None:
            game._advance(move.action)
        elif to is not None and index < len(returns):
            # The payer's slots must end up as guessed. Tribute that never showed there can stay away.
            paid = tributes[to].pop()
            back = next(slot for slot in slots[to] if cards[slot] == paid)
            spare = [slot for slot in slots[seat] if slot in free and guess.fits(slot, paid)]
            spare = [slot for slot in spare if guess.fits(back, cards[slot])]
            if back in free and spare:
                other = rng.choice(spare)
                cards[back], cards[other] = cards[other], cards[back]
                free -= {back, other}
            slots[to].remove(back)
            game._advance(pick_of(cards[back].bit))
        else:
            game._advance(pick_of(cards[next(gifts)].bit))
    return game


def _diamond_holder(view: View, turns: Sequence[Turn]) -> int | None:
    """Return who held the 3 of diamonds after the exchange, if the first lead has shown it."""
    if view._read_seat("leader") is not None:
        return None
    for turn in turns:
        if turn.to is None:  # the first that is no return
            return turn.seat
    return None if view.phase == "exchange" else view.turn


def _bombed_turns(turns: Sequence[Turn]) -> set[int]:
    """Return the indexes of the turns that are no moves: the picks that follow a naming."""
    bombed = set()
    naming = False
    for index, (_, move, _) in enumerate(turns):
        if naming and move is not None and move.kind == "pick":
            bombed.add(index)
        else:
            naming = move is not None and move.kind == "name"
    return bombed


def _dealt(sight: Sight) -> _Guess:
    """Return the guess at the deal: the seat's own cards, and a blank slot for each other card."""
    deck = to_bits(sight.rules.deck)
    blind = sight.rules.blind
    pool = list(from_bits(deck - to_bits((*sight.hand, *sight.absent))))
    if len(pool) + len(sight.hand) != sum(sight.sizes) + blind or len(sight.hand) != sight.sizes[sight.seat]:
        raise ValueError("the sizes of the hands do not fit the deck")
    guess = _Guess(pool, [], [], [0] * sum(sight.sizes))
    for seat, size in enumerate(sight.sizes):
        guess.hands.append(list(range(len(guess.cards), len(guess.cards) + size)))
        guess.cards += sight.hand if seat == sight.seat else [None] * size
    guess.cards += [None] * blind
    guess.barred += [~int(may_be_blind(fields_of(blank_row(sight.rules))))] * blind
    return guess


def _exchanged(guess: _Guess, sight: Sight, returns: Sequence[Turn]) -> bool:
    """Follow the seat's own part in the exchange, and return whether it fits.

    The others' hands are guessed as they stand after it.
    """
    moves: list[tuple[int, Card, int | None]] = []
    if sight.tribute and sight.previous:
        place = list(sight.previous).index(sight.seat)
        partner = sight.previous[-1 - place]
        payer, receiver = (partner, sight.seat) if 2 * place < len(sight.previous) else (sight.seat, partner)
        if not all(guess.show(payer, card, receiver) for card in sight.tribute):
            return False
        guess.capped = frozenset(guess.hands[payer])
        for slot in guess.capped:
            guess.barred[slot] = paid_before(in_tribute_order(sight.tribute)[-1].bit)
        moves = [(seat, move.cards[0], to) for seat, move, to in returns if move is not None]
    if sight.diamond_holder is not None:
        moves.append((sight.diamond_holder, from_bits(DIAMOND_THREE)[0], sight.diamond_holder))
    return all(guess.show(*move) for move in moves)


def _follow(guess: _Guess, sight: Sight, start: int, rng: random.Random) -> _Guess | None:
    """Follow the turns from `start` on, and return a guess that fits them all, or None.

    At an unseen gift it tries each kind of slot in the giver's hand, in a random order.
    """
    for index, turn in enumerate(sight.turns[start:], start):
        if turn.move is None:
            hand = rng.sample(guess.hands[turn.seat], len(guess.hands[turn.seat]))
            unalike = {(guess.cards[slot], slot in guess.capped): slot for slot in hand}
            tries = (
                _follow(guess.after_gift(turn, slot), sight, index + 1, rng) for slot in unalike.values()
            )
            return next(filter(None, tries), None)
        if not all(guess.show(turn.seat, card, turn.to) for card in turn.move.cards):
            return None
    return guess if _bar_bombed(guess, sight) and guess.complete(random.Random(0)) else None


def _bar_bombed(guess: _Guess, sight: Sight) -> bool:
    """Bar each hand from the ranks that were named while it was in the round. Return whether that fits."""
    for seat, hand in enumerate(guess.hands):
        for slot in hand:
            guess.barred[slot] |= sight.bombed[seat]
            card = guess.cards[slot]
            if card and card.bit & sight.bombed[seat]:
                return False
    return True
