import pickle

import pytest

from daifugo_env import BadFileError, Game, IllegalMoveError, Rules


@pytest.mark.parametrize(
    ("move", "reason", "values", "explanation"),
    [
        ("9C", "suit_lock", {"suits": ("hearts",)}, "the pile is locked to hearts"),
        ("5H", "too_low", {"pile": "6H"}, "it must be higher than 6H"),
        ("KH", "not_held", {"cards": "KH"}, "the hand does not hold KH"),
        ("9C 9H", "needs_single", {}, "the pile takes a single card"),
        ("9C 5H", "no_such_play", {}, "these cards are neither a set nor a straight"),
        ("9C 9C", "card_twice", {"card": "9C"}, "9C is there twice"),
    ],
)
def test_an_illegal_move_has_a_reason_and_its_values(move, reason, values, explanation):
    game = Game.from_hands(Rules(players=3), ["4H 7S", "6H 9S", "5H 9H 9C"], leader=0)
    game.play("4H")
    game.play("6H")
    with pytest.raises(IllegalMoveError) as caught:
        game.play(move)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.reason, error.values, error.explanation) == (reason, values, explanation)
        assert str(error).endswith(f": {explanation}")


@pytest.mark.parametrize(
    ("changes", "moves", "reason"),
    [
        ({}, ["5S", "6H", "9D"], "number_lock_up"),
        ({}, ["5S 5H", "7S 7C", "9D 9C"], "partial_lock"),
        ({}, ["JK", "6H"], "only_threes"),
        ({"equal_rank": True}, ["QS", "pass", "6H"], "too_low_or_equal"),
        ({}, ["name 5"], "nothing_to_name"),
        ({}, ["QS", "pick 5S"], "must_name"),
        ({}, ["QS JK", "name 6", "name 6"], "already_named"),
        ({"ranks": 10}, ["QS", "name 2"], "rank_absent"),
        ({}, ["QS", "name JK"], "name_one"),
    ],
)
def test_the_later_rules_give_their_own_reasons(changes, moves, reason):
    rules = Rules.preset("local", players=3, five_skip=False, seven_give=False, **changes)
    game = Game.from_hands(rules, ["5S 5H QS JK 4D", "6H 7S 7C 4C", "9D 9C 4H"], leader=0)
    for move in moves[:-1]:
        game.play(move)
    with pytest.raises(IllegalMoveError) as caught:
        game.play(moves[-1])
    assert caught.value.reason == reason


@pytest.mark.parametrize(
    ("content", "reason", "found"),
    [
        ("", "empty", None),
        ('{"format": ', "cut_off", None),
        ("[]", "no_format", None),
        ('{"format": "daifugo-settings"}', "other_format", "daifugo-settings"),
        ('{"format": "daifugo-game", "version": 99}', "newer", 99),
        ('{"format": "daifugo-game", "version": 1}', "invalid", None),
    ],
)
def test_a_bad_file_has_a_reason_and_its_values(content, reason, found, tmp_path):
    (path := tmp_path / "game.json").write_text(content)
    with pytest.raises(BadFileError) as caught:
        Game.load(path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (error.reason, error.values.get("found"), error.path) == (reason, found, path)
        assert str(error) == f"cannot use {path}: {error.explanation}"


def test_a_program_can_still_raise_them_with_text_alone():
    assert (IllegalMoveError("no").explanation, BadFileError("file", "no").cause) == ("no", "no")
