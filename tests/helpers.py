"""Seeded random games, for tests of properties that must hold everywhere."""

import copy
import pickle
import random
from itertools import islice

from daifugo_env import Game, Rules
from daifugo_env.core.rules import COMMON_RULES, DECLARATIONS

EVERYDAY = ["simple", "standard", "tournament", "all-in"]
TABLES = [(name, players) for name in EVERYDAY for players in (3, 4, 5)] + [("uecda", 5)]


def through_read_only_buffers(value):
    """As a cluster's object store hands it over."""
    buffers = []
    data = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    return pickle.loads(data, buffers=[buffer.raw().toreadonly() for buffer in buffers])


COPIERS = [
    copy.copy,
    copy.deepcopy,
    lambda value: pickle.loads(pickle.dumps(value)),
    through_read_only_buffers,
]


def random_rules(seed, rounds=2, rare=False):
    """A mix of the common settings or, with `rare`, of all that `Rules` has."""
    rng = random.Random(seed)
    if seed % 6 == 0:
        return Rules.preset("uecda", rounds=rounds)
    declared = {name: rule for name, rule in DECLARATIONS.items() if rare or name in COMMON_RULES}
    players = rng.choice((3, 4, 5) if not rare else (2, 3, 4, 5))
    mix = {"players": players, "jokers": rng.choice((0, 1, 2)), "straight_revolution": rng.choice((0, 4, 5))}
    share_on = 0.7 if not rare else rng.choice((0.3, 0.6, 0.9))
    mix |= {
        name: rng.random() < share_on for name, rule in declared.items() if rule.is_switch and name != "uecda"
    }
    if rare:
        ranks = rng.choice((13, 13, 10, rng.randint(3, 13)))
        spare = 4 * ranks + mix["jokers"] - 2 * players
        mix |= {
            "ranks": ranks,
            "blind": rng.choice((0, 2, rng.randint(0, spare))),
            "tribute": rng.randint(0, 2),
        }
    return Rules(rounds=rounds, **mix)


def positions(rules, seed):
    """One game, yielded before each of its random moves and once more at its end."""
    game, lots = Game(rules, seed), random.Random(seed)
    yield game
    while game.turn is not None:
        game.play(lots.choice(game.legal_moves()))
        yield game


def played(rules, seed, moves=None):
    """The game after so many random moves, or at its end."""
    return list(islice(positions(rules, seed), None if moves is None else moves + 1))[-1]


def same_game(game, other):
    return game.to_dict() == other.to_dict() and all(
        game.view(seat) == other.view(seat) for seat in range(game.rules.players)
    )


def as_written_now(stored):
    """A saved game of any version."""
    return stored | {"version": 3, "rules": Rules.from_dict(stored["rules"]).to_dict()}
