"""What a place is worth: its reward, and what its title brings in the rounds that are left."""

from functools import lru_cache

import numpy as np

from ..._support.arrays import Floats, Ints
from ..._support.compiling import entry
from ...core.rules import Rules
from ...engine.deal import deal
from ...engine.rewards import place_reward
from ...engine.state import FIELDS, as_state, blank_row
from .evaluators.playouts import OPEN, play_out
from .reflex.network import ReflexFile, plain_reflexes

# The limits of the self-play that measures one set of rules.
ROUNDS = 6000
MOST_SCORED = 1_000_000
HORIZON = 24  # rounds, by which a title is long forgotten


def place_values(rules: Rules, reflex: ReflexFile, rounds_left: int) -> Floats:
    """Return what each place is worth, with this many rounds still to come.

    Where titles widen the gap between first and last, the values are scaled back to their rewards' gap.
    """
    rewards = place_reward(np.arange(rules.players), rules.players)
    values = rewards
    if rounds_left:
        chances = title_chances(rules.replace(rounds=1), reflex)
        for _ in range(min(rounds_left, HORIZON)):
            values = rewards + chances @ values
    return np.asarray(2 * values / max(values[0] - values[-1], 2), np.float32)


@lru_cache(maxsize=64)
def title_chances(rules: Rules, reflex: ReflexFile) -> Floats:
    """Return the chance that each title finishes in each place, of shape [title, place].

    It is measured by playing rounds with the reflex network in every seat.
    """
    players = rules.players
    rng = np.random.default_rng(0)
    titles = rng.permuted(np.tile(np.arange(players), (ROUNDS, 1)), axis=1)
    starts = np.tile(blank_row(rules), (ROUNDS, 1))
    starts[:, FIELDS["results"]][:, :players] = titles
    starts[:, FIELDS["seed"].start] = np.arange(ROUNDS)
    _deal_all(starts)
    reflexes = plain_reflexes(reflex.embeddings, rules)
    places = play_out(starts, 0, np.full((1, 1), OPEN), reflexes, 0, MOST_SCORED).places[:, 0]
    counts = np.ones((players, players), np.float32)
    np.add.at(counts, (titles[: len(places), 0], places), 1)
    for _ in range(8):  # each title takes one place, and each place is taken by one title
        counts /= counts.sum(axis=0)
        counts /= counts.sum(axis=1, keepdims=True)
    return counts


@entry
def _deal_all(rows: Ints) -> None:
    for index in range(len(rows)):
        deal(as_state(rows[index]))
