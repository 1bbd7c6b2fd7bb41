"""The menu: its rule, and that every environment shows the same one."""

import random
from collections import Counter

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from helpers import played, random_rules
from pettingzoo.test import api_test, parallel_api_test, seed_test

from daifugo_env import MOVE_SLICES, BatchEnv, Game, IllegalMoveError, Move, Rules, env, parallel_env

V1 = "daifugo_env:Daifugo-v1"
pytestmark = pytest.mark.filterwarnings("ignore:the match is forfeit")


def shape_of(move):
    rank = move.cards[0].rank if move.kind == "pick" else move.rank
    return move.kind, len(move.cards), rank, sum(card.is_joker for card in move.cards)


@pytest.mark.parametrize("slots", [2, 5, 32])
def test_moves_that_differ_only_in_suit_give_way_first(slots):
    batch = BatchEnv([random_rules(seed, rare=seed % 2) for seed in range(24)], 24, seed=0, skip_forced=True)
    step, rng, crowded = batch.reset(), np.random.default_rng(0), 0
    for _ in range(40):
        menu = step.menu(slots)
        for game, (moves, mask, actions, left_out) in enumerate(zip(*menu, strict=True)):
            own = step.owners == game
            features = dict(zip(step.legal[own].tolist(), step.move_features[own], strict=True))
            shown = actions[: (count := min(slots, len(features)))].tolist()
            assert (shown, left_out) == (sorted(set(shown)), len(features) - count)
            assert mask.tolist() == [1] * count + [0] * (slots - count) == (actions >= 0).tolist()
            assert np.array_equal(moves[:count], [features[action] for action in shown])
            assert not moves[count:].any()
            assert (0 in shown) == (0 in features)
            ways_out = {action for action, row in features.items() if row[MOVE_SLICES["goes_out"]]}
            assert bool(ways_out) == bool(ways_out & set(shown))
            every, kept = (Counter(shape_of(Move(action)) for action in each) for each in (features, shown))
            assert all(kept[shape] >= max(kept.values()) - 1 for shape in every if kept[shape] < every[shape])
            crowded += left_out > 0
        step = batch.step(step.legal[step.best(rng.random(len(step.legal)))])
    assert crowded > 10


def menu_for(hand, slots, rules="standard"):
    game = Game.from_hands(rules, [hand, "KD", "KC", "KH"], leader=0)
    return [str(Move(action)) for action in game.view(0).decision().menu(slots).actions[0]]


def test_the_way_out_and_the_suit_that_breaks_no_straight_stay():
    assert "JK=4S 5S 6S 7S 8S" in menu_for("5S 6S 7S 8S JK", 2)
    assert menu_for("5S 5H 6S 7S", 5) == ["5H", "6S", "7S", "5S 5H", "5S 6S 7S"]


@pytest.mark.parametrize("options", [{}, {"history": 4}, {"flat": True}, {"flat": True, "history": 4}])
@pytest.mark.parametrize("preset", ["standard", "local", "mini"])
def test_pettingzoo_accepts_it(preset, options):
    api_test(env(preset, rounds=2, menu=8, **options), num_cycles=100)
    seed_test(lambda: env(preset, menu=8, **options), num_cycles=10)
    parallel_api_test(parallel_env(preset, rounds=1, menu=8, **options))


@pytest.mark.parametrize("options", [{}, {"history": 4, "skip_forced": True}])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(V1, menu=8, on_illegal="forfeit", **options).unwrapped, skip_render_check=True)


def test_each_seat_sees_its_view_s_menu_and_an_action_is_a_slot():
    aec, flat, rng = (
        env("local", rounds=2, menu=6),
        env("local", rounds=2, menu=6, flat=True),
        random.Random(0),
    )
    aec.reset(seed=1), flat.reset(seed=1)
    while (game := aec.game).turn is not None:
        for seat, agent in enumerate(aec.agents):
            menu, seen, info = game.view(seat).decision().menu(6), aec.observe(agent), aec.infos[agent]
            shown = seen["moves"], seen["action_mask"], info["menu"], info["left_out"]
            np.testing.assert_equal(shown, [part[0] for part in menu])
            assert np.array_equal(flat.observe(agent), [*seen["observation"], *seen["moves"].flat])
            assert np.array_equal(flat.infos[agent]["action_mask"], seen["action_mask"])
        actions = aec.infos[aec.agent_selection]["menu"]
        slot = rng.choice(np.flatnonzero(actions >= 0))
        aec.step(slot), flat.step(Move(actions[slot]))
        assert game.moves[-1].action == actions[slot]


def test_other_hidden_cards_change_no_menu():
    rules = Rules.preset("local", blind=4, rounds=2)
    aec = env(rules, menu=4)
    for moves in range(0, 100, 7):
        game, told = played(rules, 3, moves), []
        for position in (game, game.view(game.turn).sample_game(moves)):
            aec.reset(options={"game": position})
            told.append(aec.last())
        assert data_equivalence(*told, exact=True)


@pytest.mark.parametrize("slot", [31, 32, -1, 10**6])
def test_a_slot_that_is_empty_or_out_of_range_is_an_illegal_move(slot):
    start = {"game": Game.from_hands("standard", ["3S 4H", "5S", "6S", "7S"], leader=0)}
    aec, single, many = env(menu=32), gymnasium.make(V1, menu=32), gymnasium.make_vec(V1, 2, menu=32)
    for each, action in ((aec, slot), (single, slot), (many, [0, slot])):
        each.reset(options=start)
        with pytest.raises(IllegalMoveError, match=f"slot {slot} of the menu holds no move"):
            each.step(action)
    assert aec.game.moves == single.unwrapped.game.moves == many.get_attr("game")[0].moves == []
    (aec := env(menu=32, on_illegal="forfeit")).reset(options=start)
    aec.step(slot)
    seen, reward, terminated, _, info = aec.last()
    assert (reward, terminated, info["menu"].max(), seen["moves"].any()) == (-4, True, -1, False)


@pytest.mark.parametrize("menu", [1, 0, 2.5, True, 10**6])
def test_a_wrong_size_is_named(menu):
    with pytest.raises(ValueError, match="menu must be a whole number from 2 to 1024"):
        env(menu=menu)
