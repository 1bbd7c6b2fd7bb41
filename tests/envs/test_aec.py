import copy
import pickle
import random

import numpy as np
import pettingzoo
import pytest
from helpers import TABLES, played
from pettingzoo.test import api_test, seed_test

from daifugo_env import Game, IllegalMoveError, MalformedMoveError, Rules, env


def play_out(aec, seed=0):
    """Each agent's total reward, and everything that was observed."""
    lots, totals, seen = random.Random(seed), dict.fromkeys(aec.possible_agents, 0.0), []
    for agent in aec.agent_iter():
        observation, reward, terminated, _, _ = aec.last()
        totals[agent] += reward
        seen.append((agent, observation["observation"].tobytes(), reward))
        aec.step(None if terminated else lots.choice(observation["action_mask"].nonzero()[0]))
    return list(totals.values()), seen


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("preset", "players"), TABLES)
def test_pettingzoo_accepts_it(preset, players):
    api_test(env(preset, players=players, rounds=2), num_cycles=200)
    seed_test(lambda: env(preset, players=players), num_cycles=30)


def test_it_is_registered():
    assert pettingzoo.make("aec", "daifugo/daifugo-v0", players=3).possible_agents[-1] == "player_2"


def test_a_seed_deals_as_a_game_does_and_fixes_later_matches():
    first, second = env(), env()
    for aec in (first, second):
        aec.reset(seed=7)
        assert aec.game.hand(0) == Game(Rules(), 7).hand(0)
        aec.reset()
    assert first.game.hand(0) == second.game.hand(0) != Game(Rules(), 7).hand(0)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_round_rewards_are_the_points_scaled(players):
    aec = env("all-in", players=players)
    aec.reset(seed=1)
    totals, _ = play_out(aec)
    assert totals == pytest.approx([2 * score / (players - 1) - 4 for score in aec.game.scores], abs=1e-6)


def test_match_reward_comes_once_and_ties_share_a_place():
    ties = 0
    for seed in range(8):
        aec = env(reward="match", rounds=2)
        aec.reset(seed=seed)
        totals, seen = play_out(aec)
        scores = aec.game.scores
        assert totals == pytest.approx(
            [sum(np.sign(mine - other) for other in scores) / 3 for mine in scores]
        )
        assert not any(reward for _, _, reward in seen[:-4])
        ties += len(set(scores)) < 4
    assert ties


def test_only_the_mover_has_a_mask():
    aec = env()
    aec.reset(seed=3)
    for agent in aec.agents:
        legal = [move.action for move in aec.game.legal_moves()] if agent == aec.agent_selection else []
        assert aec.observe(agent)["action_mask"].nonzero()[0].tolist() == legal


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda aec: pickle.loads(pickle.dumps(aec))])
def test_a_copy_plays_on_identically(clone):
    aec = env("all-in")
    aec.reset(seed=0, options={"game": played(Rules.preset("all-in"), 5, moves=90)})
    twin = clone(aec)
    assert play_out(aec) == play_out(twin)
    aec.reset(), twin.reset()
    assert play_out(aec) == play_out(twin)


def test_it_goes_on_from_a_copy_of_a_game():
    game = Game.from_hands(Rules(players=3), ["3S 4S", "5S", "6S"], leader=0)
    aec = env(players=3)
    aec.reset(options={"game": game, "unknown": 1})
    aec.step("3S")
    assert (game.pile, str(aec.game.pile), aec.agent_selection) == (None, "3S", "player_1")
    with pytest.raises(ValueError, match="same rules"):
        env().reset(options={"game": game})


@pytest.mark.parametrize("kind", [int, np.int32, np.uint16, np.int64, np.array])
def test_any_integer_is_an_action(kind):
    aec = env()
    aec.reset(seed=0)
    move = aec.game.legal_moves()[0]
    aec.step(kind(move.action))
    assert aec.game.moves == [move]


@pytest.mark.parametrize("action", [-1, 10**6, 2**70, 1.0, True, None, [1], np.array([1, 2])])
def test_what_is_no_action_changes_nothing(action):
    aec = env()
    aec.reset(seed=0)
    with pytest.raises(MalformedMoveError):
        aec.step(action)
    assert aec.game.moves == []


def test_an_illegal_action_raises_or_forfeits():
    aec = env()
    aec.reset(seed=0)
    with pytest.raises(IllegalMoveError, match="leader may not pass"):
        aec.step(0)
    aec = env(on_illegal="forfeit")
    aec.reset(seed=0)
    offender = aec.game.turn
    with pytest.warns(UserWarning, match="leader may not pass"):
        aec.step(0)
    assert play_out(aec)[0] == pytest.approx([-4 if seat == offender else 4 / 3 for seat in range(4)])


def test_calls_out_of_order_are_named():
    aec = env(rounds=1)
    for call in (
        aec.last,
        lambda: aec.step(1),
        lambda: aec.observe("player_0"),
        lambda: next(aec.agent_iter()),
    ):
        with pytest.raises(RuntimeError, match="reset"):
            call()
    aec.reset(seed=0)
    play_out(aec)
    with pytest.raises(RuntimeError, match="match is over"):
        aec.step(None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"render_mode": "video"}, "rgb_array"),
        ({"reward": "game"}, "round, match"),
        ({"on_illegal": "skip"}, "raise, forfeit"),
        ({"human_seat": 4}, "0 to 3"),
        ({"player": 4}, "players"),
    ],
)
def test_a_wrong_argument_lists_the_choices(options, message):
    with pytest.raises(ValueError, match=message):
        env(**options)


def test_ansi_shows_a_seated_person_only_their_own_hand():
    game = Game.from_hands(Rules(players=3), ["3S JS", "5H 6H", "KD"], leader=0)
    game.play("JS")
    texts = {}
    for seat in (None, 1):
        aec = env(players=3, render_mode="ansi", human_seat=seat)
        aec.reset(options={"game": game})
        texts[seat] = aec.render()
        assert "Pile: JS (player_0), jack back" in texts[seat]
        assert "5H 6H" in texts[seat]
    assert "KD" in texts[None]
    assert "KD" not in texts[1]
