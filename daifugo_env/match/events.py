"""What happens in a game, told one event at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..core.actions import CARDS
from ..core.cards import Card, from_bits, write_cards
from ..core.moves import Move
from ..core.rules import DECLARATIONS, MAX_PLAYERS
from ..engine.effects import (
    CLEARED,
    DETHRONED,
    FOULED,
    MATCH_OVER,
    ROUND_OVER,
    RULE_EFFECTS,
    STALEMATE,
    WENT_OUT,
)
from ..engine.state import EXCHANGE, NOBODY, PHASE_NAMES, PLAY, State

_TEXTS = {
    "deal": "{seat} got {cards}",
    "tribute": "{seat} paid {cards} in tribute to {to}",
    "return": "{seat} returned {cards} to {to}",
    "play": "{seat} played {move}",
    "pass": "{seat} passed",
    "give": "{seat} gave {cards} to {to}",
    "discard": "{seat} discarded {cards}",
    "out": "{seat} went out",
    "foul": "{seat} went out with a foul",
    "dethroned": "{seat} lost the throne",
    "clear": "The pile cleared: {seat} to lead",
    "stalemate": "Stalemate: the open places are drawn by lot",
    "round_over": "The round is over: {order}",
    "match_over": "The match is over",
} | {name: declared.event for name, declared in DECLARATIONS.items() if declared.event}
_NAMES = tuple(f"Player {seat}" for seat in range(MAX_PLAYERS))
_PRIVATE = ("deal", "tribute", "return", "give")
_BY_THE_MOVER = {bit: name for bit, name in RULE_EFFECTS.items() if name in _TEXTS}
_BY_THE_MOVER |= {WENT_OUT: "out", FOULED: "foul"}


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
    players = int(state.rules.players)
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
    if effects & DETHRONED:
        events.append(Event("dethroned", before.titles.tolist().index(0)))
    if effects & CLEARED:
        events.append(Event("clear", int(after.turn)))
    if effects & STALEMATE:
        events.append(Event("stalemate"))
    if effects & ROUND_OVER:
        events.append(
            Event("round_over", order=finishing_order(after.results[: after.rules.players].tolist()))
        )
        events += [Event("match_over")] if effects & MATCH_OVER else opening_events(after)
    return events
