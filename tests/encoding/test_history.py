import numpy as np
import pytest
from helpers import positions, random_rules

from daifugo_env import TOKEN_SIZES, TURN_KINDS, Game, Move, Rules
from daifugo_env.engine.log import log_size

UNSEEN = TOKEN_SIZES["action"] - 1


def told(view):
    """Each token as (seat, kind, move, pile, to, rank, size, flags)."""
    return [
        (seat, TURN_KINDS[kind], "?" if action == UNSEEN else str(Move(action)), str(Move(pile)), *rest)
        for seat, kind, action, pile, *rest in view.tokens(1200).tolist()
        if kind
    ]


def test_a_round_as_two_seats_saw_it():
    hands = ["3S 7S 9C", "JS 4H KD", "TS KS 2C JK"]
    game = Game.from_hands(
        Rules.preset("local", players=3), hands, leader=0, previous=[0, 1, 2], exchange=True
    )
    for move in ("pick 3S", "7S", "pick 9C", "JS", "TS", "pass"):
        game.play(move)
    assert told(game.view(1)) == [
        (2, "tribute", "?", "pass", 3, 0, 1, 0),
        (3, "return", "?", "pass", 2, 0, 1, 0),
        (3, "play", "7S", "pass", 0, 5, 1, 0),
        (3, "give", "pick 9C", "7S", 1, 7, 1, 0),
        (1, "play", "JS", "7S", 0, 9, 1, 0),
        (2, "play", "TS", "JS", 0, 8, 1, 3),
        (2, "stop", "pass", "TS", 0, 0, 0, 7),
    ]
    assert told(game.view(2))[:4] == [
        (1, "tribute", "pick JK", "pass", 2, 15, 1, 0),
        (2, "return", "pick 3S", "pass", 1, 1, 1, 0),
        (2, "play", "7S", "pass", 0, 5, 1, 0),
        (2, "give", "?", "7S", 3, 0, 1, 0),
    ]
    assert np.array_equal(game.view(1).tokens(3), game.view(1).tokens(9)[-3:])
    assert not game.view(1).tokens(9)[:2].any()


def test_bombed_cards_are_turns_of_their_holders():
    game = Game.from_hands(Rules.preset("local", players=3), ["KS 4S", "QS KH 5H", "KD KC 6D"], leader=1)
    for move in ("QS", "name K"):
        game.play(move)
    assert [(seat, str(move)) for seat, move, _ in game.view(0).history] == [
        (1, "QS"), (1, "name K"), (1, "pick KH"), (2, "pick KD"), (2, "pick KC"), (0, "pick KS")
    ]  # fmt: skip
    assert [turn[1] for turn in told(game.view(0))] == ["play", "name", *["bombed"] * 4]


@pytest.mark.parametrize("seed", range(12))
def test_the_history_and_the_hand_give_back_the_deal(seed):
    """Which is what perfect recall needs beyond the turns themselves."""
    for count, game in enumerate(positions(random_rules(seed, rare=True), seed)):
        if count % 5:
            continue
        view = game.view(seat := count % game.rules.players)
        assert (view.tokens(60) < list(TOKEN_SIZES.values())).all()
        deal = [event for event in game.events() if event.kind == "deal" and event.seat == seat][-1]
        held = list(deal.cards)
        for mover, _, action, _, to, *_ in view.tokens(1200).tolist():
            for card in Move(action).cards if 1 in (mover, to) else ():
                held.remove(card) if mover == 1 else held.append(card)
        assert sorted(held) == list(view.hand) or not view.in_round[seat]


@pytest.mark.parametrize("preset", ["uecda", "local", "president"])
def test_the_longest_rounds_fit_the_log(preset):
    rules = Rules.preset(preset, players=5, rounds=1)
    game = Game(rules, seed=0)
    while game.turn is not None:
        moves = game.legal_moves()
        passes = [move for move in moves if move.kind == "pass" and game._read("passes") < 19]
        game.play(
            passes[0] if passes else next(move for move in moves if len(move.cards) == 1 or move is moves[-1])
        )
    assert log_size(rules) / 3 < len(game.view(0).history) < log_size(rules) <= 1200
    assert log_size(Rules.preset("local", players=5, jokers=2)) <= 400
