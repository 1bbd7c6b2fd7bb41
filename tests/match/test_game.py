import copy
import pickle
from collections import Counter

import pytest
from helpers import played, same_game

from daifugo_env import Game, IllegalMoveError, Rules

THREE = Rules(players=3)


def test_play_cannot_disturb_later_deals():
    def deals(game):
        dealt = [event.cards for event in game.events() if event.kind == "deal"]
        return sorted(dealt[4:8])

    rules = Rules(jokers=0, rounds=2)  # equal shares, so that last round's order does not matter
    first, other = played(rules, 3), Game(rules, 3)
    while other.turn is not None:
        other.play(other.legal_moves()[-1])
    assert first.moves != other.moves
    assert deals(first) == deals(other)


def test_the_deal_is_fair():
    deals = 4000
    games = [Game(Rules(), seed) for seed in range(deals)]
    held = Counter((seat, card) for game in games for seat in range(4) for card in game.hand(seat))
    chi_square = sum((count - deals / 4) ** 2 / (deals / 4) for count in held.values())
    assert len(held) == 4 * 53
    assert 110 < chi_square < 215  # 159 degrees of freedom
    assert all(game.hand_sizes[game.turn] == 14 for game in games)
    assert all(900 < count < 1100 for count in Counter(game.turn for game in games).values())


@pytest.mark.parametrize(
    "clone", [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_is_independent(clone):
    game = played(Rules(), 1, moves=30)
    twin = clone(game)
    assert same_game(game, twin)
    twin.play(twin.legal_moves()[0])
    assert same_game(game, twin.at(30))
    assert len(game.moves) == 30


def test_events_tell_the_story():
    rules = Rules.preset("all-in", players=3, rounds=1)
    game = Game.from_hands(rules, ["3S 4S 5C", "7H 8D", "2C 6D"], previous=[0, 1, 2], exchange=True, leader=1)
    for move in ("pick 3S", "7H", "pick 8D"):
        game.play(move)
    assert [str(event.seen_by(1)) for event in game.events()] == [
        "Player 0 got 3 cards",
        "Player 1 got 7H 8D",
        "Player 2 got 2 cards",
        "Player 2 paid a card in tribute to Player 0",
        "Player 0 returned a card to Player 2",
        "Player 1 played 7H",
        "Player 1 gave 8D to Player 2",
        "Player 1 went out",
        "Player 0 lost the throne",
        "The round is over: Player 1, Player 2, Player 0",
        "The match is over",
    ]
    assert (game.turn, game.phase, game.legal_moves(), game.titles) == (
        None,
        "over",
        [],
        ("Poor", "Rich", "Commoner"),
    )
    with pytest.raises(IllegalMoveError, match="the match is over"):
        game.play("pass")


def test_a_view_warns_of_a_foul():
    view = Game.from_hands(Rules.preset("tournament", players=3), ["2S 2H", "4C", "5C"], leader=0).view(0)
    assert [view.would_foul(move) for move in ("2S", "2S 2H")] == [False, True]


@pytest.mark.parametrize(
    ("rules", "hands", "options", "message"),
    [
        (THREE, ["3S", "4S"], {}, "list of 3 hands"),
        (THREE, ["3S", "3S", "4S"], {}, "3S is there twice"),
        (THREE, ["JK", "JK", "4S"], {}, "more Jokers"),
        (THREE, ["3S", "", "4S"], {}, "seat 1 is empty"),
        (THREE, ["3S", "1X", "4S"], {}, "'1X' is not a card"),
        (THREE, ["3S", "4S", "5S"], {"leader": 3}, "leader must be a seat from 0 to 2"),
        (THREE, ["3S", "4S", "5S"], {"previous": [0, 0, 1]}, "each seat from 0 to 2 once"),
        (THREE, ["3S", "4S", "5S"], {"exchange": True}, "needs previous"),
        (THREE, ["3S", "4S", "5S"], {"seed": -1}, "seed must be"),
        (Rules(), ["3S", "4S", "5S", "6S"], {"previous": [0, 1, 2, 3], "exchange": True}, "at least 2 cards"),
        (Rules(players=3, diamond_three_leads=True), ["3S", "4S", "5S"], {}, "nobody holds it"),
    ],
)
def test_impossible_hands_are_refused(rules, hands, options, message):
    with pytest.raises(ValueError, match=message):
        Game.from_hands(rules, hands, **options)


@pytest.mark.parametrize("seat", [-1, 4, 1.0, None])
def test_a_wrong_seat_never_reaches_compiled_code(seat):
    for ask in (Game().view, Game().hand):
        with pytest.raises(ValueError, match="seat from 0 to 3"):
            ask(seat)
