"""What happens in a game, told one event at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from .actions import CARDS
from .cards import Card, from_bits, write_cards
from .engine import pile
from .engine.state import EXCHANGE, NOBODY, PHASE_NAMES, PLAY, State
from .moves import Move
from .rules import MAX_PLAYERS

_TEXTS = {
    "deal": "{seat} got {cards}",
    "tribute": "{seat} paid {cards} in tribute to {to}",
    "return": "{seat} returned {cards} to {to}",
    "play": "{seat} played {move}",
    "pass": "{seat} passed",
    "give": "{seat} gave {cards} to {to}",
    "discard": "{seat} discarded {cards}",
    "revolution": "Revolution: the order turns over",
    "eight_cut": "8-cut",
    "jack_back": "Jack back: the order turns over for this trick",
    "suit_lock": "The suits are locked",
    "spade_three": "The 3 of spades counters the Joker",
    "five_skip": "5-skip",
    "nine_reverse": "9-reverse: play changes direction",
    "out": "{seat} went out",
    "foul": "{seat} went out with a foul",
    "dethroned": "{seat} lost the throne",
    "clear": "The pile cleared: {seat} to lead",
    "stalemate": "Stalemate: the open places are drawn by lot",
    "round_over": "The round is over: {order}",
    "match_over": "The match is over",
}
_NAMES = tuple(f"Player {seat}" for seat in range(MAX_PLAYERS))
_PRIVATE = ("deal", "tribute", "return", "give")
_BY_THE_MOVER = {
    pile.REVOLUTION: "revolution",
    pile.EIGHT_CUT: "eight_cut",
    pile.JACK_BACK: "jack_back",
    pile.SUIT_LOCK: "suit_lock",
    pile.SPADE_THREE_COUNTER: "spade_three",
    pile.FIVE_SKIP: "five_skip",
    pile.NINE_REVERSE: "nine_reverse",
    pile.WENT_OUT: "out",
    pile.FOULED: "foul",
}


@dataclass(frozen=True, slots=True)
class Event:
    """An event from a `Game` may name hidden cards. Show a player `event.seen_by(seat)`."""

    kind: str
    seat: int | None = None  # who did it, or to whom it happened; after "clear", the leader
    move: Move | None = None
    cards: tuple[Card | None, ...] = ()  # None for each hidden card
    to: int | None = None  # who got the cards
    order: tuple[int, ...] = ()  # of "round_over": the seats, first to last

    def seen_by(self, seat: int | None) -> "Event":
        """With None, as a spectator sees it."""
        if self.kind not in _PRIVATE or (seat is not None and seat in (self.seat, self.to)):
            return self
        return replace(self, move=None, cards=(None,) * len(self.cards))

    def describe(self, names: Sequence[str] = _NAMES) -> str:
        shown = write_cards(card for card in self.cards if card)
        return _TEXTS[self.kind].format(
            seat="" if self.seat is None else names[self.seat],
            to="" if self.to is None else names[self.to],
            move=self.move,
            cards=shown or ("a card" if len(self.cards) == 1 else f"{len(self.cards)} cards"),
            order=", ".join(names[seat] for seat in self.order),
        )

    def __str__(self) -> str:
        return self.describe()


def finishing_order(titles: Sequence[int]) -> tuple[int, ...]:
    return tuple(sorted(range(len(titles)), key=titles.__getitem__))


def opening_events(state: State) -> list[Event]:
    """The deal and the tribute of a round that has just begun."""
    players = int(state.rule_players)
    events = [Event("deal", seat, cards=from_bits(int(state.dealt[seat]))) for seat in range(players)]
    order = finishing_order(state.titles[:players].tolist())
    for receiver, payer in zip(order, reversed(order), strict=True):
        if state.tributes[payer]:
            events.append(Event("tribute", payer, cards=from_bits(int(state.tributes[payer])), to=receiver))
    return events


def move_events(before: State, move: Move, effects: int, after: State) -> list[Event]:
    seat, phase, receiver = int(before.turn), int(before.phase), int(before.receiver)
    if not CARDS[move.action]:
        events = [Event("pass", seat, move)]
    else:
        kind = {EXCHANGE: "return", PLAY: "play"}.get(phase, PHASE_NAMES[phase])
        events = [Event(kind, seat, move, move.cards, None if receiver == NOBODY else receiver)]
    events += [Event(kind, seat) for effect, kind in _BY_THE_MOVER.items() if effects & effect]
    if effects & pile.DETHRONED:
        events.append(Event("dethroned", before.titles.tolist().index(0)))
    if effects & pile.CLEARED:
        events.append(Event("clear", int(after.turn)))
    if effects & pile.STALEMATE:
        events.append(Event("stalemate"))
    if effects & pile.ROUND_OVER:
        events.append(
            Event("round_over", order=finishing_order(after.results[: after.rule_players].tolist()))
        )
        events += [Event("match_over")] if effects & pile.MATCH_OVER else opening_events(after)
    return events
