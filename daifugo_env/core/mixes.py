"""Mixes of house rules: random ones to train on, and a fixed dozen that training never draws."""

import random
from collections.abc import Mapping
from types import MappingProxyType

from .rules import COMMON_SWITCHES, DECLARATIONS, PRESETS, Rules

_SWITCHES = tuple(name for name, rule in DECLARATIONS.items() if rule.is_switch and name != "uecda")
# Those that `custom-v1` draws. They never change, since one more draw would alter every mix of every seed.
_MIXED_SWITCHES = _SWITCHES[: _SWITCHES.index("gekokujo") + 1]


def _mix(preset: str, switches: str, **numbers: int) -> Rules:
    """Return a preset with these switches turned on, whose names are separated by spaces."""
    return PRESETS[preset].replace(**dict.fromkeys(switches.split(), True), **numbers)


# These never change: scores on them are compared from one release to the next.
UNSEEN_MIXES: Mapping[str, Rules] = MappingProxyType(
    {
        "locks": _mix("standard", "number_lock partial_lock"),
        "cuts": _mix("standard", "two_cut nine_cut six_cut straight_cut", players=5),
        "bomber": _mix("standard", "queen_bomber ten_discard", jokers=2),
        "upheaval": _mix("tournament", "coup gekokujo", straight_revolution=4),
        "storm": _mix("tournament", "sandstorm straight_cut diamond_three_leads", jokers=2, blind=2),
        "traffic": _mix("standard", "five_skip nine_reverse equal_rank equal_skip", players=5),
        "gifts": _mix(
            "simple", "revolution eight_cut seven_give ten_discard winner_leads", players=3, tribute=0
        ),
        "second-chance": _mix("standard", "play_after_pass forbidden_finish", tribute=1),
        "pub": _mix("party", "revolution", players=5, jokers=2),
        "ladder": _mix("president", "straights equal_rank number_lock", players=3, blind=4),
        "duel": _mix("standard", "sandstorm seven_give", players=2, blind=21),
        "short-deck": _mix("simple", "straights suit_lock eight_cut six_cut coup", players=3, ranks=8),
    }
)


def switches_in_force(rules: Rules) -> frozenset[str]:
    """Return the switches that are on, less any that does nothing without another."""
    on = {name for name in _SWITCHES if getattr(rules, name)}
    return frozenset(name for name in on if (DECLARATIONS[name].needs or name) in on)


_UNSEEN = set(map(switches_in_force, UNSEEN_MIXES.values()))


def is_unseen(rules: Rules) -> bool:
    """Whether these rules have the switches of an unseen mix, whatever their table and deck."""
    return switches_in_force(rules) in _UNSEEN


def random_common_mix(rng: random.Random) -> Rules:
    """Draw a mix for the trainer's `custom`: of the common house rules, at a table of four."""
    return Rules().replace(
        jokers=rng.choice((0, 1, 2, 2)),
        straight_revolution=rng.choice((0, 4, 5)),
        **{name: rng.random() < 0.6 for name in COMMON_SWITCHES if name != "uecda"},
    )


def random_mix(rng: random.Random, players: int | None = None) -> Rules:
    """Draw a mix for the trainer's `custom-v1`. It never has the switches of an unseen mix."""
    players = rng.choice((2, 3, 4, 4, 5)) if players is None else Rules(players=players).players
    while True:
        share_on = rng.choice((0.15, 0.4, 0.7))  # tables with few house rules are as real as those with many
        jokers = rng.choice((0, 1, 2))
        ranks = rng.randint(3, 12) if rng.random() < 0.25 else 13
        cards = 4 * ranks + jokers
        most_blind = min(rng.choice((0, 0, 4, cards // 2)), cards - 2 * players)
        rules = Rules().replace(
            players=players,
            jokers=jokers,
            ranks=ranks,
            blind=rng.randint(0, most_blind),
            tribute=rng.choice((0, 1, 2, 2)),
            straight_revolution=rng.choice((0, 4, 5)),
            **{name: rng.random() < share_on for name in _MIXED_SWITCHES},
        )
        if not is_unseen(rules):
            return rules
