"""The reflex network, the inferred deals and the playouts."""

import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import positions, random_rules

from daifugo_env import BadFileError, BatchEnv, Game, Rules, formats, load_bot
from daifugo_env._support.compiling import entry
from daifugo_env.bots import weights_files
from daifugo_env.bots.networks.files import write_tensors
from daifugo_env.bots.search.deals.metropolis import UNLIMITED, MetropolisSampler
from daifugo_env.bots.search.evaluators.playouts import play_out
from daifugo_env.bots.search.reflex import features, house_rules
from daifugo_env.bots.search.reflex import network as reflex
from daifugo_env.bots.search.reflex.summaries import outcome_of, summarize
from daifugo_env.bots.search.titles import place_values, title_chances
from daifugo_env.core.cards import DECK, REAL_CARDS, parse_cards
from daifugo_env.engine.bits import common, count_cards
from daifugo_env.engine.state import FIELDS, as_state, fields_of
from daifugo_env.match.checking import legal_actions
from daifugo_env.match.sampling.history import history_of
from daifugo_env.runners.contract import SeatedBot
from daifugo_env.runners.match import MatchRunner
from scripts.figures.titles import long_run_values, transitions
from tests.arena.players import Eager
from training.distil import Lesson, Reflex, distil

UECDA = Rules.preset("uecda", rounds=2)
FIRST = reflex.read_reflex(Path(__file__).parents[1] / "samples" / "reflex-v1.safetensors")  # for UECda
EVERYDAY = reflex.read_reflex(weights_files("expert-v1")[-1])  # which is the sample of the second format
RANDOM_PLAY = np.zeros_like(FIRST.embeddings)


def shares(deals, cards, weights=None):
    """[card, seat]: how often the seat holds it."""
    held = [
        np.asarray(deals) & (3 * card.bit if card.is_joker else card.bit) != 0 for card in parse_cards(cards)
    ]
    return np.average(held, axis=1, weights=weights)


def states_for(view, count, table=EVERYDAY.embeddings):
    return MetropolisSampler(view, reflex.plain_reflexes(table, view.rules), np.random.default_rng(0)).sample(
        count
    )


def deals_for(*arguments):
    return states_for(*arguments)[:, FIELDS["hands"]]


@entry
def score(row, reflexes, moves, scores):
    reflex.score_moves(as_state(row), reflexes, moves, len(moves), scores)


def test_the_reflex_scores_a_whole_game_as_torch_scores_the_movers_observation():
    mix = [Rules.preset("local"), *(random_rules(seed, rare=True) for seed in range(11))]
    table = EVERYDAY.embeddings.copy()
    table[reflex.BIAS_ROWS :] &= -64  # so that no bias needs rounding
    pupil, batch = Reflex(), BatchEnv(mix, 12, seed=1, skip_forced=True)
    pupil.table.data, step, bot = torch.tensor(table / reflex.UNIT), batch.reset(), load_bot("random")
    reflexes = [reflex.plain_reflexes(table, mix[game % len(mix)]) for game in range(12)]
    for _ in range(150):
        scores = np.zeros(len(step.legal), np.int64)
        for game, (start, stop) in enumerate(zip(step.offsets, step.offsets[1:], strict=False)):
            score(batch._games.rows[game], reflexes[game], step.legal[start:stop], scores[start:stop])
        assert np.array_equal(scores / reflex.UNIT**2, pupil(step).detach().numpy())
        step = batch.step(bot.act_batch(step))


def test_each_block_of_rows_holds_its_features():
    state = fields_of(Game("local", 0)._row)
    position = summarize(state)
    outcome = outcome_of(state, position, 0)
    context, added = (
        features.context_features(state, position),
        house_rules.rule_context_features(state, position),
    )
    blocks = {
        reflex.CONTEXT_ROWS: context,
        reflex.GATE_ROWS: context,
        reflex.RANK_ROWS: [features.rank_feature(state, position, 1)],
        reflex.OPPONENT_ROWS: 4 * [features.opponent_feature(state, 0)],
        reflex.MOVE_ROWS: features.move_features(state, position, outcome),
        reflex.RULE_CONTEXT_ROWS: added,
        reflex.RULE_GATE_ROWS: added,
        reflex.RULE_MOVE_ROWS: house_rules.rule_move_features(state, position, outcome),
    }
    starts, needed = (
        [*blocks, reflex.BIAS_ROWS],
        [sum(size for _, size in block) for block in blocks.values()],
    )
    assert (np.diff(starts) >= needed).all()
    assert starts == [1, 901, 1801, 2201, 3161, 11200, 11678, 12156, 17046]  # as stored files have them


def test_the_reflex_has_the_gradient_of_its_logits():
    pupil, step = Reflex().double(), BatchEnv("local", 3, seed=0).reset()
    pupil(step).square().sum().backward()
    assert not pupil.table.grad[0].any()
    pupil.table.data += (nudge := 1e-7 * torch.randn_like(pupil.table) * (pupil.table.grad != 0))
    after = pupil(step).square().sum().item()
    pupil.table.data -= nudge
    change = after - pupil(step).square().sum().item()
    assert change == pytest.approx((pupil.table.grad * nudge).sum().item(), rel=1e-3)


@pytest.mark.parametrize(
    "rules", [UECDA, Rules.preset("local"), *(random_rules(n, rare=True) for n in range(1, 6))]
)
def test_inferred_deals_fit_the_view(rules):
    for count, game in enumerate(positions(rules, 4)):
        if game.turn is not None and (count % 7 == 0 or game.phase != "play"):
            view, true = game.view(game.turn), fields_of(game._row)
            for hands in deals_for(view, 6)[:, : rules.players].tolist():
                assert tuple(map(count_cards, hands)) == view.hand_sizes
                assert hands[view.seat] == true.hands[view.seat]
                assert sum(hands) == common(sum(hands), true.deck - true.gone) & ~true.bombed
                assert count_cards(sum(hands)) == sum(view.hand_sizes)  # so no card is in two hands


@pytest.mark.parametrize("preset", ["all-in", "local", "party", "uecda"])
def test_deals_inferred_at_a_round_s_end_allow_every_move_that_was_made(preset):
    class Watcher(Eager):
        def watch(self, view):
            sampler = MetropolisSampler(view, reflexes, np.random.default_rng(0))
            sampler.sample(40)
            assert all(
                action in legal_actions(state)
                for state, action in zip(*sampler.opponents_moves(), strict=True)
            )
            _, deal = history_of(view, 0, knows_tribute=not view.rules.uecda)
            own = deal[view.seat] - fields_of(view._row).played[view.seat]
            assert not (sampler.history.hidden & own & REAL_CARDS).any()
            dethroned.append(fields_of(view._row).dethroned == view.seat)

    rules, dethroned = Rules.preset(preset, rounds=30), []
    reflexes = reflex.plain_reflexes(EVERYDAY.embeddings, rules)
    MatchRunner(Game(rules, 0), [SeatedBot(Watcher(), "watcher", [rules])] * rules.players).run()
    assert any(dethroned) == rules.dethroning


# The rules, the hidden cards, the hands with seat 2's own, the last round's order, and the moves to wait for.
HISTORIES = {
    "tribute": (
        UECDA,
        "3S 4H 4D 5C 7S 9H JD KC AS 2H JK",
        [3, 3, "6S TH", 3, 2],
        [0, 1, 2, 4, 3],
        "?, ?, ?, pass",
    ),
    "unseen gift": (
        Rules(players=3, seven_give=True, blind=1),
        "4H 4D 7S 7D 9H KC KD",
        [4, 2, "3S 5H"],
        None,
        "7S, ?, KC",
    ),
    "given on": (
        Rules(players=3, seven_give=True),
        "4H 7S 9H KC JK",
        [3, 2, "3S 5H AD"],
        [2, 1, 0],
        "pick 5H, 7S, ?, pass",
    ),
    "two Jokers": (Rules(players=3, jokers=2), "4H 9H 9D KC JK JK", [3, 3, "5S 5H"], None, "JK, pass"),
}


@pytest.mark.parametrize("history", HISTORIES)
def test_inferred_deals_come_as_often_as_random_players_reach_the_view(history):
    (rules, hidden, sizes, previous, moves), rng, reached = HISTORIES[history], random.Random(0), {}
    while max(map(len, reached.values()), default=0) < 1000:
        cards = iter(rng.sample(hidden.split(), len(hidden.split())))
        hands = [size if isinstance(size, str) else [next(cards) for _ in range(size)] for size in sizes]
        exchange = {"previous": previous, "exchange": True} if previous else {}
        blind = {"blind": list(cards)} if rules.blind else {}
        game = Game.from_hands(rules, hands, leader=int(rules.uecda), **exchange, **blind)
        chance = 1  # that random players would make the moves that are asked for
        for wanted in moves.split(", "):
            legal = list(map(str, game.legal_moves()))
            if wanted not in (*legal, "?"):
                break
            chance /= 1 if wanted == "?" or game.turn == 2 else len(legal)
            game.play(rng.choice(legal) if wanted == "?" else wanted)
        else:
            reached.setdefault(game.view(2), []).append((fields_of(game._row).hands.copy(), chance))
    view = max(reached, key=lambda view: len(reached[view]))
    deals, chances = zip(*reached[view], strict=True)
    expected = shares(deals, hidden + " 5H", chances)
    assert shares(deals_for(view, 8000, RANDOM_PLAY), hidden + " 5H") == pytest.approx(expected, abs=0.05)
    if history == "two Jokers":  # which has no unseen picks. `sample_games` does not weigh the moves.
        drawn = [fields_of(game._row).hands for game in view.sample_games(4000, 0)]
        assert shares(drawn, hidden) == pytest.approx(shares(deals, hidden), abs=0.05)


@pytest.mark.parametrize("rules", [UECDA, Rules(players=5)])
def test_a_player_who_leads_a_low_single_is_unlikely_to_hold_its_twin(rules):
    hands = ["5S 9H 9D KC", "3S 6H TD AC", "5H 7D JC QS", "4S 7H JD 2C", "4H 6D TC KS"]
    game = Game.from_hands(rules, hands, leader=0)
    game.play("5S")
    assert shares(deals_for(game.view(1), 3000), "5H")[0, 0] < 0.5 * 3 / 15


def test_playouts_find_the_sure_way_out():
    game = Game.from_hands(UECDA, ["8S 4H", "5C", "6D", "7H", "9C"], leader=0)
    first = np.array([[game.view(0).check(move).action] for move in ("8S", "4H")])
    starts, reflexes = np.tile(game._row, (50, 1)), reflex.plain_reflexes(FIRST.embeddings, UECDA)
    places = play_out(starts, 0, first, reflexes, 0, UNLIMITED).places
    assert len(play_out(starts, 0, first, reflexes, 0, limit=1).places) == 1
    assert places[:, 0].max() == 0 < places[:, 1].min()
    assert str(load_bot("expert").act(game.view(0))) == "8S"


def searched():
    results = []
    for rules in (UECDA, Rules.preset("local", jokers=2, blind=2)):
        game = next(game for game in positions(rules, 1) if game.round and sum(game.hand_sizes) < 40)
        view, reflexes = game.view(game.turn), reflex.plain_reflexes(EVERYDAY.embeddings, rules)
        starts = MetropolisSampler(view, reflexes, np.random.default_rng(0), limit=400).sample(2)
        places = play_out(starts, view.seat, view.legal_actions()[:2, None].copy(), reflexes, 0, UNLIMITED)
        results.append((starts[:, FIELDS["hands"]].tolist(), places[0].tolist(), *map(int, places[1:])))
    return results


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
    measured = long_run_values(transitions(load_bot("selfplay-v0"), games=256, steps=500))
    assert measured == pytest.approx((1.09, 0.57, -0.15, -0.6, -0.91), abs=0.06)
    assert measured == pytest.approx(place_values(UECDA, FIRST, 99), abs=0.08)


def test_a_title_is_worth_what_the_rules_make_it():
    assert place_values(Rules(), EVERYDAY, 0) == pytest.approx([1, 1 / 3, -1 / 3, -1])
    assert title_chances(Rules(tribute=0), EVERYDAY) == pytest.approx(np.full((4, 4), 0.25), abs=0.1)
    usual, dethroning = (title_chances(Rules(dethroning=on), EVERYDAY)[0] for on in (False, True))
    assert usual[0] > 0.4 > 0.15 > usual[-1]
    assert dethroning[1] < 0.05 < 0.25 < dethroning[-1]


@pytest.mark.parametrize("more", [{}, {"rules": ("local",), "styles": ("easy",)}])
def test_distilling_learns_the_teacher(tmp_path, more):
    assert distil(Lesson("heuristic", tmp_path / "reflex.safetensors", steps=18, **more)) > 0.7
    assert len(reflex.read_reflex(tmp_path / "reflex.safetensors").embeddings) == reflex.ROWS


def test_a_bad_reflex_file_is_named(tmp_path):
    write_tensors(tmp_path / "small.safetensors", {"table": RANDOM_PLAY[:9]}, formats.REFLEX)
    with pytest.raises(BadFileError, match="wrong shape"):
        reflex.read_reflex(tmp_path / "small.safetensors")
    with pytest.raises(BadFileError, match="not a daifugo-policy file"):
        load_bot(weights_files("expert")[-1])
