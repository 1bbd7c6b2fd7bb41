"""Exact exploitability: what the best response to a bot wins, in a game that is small enough to solve.

The tree is walked a move at a time, for all deals at once. On the way down, the bot is asked at each of
its information states that it can reach. On the way up, the responder takes the best move at each of its own.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..._support.arrays import Ints
from ..._support.seeds import as_seed
from ...batch.step import Stepper
from ...core.actions import ALL_ACTIONS
from ...core.rules import Rules, as_rules
from ...engine.rewards import place_reward
from ...engine.state import FIELDS, NOBODY
from ...runners.copies import global_generators_seeded
from ...runners.seating import Player
from .strategy import Doubles, Strategy
from .tree import Positions, all_deals

# This limits the orders in which the dealt cards can be drawn; `mini` has 665,280. No deck within it reaches
# the Queens, so there is no bomb, and all that a player learns of the other's hand comes from the moves.
LARGEST_GAME = 1_000_000


def exploitability(bot: Player, rules: Rules | str = "mini", *, seed: int | None = 0) -> float:
    """Return the mean reward of a best response to a bot, over every deal, both seats and both leaders.

    Each position is shown as the end of an episode, so a bot with a memory is solved as it really plays.

    Args:
        bot: Any agent. It must be deterministic, unless it has `probabilities(decisions)`.
        rules: For two players and one round, with a deck that is small enough.
        seed: For the bot's copies and the global generators.

    Returns:
        From 0, for a bot that cannot be beaten, to 1, for one that always loses.

    Raises:
        ValueError: The rules cannot be solved, or the bot answers one position of one episode in two ways.

    Example:
        >>> from daifugo_env import Rules
        >>> tiny = Rules.preset("mini", ranks=2, blind=4)
        >>> round(exploitability("random-v0", tiny), 3)
        0.362
    """
    rules = as_rules(rules)
    if cause := why_unsolvable(rules):
        raise ValueError(cause)
    seed = as_seed(seed)
    with global_generators_seeded(seed):
        strategy = Strategy(bot, rules, seed)
        by_leader = [all_deals(rules, start) for start in range(2)]
        wins = [best_response(strategy, deals, seat) for deals in by_leader for seat in range(2)]
    return sum(wins) / len(wins)


def why_unsolvable(rules: Rules) -> str | None:
    """Return why the exact exploitability cannot be found under these rules, or None if it can."""
    if (rules.players, rules.rounds) != (2, 1):
        return (
            'exact exploitability needs players=2 and rounds=1, as in "mini", '
            f"not players={rules.players} and rounds={rules.rounds}"
        )
    deck = len(rules.deck)
    size = math.perm(deck, deck - rules.blind)
    if size > LARGEST_GAME:
        return (
            f"this game is too large to solve: {deck - rules.blind} of {deck} cards can be drawn in "
            f"{size:.3g} orders, and the limit is {LARGEST_GAME:,}; use fewer ranks or more blind cards"
        )
    return None


@dataclass(frozen=True)
class _Level:
    """The positions after the same number of moves. A choice is one legal move of one information state."""

    payoffs: Doubles  # by position: the responder's reward times the bot's reach, if the round is over
    parents: Ints  # by position of the next level: the position of this one that it came from
    choices: Ints  # likewise: the choice that led to it
    offsets: Ints  # information state i has the choices from offsets[i] to offsets[i + 1]
    responds: NDArray[np.bool_]  # by information state: whether it is the responder's


def best_response(strategy: Strategy, deals: Positions, responder: int) -> float:
    """Return the mean reward of the best player in the responder's seat, over these deals."""
    levels = []
    positions = deals
    reach = np.ones(len(deals.hands))  # by position: the chance that the bot makes its moves so far
    public = np.zeros(len(deals.hands), np.int64)  # by position: a key for the moves so far and their movers
    while len(reach):
        seats, counts, legal, places = _survey(positions, responder)
        payoffs = np.where(seats == NOBODY, reach * place_reward(places, 2), 0)

        # An information state is the public moves and the mover's hand. One position stands for each.
        live = np.flatnonzero(seats != NOBODY)
        public = _numbered(2 * public + (seats == responder))
        hands = _numbered(positions.hands[live, seats[live]])
        _, first, states = np.unique(public[live] * len(live) + hands, return_index=True, return_inverse=True)
        examples = live[first]
        sizes = counts[examples]
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        responds = seats[examples] == responder

        # The bot is asked wherever it has a choice. The responder tries every move.
        asked = ~responds & (sizes > 1)
        chances = np.ones(offsets[-1])
        chances[np.repeat(asked, sizes)] = strategy.chances(positions.select(examples[asked]))

        # All positions of an information state list the same moves in the same order.
        starts = np.cumsum(counts[live]) - counts[live]  # of each position's moves in `legal`
        all_choices = np.arange(len(legal)) + np.repeat(offsets[states] - starts, counts[live])
        made = chances[all_choices] > 0
        parents = np.repeat(live, counts[live])[made]
        choices = all_choices[made]
        actions = legal[made]

        levels.append(_Level(payoffs, parents, choices, offsets, responds))
        positions = positions.after(parents, actions)
        reach = reach[parents] * chances[choices]
        public = public[parents] * ALL_ACTIONS + actions
    return float(_backed_up(levels).mean())


def _survey(positions: Positions, responder: int) -> list[Ints]:
    """Return the movers, how many legal moves each has, all those moves, and the responder's places."""
    place = FIELDS["places"].start + responder
    stepper = Stepper([positions.rules])
    parts = []
    for batch in positions.batches():
        games, step = batch.moment(stepper)
        parts.append((step.seat, np.diff(step.offsets), step.legal.copy(), games.rows[:, place].copy()))
    return [np.concatenate(column) for column in zip(*parts, strict=True)]


def _numbered(keys: Ints) -> Ints:
    """Replace the keys by numbers from 0 up, so that they can be combined again without overflowing."""
    return np.unique(keys, return_inverse=True)[1]


def _backed_up(levels: list[_Level]) -> Doubles:
    """Return the value of each deal, when the responder makes its best choice at each information state."""
    values = levels[-1].payoffs
    for level in reversed(levels[:-1]):
        worth = np.bincount(level.choices, values, level.offsets[-1])
        owners = np.repeat(np.arange(len(level.responds)), np.diff(level.offsets))
        best_first = np.lexsort((-worth, owners))  # within each information state
        # All the bot's choices count, since the payoffs are already weighted by their chances.
        taken = ~level.responds[owners]
        taken[best_first[level.offsets[:-1]]] = True
        counted = np.where(taken[level.choices], values, 0)
        values = level.payoffs + np.bincount(level.parents, counted, len(level.payoffs))
    return values
