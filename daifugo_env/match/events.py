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
    """One thing that happened in a game, such as a play, a revolution or the end of a round.

    An event from a `Game` may name hidden cards. Show a player `event.seen_by(seat)`.

    Attributes:
        kind: One of "deal", "tribute", "return", "play", "pass", "give", "discard", "name", "bombed",
            "out", "foul", "dethroned", "clear", "stalemate", "round_over" and "match_over". A rule that
            fires has the name of its field in `Rules`, such as "eight_cut".
        seat: Who did it, or to whom it happened. For "clear", the next leader.
        move: The move, if the event is one.
        cards: The cards that were dealt, played, handed over or lost, with None for each hidden one.
        to: Who got the cards, if they went from one seat to another.
        order: For "round_over", the seats from first to last.
    """

    kind: str
    seat: int | None = None
    move: Move | None = None
    cards: tuple[Card | None, ...] = ()
    to: int | None = None
    order: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> "Event":
        """Return the event as one seat sees it.

        Args:
            seat: The seat that looks on, or None for a spectator.

        Returns:
            The event itself, unless it is a deal, tribute, return or gift in which that seat has no part.
            Then a copy with no move, and with None for each card.
        """
        if self.kind not in _PRIVATE or (seat is not None and seat in (self.seat, self.to)):
            return self
        return replace(self, move=None, cards=(None,) * len(self.cards))

    def describe(self, names: Sequence[str] = _NAMES) -> str:
        """Return the event as a line of English.

        Args:
            names: The players' names, by seat. The default is "Player 0", "Player 1" and so on.

        Returns:
            Text such as "Player 1 played 6H". Hidden cards are only counted.
        """
        cards = write_cards(card for card in self.cards if card)
        if not cards:
            cards = "a card" if len(self.cards) == 1 else f"{len(self.cards)} cards"
        rank = self.move.rank if self.move else None
        return EVENT_TEXTS[self.kind].format(
            seat="" if self.seat is None else names[self.seat],
            to="" if self.to is None else names[self.to],
            move=self.move,
            rank=rank_name(rank) if rank else rank,
            cards=cards,
            order=", ".join(names[seat] for seat in self.order),
        )

    def __str__(self) -> str:
        return self.describe()


def finishing_order(titles: Sequence[int]) -> tuple[int, ...]:
    """Return the seats from first to last, given each seat's place."""
    return tuple(sorted(range(len(titles)), key=titles.__getitem__))


def opening_events(state: State) -> list[Event]:
    """Return the deal and the tribute of a round that has just begun."""
    players = int(state.rules.players)
    events = [Event("deal", seat, cards=from_bits(int(state.dealt[seat]))) for seat in range(players)]
    order = finishing_order(state.titles[:players].tolist())
    for receiver, payer in zip(order, reversed(order), strict=True):
        if state.tributes[payer]:
            events.append(Event("tribute", payer, cards=from_bits(int(state.tributes[payer])), to=receiver))
    return events


def move_events(before: State, move: Move, effects: int, after: State) -> list[Event]:
    """Return the events of one move, given its effects and the states before and after it."""
    seat = int(before.turn)
    phase = int(before.phase)
    receiver = int(before.receiver)
    if move.action == PASS:
        events = [Event("pass", seat, move)]
    else:
        kind = {EXCHANGE: "return", BOMB: "name"}.get(phase, PHASE_NAMES[phase])
        events = [Event(kind, seat, move, move.cards, None if receiver == NOBODY else receiver)]
    players = int(before.rules.players)
    if move.kind == "name":
        for step in range(players):
            other = seat_after(seat, step, players)
            cards = from_bits(int(cards_spent(before.hands[other], move.action)))
            if cards:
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
        order = finishing_order(after.results[: after.rules.players].tolist())
        events.append(Event("round_over", order=order))
        if effects & MATCH_OVER:
            events.append(Event("match_over"))
        else:
            events += opening_events(after)
    return events


def _exits(before: State, effects: int) -> list[Event]:
    """Return the events of the players who went out, from the mover on.

    The first to go out without a foul brings about any dethroning or gekokujo.
    """
    mover = int(before.turn)
    players = int(before.rules.players)
    events = []
    for step in range(players):
        seat = (mover + step * int(before.direction)) % players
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
