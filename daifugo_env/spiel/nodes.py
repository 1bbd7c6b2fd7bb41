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
    may_be_blind: int  # the cards that may be left undealt, as a bit for each


@lru_cache(maxsize=1024)
def starts(rules: Rules, previous: tuple[int, ...]) -> dict[int, Start]:
    """Return the `Start` of each seat that can start a round.

    The engine draws that seat from its seed, so this tries seeds until each has come up.

    Args:
        rules: The rules of the match.
        previous: The last round's finishing order, which leaves one seat. It is empty before the first round.
    """
    state = fields_of(blank_row(rules))
    found: dict[int, Start] = {}
    state.titles[list(previous)] = range(len(previous))
    for seed in count():
        state.seed = seed
        seat = int(starting_seat(state))
        if seat not in found:
            shuffle_out(state)
            sizes = tuple(map(count_cards, state.hands[: rules.players].tolist()))
            found[seat] = Start(seed, sizes, int(may_be_blind(state)))
        if previous or len(found) == rules.players:
            break
    return dict(sorted(found.items()))


@dataclass(frozen=True, eq=False)
class Node:
    """A point in a match: a random draw, a player's turn, or the end."""

    rules: Rules
    orders: Orders  # of the rounds before this one
    earlier: tuple["Play", ...]  # the ends of those that were played in this tree

    def __deepcopy__(self, memo: object) -> Self:
        return self  # since it never changes

    @property
    def previous(self) -> tuple[int, ...]:
        """The last round's finishing order, which is empty in the first round."""
        return self.orders[-1] if self.orders else ()

    @property
    def starts(self) -> dict[int, Start]:
        """The `Start` of each seat that can start this round."""
        return starts(self.rules, self.previous)

    def chances(self) -> Chances:
        """Return each outcome with its probability. There are none unless this is a chance node."""
        return []

    def after(self, action: int) -> "Node":
        """Return the node that this action or outcome leads to."""
        raise NotImplementedError

    def describe(self, outcome: int) -> str:
        """Return an outcome of this chance node in words."""
        return f"Outcome {outcome}"

    def progress(self) -> str:
        """Return, in words, what has been drawn but shows in no event."""
        return ""


def new_round(rules: Rules, orders: Orders = (), earlier: tuple["Play", ...] = ()) -> Node:
    """Return a round's first node. Only the first round draws its starting seat."""
    draw = StartDraw(rules, orders, earlier)
    if not orders:
        return draw
    (starter,) = draw.starts
    return draw.after(starter)


def _evenly(outcomes: int) -> Chances:
    return [(outcome, 1 / outcomes) for outcome in range(outcomes)]


class StartDraw(Node):
    """The draw of the seat that starts the first round."""

    def chances(self) -> Chances:
        """Return every seat, all equally likely."""
        return _evenly(self.rules.players)

    def after(self, action: int) -> Node:
        """Return the start of the deal, with this seat as the starter."""
        return Dealing(self.rules, self.orders, self.earlier, action, ())

    def describe(self, outcome: int) -> str:
        """Say who starts."""
        return f"Player {outcome} starts"


@dataclass(frozen=True, eq=False)
class Dealing(Node):
    """The draw of who gets the deck's next card."""

    starter: int
    holders: tuple[int, ...]  # of the deck's cards so far: a seat, or `rules.players` for the blind

    @property
    def start(self) -> Start:
        """What the engine makes of this deal's starting seat."""
        return self.starts[self.starter]

    def progress(self) -> str:
        """Say who starts, and who has got each card so far."""
        return f"Player {self.starter} starts; dealt to {''.join(map(str, self.holders))}"

    def chances(self) -> Chances:
        """Return who may get the next card. A seat's chance is in proportion to the room in its hand."""
        to_the_blind = self._chance_of_the_blind()
        room = [size - self.holders.count(seat) for seat, size in enumerate(self.start.sizes)]
        chances = [(1 - to_the_blind) * free / sum(room) if free else 0 for free in room]
        chances.append(to_the_blind)
        return [(holder, chance) for holder, chance in enumerate(chances) if chance]

    def _chance_of_the_blind(self) -> float:
        undealt = self.rules.deck[len(self.holders) :]
        eligible = [bool(card.bit & self.start.may_be_blind) for card in undealt]
        if not eligible[0]:
            return 0
        blind = self.rules.players
        return (self.rules.blind - self.holders.count(blind)) / sum(eligible)

    def after(self, action: int) -> Node:
        """Give the next card to this holder. After the last card, the round's play begins."""
        holders = (*self.holders, action)
        if len(holders) < len(self.rules.deck):
            return replace(self, holders=holders)
        return self._first_turn(holders)

    def _first_turn(self, holders: tuple[int, ...]) -> "Play":
        """Hand the finished deal to the engine."""
        row = blank_row(self.rules)
        state = fields_of(row)
        for card, holder in zip(self.rules.deck, holders, strict=True):
            if holder < self.rules.players:
                state.dealt[holder] += card.bit
            else:
                state.blind += card.bit
        state.titles[list(self.previous)] = range(len(self.previous))
        state.seed = self.start.seed
        state.leader = NOBODY
        state.exchanged = bool(self.previous)
        game = game_from(self.rules, row, (), self.orders)
        state = fields_of(state_row(game))
        state.final_round = state.round_index  # The next deal is this tree's to draw.
        return Play(self.rules, self.orders, self.earlier, game, tuple(opening_events(state)), self.starter)

    def describe(self, outcome: int) -> str:
        """Say who gets which card."""
        holder = "the blind" if outcome == self.rules.players else f"Player {outcome}"
        return f"{self.rules.deck[len(self.holders)]} to {holder}"


@dataclass(frozen=True, eq=False)
class Play(Node):
    """A player's turn, or the end of the match."""

    game: Game  # It holds this round alone.
    events: tuple[Event, ...]  # of this round
    starter: int

    def progress(self) -> str:
        """Say who started each round."""
        return "Starting seats: " + " ".join(str(each.starter) for each in (*self.earlier, self))

    def after(self, action: int) -> Node:
        """Return the node after this move."""
        game = self.game.copy()
        events, effects = play_with_effects(game, action)
        if effects & STALEMATE:
            return StalemateDraw(self.rules, self.orders, self.earlier, self, action)
        return self.leading_to(game, events)

    def leading_to(self, game: Game, events: list[Event]) -> Node:
        """Return the node for a game that a move has led to: the next turn, the next round, or the end."""
        if game.turn is not None:
            return replace(self, game=game, events=(*self.events, *events))
        end = replace(self, game=game, events=(*self.events, *events[:-1]))  # without "match_over"
        if len(self.orders) + 1 == self.rules.rounds:
            return end
        return new_round(self.rules, (*self.orders, tuple(game.orders[-1])), (*self.earlier, end))


@dataclass(frozen=True, eq=False)
class StalemateDraw(Node):
    """The draw that orders those who were still in when a round of UECda's stopped in a stalemate."""

    before: Play
    last_pass: int

    @cached_property
    def outcomes(self) -> list[tuple[int, ...]]:
        """Every order of the seats that were still in. An outcome is an index into this list."""
        still_in = [seat for seat, is_in in enumerate(self.before.game.in_round) if is_in]
        return list(permutations(still_in))

    def chances(self) -> Chances:
        """Return every order, all equally likely."""
        return _evenly(len(self.outcomes))

    def after(self, action: int) -> Node:
        """Return the node after the round has ended in this order.

        The engine makes this draw from its seed, so this tries seeds until it draws that order.
        """
        wanted = self.outcomes[action]
        seeds = count()
        while True:
            game = self.before.game.copy()
            fields_of(state_row(game)).seed = next(seeds)
            events = game.play(self.last_pass)
            if tuple(game.orders[-1][-len(wanted) :]) == wanted:
                return self.before.leading_to(game, events)

    def progress(self) -> str:
        """Say who started each round, and that this one is at a stalemate."""
        return f"{self.before.progress()}\nStalemate"

    def describe(self, outcome: int) -> str:
        """Say which order is drawn."""
        return f"The draw orders players {', '.join(map(str, self.outcomes[outcome]))}"


def rounds_of(node: Node) -> tuple[Play, ...]:
    """Return the latest turn of each round that has been dealt."""
    current = node.before if isinstance(node, StalemateDraw) else node
    return (*node.earlier, current) if isinstance(current, Play) else node.earlier


def imagined_round(node: Node, view: View, rng: random.Random) -> list[int]:
    """Return the outcomes and actions of a round that fits a view, from the node that opens that round."""
    game = view.sample_game(rng.getrandbits(48))
    opening = game.at(0)
    seat = _starting_seat(node, opening, rng)
    deal = [seat, *_holders(opening)] if isinstance(node, StartDraw) else _holders(opening)
    return deal + [move.action for move in game.moves]


def _starting_seat(node: Node, opening: Game, rng: random.Random) -> int:
    """Return a starting seat that gives this opening. Where the 3 of diamonds leads, several may fit."""
    state = fields_of(state_row(opening).copy())
    sizes = tuple(state.dealt_sizes[: node.rules.players])
    previous = node.previous or None
    seats = []
    for seat, start in node.starts.items():
        state.seed = start.seed
        if start.sizes == sizes and usual_leader(state) == state.leader:
            seats.append(seat)
    if not seats or opening.previous != previous or state.exchanged != bool(previous):
        raise ValueError(
            "this round did not begin as the rules begin one, so OpenSpiel's game has no such state"
        )
    return rng.choice(seats)


def _holders(opening: Game) -> list[int]:
    """Return who was dealt each card, in the deck's order. The blind counts as a seat after the last."""
    dealt = [event.cards for event in opening.events() if event.kind == "deal"]
    held: list[tuple[Card | None, int]] = [
        (card, holder) for holder, cards in enumerate([*dealt, opening.blind]) for card in cards
    ]
    return [holder for _, holder in sorted(held)]
