"""Nothing that a seat cannot know may reach it."""

import pickle

import numpy as np
import pytest
from helpers import positions, random_rules, same_game

from daifugo_env import Game, Rules, env, load_bot
from daifugo_env.bots import bot_names


def hands(game):
    return [game.hand(seat) for seat in range(game.rules.players)]


def through_the_env(game, seat):
    aec = env(game.rules)
    aec.reset(options={"game": game})
    seen = aec.observe(f"player_{seat}")
    return seen["observation"].tobytes(), seen["action_mask"].tobytes(), aec.infos[f"player_{seat}"]


@pytest.mark.parametrize("rare", [False, True])
def test_other_hidden_cards_give_the_same_view_in_every_phase(rare):
    phases, changed, tried = set(), 0, 0
    for seed in range(14 + 10 * rare):
        for count, game in enumerate(positions(random_rules(seed, rare=rare), seed)):
            if game.phase == "play" and count % 7:
                continue
            seat = (seed + count) % game.rules.players
            view = game.view(seat)
            other = view.sample_game(count)
            assert pickle.dumps(other.view(seat)._row) == pickle.dumps(view._row)
            assert other.view(seat) == view
            assert other.seed != game.seed
            assert pickle.dumps(other.view(seat)) == pickle.dumps(view)
            assert np.array_equal(other.view(seat).tokens(400), view.tokens(400))
            if game.turn is not None and count % 3 == 0:
                assert through_the_env(other, seat) == through_the_env(game, seat)
            phases.add(game.phase)
            changed, tried = changed + (hands(other) != hands(game)), tried + 1
    assert phases == {"exchange", "play", "give", "discard", "over", *["bomb"] * rare}
    assert changed > tried * 0.7


def test_a_sample_respects_the_blind_and_the_bombed_ranks():
    rules = Rules.preset("local", players=3, blind=3, diamond_three_leads=True)
    hands_dealt = ["QS 4S 5S", "KH 6H 7H JK", "8D 9D 3D"]
    game = Game.from_hands(rules, hands_dealt, leader=0, blind="KS KD AS")
    for move in ("QS", "name K"):
        game.play(move)
    samples = [game.view(0).sample_game(seed) for seed in range(60)]
    blinds = {frozenset(map(str, sample.blind)) for sample in samples}
    assert blinds == {frozenset({"KS", "KD", card}) for card in ("AS", "6H", "7H", "8D", "9D")}
    assert all(sample.view(0) == game.view(0) for sample in samples)


def test_a_hand_lost_with_the_throne_may_hold_a_rank_that_is_bombed_later():
    dealt = ["KS KD", "4H", "QS 5S 6S", "KH 7D 8D"]
    game = Game.from_hands(Rules.preset("local"), dealt, leader=1, previous=[0, 1, 2, 3])
    for move in ("4H", "QS", "name K"):
        game.play(move)
    assert {game.view(2).sample_game(seed).at(0).hand(0) for seed in range(9)} == {game.at(0).hand(0)}


def test_hidden_picks_and_hands_do_not_show():
    rules, games = Rules.preset("all-in"), []
    for others, returned, gift in (
        (["7H 4D 5D 9C", "6C KC KD"], "pick 9C", "pick 4D"),
        (["7H KC 6C 5D", "9C 4D KD"], "pick 5D", "pick 6C"),
    ):
        dealt = ["3S 4S 5S", *others, "2S 2H 3H 6H"]
        game = Game.from_hands(rules, dealt, leader=1, previous=[0, 1, 2, 3], exchange=True, seed=len(games))
        for move in ("pick 3S", "pick 4S", returned, "7H", gift):
            game.play(move)
        games.append(game)
    assert games[0].view(1) != games[1].view(1)
    for seat in (0, 3):
        assert pickle.dumps(games[0].view(seat)) == pickle.dumps(games[1].view(seat))
        assert through_the_env(games[0], seat) == through_the_env(games[1], seat)


def test_samples_keep_what_the_exchange_showed():
    game = Game(Rules(), 4)
    while game.round == 0 or game.phase == "exchange":
        game.play(game.legal_moves()[0])
    first, last = game.previous[0], game.previous[-1]
    view = game.view(first)
    returned = {turn.move.cards[0] for turn in view.history if turn.seat == first}
    samples = [set(view.sample_game(seed).hand(last)) for seed in range(30)]
    assert all(returned <= hand and max(hand - returned).rank <= min(view.tribute).rank for hand in samples)
    assert len(set(map(frozenset, samples))) == 30
    assert hands(view.sample_game(3)) == hands(view.sample_game(3))


@pytest.mark.parametrize("name", bot_names())
def test_a_seeded_bot_cannot_tell_hidden_cards_apart(name):
    bots = load_bot(name, seed=1), load_bot(name, seed=1)
    for count, game in enumerate(positions(Rules.preset("all-in", rounds=2), 2)):
        if game.turn is not None and (game.phase != "play" or count % 9 == 0):
            other = game.view(game.turn).sample_game(count)
            assert bots[0].act(game.view(game.turn)) == bots[1].act(other.view(game.turn))


def test_the_observation_changes_with_what_the_seat_does_know():
    seen = [Game(Rules(), seed).view(0).observation() for seed in (0, 1)]
    assert not np.array_equal(*seen)


@pytest.mark.parametrize("seed", range(18))
def test_many_sampled_games_are_whole_games_that_give_the_same_view(seed):
    rules = random_rules(seed, rounds=3, rare=True)
    for count, game in enumerate(positions(rules, seed)):
        if count % 11 == 0 or game.phase != "play":
            view = game.view(count % rules.players)
            for other in view.sample_games(3, count):
                assert other.view(view.seat) == view
                assert same_game(Game.from_dict(other.to_dict()), other)


def test_sampled_games_are_independent_and_repeat_under_a_seed():
    view = Game("standard", 0).view(0)
    games = view.sample_games(2000, 1)
    card = games[0].hand(1)[0]
    holds = np.array([card in game.hand(1) for game in games])
    assert holds.mean() == pytest.approx(view.hand_sizes[1] / sum(view.hand_sizes[1:]), abs=0.04)
    assert abs(np.corrcoef(holds[1:], holds[:-1])[0, 1]) < 0.08
    assert len({game.seed for game in games}) == len(games)
    assert all(map(same_game, view.sample_games(5, 1), view.sample_games(5, 1)))
    with pytest.raises(ValueError, match="count must be a whole number from 1 to 100000"):
        view.sample_games(10**9)
