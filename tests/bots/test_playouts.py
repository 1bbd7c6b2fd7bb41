"""The expert's search under UECda's rules."""

import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
import torch
from helpers import positions

from daifugo_env import BadFileError, BatchEnv, Game, Rules, load_bot
from daifugo_env.bots import weights_files
from daifugo_env.bots.networks.files import write_tensors
from daifugo_env.bots.search import features, reflex
from daifugo_env.bots.search.deals.metropolis import MetropolisSampler
from daifugo_env.bots.search.evaluators.playouts import WITH_TITLE, play_out
from daifugo_env.bots.search.summaries import summarize
from daifugo_env.core.cards import DECK, parse_cards, to_bits
from daifugo_env.engine.state import as_state, fields_of
from scripts.figures.titles import long_run_values, transitions
from training.distil import Lesson, Reflex, distil

UECDA = Rules.preset("uecda", rounds=2)
EMBEDDINGS = reflex.read_reflex(weights_files("expert-v0")[-1])  # frozen, so also the first format's sample


def shares(deals, cards):
    """[card, seat]: how often the seat holds it."""
    return np.array([(np.asarray(deals) & card.bit != 0).mean(axis=0) for card in parse_cards(cards)])


def deals_for(view, count, table=EMBEDDINGS):
    return MetropolisSampler(view, table, np.random.default_rng(0)).sample(count + 30, 16)[30:]


@numba.njit
def score(row, table, moves, scores):
    """Returns the rows that each kind of feature needs."""
    state = as_state(row)
    reflex.score_moves(state, table, moves, len(moves), scores)
    position, context_rows, move_rows = summarize(state), 0, 0
    for _, rows in features.context_features(state, position):
        context_rows += rows
    for _, rows in features.move_features(state, position, 0):
        move_rows += rows
    return (
        context_rows,
        context_rows,
        features.rank_feature(state, position, 1)[1],
        4 * features.opponent_feature(state, 0)[1],
        move_rows,
    )


def test_the_reflex_scores_a_whole_game_as_torch_scores_the_movers_observation():
    pupil, batch = Reflex(), BatchEnv(UECDA, 12, seed=1, skip_forced=True)
    pupil.table.data, step, bot = torch.tensor(EMBEDDINGS / reflex.UNIT), batch.reset(), load_bot("random")
    for _ in range(150):
        scores = np.zeros(len(step.legal), np.int64)
        for row, start, stop in zip(batch._games.rows, step.offsets, step.offsets[1:], strict=False):
            needed = score(row, EMBEDDINGS, step.legal[start:stop], scores[start:stop])
        assert np.array_equal(scores / reflex.UNIT**2, pupil(step).detach().numpy())
        step = batch.step(bot.act_batch(step))
    starts = [reflex.CONTEXT_ROWS, reflex.GATE_ROWS, reflex.RANK_ROWS, reflex.OPPONENT_ROWS, reflex.MOVE_ROWS]
    assert (np.diff([*starts, reflex.ROWS]) >= needed).all()
    assert starts == [1, 901, 1801, 2201, 3161]  # as stored files have them


def test_inferred_deals_fit_the_view():
    for count, game in enumerate(positions(UECDA, 4)):
        if game.turn is not None and (count % 5 == 0 or game.phase == "exchange"):
            view, true = game.view(game.turn), fields_of(game._row).hands
            deals = deals_for(view, 20)
            assert (np.bitwise_count(deals) == view.hand_sizes).all()
            assert (np.bitwise_or.reduce(deals, axis=1) == true.sum()).all()
            assert (deals[:, view.seat] == true[view.seat]).all()
            handed = fields_of(view._row).handed[view.seat] & true
            assert (deals & handed == handed).all()


def test_inferred_deals_come_as_often_as_random_players_reach_the_view():
    hidden, rng, reached = "3S 4H 4D 5C 7S 9H JD KC AS 2H JK", random.Random(0), []
    while len(reached) < 1500:
        cards = rng.sample(hidden.split(), 11)
        hands = [cards[:3], cards[3:6], "6S TH", cards[6:9], cards[9:]]
        game = Game.from_hands(UECDA, hands, leader=1, previous=[0, 1, 2, 4, 3], exchange=True)
        for _ in range(4):  # three returns, and the lead
            game.play(move := rng.choice(game.legal_moves()))
        if str(move) == "pass":
            reached.append(fields_of(game._row).hands.copy())
            view = game.view(2)
    expected = shares(reached, hidden)
    assert expected[-1, 0] > 0.4  # tribute matters
    assert shares(deals_for(view, 20_000, np.zeros_like(EMBEDDINGS)), hidden) == pytest.approx(
        expected, abs=0.04
    )


def test_a_player_who_leads_a_low_single_is_unlikely_to_hold_its_twin():
    hands = ["5S 9H 9D KC", "3S 6H TD AC", "5H 7D JC QS", "4S 7H JD 2C", "4H 6D TC KS"]
    game = Game.from_hands(UECDA, hands, leader=0)
    game.play("5S")
    assert shares(deals_for(game.view(1), 3000), "5H")[0, 0] < 0.5 * 3 / 15


def test_playouts_find_the_sure_way_out():
    game = Game.from_hands(UECDA, ["8S 4H", "5C", "6D", "7H", "9C"], leader=0)
    first = np.array([game.view(0).check(move).action for move in ("8S", "4H")])
    hands = np.tile([to_bits(game.hand(seat)) for seat in range(5)], (50, 1))
    places, _ = play_out(game._row, hands, first, EMBEDDINGS, seed=0)
    assert places[:, 0].max() == 0 < places[:, 1].min()
    assert str(load_bot("expert").act(game.view(0))) == "8S"


def test_the_expert_values_every_move_in_points():
    game = Game.from_hands(UECDA, ["8S 4H", "5C", "6D", "7H", "9C"], leader=0)
    values = {str(move): value for move, value in load_bot("expert").values(game.view(0)).items()}
    assert values["8S"] == pytest.approx(2, abs=0.02)
    assert max(values["4H"], values["pass"]) <= 1


def searched():
    game = next(game for game in positions(UECDA, 1) if game.round and sum(game.hand_sizes) < 46)
    view = game.view(game.turn)
    deals = MetropolisSampler(view, EMBEDDINGS, np.random.default_rng(0)).sample(3, 10)
    return deals.tolist(), play_out(game._row, deals, view.legal_actions()[:2], EMBEDDINGS, 0)[0].tolist()


def test_the_search_gives_the_same_uncompiled():
    """Plain Python checks every index, which compiled code does not."""
    code, here = "from bots.test_playouts import searched; print(searched())", Path(__file__).parents[1]
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(here.parent)}
    assert subprocess.check_output(
        [sys.executable, "-c", code], cwd=here, env=environment, text=True
    ).strip() == str(searched())


def test_the_expert_repeats_itself_through_a_pickle_and_copes_with_large_hands():
    def moves(bot):
        game = Game.from_hands(UECDA, [DECK[:26], DECK[26:49], *([card] for card in DECK[49:])], leader=0)
        for _ in range(6):
            game.play(bot.act(game.view(game.turn)))
        return game.moves

    assert moves(load_bot("expert", seed=3)) == moves(pickle.loads(pickle.dumps(load_bot("expert", seed=3))))


def test_the_worth_of_titles_is_as_measured():
    chances = transitions(load_bot("selfplay"), games=256, steps=500)
    assert long_run_values(chances) == pytest.approx(WITH_TITLE, abs=0.06)


def test_distilling_learns_the_teacher(tmp_path):
    assert distil(Lesson("heuristic", tmp_path / "reflex.safetensors", steps=30)) > 0.75
    assert reflex.read_reflex(tmp_path / "reflex.safetensors").any()


def test_a_bad_reflex_file_is_named(tmp_path):
    write_tensors(tmp_path / "small.safetensors", {"table": EMBEDDINGS[:9]}, reflex.FORMAT)
    with pytest.raises(BadFileError, match="wrong shape"):
        reflex.read_reflex(tmp_path / "small.safetensors")
    with pytest.raises(BadFileError, match="not a daifugo-policy file"):
        load_bot(weights_files("expert")[-1])
