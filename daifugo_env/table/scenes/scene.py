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

LOG_LENGTH = 16
ONLOOKER = -1  # a viewer who sees no hand
_FACTS = (
    *("round", "phase", "direction", "revolution", "jack_back", "reversed"),
    *("locked_suits", "number_locked", "bombed_ranks"),
)
Cards = tuple[Card | None, ...]  # None for each hidden one
_HEADLINES = EXIT_NAMES | {"stalemate": mark("Stalemate"), "name": mark("Bomb")}
# These have no event of their own.
RULE_OF_PHASE = {"give": "seven_give", "discard": "ten_discard", "bomb": "queen_bomber"}


@dataclass(frozen=True)
class Seat:
    name: str
    level: str = ""
    is_person: bool = False
    is_you: bool = False  # the only person, with no name of their own
    badge: str = ""  # for its avatar, in place of the name's initial
    colour: int | None = None  # of its avatar: that of this seat, in place of its own
    hand: Cards = ()
    title: str | None = None
    score: int = 0
    passed: bool = False
    exit: str | None = None  # "out", "foul" or "dethroned"
    place: int | None = None  # in this round, from 0

    @property
    def mention(self) -> str:
        """The name as it stands inside a sentence."""
        return tr(YOU_IN_A_SENTENCE) if self.is_you else self.name


def third_persons(seats: Sequence[Seat]) -> list[str]:
    """Their names for the coach, whose "you" may be any seat."""
    return [default_name(index) if seat.is_you else seat.name for index, seat in enumerate(seats)]


def you() -> Seat:
    """Return the only person's seat. Its badge is translated, since あなた begins as あいこ does."""
    return Seat(tr(YOU), is_person=True, is_you=True, badge=tr("Y"))


@dataclass(frozen=True)
class Scene:
    rules: Rules
    seats: tuple[Seat, ...]
    viewer: int | None  # None sees every hand
    event: Event | None = None  # what has just happened; None while the table waits for a move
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
    overthrower: int | None = None  # who ended the round by gekokujo
    trick: tuple[tuple[int, Move], ...] = ()  # (seat, play), the pile last
    swept: tuple[tuple[int, Move], ...] = ()  # the trick that has just cleared
    discards: Cards = ()  # and bombed cards, in this trick
    exchange: tuple[Event, ...] = ()  # the tribute and returns seen, until the first play
    received: Cards = ()  # by the viewer, since their last play
    spent: Cards = ()  # all that this round has shown to everybody
    log: tuple[tuple[Event, str], ...] = ()  # each with the phase before it
    near_seat: int = 0  # at the foot of the screen
    by_suit: bool = False
    steady_order: bool = False  # jack back does not turn the hands over
    label: str = ""  # of practice, which has no rounds and no totals
    rules_name: str = ""  # with the person's own rule sets in mind

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self.seats]

    @property
    def mentions(self) -> list[str]:
        return [seat.mention for seat in self.seats]

    def badge(self, seat: int) -> str:
        """Return the letter on a seat's avatar, or two of its name where another seat has the same one."""
        initials = [each.badge or each.name[0] for each in self.seats]
        is_shared = initials.count(initials[seat]) > 1
        return self.seats[seat].name[:2] if is_shared and not self.seats[seat].badge else initials[seat]

    @property
    def unseen(self) -> Counter[int]:
        """By rank, the cards that are neither spent nor in the viewer's hand."""
        held = () if self.viewer in (None, ONLOOKER) else self.seats[self.near_seat].hand
        known = Counter(card.rank for card in self.spent + held if card)
        return Counter(card.rank for card in self.rules.deck) - known

    def lines(self, write: Callable[[object], str] = str) -> list[str]:
        return [tell(event, self.mentions, phase, write) for event, phase in self.log]

    def headline(self, write: Callable[[object], str] = str) -> str:
        if self.event is not None:
            return tell(self.event, self.mentions, self.log[-1][1], write) if self.log else tr("The deal")
        if self.turn is None:
            return tr("The match is over")
        return (
            tr("Your turn")
            if self.seats[self.turn].is_you
            else tr("{name}'s turn", name=self.names[self.turn])
        )

    def hand(self, seat: int) -> list[Card | None]:
        hand = by_strength(self.seats[seat].hand, self.revolution if self.steady_order else self.reversed)
        return (
            sorted(hand, key=lambda card: (card.is_joker, card.suit) if card else ())
            if self.by_suit
            else hand
        )

    def arranged(self, settings: Settings) -> "Scene":
        name = self.rules_name or rules_name(self.rules, settings.rule_sets)
        return replace(self, by_suit=settings.by_suit, steady_order=settings.steady_order, rules_name=name)

    def unfold(self, events: Sequence[Event], now: Position) -> Iterator["Scene"]:
        """The scene after each of a move's events, and last the scene that waits for the next move."""
        scene = self
        for index, event in enumerate(events):
            seen = event if self.viewer is None else event.seen_by(self.viewer)
            scene = _after(replace(scene, event=seen, turn=seen.seat, swept=()), seen, now)
            ahead = {later.kind for later in events[index + 1 :]}
            # `now` lies beyond any clear or deal, so its facts are not yet true before one.
            if not ahead & {"clear", "round_over"}:
                scene = scene.with_facts(now)
            if not (event.kind == "deal" and "deal" in ahead):
                yield scene
        yield replace(scene, event=None, turn=now.turn)

    def with_facts(self, now: Position) -> "Scene":
        if self.event and self.event.kind in ("round_over", "match_over"):
            return self
        seats = tuple(
            replace(seat, title=title, score=score, passed=passed, place=place)
            for seat, title, score, passed, place in zip(
                self.seats, now.titles, now.scores, now.passed, now.places, strict=True
            )
        )
        return replace(self, seats=seats, **{fact: getattr(now, fact) for fact in _FACTS})


def by_strength(hand: Cards, low_wins: bool) -> list[Card | None]:
    """From weak to strong."""
    sign = -1 if low_wins else 1
    return sorted(hand, key=lambda card: (card.is_joker, sign * card.rank, card.suit) if card else ())


def seats_for(players: int, human_seat: int | None = None) -> tuple[Seat, ...]:
    return tuple(
        you() if seat == human_seat else Seat(tr("Player {number}", number=seat), badge=str(seat))
        for seat in range(players)
    )


def named_seats(players: int, own: int = 0) -> tuple[Seat, ...]:
    """The person, and the usual names and colours round the table from there."""
    steps = [(seat - own) % players for seat in range(players)]
    return tuple(replace(Seat(tr(NAMES[step])) if step else you(), colour=step) for step in steps)


def scenes_of(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[Scene]:
    """Every scene from the first deal to the present."""
    return (scene for _, scene in numbered_scenes(game, seats, viewer))


def numbered_scenes(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[tuple[int, Scene]]:
    """Each with the number of the move that led to it. Each round's first move is 1."""
    replay, number = game.at(0), 0
    scene, events = Scene(game.rules, seats, viewer, near_seat=max(viewer or 0, 0)), replay.events()
    for move in [*game.moves, None]:
        for scene in scene.unfold(events, replay):  # noqa: B020 - each move starts from the last scene
            number = 0 if scene.event and scene.event.kind == "deal" else number
            yield number, scene
        if move is not None:
            events, number = replay.play(move), number + 1


def scenes_of_round(game: Game, seats: tuple[Seat, ...], viewer: int | None) -> Iterator[Scene]:
    """From the latest deal on, which is as quick in the thousandth round as in the first."""
    return scenes_of(from_this_deal(game) if game.round else game, seats, viewer)


def _after(scene: Scene, event: Event, now: Position) -> Scene:
    if event.kind == "deal":
        assert event.seat is not None
        scene = replace(scene, turn=None, trick=(), discards=(), exchange=(), received=(), log=())
        scene = replace(scene, overthrower=None, spent=())
        return _change_seat(scene, event.seat, hand=event.cards, exit=None)
    scene = replace(scene, log=(*scene.log, (event, scene.phase))[-LOG_LENGTH:])
    if event.kind in ("play", "discard", "bombed"):
        scene = replace(scene, spent=scene.spent + event.cards)
    if event.kind == "round_over":
        for place, seat in enumerate(event.order):
            title = scene.rules.titles[place]
            scene = _change_seat(scene, seat, place=place, title=title, score=now.scores[seat], passed=False)
    return scene if event.seat is None else _after_seat_event(scene, event, event.seat)


def _after_seat_event(scene: Scene, event: Event, seat: int) -> Scene:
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
        case "tribute" | "return" if all(event.cards):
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
    rest = list(hand)
    for card in cards:
        rest.remove(card if card in rest else None)
    return tuple(rest)


def banner(scene: Scene) -> tuple[str, str] | None:
    """A headline and a line beneath it, if what has just happened deserves them."""
    event = scene.event
    if event is None:
        return None
    if event.kind in _HEADLINES:
        return tr("{name}!", name=tr(_HEADLINES[event.kind])), tell(event, scene.mentions)
    if event.kind == "suit_lock" and scene.rules.partial_lock:
        headline = tr("{name}!", name=rule_name(HOUSE_RULES["suit_lock"]))
        return headline, tr("Each play must hold the locked suits")
    rule = HOUSE_RULES.get(RULE_OF_PHASE.get(scene.phase, "") if event.kind == "play" else event.kind)
    return (tr("{name}!", name=rule_name(rule)), tr(rule.banner)) if rule and rule.banner else None
