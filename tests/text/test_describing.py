import random
import re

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
Unseen cards (in the other hands): 3S 4C 5C KD 2S
Player 0: 3 cards, 0 points, the Rich in the previous round.
You: 2 cards, 0 points, the Commoner in the previous round.
Player 2: 2 cards, 0 points, the Poor in the previous round.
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


# Words that belong to a rule, with whether the rules have it.
WORDS_OF_RULES = {
    "Joker|JK": lambda rules: rules.jokers or rules.spade_three,
    "[Ss]traight": lambda rules: rules.straights or rules.straight_revolution or rules.straight_cut,
    r"\block": lambda rules: rules.suit_lock or rules.number_lock,
    "[Rr]evol|either order": lambda rules: (
        rules.revolution or rules.coup or rules.straight_revolution or rules.jack_back
    ),
    "Jack": lambda rules: rules.jack_back,
    "foul": lambda rules: rules.forbidden_finish,
    "[Dd]ethron": lambda rules: rules.dethroning,
    "8-cut|8s": lambda rules: rules.eight_cut,
    "3S": lambda rules: rules.spade_three,
    "5s": lambda rules: rules.five_skip,
    "skip": lambda rules: rules.five_skip or rules.equal_skip,
    "equal": lambda rules: rules.equal_rank,
    "given|gift": lambda rules: rules.seven_give,
    "discard": lambda rules: rules.ten_discard,
    "bomb": lambda rules: rules.queen_bomber,
    "tribute|returned": lambda rules: rules.tribute and rules.rounds > 1,
}


@pytest.mark.parametrize("words", WORDS_OF_RULES)
def test_the_rules_speak_only_of_those_in_force(words):
    tables = [*PRESETS.values(), *(random_rules(seed, rare=True) for seed in range(100))]
    speaking = [rules for rules in tables if re.search(words, describe_rules(rules))]
    assert speaking
    assert [rules for rules in speaking if not WORDS_OF_RULES[words](rules)] == []


@pytest.mark.parametrize(
    ("words", "false_under"),
    [
        ("may not pass", {"uecda"}),
        ("1 to 4 cards", {"uecda"}),
        ("When the turn would reach", {"uecda"}),
        ("out of the trick until the pile clears", {"president", "party"}),
        ("and a stronger rank", {"party"}),
        ("Play goes up", {"all-in", "local"}),
        ("the best place left.", {"tournament", "all-in", "local"}),
        ("may overlap", {"uecda", "simple", "president", "party", "mini"}),
        ("No lock starts if either play holds a Joker", {"uecda", "simple", "president", "party", "mini"}),
        ("All of the suits must match", {"local", "simple", "president", "party", "mini"}),
    ],
)
def test_no_preset_is_told_what_it_overrides(words, false_under):
    assert {preset for preset in PRESETS if words not in describe_rules(preset)} == false_under


def test_a_view_says_where_the_unseen_cards_are():
    assert "Unseen cards (in the other hands, or set aside): " in str(Game("mini", 0).view(0))
    game = Game.from_hands("tournament", ["KS 4S", "5H", "6H 6D", "7H 7D"], previous=[0, 1, 2, 3], leader=1)
    game.play("5H")
    assert "Trick 1: player 1 played 5H; player 1 went out; player 0 lost the throne." in str(game.view(2))
    assert "(in the other hands, or lost with the dethroned hand): 4S 7H 7D KS" in str(game.view(2))


@pytest.mark.parametrize(
    ("changes", "moves", "told"),
    [
        ({}, ["5S"], "player 0 played 5S; player 1 got skipped."),
        ({}, ["5S 5H"], "5S 5H; player 1 got skipped; player 2 got skipped."),
        ({}, ["5S 5H 5D 5C"], "5C; player 1 got skipped; player 2 got skipped; you got skipped."),
        ({}, ["9S", "pass", "pass", "pass", "5S"], "Trick 2: player 0 played 5S; you got skipped."),
        ({}, ["3S", "pass", "4H", "pass", "5S"], "player 0 played 5S; player 2 got skipped."),
        ({"equal_rank": True}, ["3S", "3H"], "player 1 played 3H; player 2 got skipped."),
        ({"equal_rank": True}, ["TS", "pass", "TH"], "player 1 played TH."),
        ({"equal_rank": True}, ["TS", "pass", "TH", "pass"], "player 1 stopped; player 2 got skipped."),
    ],
)
def test_a_view_says_who_was_skipped(changes, moves, told):
    rules = Rules.preset("all-in", equal_skip=True, suit_lock=False, **changes)
    game = Game.from_hands(rules, ["3S 5S 5H 5D 5C 9S TS 2S", "3H TH 2H", "4H KH", "4D KD"], leader=0)
    for move in moves:
        game.play(move)
    tricks = [line for line in str(game.view(3)).splitlines() if line.startswith("Trick")]
    assert tricks[-1].endswith(told)


def test_a_view_tells_each_exit_and_skip_as_the_game_had_it():
    seen = set()
    for seed in range(3):
        rules = Rules.preset("local", players=5, rounds=3, ranks=10, equal_rank=True, equal_skip=True)
        game, rng = Game(rules, seed), random.Random(seed)
        names = ["you", *(f"player {seat}" for seat in range(1, 5))]
        wanted, text = [], ""
        while game.round < 2:
            mover, before = game.turn, text
            events = game.play(rng.choice(game.legal_moves()))
            if any(event.kind == "round_over" for event in events):
                wanted, text = [], ""
                continue
            text = str(game.view(0))
            wanted += [event for event in events if event.kind in ("play", "out", "foul", "dethroned")]
            seen |= {event.kind for event in wanted}
            clauses = re.findall(
                r"(?<=[:;] )(?:you|player \d) (?:played|went out|lost the throne)[^;.]*", text
            )
            assert clauses == [event.describe(names) for event in wanted]
            if game.phase == "play" and game.pile:  # The turn has gone past those who were skipped.
                skipped = re.findall(r"(you|player \d) got skipped", text)[before.count("got skipped") :]
                seats = [(mover + step * game.direction) % 5 for step in range(1, 5)]
                between = seats[: seats.index(game.turn)]
                assert skipped == [
                    names[each] for each in between if game.in_round[each] and not game.passed[each]
                ]
                seen |= {"skip"} if skipped else set()
    assert seen == {"play", "out", "foul", "dethroned", "skip"}
