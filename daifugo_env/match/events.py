"""What happens in a game, told one event at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..core.actions import PASS
from ..core.cards import Card, from_bits, write_cards
from ..core.moves import Move, rank_name
from ..core.rules import DECLARATIONS, MAX_PLAYERS
from ..engine.effects import (
    CLEARED,
    CUTS,
    DETHRONED,
    FIRST_OUT,
    FOULED,
    GEKOKUJO,
    LOCKS,
    MATCH_OVER,
    ROUND_OVER,
    RULE_EFFECTS,
    STALEMATE,
    WENT_OUT,
)
from ..engine.pile import cards_spent
from ..engine.state import BOMB, EXCHANGE, NOBODY, PHASE_NAMES, State, seat_after

EVENT_TEXTS = {
    "deal": "{seat} got {cards}",
    "tribute": "{seat} paid {cards} in tribute to {to}",
    "return": "{seat} returned {cards} to {to}",
    "play": "{seat} played {move}",
    "pass": "{seat} passed",
    "give": "{seat} gave {cards} to {to}",
    "discard": "{seat} discarded {cards}",
    "name": "{seat} bombed the {rank}s",
    "bombed": "{seat} lost {cards} to the bomb",
    "out": "{seat} went out",
    "foul": "{seat} went out with a foul",
    "dethroned": "{seat} lost the throne",
    "clear": "The pile cleared: {seat} to lead",
    "stalemate": "Stalemate: the open places are drawn at random",
    "round_over": "The round is over: {order}",
    "match_over": "The match is over",
} | {name: declared.event for name, declared in DECLARATIONS.items() if declared.event}
_NAMES = tuple(f"Player {seat}" for seat in range(MAX_PLAYERS))
_PRIVATE = ("deal", "tribute", "return", "give")
_RULE_EVENTS = {bit: name for bit, name in RULE_EFFECTS.items() if name in EVENT_TEXTS and bit != GEKOKUJO}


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
        return EVENT_TEXTS[self.kind].format(
            seat="" if self.seat is None else names[self.seat],
            to="" if self.to is None else names[self.to],
            move=self.move,
            rank=self.move and self.move.rank and rank_name(self.move.rank),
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
    if move.action == PASS:
        events = [Event("pass", seat, move)]
    else:
        kind = {EXCHANGE: "return", BOMB: "name"}.get(phase, PHASE_NAMES[phase])
        events = [Event(kind, seat, move, move.cards, None if receiver == NOBODY else receiver)]
    players = int(before.rules.players)
    for other in (seat_after(seat, step, players) for step in range(players) if move.kind == "name"):
        if cards := from_bits(int(cards_spent(before.hands[other], move.action))):
            events.append(Event("bombed", other, cards=cards))
    told = effects & ~LOCKS if effects & CUTS else effects  # a lock on a pile that clears binds nobody
    events += [Event(kind, seat) for effect, kind in _RULE_EVENTS.items() if told & effect]
    if effects & (WENT_OUT | FOULED):
        events += _exits(before, effects)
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


def _exits(before: State, effects: int) -> list[Event]:
    """From the mover on. The first to go out without a foul brings about any dethroning or gekokujo."""
    mover, players, events = int(before.turn), int(before.rules.players), []
    for seat in ((mover + step * int(before.direction)) % players for step in range(players)):
        if not effects & (FIRST_OUT << seat):
            continue
        if seat == mover and effects & FOULED:
            events.append(Event("foul", seat))
            continue
        events.append(Event("out", seat))
        if effects & DETHRONED:
            events.append(Event("dethroned", before.titles.tolist().index(0)))
        if effects & GEKOKUJO:
            events.append(Event("gekokujo", seat))
        effects &= ~DETHRONED
    return events
