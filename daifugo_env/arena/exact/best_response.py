"""Exact exploitability: what the best response to a bot wins, in a game that is small enough to solve.

The tree is walked a move at a time, for all deals at once. On the way down, the bot is asked at each of
its information states that it can reach. On the way up, the responder takes the best move at each of its own.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..._support.arrays import Ints
from ..._support.seeds import as_seed, derive_seed
from ...batch.games import Games
from ...batch.loop import first_illegal
from ...batch.step import Step, Stepper
from ...core.actions import ALL_ACTIONS
from ...core.rules import Rules, as_rules
from ...encoding.decisions import Decisions
from ...engine.rewards import place_reward
from ...engine.state import FIELDS, NOBODY
from ...match.internal import game_from
from ...runners.contract import FAULTS, BotFailure, SeatedBot, first_episode
from ...runners.copies import global_generators_seeded
from ...runners.seating import Entrant, Player
from .tree import Positions, all_deals

Doubles = NDArray[np.float64]

# Of the orders in which the dealt cards can be drawn; `mini` has 665,280. No deck within it reaches the
# Queens, so there is no bomb, and all that a player learns of the other's hand comes from the moves.
LARGEST_GAME = 1_000_000


def exploitability(bot: Player, rules: Rules | str = "mini", *, seed: int | None = 0) -> float:
    """The mean reward of a best response to the bot, over both seats and both leaders. 0 is unbeatable.

    A bot with `probabilities(decisions)` is taken at its word. Any other must be deterministic: two copies,
    seeded from `seed`, are asked in each information state, and it is refused if their moves differ.
    """
    rules = as_rules(rules)
    if cause := why_unsolvable(rules):
        raise ValueError(cause)
    seed = as_seed(seed)
    with global_generators_seeded(seed):
        strategy = Strategy(bot, rules, seed)
        deals = [all_deals(rules, start) for start in range(2)]
        return sum(best_response(strategy, each, seat) for each in deals for seat in range(2)) / 4


def why_unsolvable(rules: Rules) -> str | None:
    if (rules.players, rules.rounds) != (2, 1):
        return (
            'exact exploitability needs players=2 and rounds=1, as in "mini", '
            f"not players={rules.players} and rounds={rules.rounds}"
        )
    deck = len(rules.deck)
    if (size := math.perm(deck, deck - rules.blind)) > LARGEST_GAME:
        return (
            f"this game is too large to solve: {deck - rules.blind} of {deck} cards can be drawn in "
            f"{size:.3g} orders, and the limit is {LARGEST_GAME:,}; use fewer ranks or more blind cards"
        )
    return None


class Strategy:
    """A bot's chance of making each legal move."""

    def __init__(self, player: Player, rules: Rules, seed: int) -> None:
        entrant = Entrant(player)
        self.name = entrant.name
        self.copies = [entrant.spawn(derive_seed(seed, copy), [rules]) for copy in range(2)]
        self.mixed = hasattr(self.copies[0].bot, "probabilities")
        if self.mixed:
            self.copies[0].read_inputs()
        self.stepper = Stepper([rules], history=self.copies[0].history)

    def chances(self, positions: Positions) -> Doubles:
        """For each position's legal moves, one position after another."""
        ask = self._stated if self.mixed else self._chosen
        return np.concatenate([[], *(ask(games, step) for games, step in positions.batches(self.stepper))])

    def _stated(self, games: Games, step: Step) -> Doubles:
        seated = self.copies[0]
        try:
            chances = np.asarray(seated.bot.probabilities(seated.shown(*_apart(step))), np.float64)
        except FAULTS as error:
            raise BotFailure(self.name, error) from error
        if chances.shape != step.legal.shape:
            raise ValueError(
                f"{self.name} must give {len(step.legal)} probabilities, one for each entry of "
                f"decisions.legal, not an array of shape {chances.shape}"
            )
        totals = np.bincount(step.owners, chances)
        if (chances < 0).any() or not np.allclose(totals, 1, atol=1e-3):
            raise ValueError(f"{self.name} must give probabilities from 0 up that sum to 1 in each position")
        return chances / totals[step.owners]

    def _chosen(self, games: Games, step: Step) -> Doubles:
        first, second = (self._moves(seated, games, step) for seated in self.copies)
        if (first != second).any():
            raise ValueError(
                f"{self.name} made two different moves in one position, so its strategy is not known: "
                "give it a method probabilities(decisions), with the chance of each legal move"
            )
        return (step.legal == first[step.owners]).astype(np.float64)

    def _moves(self, seated: SeatedBot, games: Games, step: Step) -> Ints:
        if seated.by_act and not seated.batched:
            positions = zip(games.rows, games.moves[:, 0].tolist(), step.seat.tolist(), strict=True)
            views = (game_from(games.rules[0], row, moves, ()).view(seat) for row, moves, seat in positions)
            return np.array([seated.act(view, 0) for view in views])
        actions = seated.act_batch(*_apart(step))
        if (index := first_illegal(games.rows, np.arange(len(actions)), actions)) >= 0:
            raise ValueError(f"{self.name} chose action {actions[index]}, which is not legal there")
        return actions


def _apart(step: Step) -> tuple[Decisions, NDArray[np.bool_]]:
    """All of a step's positions, each as an episode of its own."""
    count = len(step.seat)
    return replace(step, episode_ids=first_episode() + np.arange(count)), np.ones(count, np.bool_)


@dataclass(frozen=True)
class _Level:
    """The positions after the same number of moves. A choice is one legal move of one information state."""

    payoffs: Doubles  # by position: the responder's reward times the bot's reach, if the round is over
    parents: Ints  # by position of the next level
    choices: Ints  # that led to them
    offsets: Ints  # information state i has the choices from offsets[i] to offsets[i + 1]
    responds: NDArray[np.bool_]  # by information state: whether it is the responder's


def best_response(strategy: Strategy, deals: Positions, responder: int) -> float:
    """What the best player in this seat wins on average."""
    levels, positions = [], deals
    reach, public = np.ones(len(deals.hands)), np.zeros(len(deals.hands), np.int64)
    while len(reach):
        seats, counts, legal, places = _survey(positions, responder)
        payoffs = np.where(seats == NOBODY, reach * place_reward(places, 2), 0)

        live, public = np.flatnonzero(seats != NOBODY), _numbered(2 * public + (seats == responder))
        hands = _numbered(positions.hands[live, seats[live]])
        _, first, states = np.unique(public[live] * len(live) + hands, return_index=True, return_inverse=True)
        examples = live[first]
        sizes, responds = counts[examples], seats[examples] == responder
        offsets, asked = np.concatenate([[0], np.cumsum(sizes)]), ~responds & (sizes > 1)
        chances = np.ones(offsets[-1])
        chances[np.repeat(asked, sizes)] = strategy.chances(positions.select(examples[asked]))

        # All positions of an information state list the same moves in the same order.
        parents, starts = np.repeat(live, counts[live]), np.cumsum(counts[live]) - counts[live]
        choices = np.arange(len(legal)) + np.repeat(offsets[states] - starts, counts[live])
        made = chances[choices] > 0
        parents, choices, actions = parents[made], choices[made], legal[made]
        levels.append(_Level(payoffs, parents, choices, offsets, responds))
        positions = positions.after(parents, actions)
        reach, public = reach[parents] * chances[choices], public[parents] * ALL_ACTIONS + actions
    return float(_backed_up(levels).mean())


def _survey(positions: Positions, responder: int) -> list[Ints]:
    """The movers, how many legal moves each has, all those moves, and the responder's places."""
    place = FIELDS["places"].start + responder
    parts = [
        (step.seat, np.diff(step.offsets), step.legal.copy(), games.rows[:, place].copy())
        for games, step in positions.batches(Stepper([positions.rules]))
    ]
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _numbered(keys: Ints) -> Ints:
    return np.unique(keys, return_inverse=True)[1]


def _backed_up(levels: list[_Level]) -> Doubles:
    """The value of each deal."""
    values = levels[-1].payoffs
    for level in reversed(levels[:-1]):
        worth = np.bincount(level.choices, values, level.offsets[-1])
        owners = np.repeat(np.arange(len(level.responds)), np.diff(level.offsets))
        taken = ~level.responds[owners]
        taken[np.lexsort((-worth, owners))[level.offsets[:-1]]] = True
        values = level.payoffs + np.bincount(level.parents, values * taken[level.choices], len(level.payoffs))
    return values
