import random
from functools import partial

import numpy as np
import pettingzoo
import pytest
from gymnasium.utils.env_checker import data_equivalence
from helpers import COPIERS, TABLES, played
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import wrappers

from daifugo_env import BatchEnv, Game, IllegalMoveError, MalformedMoveError, Rules, env
from daifugo_env.envs.one_seat import OneSeatEnv
from daifugo_env.envs.vector import make_vector_env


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
    assert pettingzoo.make("aec", "daifugo/daifugo-v1", players=3).possible_agents[-1] == "player_2"
    for kind in ("aec", "parallel"):
        assert str(pettingzoo.make(kind, "daifugo/daifugo-v1")) == "daifugo_v1"
        with pytest.raises(ValueError, match="CHANGELOG"):
            pettingzoo.make(kind, "daifugo/daifugo-v0")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"history": 8}, {"flat": True}, {"flat": True, "history": 8}])
@pytest.mark.parametrize("preset", ["president", "party", "local", "mini"])
def test_pettingzoo_accepts_each_option(preset, options):
    api_test(env(preset, rounds=2, **options), num_cycles=100)
    seed_test(lambda: env(preset, **options), num_cycles=10)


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


@pytest.mark.parametrize("clone", COPIERS)
def test_a_copy_plays_on_identically(clone):
    aec = env("all-in")
    aec.reset(seed=0, options={"game": played(Rules.preset("all-in"), 5, moves=90)})
    twin = clone(aec)
    assert play_out(aec) == play_out(twin)
    aec.reset(), twin.reset()
    assert play_out(aec) == play_out(twin)


@pytest.mark.parametrize("clone", COPIERS)
@pytest.mark.parametrize(
    "make", [env, OneSeatEnv, partial(make_vector_env, 2), partial(BatchEnv, num_envs=2)]
)
def test_copies_of_what_was_never_seeded_deal_different_cards(make, clone):
    def deal(each):
        each.reset()
        games = each.call("game") if hasattr(each, "call") else [each.game]
        return (games[0](0) if isinstance(each, BatchEnv) else games[0]).hand(1)

    unseeded = make()
    assert deal(clone(unseeded)) != deal(clone(unseeded))
    deal(unseeded)
    assert deal(clone(unseeded)) == deal(clone(unseeded))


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


def test_calls_out_of_order_are_named(caplog):
    aec = env(rounds=1)
    for call in (
        aec.last,
        lambda: aec.step(1),
        lambda: aec.observe("player_0"),
        aec.agent_iter,
        aec.state,
        env(render_mode="ansi").render,
        env(render_mode="rgb_array").render,
    ):
        with pytest.raises(RuntimeError, match="reset"):
            call()
    aec.reset(seed=0)
    with pytest.raises(RuntimeError, match="in each turn"):
        list(aec.agent_iter())
    play_out(aec)
    aec.step(None)
    assert "after all agents are terminated" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"render_mode": "video"}, "rgb_array"),
        ({"reward": "game"}, "round, match"),
        ({"on_illegal": "skip"}, "raise, forfeit"),
        ({"human_seat": 4}, "0 to 3"),
        ({"player": 4}, "players"),
        ({"version": 2}, "1 or None"),
        ({"version": 0}, "CHANGELOG.md"),
        ({"history": -1}, "history must be"),
        ({"flat": "no"}, "True or False"),
        ({"num_actions": 100}, "from 2368"),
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
    assert texts[1] == str(game.view(1))
    assert texts[None] == f"{texts[1]}\n\nPlayer 0 holds: 3S\nPlayer 1 holds: 5H 6H\nPlayer 2 holds: KD"


def test_ansi_shows_the_rare_rules_and_hides_the_blind():
    rules = Rules(players=2, blind=1, number_lock=True, queen_bomber=True)
    game = Game.from_hands(rules, ["JS 4H 5H", "QD 4D 6D"], leader=0, blind="9C")
    for move in ("JS", "pass", "5H", "6D"):
        game.play(move)
    aec = env(rules, "ansi")
    aec.reset(options={"game": game})
    assert "numbers are locked" in aec.render()
    assert aec.render().endswith("Blind: 9C")
    aec.human_seat = 0
    assert "Blind:" not in aec.render()
    aec.reset(options={"game": Game.from_hands(rules, ["QS 4H 5H", "4D 6D"], leader=0)})
    aec.step("QS"), aec.step("name 4")
    assert "bombed in this round: 4" in aec.render()


class Plain(wrappers.BaseWrapper):
    """It has PettingZoo's own `last` and `agent_iter`."""


def with_the_standard_wrappers(aec):
    return wrappers.OrderEnforcingWrapper(
        wrappers.AssertOutOfBoundsWrapper(wrappers.TerminateIllegalWrapper(aec, -1))
    )


@pytest.mark.parametrize("wrap", [Plain, with_the_standard_wrappers])
@pytest.mark.parametrize("cut", [[], ["player_2"], ["player_0", "player_1", "player_2", "player_3"]])
def test_it_does_what_pettingzoos_own_code_does(wrap, cut):
    ours, theirs, rng = env(rounds=2), wrap(env(rounds=2)), random.Random(0)
    for seed in (0, None):
        ours.reset(seed), theirs.reset(seed)
        ended = []
        for turn, (agent, other) in enumerate(zip(ours.agent_iter(), theirs.agent_iter(), strict=True)):
            seen, _, terminated, truncated, _ = last = ours.last()
            assert (agent, ours.rewards) == (other, theirs.rewards)
            assert data_equivalence(last, theirs.last())
            ended += [truncated] * (terminated or truncated)
            action = None if terminated or truncated else rng.choice(seen["action_mask"].nonzero()[0])
            for aec in (ours, theirs):
                aec.step(action)
                aec.truncations.update(dict.fromkeys(cut if turn == 9 else [], True))
        assert ended == [bool(cut)] * 4


def test_pettingzoos_wrapper_can_end_it_for_an_illegal_move():
    aec = with_the_standard_wrappers(env())
    aec.reset(seed=0)
    offender = aec.unwrapped.game.turn
    aec.step(0)
    assert play_out(aec)[0] == [-(seat == offender) for seat in range(4)]


def test_a_reward_that_a_wrapper_adds_lasts_one_step():
    aec = env()
    aec.reset(seed=0)
    aec.rewards["player_0"] += 5
    aec.step(aec.game.legal_moves()[0])
    assert not any(aec.rewards.values())


def test_what_is_set_is_checked_and_new_rules_wait_for_the_next_match():
    aec = env(rounds=1)
    aec.reset(seed=0)
    wrong = [("rules", Rules(jokers=2)), ("rules", Rules(players=3))]
    for name, value in [*wrong, ("human_seat", 9), ("render_mode", "video")]:
        with pytest.raises(ValueError, match=name):
            setattr(aec, name, value)
    for name in ("history", "game"):
        with pytest.raises(AttributeError):
            setattr(aec, name, 1)
    aec.rules = "simple"
    play_out(aec)
    assert len(aec.game.orders) == 1
    aec.reset()
    assert aec.game.rules == Rules.preset("simple")


@pytest.mark.parametrize("preset", ["all-in", "local", "mini"])
def test_it_shows_what_a_view_and_a_batch_do(preset):
    aec, rng = env(preset, rounds=2, history=16), random.Random(1)
    flat = env(aec.rules, history=16, flat=True)
    aec.reset(seed=4), flat.reset(seed=4)
    batch, game = BatchEnv(aec.rules, 1, seed=0), aec.game
    while game.turn is not None:
        for seat, agent in enumerate(aec.agents):
            view, seen = game.view(seat), aec.observe(agent)
            wanted = {"observation": view.observation(), "action_mask": view.action_mask()}
            assert data_equivalence(seen, wanted | {"history": view.tokens(16)}, exact=True)
            assert np.array_equal(flat.observe(agent), [*seen["observation"], *seen["history"].flat])
            assert np.array_equal(flat.infos[agent]["action_mask"], seen["action_mask"])
        step, state = batch.reset(games=[game]), aec.state()
        assert np.array_equal(state, [*step.state[0], *step.observation[0], *np.eye(5)[game.turn]])
        assert state in aec.state_space
        move = rng.choice(game.legal_moves())
        aec.step(move), flat.step(move)
    assert aec.state() in aec.state_space
    ranked = sorted(game.scores, reverse=True)
    infos = [{"place": ranked.index(score), "score": score, "round_done": True} for score in game.scores]
    assert list(aec.infos.values()) == infos


@pytest.mark.parametrize("options", [{}, {"flat": True}])
def test_a_seat_is_told_the_same_wherever_the_hidden_cards_lie(options):
    rules = Rules.preset("local", blind=4, rounds=2)
    aec = env(rules, "ansi", human_seat=1, history=200, **options)
    for moves in range(0, 200, 9):
        game, told = played(rules, 3, moves), []
        if game.turn is None:
            break
        for position in (game, game.view(1).sample_game(moves)):
            aec.reset(options={"game": position})
            told.append((aec.observe("player_1"), aec.infos["player_1"], aec.render()))
        assert data_equivalence(*told, exact=True)
    assert moves > 100


def test_a_frame_is_the_same_however_seldom_one_is_asked_for():
    often, seldom = (env("all-in", "rgb_array", rounds=2) for _ in range(2))
    for seed in (0, 1):
        often.reset(seed), seldom.reset(seed)
        often.table.size = seldom.table.size = (640, 400)
        first = often.render()
        for move in played(often.rules, seed, 12).moves:
            often.step(move), seldom.step(move)
            frame = often.render()
        assert np.array_equal(frame, seldom.render())
        assert not np.array_equal(frame, first)


def test_no_table_is_made_until_a_frame_is_asked_for(monkeypatch):
    monkeypatch.setattr("daifugo_env.table.Table", None, raising=False)
    aec = env(render_mode="rgb_array", rounds=1)
    aec.reset(seed=0)
    play_out(aec)
    assert aec.game.turn is None
