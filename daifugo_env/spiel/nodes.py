"""A match as a tree in which each random draw is a node of its own. The engine plays the rounds.

A round opens with the starting seat, if titles do not name it. Then each card of the deck in turn goes to a
seat or to the blind, so that a deal has one path, not one for each order of its cards. Nodes never change.
"""

import random
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, permutations
from typing import NamedTuple, Self

from ..core.cards import Card
from ..core.rules import Rules
from ..engine.bits import count_cards
from ..engine.deal import may_be_blind, shuffle_out, starting_seat, usual_leader
from ..engine.effects import STALEMATE
from ..engine.state import NOBODY, blank_row, fields_of
from ..match.events import Event, opening_events
from ..match.game import Game
from ..match.internal import game_from, play_with_effects, state_row
from ..match.view import View

Orders = tuple[tuple[int, ...], ...]
Chances = list[tuple[int, float]]


class Start(NamedTuple):
    """What the engine makes of a starting seat."""

    seed: int  # that draws this seat
    sizes: tuple[int, ...]  # of the hands
    may_be_blind: int


@lru_cache(maxsize=1024)
def starts(rules: Rules, previous: tuple[int, ...]) -> dict[int, Start]:
    """For each seat that can start after this finishing order, which is empty before the first round."""
    state, found = fields_of(blank_row(rules)), dict[int, Start]()
    state.titles[list(previous)] = range(len(previous))
    for seed in count():
        state.seed = seed
        if (seat := int(starting_seat(state))) not in found:
            shuffle_out(state)
            sizes = tuple(map(count_cards, state.hands[: rules.players].tolist()))
            found[seat] = Start(seed, sizes, int(may_be_blind(state)))
        if previous or len(found) == rules.players:
            break
    return dict(sorted(found.items()))


@dataclass(frozen=True, eq=False)
class Node:
    rules: Rules
    orders: Orders  # of the rounds before this one
    earlier: tuple["Play", ...]  # the ends of those that were played in this tree

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def previous(self) -> tuple[int, ...]:
        return self.orders[-1] if self.orders else ()

    @property
    def starts(self) -> dict[int, Start]:
        return starts(self.rules, self.previous)

    def chances(self) -> Chances:
        """Empty unless this is a chance node."""
        return []

    def after(self, action: int) -> "Node":
        raise NotImplementedError

    def describe(self, outcome: int) -> str:
        return f"Outcome {outcome}"

    def progress(self) -> str:
        """What has been drawn, but shows in no event."""
        return ""


def new_round(rules: Rules, orders: Orders = (), earlier: tuple["Play", ...] = ()) -> Node:
    draw = StartDraw(rules, orders, earlier)
    return draw.after(*draw.starts) if orders else draw


def _evenly(outcomes: int) -> Chances:
    return [(outcome, 1 / outcomes) for outcome in range(outcomes)]


class StartDraw(Node):
    def chances(self) -> Chances:
        return _evenly(self.rules.players)

    def after(self, action: int) -> Node:
        return Dealing(self.rules, self.orders, self.earlier, action, ())

    def describe(self, outcome: int) -> str:
        return f"Player {outcome} starts"


@dataclass(frozen=True, eq=False)
class Dealing(Node):
    starter: int
    holders: tuple[int, ...]  # of the deck's cards so far: a seat, or `rules.players` for the blind

    @property
    def start(self) -> Start:
        return self.starts[self.starter]

    def progress(self) -> str:
        return f"Player {self.starter} starts; dealt to {''.join(map(str, self.holders))}"

    def chances(self) -> Chances:
        rest, blind = self.rules.deck[len(self.holders) :], self.rules.players
        room = [size - self.holders.count(seat) for seat, size in enumerate(self.start.sizes)]
        eligible = [bool(card.bit & self.start.may_be_blind) for card in rest]
        unseen = (self.rules.blind - self.holders.count(blind)) / sum(eligible) if eligible[0] else 0
        chances = [(1 - unseen) * free / sum(room) if free else 0 for free in room] + [unseen]
        return [(holder, chance) for holder, chance in enumerate(chances) if chance]

    def after(self, action: int) -> Node:
        holders, deck = (*self.holders, action), self.rules.deck
        if len(holders) < len(deck):
            return replace(self, holders=holders)
        state = fields_of(row := blank_row(self.rules))
        for card, holder in zip(deck, holders, strict=True):
            if holder < self.rules.players:
                state.dealt[holder] += card.bit
            else:
                state.blind += card.bit
        state.titles[list(self.previous)] = range(len(self.previous))
        state.seed, state.leader, state.exchanged = self.start.seed, NOBODY, bool(self.previous)
        game = game_from(self.rules, row, (), self.orders)
        state = fields_of(state_row(game))
        state.final_round = state.round_index  # The next deal is this tree's to draw.
        return Play(self.rules, self.orders, self.earlier, game, tuple(opening_events(state)), self.starter)

    def describe(self, outcome: int) -> str:
        holder = "the blind" if outcome == self.rules.players else f"Player {outcome}"
        return f"{self.rules.deck[len(self.holders)]} to {holder}"


@dataclass(frozen=True, eq=False)
class Play(Node):
    """A player's turn, or the end of the match."""

    game: Game  # It holds this round alone.
    events: tuple[Event, ...]  # of this round
    starter: int

    def progress(self) -> str:
        return "Starting seats: " + " ".join(str(each.starter) for each in (*self.earlier, self))

    def after(self, action: int) -> Node:
        game = self.game.copy()
        events, effects = play_with_effects(game, action)
        if effects & STALEMATE:
            return StalemateDraw(self.rules, self.orders, self.earlier, self, action)
        return self.leading_to(game, events)

    def leading_to(self, game: Game, events: list[Event]) -> Node:
        if game.turn is not None:
            return replace(self, game=game, events=(*self.events, *events))
        end = replace(self, game=game, events=(*self.events, *events[:-1]))  # without "match_over"
        if len(self.orders) + 1 == self.rules.rounds:
            return end
        return new_round(self.rules, (*self.orders, tuple(game.orders[-1])), (*self.earlier, end))


@dataclass(frozen=True, eq=False)
class StalemateDraw(Node):
    """The order of those who were still in when UECda's round stopped."""

    before: Play
    last_pass: int

    @cached_property
    def outcomes(self) -> list[tuple[int, ...]]:
        return list(permutations(seat for seat, is_in in enumerate(self.before.game.in_round) if is_in))

    def chances(self) -> Chances:
        return _evenly(len(self.outcomes))

    def after(self, action: int) -> Node:
        """The engine makes this draw from its seed, so try seeds until it draws this outcome."""
        wanted, seeds = self.outcomes[action], count()
        while True:
            game = self.before.game.copy()
            fields_of(state_row(game)).seed = next(seeds)
            events = game.play(self.last_pass)
            if tuple(game.orders[-1][-len(wanted) :]) == wanted:
                return self.before.leading_to(game, events)

    def progress(self) -> str:
        return f"{self.before.progress()}\nStalemate"

    def describe(self, outcome: int) -> str:
        return f"The draw orders players {', '.join(map(str, self.outcomes[outcome]))}"


def rounds_of(node: Node) -> tuple[Play, ...]:
    """Each round that has been dealt, as it stands."""
    current = node.before if isinstance(node, StalemateDraw) else node
    return (*node.earlier, current) if isinstance(current, Play) else node.earlier


def imagined_round(node: Node, view: View, rng: random.Random) -> list[int]:
    """Return the outcomes and actions from this node, which opens the view's round."""
    game = view.sample_game(rng.getrandbits(48))
    opening = game.at(0)
    seat = _starting_seat(node, opening, rng)
    deal = [seat, *_holders(opening)] if isinstance(node, StartDraw) else _holders(opening)
    return deal + [move.action for move in game.moves]


def _starting_seat(node: Node, opening: Game, rng: random.Random) -> int:
    """Where the 3 of diamonds leads, several may fit."""
    state, seats = fields_of(state_row(opening).copy()), []
    sizes, previous = tuple(state.dealt_sizes[: node.rules.players]), node.previous or None
    for seat, start in node.starts.items():
        state.seed = start.seed
        if (start.sizes, usual_leader(state)) == (sizes, state.leader):
            seats.append(seat)
    if not seats or opening.previous != previous or state.exchanged != bool(previous):
        raise ValueError(
            "this round did not begin as the rules begin one, so OpenSpiel's game has no such state"
        )
    return rng.choice(seats)


def _holders(opening: Game) -> list[int]:
    dealt = [event.cards for event in opening.events() if event.kind == "deal"]
    held: list[tuple[Card | None, int]] = [
        (card, holder) for holder, cards in enumerate([*dealt, opening.blind]) for card in cards
    ]
    return [holder for _, holder in sorted(held)]
