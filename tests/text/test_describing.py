import pytest
from helpers import positions, random_rules

from daifugo_env import PRESETS, Game, Rules
from daifugo_env.core.rules import DECLARATIONS
from daifugo_env.text import describe_rules, describe_view

VIEW = """\
Daifugo, standard rules with seven_give, 3 players. You are player 1.
Round 1 of 4.
Exchange: player 2 paid a card in tribute to player 0; player 0 returned a card to player 2.
Trick 1: player 2 played 8C.
Trick 2: player 2 played 7H; player 2 gave a card to player 0; player 0 played JH.
Unseen cards: 3S 4C 5C KD 2S
Player 0: 3 cards, 0 points, the Rich.
You: 2 cards, 0 points, the Commoner.
Player 2: 2 cards, 0 points, the Poor.
Weak to strong now: 2 A K Q J T 9 8 7 6 5 4 3 JK
Jack back is in force.
The suits are locked to hearts.
Pile: JH, played by player 0
To move: you, to beat the pile or pass.
Your hand: 5H 6D
Your legal moves: pass, 5H"""


def test_a_view_reads_as_the_table_stands():
    hands = ["3S JH KD", "5H 6D", "4C 5C 7H 8C 2S"]
    game = Game.from_hands(Rules(players=3, seven_give=True), hands, previous=[0, 1, 2], exchange=True)
    for move in ("pick 3S", "8C", "7H", "pick 4C", "JH"):
        game.play(move)
    assert str(game.view(1)) == describe_view(game.view(1)) == VIEW
    assert describe_view(game.view(1), list_moves=False) == VIEW.rpartition("\n")[0]
    with pytest.raises(TypeError, match="takes a View"):
        describe_view(game)


def test_texts_differ_where_observations_do_and_hidden_cards_change_none():
    observations, phases = {}, set()
    for seed in range(9):
        for count, game in enumerate(positions(random_rules(seed, rare=True), seed)):
            view = game.view((seed + count) % game.rules.players)
            text, seen = describe_view(view, list_moves=False), view.observation().tobytes()
            assert observations.setdefault(text, seen) == seen
            assert text.isascii()
            if count % 9 == 0 or game.phase != "play":
                assert str(view.sample_game(count).view(view.seat)) == str(view)
                phases.add(game.phase)
    assert len(phases) == 6


def test_positions_of_a_tiny_deck_that_nearly_coincide_have_their_own_texts():
    """Whole games seldom come near each other, so only here would a missing fact show."""
    observations, views = {}, 0
    for changes in ({}, {"revolution": True}, {"equal_rank": True}, {"rounds": 2}):
        for seed in range(50):
            for game in positions(Rules.preset("mini", **changes), seed):
                view, views = game.view(0), views + 1
                seen = view.observation().tobytes()
                assert observations.setdefault(describe_view(view, list_moves=False), seen) == seen
    assert len(observations) < views


@pytest.mark.parametrize("field", DECLARATIONS)
def test_each_rule_changes_the_rules_and_the_view(field):
    rule, rules = DECLARATIONS[field], Rules(equal_rank=field == "equal_skip")
    value = next(value for value in rule.values if value != getattr(rules, field))
    other = PRESETS["uecda"] if field == "uecda" else rules.replace(**{field: value})
    assert describe_rules(other) != describe_rules(rules)
    headers = [str(Game(each, 0).view(0)).splitlines()[:2] for each in (rules, other)]
    assert headers[0] != headers[1]
    if rule.is_switch:
        said = [
            rule.help.replace("♠", "S").replace("♦", "D") in describe_rules(each) for each in (rules, other)
        ]
        assert said == [getattr(rules, field), getattr(other, field)]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_rules_are_plain_text_that_gives_the_points(preset):
    rules, text = PRESETS[preset], describe_rules(preset)
    assert text.isascii()
    assert f"{rules.titles[0]} {rules.points[0]}, " in text
    assert ("JK" in text, "name 4" in text) == (rules.jokers > 0, rules.queen_bomber)
