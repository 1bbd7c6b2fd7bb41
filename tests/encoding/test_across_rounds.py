"""A history that runs on across a match's rounds, and the flag that says when one has ended."""

import random

import gymnasium
import numpy as np
import pytest
from helpers import random_rules

from daifugo_env import TURN_KINDS, BatchEnv, Game, Rules, env, parallel_env
from daifugo_env.arena import arena
from daifugo_env.match.internal import ended_by

RULES = Rules.preset("all-in", players=3, ranks=8, rounds=3)
NAME = "daifugo_env:Daifugo-v1"


def expected(game, seat, turns):
    """Put together from each round's own history."""
    replay, rows, players = game.at(0), [], game.rules.players
    for move in game.moves:
        before = replay.copy()
        replay.play(move)
        if replay.round > before.round:
            rows += ended_by(before, move.action).view(seat).tokens(1200).tolist()
            for place, other in enumerate(replay.orders[-1], 1):
                rows.append([(other - seat) % players + 1, TURN_KINDS.index("stop"), 0, 0, 0, place, 0, 0])
    rows = [row for row in rows + game.view(seat).tokens(1200).tolist() if any(row)]
    return np.array([[0] * 8] * turns + rows, np.int16)[-turns:]


@pytest.mark.parametrize("turns", [2, 70, 500])
@pytest.mark.parametrize("seed", [1, 2, 6])
def test_an_environment_and_a_batch_show_the_earlier_rounds_and_their_results(seed, turns):
    rules, rng = random_rules(seed, rounds=3, rare=True), random.Random(seed)
    aec = env(rules, history=turns, across_rounds=True)
    batch = BatchEnv(rules, 1, seed=0, history=turns, across_rounds=True)
    aec.reset(seed=seed)
    step, game = batch.reset(games=[aec.game]), aec.game
    while game.turn is not None:
        seen = aec.last()[0]
        assert np.array_equal(step.history[0], seen["history"])
        if step.round_done[0] or rng.random() < 0.02:
            assert np.array_equal(seen["history"], expected(game, game.turn, turns))
            assert seen in aec.observation_space(aec.agent_selection)
            step = batch.reset(games=[game])
        rounds, move = len(game.orders), rng.choice(game.legal_moves())
        aec.step(move)
        step = batch.step([move.action])
        assert step.round_done[0] == (len(game.orders) > rounds)
    assert np.array_equal(step.history[0], batch.game(0).view(step.seat[0]).tokens(turns))


class Reader:
    """Each number of its history sways it."""

    history = 150

    def __init__(self, across_rounds=True):
        self.across_rounds = across_rounds

    def act_batch(self, decisions):
        choice = decisions.history.sum(axis=(1, 2)) % np.diff(decisions.offsets)
        return decisions.legal[decisions.offsets[:-1] + choice]


class WatchingReader(Reader):
    def watch(self, view):
        pass


def test_a_bot_that_asks_for_it_gets_it_in_batches_and_alone(tmp_path):
    arena(Reader(), Reader(across_rounds=False), RULES, matches=3, records=tmp_path / "batched")
    arena(WatchingReader(), "heuristic", RULES, matches=3, records=tmp_path / "alone")
    arena(WatchingReader(), Reader(), RULES, matches=3, records=tmp_path / "beside a batch")
    for path in tmp_path.glob("*/*.json"):
        record, seat = Game.load(path), int(path.stem[-1])
        for count in range(0, len(record.moves), 5):
            if (game := record.at(count)).turn == seat:
                legal = game.view(seat).legal_actions()
                assert record.moves[count].action == legal[expected(game, seat, 150).sum() % len(legal)]


def test_each_seat_is_told_once_that_a_round_has_ended():
    aec, parallel, rng = env(RULES, reward="match"), parallel_env(RULES, reward="match"), random.Random(0)
    aec.reset(seed=0), parallel.reset(seed=0)
    known = dict.fromkeys(aec.agents, 0)
    for agent in aec.agent_iter():
        *_, terminated, _, info = aec.last()
        rounds = len(aec.game.orders)
        assert info["round_done"] == (rounds > known[agent])
        known[agent], move = rounds, None if terminated else rng.choice(aec.game.legal_moves())
        aec.step(move)
        if move is not None:
            infos = parallel.step({agent: move})[-1]
            assert {each["round_done"] for each in infos.values()} == {len(aec.game.orders) > rounds}


def test_the_learner_is_told_too():
    single, flags, over = gymnasium.make(NAME, rules=RULES, reward="match"), [], False
    info = single.reset(seed=0)[1]
    while not over:
        flags.append(info["round_done"])
        *_, over, _, info = single.step(info["action_mask"].argmax())
    assert (flags[0], sum(flags), info["round_done"]) == (False, 2, True)


def test_it_needs_a_history():
    for make in (env, BatchEnv):
        with pytest.raises(ValueError, match="across_rounds needs a history"):
            make(across_rounds=True)
