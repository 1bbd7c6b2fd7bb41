import random

from daifugo_env import PRESETS
from daifugo_env.core import mixes
from daifugo_env.core.mixes import UNSEEN_MIXES, random_mix, switches_in_force
from daifugo_env.core.rules import DECLARATIONS, DEFAULTS


def changed(tables):
    return {name for rules in tables for name in DECLARATIONS if getattr(rules, name) != DEFAULTS[name]}


def test_random_mixes_vary_every_setting_at_any_table():
    rng = random.Random(0)
    assert changed(random_mix(rng) for _ in range(500)) == DECLARATIONS.keys() - {"rounds", "uecda"}
    assert {random_mix(rng, 5).players for _ in range(200)} == {5}


def test_the_unseen_mixes_are_a_dozen_new_games_with_every_setting():
    switches = set(map(switches_in_force, UNSEEN_MIXES.values()))
    assert len(switches - set(map(switches_in_force, PRESETS.values()))) == 12
    assert changed(UNSEEN_MIXES.values()) == DECLARATIONS.keys() - {"rounds", "uecda"}
    assert {rules.players for rules in UNSEEN_MIXES.values()} == {2, 3, 4, 5}
    assert switches == mixes._UNSEEN


def test_a_draw_with_the_switches_of_an_unseen_mix_is_made_again(monkeypatch):
    unseen = switches_in_force(random_mix(random.Random(0), players=4))
    monkeypatch.setattr(mixes, "_UNSEEN", {unseen})
    assert unseen not in {
        switches_in_force(random_mix(random.Random(0), players)) for players in (2, 3, 4, 5)
    }
