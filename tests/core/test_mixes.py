import random
import zlib

from daifugo_env import PRESETS
from daifugo_env.core import mixes
from daifugo_env.core.mixes import UNSEEN_MIXES, random_common_mix, random_mix, switches_in_force
from daifugo_env.core.rules import DECLARATIONS, DEFAULTS

# The settings that the mixes vary. A rule that is newer than they are stays off.
MIXED = set([*DECLARATIONS][: [*DECLARATIONS].index("gekokujo") + 1]) - {"rounds", "uecda"}


def changed(tables):
    return {name for rules in tables for name in DECLARATIONS if getattr(rules, name) != DEFAULTS[name]}


def test_random_mixes_vary_every_setting_at_any_table():
    rng = random.Random(0)
    assert changed(random_mix(rng) for _ in range(500)) == MIXED
    assert {random_mix(rng, 5).players for _ in range(200)} == {5}


def test_the_unseen_mixes_are_a_dozen_new_games_with_every_setting():
    switches = set(map(switches_in_force, UNSEEN_MIXES.values()))
    assert len(switches - set(map(switches_in_force, PRESETS.values()))) == 12
    assert changed(UNSEEN_MIXES.values()) == MIXED
    assert {rules.players for rules in UNSEEN_MIXES.values()} == {2, 3, 4, 5}
    assert switches == mixes._UNSEEN


def test_a_draw_with_the_switches_of_an_unseen_mix_is_made_again(monkeypatch):
    unseen = switches_in_force(random_mix(random.Random(0), players=4))
    monkeypatch.setattr(mixes, "_UNSEEN", {unseen})
    assert unseen not in {
        switches_in_force(random_mix(random.Random(0), players)) for players in (2, 3, 4, 5)
    }


def test_a_seed_draws_the_mixes_that_it_always_has():
    """A run that is resumed draws its mixes again."""
    sums = []
    for draw in (random_common_mix, random_mix):
        rng = random.Random(0)
        drawn = [draw(rng) for _ in range(96)]
        sums.append(
            zlib.crc32(repr([[getattr(rules, name) for name in sorted(MIXED)] for rules in drawn]).encode())
        )
    assert sums == [2117345793, 1066467810]  # as 0.3.0 drew them
