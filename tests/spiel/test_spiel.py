import importlib
import math
import operator
import pickle
import random
import sys
from collections import Counter
from itertools import count

import numpy as np
import pyspiel
import pytest
from absl import flags
from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import generate_playthrough, get_all_states

from daifugo_env import Game, Rules, load_bot, spiel
from daifugo_env.arena import exploitability
from tests.match.enumeration import misfit, past_of, true_weights
from training.examples import spiel_cfr, spiel_ismcts

SMALLEST = Rules.preset("mini", ranks=2, blind=4)
TABLES = {
    "mini": Rules.preset("mini"),
    "standard": Rules(rounds=1),
    "party": Rules.preset("party", players=3, rounds=3, ranks=3, blind=2),
    "local": Rules.preset("local", rounds=2, ranks=10, jokers=2, blind=21, diamond_three_leads=True),
    "uecda": Rules.preset("uecda", rounds=1),
}


def step(state, rng):
    if state.is_chance_node():
        state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
    else:
        state.apply_action(rng.choice(state.legal_actions()))


def dealt(rules, rng):
    state = spiel.load_game(rules).new_initial_state()
    while state.is_chance_node():
        step(state, rng)
    return state


@pytest.mark.parametrize("name", TABLES)
def test_openspiel_accepts_the_game(name):
    pyspiel.random_sim_test(
        spiel.load_game(TABLES[name]), num_sims=1, serialize=name == "mini", verbose=False
    )


def test_openspiel_s_playthrough_repeats_itself_and_has_every_observer():
    flags.FLAGS.mark_as_parsed()  # its tool reads one
    name = str(spiel.load_game(TABLES["party"].replace(rounds=2)))
    text = generate_playthrough.playthrough(name, None, seed=0)
    actions = generate_playthrough._playthrough_params(text.splitlines())["action_sequence"]
    assert generate_playthrough.playthrough(name, actions) == text
    assert all(
        words in text
        for words in ("PublicObservationString()", "PrivateObservationString(2)", "IsTerminal() = True")
    )


def test_no_two_states_share_a_string():
    game = spiel.load_game(SMALLEST.replace(diamond_three_leads=True))
    by_history, by_string = (
        get_all_states.get_all_states(game, include_chance_states=True, to_string=key)
        for key in (pyspiel.State.history_str, str)
    )
    assert len(by_history) == len(by_string) > 3000


def test_openspiel_s_rl_environment_plays_a_match():
    table = rl_environment.Environment(spiel.load_game("mini"))
    now = table.reset()
    while not now.last():
        now = table.step(now.observations["legal_actions"][now.current_player()][:1])
    assert sorted(now.rewards) == [-1, 1]


@pytest.mark.parametrize("recall", [False, True])
@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("private", ["NONE", "SINGLE_PLAYER", "ALL_PLAYERS"])
def test_an_observer_sees_other_hidden_cards_only_if_it_is_everybody_s(private, public, recall):
    rng, differed, shown = random.Random(0), set(), set()
    state = dealt(TABLES["party"].replace(rounds=2), rng)
    kind = pyspiel.IIGObservationType(public, recall, getattr(pyspiel.PrivateInfoType, private))
    observer = observation.make_observation(state.get_game(), kind)

    def seen(state, seat):
        observer.set_from(state, seat)
        return observer.string_from(state, seat), observer.tensor.tobytes()

    while not state.is_terminal():
        if not state.is_chance_node():
            other = state.resample_from_infostate(1, rng.random)
            differed |= {tuple(map(operator.ne, seen(state, 1), seen(other, 1)))}
            assert (seen(state, 0) == seen(state, 1)) == (private != "SINGLE_PLAYER")
            shown.add(seen(state, 1))
        step(state, rng)
    assert (True, True) in differed if private == "ALL_PLAYERS" else differed == {(False, False)}
    assert (len(shown) > 1) == (public or private != "NONE")


def test_the_game_loads_by_name_and_pickles():
    game = pyspiel.load_game("python_daifugo(players=3,rounds=2,eight_cut=false)")
    assert game.rules == pickle.loads(pickle.dumps(game)).rules == Rules(players=3, rounds=2, eight_cut=False)
    with pytest.raises(ValueError, match="players"):
        pyspiel.load_game("python_daifugo(players=9)")


def test_nash_conv_is_twice_our_exploitability():
    game = pyspiel.load_game(f"cached_tree(game={spiel.load_game(SMALLEST)})")
    theirs = pyspiel.nash_conv(game, pyspiel.UniformRandomPolicy(game))
    assert theirs == pytest.approx(2 * exploitability("random", SMALLEST))


def test_chance_deals_each_allowed_deal_equally_often():
    def deals(state, chance):
        if not state.is_chance_node():
            return Counter({str(state): chance})
        return sum((deals(state.child(each), chance * p) for each, p in state.chance_outcomes()), Counter())

    rules = SMALLEST.replace(jokers=1, blind=5, diamond_three_leads=True)
    chances = deals(spiel.load_game(rules).new_initial_state().child(0), 1)
    allowed = math.comb(7, 5) * math.comb(4, 2)
    assert list(chances.values()) == pytest.approx([1 / allowed] * allowed)
    assert all("JK" in deal and "3D" in deal for deal in chances)


@pytest.mark.parametrize("name", ["party", "local"])
def test_a_resampled_state_hides_other_cards_and_shows_the_same(name):
    rng, differed = random.Random(0), 0
    state = dealt(TABLES[name], rng)
    while not state.is_terminal():
        seat, before = rng.randrange(state.num_players()), state.clone()
        step(state, rng)
        recalled = before.information_state_string(seat).removesuffix(
            f"Player {before.current_player()} to move"
        )
        assert state.information_state_string(seat).startswith(recalled)
        if rng.random() < 0.3 or state.is_terminal():
            other = state.resample_from_infostate(seat, rng.random)
            assert other.information_state_string(seat) == state.information_state_string(seat)
            assert other.information_state_tensor(seat) == state.information_state_tensor(seat)
            assert (other.current_player(), other.returns()) == (state.current_player(), state.returns())
            differed += str(other) != str(state)
    assert differed > 5


@pytest.mark.parametrize(
    ("jokers", "moves", "place"),
    [(0, 0, 1), (1, 1, 1), (2, 1, 2)],
    ids=["others' tribute", "others' return", "a Joker paid"],
)
def test_hidden_cards_are_drawn_as_often_as_chance_deals_them(jokers, moves, place):
    rules = Rules.preset("simple", players=3, rounds=2, ranks=2, jokers=jokers, blind=2)
    for seed in count():
        game = Game(rules, seed)
        while game.round == 0:
            game.play(game.legal_moves()[-1])
        if jokers < 2 or str(game.view(game.previous[2]).tribute[0]) == "JK":
            break
    for _ in range(moves):
        game.play(game.legal_moves()[0])
    seat = game.previous[place]
    state, rng = spiel.state_from(game.view(seat), seed=0), random.Random(0)
    samples = [past_of(state.resample_from_infostate(seat, rng.random).node.game) for _ in range(400)]
    assert misfit(samples, true_weights(game, seat)) < 4


def test_a_receiver_under_uecda_s_rules_knows_its_tribute():
    def last_hand(game):
        return game.hand(4)

    hands = ["7S 8S 9S TS JS", "6H", "5D", "QC", "3H KH 2H"]
    game = Game.from_hands("uecda", hands, leader=0, previous=range(5), exchange=True)
    samples = [last_hand(game.view(0).sample_game(seed)) for seed in range(200)]
    assert misfit(samples, true_weights(game, 0), last_hand) < 4


def test_a_match_of_ours_can_be_joined_at_any_turn_and_pays_the_same():
    rules = TABLES["party"]
    game, bot = Game(rules, seed=1), load_bot("random")
    while game.turn is not None:
        view = game.view(game.turn)
        state = spiel.state_from(view, seed=0)
        assert state.legal_actions() == sorted(view.legal_actions())
        assert np.array_equal(state.observation_tensor()[rules.players :], view.observation())
        game.play(bot.act(view))
    assert spiel.state_from(game.view(0)).returns() == [score - rules.rounds for score in game.scores]


def test_a_round_that_no_deal_gives_is_refused():
    with pytest.raises(ValueError, match="did not begin as the rules begin one"):
        spiel.state_from(Game.from_hands("simple", ["3S", "4S", "5S", "6S"]).view(0))


def test_the_stalemate_draw_is_a_chance_node():
    rng = random.Random(0)
    state = dealt(TABLES["uecda"], rng)
    for _ in range(20):
        state.apply_action(0)
    assert len(state.chance_outcomes()) == 120
    assert state.resample_from_infostate(2, rng.random).chance_outcomes() == state.chance_outcomes()
    assert state.child(0).returns() == [1, 0.5, 0, -0.5, -1]
    assert state.child(119).resample_from_infostate(2, rng.random).returns() == [-1, -0.5, 0, 0.5, 1]
    with pytest.raises(ValueError, match="no outcome"):
        state.apply_action(120)


def test_without_openspiel_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    monkeypatch.delitem(sys.modules, "daifugo_env.spiel")
    with pytest.raises(ImportError, match=r"\.\[spiel\]"):
        importlib.import_module("daifugo_env.spiel")


def test_the_cfr_example_nears_an_equilibrium():
    figures = spiel_cfr.main(iterations=16)
    assert figures[-1] < 0.01 < 0.1 < figures[0]


def test_the_ismcts_example_plays_in_the_arena():
    assert spiel_ismcts.main(simulations=4, matches=4).matches == 4
