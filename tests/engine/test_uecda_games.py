"""Games played on the official UECda server replay here move for move."""

import gzip
import json
from pathlib import Path

import pytest

from daifugo_env import Game, IllegalMoveError, Rules

RULES = Rules.preset("uecda", rounds=1)


@pytest.fixture(scope="module")
def records():
    with gzip.open(Path(__file__).parents[1] / "data" / "uecda_games.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def test_the_whole_record_is_there(records):
    turns = [turn for record in records for turn in record["turns"]]
    assert (len(records), len(turns), sum("refused" in turn for turn in turns)) == (1180, 111_626, 7843)


@pytest.mark.parametrize("tenth", range(10))
def test_official_games_replay(records, tenth):
    for record in records[tenth::10]:
        previous = record["previous"]
        game = Game.from_hands(RULES, record["hands"], previous=previous, exchange=previous is not None)
        for turn in record["turns"]:
            replay_turn(game, turn)

        assert game.phase == "over"
        order = list(game.orders[0])
        # After a stalemate the server drew the open places by its own lot.
        settled = sum(not game.hand(seat) for seat in order)
        assert order[:settled] == record["order"][:settled]
        assert (settled < RULES.players - 1) == record["stalemate"]


def replay_turn(game, turn):
    assert game.turn == turn["seat"]
    legal = [str(move) for move in game.legal_moves()]
    if "refused" in turn:
        assert turn["refused"] not in legal
        with pytest.raises(IllegalMoveError):
            game.play(turn["refused"])
    assert turn["move"] in legal
    cards_down = game.pile is not None or turn["move"] != "pass"
    game.play(turn["move"])
    if "cleared" in turn:
        assert (cards_down and game.pile is None) == turn["cleared"]
        assert game.revolution == turn["revolution"]
        # The server drops the lock under a lone Joker, where it has no effect.
        assert bool(game.locked) == turn["locked"] or str(game.pile) == "JK"
