import json
from contextlib import closing

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from text import readers

from daifugo_env import PRESETS, Game, Rules
from daifugo_env.text import describe_rules

ID = "daifugo_env:DaifugoText-v1"


@pytest.mark.parametrize("preset", PRESETS)
def test_it_plays_as_the_numeric_environment_does(preset):
    options = {"rules": preset, "rounds": 2, "opponents": "random"}
    text = gymnasium.make(ID, **options)
    numeric = gymnasium.make("daifugo_env:Daifugo-v1", skip_forced=True, **options)
    observation, over = text.reset(seed=1)[0], False
    numeric.reset(seed=1)
    assert observation.startswith(describe_rules(Rules.preset(preset, rounds=2)))
    while not over:
        move = readers.listed_moves([None, {"content": observation}])[-1]
        observation, reward, over, _, info = text.step(f"I have thought. <answer>{move}</answer>")
        _, paid, ended, _, wanted = numeric.step(move)
        del wanted["action_mask"]
        assert json.loads(json.dumps(info.pop("opponent_ids"))) == wanted.pop("opponent_ids").tolist()
        assert (reward, over, info) == (paid, ended, wanted | {"illegal": False})
        assert observation in text.observation_space
    assert "The match is over." in observation


def test_errors_come_back_a_bounded_number_of_times_for_each_move():
    game = gymnasium.make(ID, retries=1)
    first = game.reset(seed=0)[0]
    observation, reward, over, _, info = game.step("日本語")
    assert ("names no move" in observation, reward, over, info["illegal"]) == (True, 0, False, True)
    assert not game.step(readers.last_listed([None, {"content": first}]))[4]["illegal"]
    assert not game.step(None)[2]
    _, reward, over, _, info = game.step("")
    assert (reward, over, info["place"]) == (-4, True, 3)
    with pytest.raises(RuntimeError, match="call reset"):
        game.step("pass")


def test_a_match_that_asks_nothing_is_paid_at_the_first_step():
    game = gymnasium.make(ID, rules=(rules := Rules(players=2, rounds=1)))
    observation, _ = game.reset(options={"game": Game.from_hands(rules, ["3S", "4S 5H"], leader=0)})
    assert "The match is over." in observation
    assert game.step("Thanks.")[1:3] == (1, True)


def test_gymnasium_accepts_it():
    check_env(gymnasium.make(ID, rounds=1).unwrapped, skip_render_check=True)
    games = gymnasium.make_vec(ID, 2, list_moves=False)
    assert ["legal moves" in each for each in games.reset(seed=0)[0]] == [False, False]
    assert games.step(("", ""))[4]["illegal"].all()


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("options", [{}, {"shared_memory": False}, {"copy": False}])
def test_processes_give_the_text_that_one_process_does(options):
    table = {"rules": "mini", "opponents": "random"}
    here = gymnasium.make_vec(ID, 2, "sync", **table)
    texts = here.reset(seed=0)[0]
    with closing(gymnasium.make_vec(ID, 2, "async", options, **table)) as apart:
        assert tuple(apart.reset(seed=0)[0]) == texts
        for _ in range(6):  # which passes the end of a match
            replies = tuple(each.split("\n\n")[-2:][0].rpartition(", ")[2] for each in texts)
            texts, rewards, *_ = here.step(replies)
            found, paid, *_ = apart.step(replies)
            assert (found if not options else found[:]) == texts
            assert paid.tolist() == rewards.tolist()
