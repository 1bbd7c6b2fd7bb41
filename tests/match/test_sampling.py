"""Each sampler draws every hidden past as often as enumeration says that it happens."""

import numpy as np
import pytest

from daifugo_env import Game, Rules
from daifugo_env.bots import weights_files
from daifugo_env.bots.search.deals.beliefs import BeliefSampler
from daifugo_env.bots.search.deals.metropolis import MetropolisSampler
from daifugo_env.bots.search.reflex.network import plain_reflexes, read_reflex
from daifugo_env.engine.state import fields_of
from daifugo_env.match.internal import state_row
from daifugo_env.match.sampling.shuffling import games_from_deals
from daifugo_env.match.view import GuessingView
from tests.match.enumeration import misfit, past_of, true_weights

SAMPLES = 3000
LARGEST_MISFIT = 4  # standard deviations
RANDOM_PLAY = np.zeros_like(read_reflex(weights_files("expert-v1")[-1]).embeddings)

# Each has the changes to the rules, the hands, and the moves.
# X and Y are Jokers, as far as the rules have them. Titles go by seat, so the last seat pays the first.
ROUNDS = {
    "one card paid": ({"tribute": 1}, "4S 5S, 6S Y KS, 3S 9S X", ""),
    "one card returned": ({"tribute": 1}, "4S 5S, 6S Y KS, 3S 9S X", "pick 4S, 5S"),
    "a Joker paid and played": ({"tribute": 1}, "4S 5S, 6S 9H KS, 3S Y X", "pick 4S, X"),
    "two cards returned": ({}, "4S Y, 5S, 6S, 3S 9S X", "pick 4S, pick 9S, pick 5S"),
    "tribute beside the blind": ({"tribute": 1, "blind": 2}, "4S Y, 6S, 3S X, 5H KS", "pick 4S"),
    "the 3 of diamonds leads": ({"diamond_three_leads": True}, "3D 5S, 6S Y, 4S 9S X", "pick 3D"),
    "a gift after the exchange": ({}, "7S 5S 6H, Y KS, 3S X", "pick 5S, 7S, pick 6H"),
    "a gift": ({"tribute": 0}, "7S X 4S, Y 5S KS, 3S 9S", "7S, pick X"),
    "two gifts": ({"tribute": 0}, "7S 7H X 4S 5S, Y KS, 3S", "7S 7H, pick X, pick 4S"),
    "a gift given on": ({"tribute": 0}, "7S X 4S, 7H Y, 9S, 3S", "7S, pick X, 7H, pick X"),
    "a dethroning": ({"dethroning": True, "tribute": 0}, "4S X 5S, 6S, Y KS, 3S 9S", "4S, 6S"),
    "a bomb after a dethroning": (
        {"dethroning": True, "queen_bomber": True, "tribute": 0, "blind": 1},
        "4S KS X, 6S, QS 5S, 3S Y, 9S",
        "4S, 6S, QS, name K",
    ),
}


def position(name, jokers):
    changes, hands, moves = ROUNDS[name]
    for index, (letter, card) in enumerate({"X": "2S", "Y": "AS"}.items()):
        hands, moves = (text.replace(letter, "JK" if index < jokers else card) for text in (hands, moves))
    hands = hands.split(", ")
    blind = hands.pop() if "blind" in changes else None
    rules = Rules(players=len(hands), jokers=jokers, seven_give=True, equal_rank=True, **changes)
    leader = None if rules.diamond_three_leads else 0
    game = Game.from_hands(rules, hands, leader, range(len(hands)), exchange=True, blind=blind)
    for move in filter(None, moves.split(", ")):
        game.play(move)
    return game


@pytest.mark.parametrize("jokers", [0, 1, 2])
@pytest.mark.parametrize("name", ROUNDS)
def test_sampled_games_come_as_often_as_the_shuffle_makes_them(name, jokers):
    game = position(name, jokers)
    for seat in range(game.rules.players):
        samples = list(map(past_of, game.view(seat).sample_games(SAMPLES, seed=0)))
        assert misfit(samples, true_weights(game, seat)) < LARGEST_MISFIT, seat


@pytest.mark.parametrize(
    ("name", "jokers"), [("one card paid", 1), ("one card returned", 2), ("a gift", 0), ("a dethroning", 1)]
)
def test_games_that_are_sampled_singly_do_so_too(name, jokers):
    game = position(name, jokers)
    for seat in range(game.rules.players):
        samples = [past_of(game.view(seat).sample_game(seed)) for seed in range(SAMPLES // 5)]
        assert misfit(samples, true_weights(game, seat)) < LARGEST_MISFIT, seat


def test_under_uecda_a_receiver_s_tribute_is_a_guess_only_at_a_server():
    game = Game.from_hands(
        "uecda", ["3D 9S", "4S", "5S 8H", "6S KH", "2S AS 7S"], None, range(5), exchange=True
    )
    view, weights = game.view(0), true_weights(game, 0)

    def misfit_of(shown):
        return misfit(list(map(past_of, shown.sample_games(SAMPLES, seed=0))), weights)

    assert misfit_of(view) < LARGEST_MISFIT < misfit_of(GuessingView.of(view))


@pytest.mark.parametrize("jokers", [1, 2])
@pytest.mark.parametrize("name", ROUNDS)
def test_a_search_s_deals_come_as_often_as_random_opponents_reach_the_view(name, jokers):
    game = position(name, jokers)
    reflexes = plain_reflexes(RANDOM_PLAY, game.rules)
    for seat in range(game.rules.players):
        view, rng = game.view(seat), np.random.default_rng(0)
        sampler = MetropolisSampler(view, reflexes, rng)
        games = games_from_deals(view, sampler.history, sampler.deals(SAMPLES // 2, swaps=100), rng)
        weights = true_weights(game, seat, weigh_moves=True)
        assert misfit(list(map(past_of, games)), weights) < LARGEST_MISFIT, seat


@pytest.mark.parametrize("jokers", [0, 1, 2])
def test_even_beliefs_deal_the_hands_as_a_shuffle_does(jokers):
    def hands_in(row):
        return tuple(fields_of(row).hands.tolist())

    top = ["JK"] * jokers + ["2S", "AS"][jokers:]
    hands = ["3S 4S", ["5S", top[0]], ["6S", "9S", top[1]]]
    game = Game.from_hands(Rules(players=3, jokers=jokers, blind=1), hands, leader=0, blind="KS")
    sampler = BeliefSampler(state_row(game.view(0)), 0, 3, np.zeros((4, 14)))
    samples = list(map(hands_in, sampler.sample(SAMPLES, np.random.default_rng(0))))
    assert misfit(samples, true_weights(game, 0), lambda other: hands_in(state_row(other))) < LARGEST_MISFIT
