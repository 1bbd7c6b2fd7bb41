import numpy as np
import pytest

from daifugo_env import PRESETS, Rules
from daifugo_env.cli.flags import RuleFlags, parse


def test_the_presets():
    on = {
        name: {field for field, value in rules.to_dict().items() if value is True}
        for name, rules in PRESETS.items()
    }
    usual = {"straights", "revolution", "eight_cut", "suit_lock", "spade_three"}
    harsh = {"dethroning", "forbidden_finish"}
    assert on == {
        "simple": set(),
        "standard": usual | {"jack_back"},
        "tournament": usual | harsh,
        "all-in": usual | harsh | {"jack_back", "five_skip", "seven_give", "nine_reverse", "ten_discard"},
        "uecda": usual | {"diamond_three_leads", "uecda"},
    }
    assert Rules() == Rules.preset("standard")
    assert (PRESETS["uecda"].points, Rules(players=3).points) == ((5, 4, 3, 2, 1), (2, 1, 0))
    assert [Rules.preset("all-in", players=3).name, Rules(jokers=2).name] == ["all-in", "custom"]


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("Standard", {}, "simple, standard, tournament, all-in, uecda"),
        (None, {}, "unknown preset"),
        ("simple", {"skip": True}, "unknown rule 'skip'; choose from players"),
        ("simple", {"name": "x"}, "unknown rule 'name'"),
        ("simple", {"players": 6}, "players must be 3, 4 or 5, not 6"),
        ("simple", {"players": 4.0}, "players must be"),
        ("simple", {"jokers": True}, "jokers must be 0, 1 or 2"),
        ("simple", {"rounds": 0}, "from 1 to 1000"),
        ("simple", {"straights": 1}, "straights must be True or False"),
        ("simple", {"straight_revolution": 3}, "0, 4 or 5"),
        ("uecda", {"players": 4}, "uecda admits no change but rounds: players must be 5"),
        ("standard", {"uecda": True}, "uecda admits no change"),
    ],
)
def test_a_wrong_setting_is_named(preset, changes, message):
    with pytest.raises(ValueError, match=message):
        Rules.preset(preset, **changes)


def test_numpy_values_become_plain_ones():
    rules = Rules(players=np.int8(3), straights=np.False_)
    assert (type(rules.players), rules.straights) == (int, False)
    assert rules.straights is False


def test_every_field_is_a_flag():
    flags = parse(RuleFlags, ["--rules", "all-in", "--no-jack-back", "--players", "3"], "test")
    assert flags.build() == Rules.preset("all-in", jack_back=False, players=3)
    assert set(vars(flags)) == {"rules", *vars(Rules())}
