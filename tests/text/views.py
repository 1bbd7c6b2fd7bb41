"""Positions in which a reply is read."""

from functools import cache

from daifugo_env import Game

HAND = "3H 4H 5H 7S 7H 8S 9S 9H 9D TD QS KC AS 2H JK"


@cache
def view_after(*moves, rules="standard", leader=0, hand=HAND):
    game = Game.from_hands(rules, [hand, "4C JD", "5C QD", "6C 6D"], leader=leader)
    for move in moves:
        game.play(move)
    return game.view(0)


def leading():
    return view_after()


def following():
    return view_after("6C", leader=3)
