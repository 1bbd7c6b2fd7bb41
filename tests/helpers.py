"""Seeded random games, for tests of properties that must hold everywhere."""

import random
from dataclasses import fields
from itertools import islice

from daifugo_env import PRESETS, Game, Rules

EVERYDAY = [name for name in PRESETS if name != "uecda"]
TABLES = [(name, players) for name in EVERYDAY for players in (3, 4, 5)] + [("uecda", 5)]


def random_rules(seed, rounds=2):
    lots = random.Random(seed)
    if seed % 6 == 0:
        return Rules.preset("uecda", rounds=rounds)
    switches = [field.name for field in fields(Rules) if field.type is bool and field.name != "uecda"]
    return Rules(
        players=lots.choice((3, 4, 5)),
        rounds=rounds,
        jokers=lots.choice((0, 1, 2)),
        straight_revolution=lots.choice((0, 4, 5)),
        **{name: lots.random() < 0.7 for name in switches},
    )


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
