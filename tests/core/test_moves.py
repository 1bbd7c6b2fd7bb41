import pickle

import pytest

from daifugo_env import AmbiguousMoveError, Game, IllegalMoveError, MalformedMoveError, Move, Rules
from daifugo_env.core.actions import ALL_ACTIONS, CARD_ACTIONS, table_hash
from daifugo_env.core.moves import readings


def table(hands, *moves, preset="standard", **changes):
    game = Game.from_hands(Rules.preset(preset, players=len(hands), **changes), hands, leader=0)
    for move in moves:
        game.play(move)
    return game


def test_the_action_table_never_changes():
    assert table_hash(CARD_ACTIONS) == "a4252fa8a32e4cd8"
    assert [Rules.preset(name).num_actions for name in ("simple", "all-in", "uecda")] == [2368, 2368, 2841]
    assert Rules(jokers=2).num_actions == CARD_ACTIONS == 8384


def test_every_move_reads_back_from_its_own_text():
    moves = [Move(action) for action in range(ALL_ACTIONS)]
    assert len(set(map(str, moves))) == ALL_ACTIONS
    assert all(move in readings(str(move)) for move in moves)


@pytest.mark.parametrize(
    ("typed", "written", "name"),
    [
        ("7h, 7s", "7S 7H", "Pair of 7s"),
        ("♥7 7♠️", "7S 7H", "Pair of 7s"),
        ("\uff17\uff48", "7H", "Single 7"),
        ("10h", "TH", "Single 10"),
        ("joker 7s 7h", "7S 7H JK", "Three 7s"),
        ("8H jk = 9h 7H", "7H 8H JK=9H", "Straight in hearts, 7 to 9"),
        ("8h 10h jk", "8H JK=9H TH", "Straight in hearts, 8 to 10"),
        ("JK", "JK", "Joker"),
    ],
)
def test_input_is_forgiving_and_output_is_not(typed, written, name):
    pile = table(["7S 7H 8H TH JK 3C", "4C", "5C"], typed).pile
    assert (str(pile), pile.name) == (written, name)


def test_a_bare_joker_needs_one_legal_reading():
    with pytest.raises(AmbiguousMoveError, match="JK=6H 7H 8H or 7H 8H JK=9H") as caught:
        table(["7H 8H JK", "4C", "5C"], "7H 8H JK")
    assert len(pickle.loads(pickle.dumps(caught.value)).readings) == 2
    assert str(table(["6S 7S 8S 3C", "7H 8H JK 4C", "5C"], "6S 7S 8S", "7H 8H JK").pile) == "7H 8H JK=9H"
    assert table(["KH JK JK 3C", "4C", "5C"], "KH JK JK", jokers=2).pile.name == "Three Kings"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "1S",
        "7S 8H",
        "7S 7S",
        "7S=8S",
        "JK=7S",
        "7H 8H JK=JH",
        "pick",
        "pick 3C 4C",
        "JK JK JK",
        "pass 3C",
        "-H",
    ],
)
def test_malformed(text):
    with pytest.raises(MalformedMoveError, match="is malformed"):
        table(["7S 7H 8H JK 3C", "4C", "5C"], text)


@pytest.mark.parametrize(
    ("before", "move", "changes", "why"),
    [
        ([], "pass", {}, "the leader may not pass"),
        ([], "AS AH", {}, "does not hold AS AH"),
        ([], "pick 4H", {}, "no card to return"),
        ([], "4H 5H JK=6H", {"straights": False}, "straights are off"),
        ([], "4H JK=4S", {}, "a Joker in a set is bare"),
        (["4H"], "6H 6S", {}, "takes a single card"),
        (["4H 5H JK=6H"], "6H", {}, "takes a straight of 3"),
        (["JH"], "QS", {}, "reversed, so it must be lower than JH"),
        (["7C"], "6H", {}, "must be higher than 7C"),
        (["JK"], "QS", {}, "only the 3 of spades"),
        (["4H", "6H"], "9C", {}, "the pile is locked to hearts"),
        (["7C"], "4H", {"seven_give": True}, "pick a card to give, or pass"),
    ],
)
def test_an_illegal_move_says_why_and_changes_nothing(before, move, changes, why):
    game = table(["4H 5H 7C JH JK", "6H 6S QS", "9C 9D"], *before, **changes)
    view = game.view(game.turn)
    with pytest.raises(IllegalMoveError, match=f"is illegal: .*{why}") as caught:
        game.play(move)
    assert type(caught.value) is IllegalMoveError
    assert game.view(game.turn) == view
