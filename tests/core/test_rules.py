import numpy as np
import pytest

from daifugo_env import PRESETS, Game, Rules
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
        "president": {"winner_leads", "play_after_pass"},
        "party": {"winner_leads", "play_after_pass", "equal_rank", "equal_skip", "two_cut"},
        "local": on["all-in"]
        | {
            "number_lock",
            "partial_lock",
            "nine_cut",
            "six_cut",
            "sandstorm",
            "coup",
            "queen_bomber",
            "gekokujo",
        },
        "mini": set(),
    }
    assert Rules() == Rules.preset("standard")
    assert (PRESETS["uecda"].points, Rules(players=3).points) == ((5, 4, 3, 2, 1), (2, 1, 0))
    assert [Rules.preset("all-in", players=3).name, Rules(jokers=2).name] == ["all-in", "custom"]


@pytest.mark.parametrize(
    ("preset", "changes", "message"),
    [
        ("usual", {}, "simple, standard, tournament, all-in, uecda, president"),
        (None, {}, "unknown preset"),
        ("simple", {"skip": True}, "unknown rule 'skip'; choose from players"),
        ("simple", {"name": "x"}, "unknown rule 'name'"),
        ("simple", {"players": 6}, "players must be 2, 3, 4 or 5, not 6"),
        ("simple", {"players": 4.0}, "players must be"),
        ("simple", {"jokers": True}, "jokers must be 0, 1 or 2"),
        ("simple", {"rounds": 0}, "from 1 to 1000"),
        ("simple", {"straights": 1}, "straights must be True or False"),
        ("simple", {"straight_revolution": 3}, "0, 4 or 5"),
        ("uecda", {"players": 4}, "uecda admits no change but rounds: players must be 5"),
        ("uecda", {"blind": 2}, "uecda admits no change but rounds: blind must be 0"),
        ("simple", {"ranks": 1}, "ranks must be from 2 to 13"),
        ("mini", {"blind": 9}, "2 players need at least 4 cards, but ranks=3, jokers=0 and blind=9 leave 3"),
        ("standard", {"uecda": True}, "uecda admits no change"),
    ],
)
def test_a_wrong_setting_is_named(preset, changes, message):
    with pytest.raises(ValueError, match=message):
        Rules.preset(preset, **changes)


def test_a_preset_is_known_however_it_is_spelled():
    assert [Rules.preset(name).name for name in ("Standard", "ALL_IN", " all in")] == [
        "standard",
        *["all-in"] * 2,
    ]


def test_what_follows_from_the_settings():
    assert [Rules(coup=True).num_actions, Rules(queen_bomber=True).num_actions] == [2368, 8397]
    assert Rules(coup=True).to_dict() == Rules().to_dict() | {"coup": True}
    assert (Rules(players=2).titles, Rules(players=2).points) == (("Rich", "Poor"), (1, 0))


@pytest.mark.parametrize(
    ("hands", "blind", "message"),
    [
        (["3S 6S", "4S"], None, "6S is not in a deck of 3 ranks"),
        (["3S 3H 3D 3C", "4S 4H 4D"], None, "keep 6 cards blind, but the hands leave only 5"),
        (["3S", "4S"], "5S", "blind must hold the rules' 6 cards, not 1"),
        (["3S", "4S"], "3S 3H 4H 5S 5H 5D", "3S is there twice"),
        (["3S", "4S"], "JK 3H 4H 5S 5H 5D", "JK cannot be blind"),
    ],
)
def test_an_impossible_deal_is_refused_with_its_cause(hands, blind, message):
    with pytest.raises(ValueError, match=message):
        Game.from_hands(Rules.preset("mini", jokers=1), hands, leader=0, blind=blind)


def test_numpy_values_become_plain_ones():
    rules = Rules(players=np.int8(3), straights=np.False_)
    assert (type(rules.players), rules.straights) == (int, False)
    assert rules.straights is False


def test_every_field_is_a_flag():
    flags = parse(RuleFlags, ["--rules", "all-in", "--no-jack-back", "--players", "3"], "test")
    assert flags.build() == Rules.preset("all-in", jack_back=False, players=3)
    assert set(vars(flags)) == {"rules", *vars(Rules())}
