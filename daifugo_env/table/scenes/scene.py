"""What the table shows at one moment.

The engine goes from a move straight to the next decision, past a cleared pile or even a new deal. A scene
follows the events between, one at a time. It is given only public facts and the events as its viewer saw
them, so no picture of it can show a hidden card.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...core.cards import Card
from ...core.moves import Move
from ...core.rules import Rules
from ...match.events import Event
from ...match.game import Game
from ...match.internal import from_this_deal
from ...match.position import Position
from ..saves.settings import Settings
from ..text.glossary import HOUSE_RULES
from ..text.language import mark, tr
from ..text.words import EXIT_NAMES, NAMES, YOU, YOU_IN_A_SENTENCE, default_name, rule_name, rules_name, tell

Cards = tuple[Card | None, ...]  # with None for each hidden one

LOG_LENGTH = 16  # events that a scene remembers
ONLOOKER = -1  # a viewer who sees no hand
# The fields that a scene copies from the `Position` attribute of the same name.
_FACTS = (
    *("round", "phase", "direction", "revolution", "jack_back", "reversed"),
    *("locked_suits", "number_locked", "bombed_ranks"),
)
# The banners of events that are not named after a house rule, by the event's kind.
_HEADLINES = EXIT_NAMES | {"stalemate": mark("Stalemate"), "name": mark("Bomb")}
# The house rule that brings each of these phases. They have no event of their own.
RULE_OF_PHASE = {"give": "seven_give", "discard": "ten_discard", "bomb": "queen_bomber"}


@dataclass(frozen=True)
class Seat:
    """Who sits in a seat, and how they stand.

    Attributes:
        name: The name that the table shows.
        level: A bot's level, in words. It is empty for a person.
        is_person: Whether a person sits here.
        is_you: Whether this is the only person, and they have no name of their own.
        badge: What its avatar shows in place of the name's initial, if anything.
        colour: The seat whose colour its avatar has, or None for its own.
        hand: Its cards, as the scene's viewer sees them.
        title: The title that it holds, if any.
        score: Its points in the match so far.
        passed: Whether it has passed in this trick.
        exit: How it left the round: "out", "foul" or "dethroned". It is None while the seat is in.
        place: Its place in this round, from 0, once it has one.
    """

    name: str
    level: str = ""
    is_person: bool = False
    is_you: bool = False
    badge: str = ""
    colour: int | None = None
    hand: Cards = ()
    title: str | None = None
    score: int = 0
    passed: bool = False
    exit: str | None = None
    place: int | None = None

    @property
    def mention(self) -> str:
        """The name as it stands inside a sentence."""
        return tr(YOU_IN_A_SENTENCE) if self.is_you else self.name


def third_persons(seats: Sequence[Seat]) -> list[str]:
    """Return the seats' names with no "You" among them, since the coach's "you" may be any seat."""
    return [default_name(index) if seat.is_you else seat.name for index, seat in enumerate(seats)]


def you() -> Seat:
    """Return the only person's seat. Its badge is translated, since あなた begins as あいこ does."""
    return Seat(tr(YOU), is_person=True, is_you=True, badge=tr("Y"))


@dataclass(frozen=True)
class Scene:
    """All that the table shows at one moment, to one viewer.

    The fields that are not described here are as in `Position`.

    Attributes:
        seats: Who sits in each seat, and how they stand.
        viewer: The seat whose hand is shown. None sees every hand, and `ONLOOKER` none.
        event: What has just happened. It is None while the table waits for a move.
        turn: The seat that the event is about or, with no event, the seat that is to move.
        overthrower: The seat that ended the round by gekokujo, if one did.
        trick: The plays of this trick, each as (seat, play). The pile is the last.
        swept: The trick that has just cleared, in the same form.
        discards: The cards that have been discarded or bombed in this trick.
        exchange: The tributes and returns that the viewer saw. They are kept until the first play.
        received: The cards that the viewer has been given since their last play.
        spent: All the cards that this round has shown to everybody.
        log: The round's latest events, each with the phase that it was in before.
        near_seat: The seat at the foot of the screen.
        by_suit: Whether the hands are sorted by suit.
        steady_order: Whether the hands keep their order under jack back.
        label: What the table is called during practice, which has no rounds and no totals.
        rules_name: The rules' name, which may be that of one of the person's own rule sets.
    """

    rules: Rules
    seats: tuple[Seat, ...]
    viewer: int | None
    event: Event | None = None
    round: int = 0
    turn: int | None = None
    phase: str = "play"
    direction: int = 1
    revolution: bool = False
    jack_back: bool = False
    reversed: bool = False
    locked_suits: tuple[str, ...] = ()
    number_locked: bool = False
    bombed_ranks: tuple[int, ...] = ()
    overthrower: int | None = None
    trick: tuple[tuple[int, Move], ...] = ()
    swept: tuple[tuple[int, Move], ...] = ()
    discards: Cards = ()
    exchange: tuple[Event, ...] = ()
    received: Cards = ()
    spent: Cards = ()
    log: tuple[tuple[Event, str], ...] = ()
    near_seat: int = 0
    by_suit: bool = False
    steady_order: bool = False
    label: str = ""
    rules_name: str = ""

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def mentions(self) -> list[str]:
        """The seats' names as they stand inside a sentence."""
        return [seat.mention for seat in self.seats]

    def badge(self, seat: int) -> str:
        """Return the letter on a seat's avatar, or two of its name where another seat has the same one."""
        initials = [each.badge or each.name[0] for each in self.seats]
        is_shared = initials.count(initials[seat]) > 1
        return self.seats[seat].name[:2] if is_shared and not self.seats[seat].badge else initials[seat]

    @property
    def unseen(self) -> Counter[int]:
        """How many cards of each rank are neither spent nor in the viewer's hand."""
        held = () if self.viewer in (None, ONLOOKER) else self.seats[self.near_seat].hand
        known = Counter(card.rank for card in self.spent + held if card)
        return Counter(card.rank for card in self.rules.deck) - known

    def lines(self, write: Callable[[object], str] = str) -> list[str]:
        """Return a sentence for each event in the log. `write` puts cards into text."""
        return [tell(event, self.mentions, phase, write) for event, phase in self.log]

    def headline(self, write: Callable[[object], str] = str) -> str:
        """Say what has just happened, or else whose turn it is. `write` puts cards into text."""
        if self.event is not None:
            if not self.log:
                return tr("The deal")
            _, phase = self.log[-1]
            return tell(self.event, self.mentions, phase, write)
        if self.turn is None:
            return tr("The match is over")
        if self.seats[self.turn].is_you:
            return tr("Your turn")
        return tr("{name}'s turn", name=self.names[self.turn])

    def hand(self, seat: int) -> list[Card | None]:
        """Return a seat's cards in the order in which they are shown."""
        low_wins = self.revolution if self.steady_order else self.reversed
        hand = by_strength(self.seats[seat].hand, low_wins)
        if self.by_suit:
            hand.sort(key=lambda card: (card.is_joker, card.suit) if card else ())
        return hand

    def arranged(self, settings: Settings) -> "Scene":
        """Return the scene with the person's own order of cards, and their own name for the rules."""
        name = self.rules_name or rules_name(self.rules, settings.rule_sets)
        return replace(self, by_suit=settings.by_suit, steady_order=settings.steady_order, rules_name=name)

    def unfold(self, events: Sequence[Event], now: Position) -> Iterator["Scene"]:
        """Yield the scene after each of a move's events, and last the scene that waits for the next move.

        `now` is the position after all of those events.
        """
        scene = self
        for index, event in enumerate(events):
            seen = event if self.viewer is None else event.seen_by(self.viewer)
            scene = replace(scene, event=seen, turn=seen.seat, swept=())
            scene = _after(scene, seen, now)
            ahead = {later.kind for later in events[index + 1 :]}
            # `now` lies beyond any clear or deal, so its facts are not yet true before one.
            if not ahead & {"clear", "round_over"}:
                scene = scene.with_facts(now)
            # A deal has an event for each seat, and only one scene.
            is_still_dealing = event.kind == "deal" and "deal" in ahead
            if not is_still_dealing:
                yield scene
        yield replace(scene, event=None, turn=now.turn)

    def with_facts(self, now: Position) -> "Scene":
        """Return the scene with a position's public facts. A scene of results is left as it is."""
        if self.event and self.event.kind in ("round_over", "match_over"):
            return self
        by_seat = zip(self.seats, now.titles, now.scores, now.passed, now.places, strict=True)
        seats = tuple(
            replace(seat, title=title, score=score, passed=passed, place=place)
            for seat, title, score, passed, place in by_seat
        )
        return replace(self, seats=seats, **{fact: getattr(now, fact) for fact in _FACTS})


def by_strength(hand: Cards, low_wins: bool) -> list[Card | None]:
    """Return a hand sorted from weak to strong, with any hidden cards first."""
    sign = -1 if low_wins else 1
    return sorted(hand, key=lambda card: (card.is_joker, sign * card.rank, card.suit) if card else ())


def seats_for(players: int, human_seat: int | None = None) -> tuple[Seat, ...]:
    """Return seats that are named by their numbers, from "Player 0". The `human_seat` is "You"."""
    return tuple(
        you() if seat == human_seat else Seat(tr("Player {number}", number=seat), badge=str(seat))
        for seat in range(players)
    )


def named_seats(players: int, own: int = 0) -> tuple[Seat, ...]:
    """Return the seats with the person at `own`, and the usual names and colours in order from there."""
    seats = []
    for seat in range(players):
        steps = (seat - own) % players
        sitter = Seat(tr(NAMES[steps])) if steps else you()
        seats.append(replace(sitter, colour=steps))
    return tuple(seats)


def scenes_of(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[Scene]:
    """Yield every scene from the first deal to the present."""
    return (scene for _, scene in numbered_scenes(game, seats, viewer))


def numbered_scenes(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[tuple[int, Scene]]:
    """Yield every scene with the number of the move that led to it. Each round counts from 0, its deal."""
    replay = game.at(0)
    near_seat = 0 if viewer is None or viewer == ONLOOKER else viewer
    latest = Scene(game.rules, seats, viewer, near_seat=near_seat)
    number = 0
    for events in _played_through(replay, game.moves):
        for scene in latest.unfold(events, replay):
            if scene.event and scene.event.kind == "deal":
                number = 0
            yield number, scene
            latest = scene
        number += 1


def scenes_of_round(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[Scene]:
    """Yield the scenes from the latest deal on. This is as quick in the thousandth round as in the first."""
    this_round = from_this_deal(game) if game.round else game
    return scenes_of(this_round, seats, viewer)


def _played_through(game: Game, moves: Sequence[Move]) -> Iterator[list[Event]]:
    """Yield the events of a game's deal, and then make these moves in it, yielding the events of each."""
    yield game.events()
    for move in moves:
        yield game.play(move)


def _after(scene: Scene, event: Event, now: Position) -> Scene:
    """Return the scene after one event."""
    if event.kind == "deal":
        assert event.seat is not None
        scene = replace(scene, turn=None, trick=(), discards=(), exchange=(), received=(), log=())
        scene = replace(scene, overthrower=None, spent=())
        return _change_seat(scene, event.seat, hand=event.cards, exit=None)
    log = (*scene.log, (event, scene.phase))
    scene = replace(scene, log=log[-LOG_LENGTH:])
    if event.kind in ("play", "discard", "bombed"):
        scene = replace(scene, spent=scene.spent + event.cards)
    if event.kind == "round_over":
        for place, seat in enumerate(event.order):
            title = scene.rules.titles[place]
            scene = _change_seat(scene, seat, place=place, title=title, score=now.scores[seat], passed=False)
    return scene if event.seat is None else _after_seat_event(scene, event, event.seat)


def _after_seat_event(scene: Scene, event: Event, seat: int) -> Scene:
    """Move an event's cards out of a seat's hand to wherever they go, and note what else the seat did."""
    scene = _change_seat(scene, seat, hand=_without(scene.seats[seat].hand, event.cards))
    if event.to is not None:
        shown = scene.viewer in (None, event.to)
        gained = event.cards if shown else (None,) * len(event.cards)
        scene = _change_seat(scene, event.to, hand=scene.seats[event.to].hand + gained)
        if event.to == scene.viewer:
            scene = replace(scene, received=scene.received + event.cards)
    match event.kind:
        case "play" if event.move is not None:
            received = () if seat == scene.viewer else scene.received
            return replace(scene, trick=(*scene.trick, (seat, event.move)), exchange=(), received=received)
        case "pass" if scene.phase == "play":
            return _change_seat(scene, seat, passed=True)
        case "tribute" | "return" if all(event.cards):  # The viewer saw these cards.
            return replace(scene, exchange=(*scene.exchange, event))
        case "discard" | "bombed":
            return replace(scene, discards=scene.discards + event.cards)
        case "gekokujo":
            return replace(scene, overthrower=seat)
        case "clear":
            return replace(scene, trick=(), swept=scene.trick, discards=())
        case "out" | "foul" | "dethroned":
            return _change_seat(scene, seat, hand=(), exit=event.kind)
    return scene


def _change_seat(scene: Scene, seat: int, **changes: Any) -> Scene:
    seats = list(scene.seats)
    seats[seat] = replace(seats[seat], **changes)
    return replace(scene, seats=tuple(seats))


def _without(hand: Cards, cards: Iterable[Card | None]) -> Cards:
    """Return a hand less these cards. For a card that it does not show, it loses a hidden one."""
    rest = list(hand)
    for card in cards:
        rest.remove(card if card in rest else None)
    return tuple(rest)


def banner(scene: Scene) -> tuple[str, str] | None:
    """Return a headline and a line beneath it, if what has just happened deserves them."""
    event = scene.event
    if event is None:
        return None
    if event.kind in _HEADLINES:
        return tr("{name}!", name=tr(_HEADLINES[event.kind])), tell(event, scene.mentions)
    if event.kind == "suit_lock" and scene.rules.partial_lock:
        headline = tr("{name}!", name=rule_name(HOUSE_RULES["suit_lock"]))
        return headline, tr("Each play must hold the locked suits")
    # Most house rules have an event of their own name. The others show in the phase that a play brings.
    field = RULE_OF_PHASE.get(scene.phase, "") if event.kind == "play" else event.kind
    rule = HOUSE_RULES.get(field)
    if not rule or not rule.banner:
        return None
    return tr("{name}!", name=rule_name(rule)), tr(rule.banner)
