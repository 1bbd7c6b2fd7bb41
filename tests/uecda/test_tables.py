import pytest
from uecda.loopback import to_cells

from daifugo_env import Game, Move, Rules
from daifugo_env.core.actions import NOT_UECDA, ROWS
from daifugo_env.uecda import ProtocolError, tables


def test_every_play_comes_back_from_its_table():
    moves = [Move(action) for action in range(Rules.preset("uecda").num_actions)]
    plays = [m for m in moves if m.kind not in ("pass", "pick") and ROWS[m.action].rules != NOT_UECDA]
    assert [tables.read_play(tables.write_move(play)) for play in plays] == plays


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("pass", {}),
        ("JK", {(0, 1): 2}),
        ("7S JK=7D", {(0, 5): 1, (2, 5): 2}),
        ("7S 7H 7D 7C JK", {(0, 5): 1, (1, 5): 1, (2, 5): 1, (3, 5): 1, (4, 5): 2}),
        ("JK=-H 3H 4H", {(1, 0): 2, (1, 1): 1, (1, 2): 1}),
        ("AC 2C JK=+C", {(3, 12): 1, (3, 13): 1, (3, 14): 2}),
    ],
)
def test_where_the_joker_goes(text, cells):
    game = Game.from_hands("uecda", ["7S 7H 7D 7C 3H 4H AC 2C JK", "5S", "5H", "5D", "5C"], leader=0)
    table = tables.write_move(game.view(0).check(text))
    assert {divmod(cell, 15): value for cell, value in enumerate(table) if value} == cells


@pytest.mark.parametrize("words", ["", "3S 4H", "3S JK=9S"])
def test_cards_that_make_no_play(words):
    with pytest.raises(ProtocolError, match="is not a play"):
        tables.read_play(to_cells(words.split()))
