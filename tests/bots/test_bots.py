import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import played, positions, random_rules

from daifugo_env import PRESETS, BatchEnv, Decisions, Game, Rules, load_bot
from daifugo_env.arena import arena
from daifugo_env.bots import TIERS, MoveTraits, bot_names, loading, weights_files
from daifugo_env.bots.search.deals.beliefs import BeliefSampler
from daifugo_env.bots.search.proofs import Prover
from daifugo_env.core.cards import DECK, from_bits
from daifugo_env.engine.state import fields_of
from daifugo_env.match.internal import state_row
from scripts.figures.habits import measure

SCORING = ["heuristic", "selfplay", "easy", "normal"]


def moves_of(bot, rules, seed):
    game, others = Game(rules, seed), load_bot("heuristic")
    while game.turn is not None:
        game.play((others if game.turn else bot).act(game.view(game.turn)))
    return game.moves


@pytest.mark.parametrize("name", bot_names())
def test_each_bot_plays_any_rules_and_repeats_itself(name):
    for seed in (0, 1, 2, 5):
        bot = load_bot(name, seed)
        twin = pickle.loads(pickle.dumps(load_bot(name.upper(), seed)))
        assert moves_of(bot, random_rules(seed), seed) == moves_of(twin, random_rules(seed), seed)


@pytest.mark.parametrize("name", bot_names())
def test_each_bot_plays_the_wider_family_legally(name):
    presets = [rules.replace(rounds=2) for rules in map(PRESETS.get, ("president", "party", "local", "mini"))]
    mixes = [Rules(players=2, rounds=1), *(random_rules(seed, rare=True) for seed in range(1, 6))]
    bot, every, phases = load_bot(name), 12 if name == "expert" else 1, set()
    for rules in (*presets, *mixes):
        for count, game in enumerate(positions(rules, 1)):
            if game.turn is not None and (count % every == 0 or game.phase == "bomb"):
                assert bot.act(game.view(game.turn)) in game.legal_moves()
                phases.add(game.phase)
    assert {"play", "bomb"} <= phases


def test_a_guessed_deal_leaves_no_joker_blind_nor_the_three_that_must_lead():
    rules, rng = Rules(jokers=2, blind=30, diamond_three_leads=True, rounds=3), np.random.default_rng(0)
    exchanges = [game.copy() for game in positions(rules, 0) if game.phase == "exchange"]
    assert exchanges
    for game in exchanges:
        view = game.view(game.turn)
        for row in BeliefSampler(state_row(view), view.seat, 4, np.zeros((4, 14))).sample(20, rng):
            cards = [str(card) for hand in fields_of(row).hands for card in from_bits(int(hand))]
            assert (len(cards), cards.count("3D"), cards.count("JK")) == (24, 1, 2)
        assert load_bot("hard", 0).act(view) in game.legal_moves()


@pytest.mark.parametrize("name", SCORING)
def test_a_move_is_the_same_from_a_view_a_whole_row_and_a_batch(name):
    by_view, by_row = load_bot(name, 3), load_bot(name, 3)
    for rules in ("local", "standard", "uecda", "mini"):  # one scratch serves them all in turn
        for game in positions(Rules.preset(rules, rounds=2), 2):
            if game.turn is not None:
                view, before = game.view(game.turn), state_row(game).copy()
                action = by_view.act(view).action
                assert by_row.act_on_row(state_row(game)) == action
                assert np.array_equal(state_row(game), before)
                assert by_view.act_batch(view.decision()).tolist() == [action]


def test_one_bot_serves_several_threads():
    bot = load_bot("selfplay")
    views = [game.view(game.turn) for game in positions(Rules(), 0) if game.turn is not None]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(bot.act, 4 * views)) == 4 * [bot.act(view) for view in views]


@pytest.mark.parametrize("name", bot_names())
def test_preparing_changes_no_move(name):
    prepared, fresh, game = load_bot(name, 5), load_bot(name, 5), Game("all-in", 1)
    for rules in ("uecda", "mini"):
        prepared.prepare(Rules.preset(rules))
    assert prepared.rng.bit_generator.state == fresh.rng.bit_generator.state
    assert prepared.act(game.view(game.turn)) == fresh.act(game.view(game.turn))


@pytest.fixture(scope="module")
def step():
    batch, bot = BatchEnv(["all-in", "local", "uecda"], 300, skip_forced=True, seed=0), load_bot("heuristic")
    step = batch.reset()
    for _ in range(40):
        step = batch.step(bot.act_batch(step))
    return step


@pytest.mark.parametrize("name", SCORING)
@pytest.mark.parametrize("noise", [1e-8, -1e-8])
def test_rounding_changes_no_score(name, noise, step):
    bot, noisy = load_bot(name), Decisions(step.observation + np.float32(noise), step.legal, step.offsets)
    assert bot.score(noisy) == pytest.approx(bot.score(step), abs=1e-3)


def test_rounding_changes_no_trait(step):
    clean, noisy = MoveTraits(step), MoveTraits(Decisions(step.observation + 1e-8, step.legal, step.offsets))
    for name in ("leading", "answers", "tops"):
        assert np.array_equal(getattr(noisy, name), getattr(clean, name))
    assert np.array_equal(noisy.seen("owner") == 0, clean.seen("owner") == 0)


def test_traits_know_only_real_columns(step):
    earlier = MoveTraits(BatchEnv(num_envs=2, seed=0).reset())
    assert MoveTraits(step).seen("rule_coup").any() > earlier.seen("rule_coup").any()
    with pytest.raises(IndexError, match="kind has parts 0 to 4, not 5"):
        earlier.move("kind", 5)
    with pytest.raises(KeyError, match="choose from hand"):
        earlier.seen("hnad")


@pytest.mark.parametrize("name", SCORING)
def test_impossible_decisions_are_refused(name, step):
    seen, legal, offsets = step.observation, step.legal, step.offsets
    for wrong, message in (
        (Decisions((seen - seen.mean()) / seen.std(), legal, offsets), "not standardised"),
        (Decisions(seen * np.nan, legal, offsets), "no NaN"),
        (Decisions(seen[::-1], legal, offsets), "does not hold"),
        (Decisions(seen[:, :100], legal, offsets), "shape"),
        (Decisions(seen, legal + 10**6, offsets), "actions must run"),
        (Decisions(seen, legal[:-1], offsets), "offsets"),
    ):
        with pytest.raises(ValueError, match=message):
            load_bot(name).act_batch(wrong)


@pytest.mark.parametrize("name", ["Hard", "HARD-V1", " hard_v1 "])
def test_a_name_may_be_in_any_case(name):
    assert weights_files(name) == weights_files("hard")


@pytest.mark.parametrize("name", SCORING)
def test_a_batch_is_scored_as_its_games_are_singly(name):
    bot, batch = load_bot(name), BatchEnv(["all-in", "uecda", "local"], 16, seed=2, skip_forced=True)
    step = batch.reset()
    for _ in range(12):
        singly = np.concatenate([bot.score(step.select(np.arange(16) == game)) for game in range(16)])
        assert np.array_equal(bot.score(step), singly)
        step = batch.step(bot.act_batch(step))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("easy", "random"),
        ("normal", "easy"),
        ("heuristic", "scripts.figures.plain:Plain"),
        ("selfplay", "heuristic"),
    ],
)
def test_the_ladder(better, worse):
    assert arena(better, worse, matches=160, seed=11).points.low > 0.1


def test_the_latest_network_beats_a_table_of_the_one_before():
    assert arena("selfplay", "selfplay-v1", matches=4096, seed=11).points.low > 0


def test_under_uecda_every_version_of_selfplay_plays_alike():
    step = BatchEnv("uecda", 64, seed=0).reset()
    first, *later = (load_bot(f"selfplay-v{version}").score(step) for version in range(3))
    assert all(np.array_equal(scores, first) for scores in later)


@pytest.mark.parametrize("name", ["heuristic", *TIERS])
def test_no_plain_foul(name):
    rules, bot = Rules.preset("tournament", players=3), load_bot(name)
    leading = Game.from_hands(rules, ["2S 4H", "5C 6C 9D", "5D 6D 9C"], leader=0)
    assert str(bot.act(leading.view(0))) == "2S"
    answering = Game.from_hands(rules, ["JK", "5C 6C 9D", "5D 6D 9C"], leader=2)
    answering.play("5D")
    assert str(bot.act(answering.view(0))) == "pass"


def test_easy_and_normal_have_their_characters():
    easy, normal = (
        {
            habit.split()[0] + habit.split()[1]: np.mean(shown)
            for habit, shown in measure(load_bot(name), 25, 0).items()
            if shown
        }
        for name in ("easy", "normal")
    )
    assert easy["Answerswith"] >= 0.5
    assert 0 < normal["Answerswith"] < easy["Answerswith"] / 3
    assert easy["Splitsa"] > normal["Splitsa"]
    assert easy["Passesalthough"] == 0 < normal["Passesalthough"]


@pytest.mark.parametrize("name", bot_names())
def test_nearly_the_whole_deck_in_one_hand(name):
    game = Game.from_hands(Rules(players=3, jokers=2), [[*DECK[2:], "JK", "JK"], "3S", "3H"], leader=0)
    assert load_bot(name).act(game.view(0)) in game.legal_moves()
    with pytest.raises(ValueError, match="not the turn of seat 1"):
        load_bot(name).act(game.view(1))


def test_sampled_deals_fit_the_view():
    bot = load_bot("hard")
    for count, game in enumerate(positions(Rules.preset("all-in", jokers=2, rounds=2), 3)):
        if game.turn is not None and count % 4 == 0:
            view = game.view(game.turn)
            shown = from_bits(int(fields_of(view._row).gone))
            for row in bot._evaluator(view, rounds_left=0).sampler.sample(3, bot.rng):
                hands = [from_bits(hand) for hand in fields_of(row).hands[:4].tolist()]
                real = [card for cards in (shown, *hands) for card in cards if not card.is_joker]
                assert (tuple(map(len, hands)), hands[view.seat]) == (view.hand_sizes, view.hand)
                assert len(real) == len(set(real))


def test_hard_forgets_some_cards_and_expert_none():
    view = played(Rules(), 0, moves=60).view(0)
    unseen = {
        name: load_bot(name)._remembered(view).observation()[54:108].sum() for name in ("hard", "expert")
    }
    assert sum(view.hand_sizes[1:]) == unseen["expert"] < unseen["hard"] < 53 - len(view.hand)


def wins_by_force(game, seat, other):
    if game.orders:
        return game.orders[0].index(seat) < game.orders[0].index(other)

    def after(move):
        (later := game.copy()).play(move)
        return wins_by_force(later, seat, other)

    return (any if game.turn == seat else all)(map(after, game.legal_moves()))


def test_exact_endings_agree_with_a_plain_search():
    outcomes = []
    for seed in (seed for seed in range(50) if seed % 6):
        for game in positions(random_rules(seed, rounds=1), seed):
            if game.turn is not None and sum(game.in_round) == 2 and sum(game.hand_sizes) <= 7:
                seat, view = game.turn, game.view(game.turn)
                other = next(each for each, is_in in enumerate(game.in_round) if is_in and each != seat)
                for action, wins in zip(
                    view.legal_actions(), Prover(view, 10**6).duel_wins(view.legal_actions()), strict=True
                ):
                    (later := game.copy()).play(action)
                    assert wins == wins_by_force(later, seat, other)
                    outcomes.append(wins)
    assert min(sum(outcomes), len(outcomes) - sum(outcomes)) > 20


def test_a_factory_gets_the_seed_if_it_takes_one(tmp_path, monkeypatch):
    (tmp_path / "my_bots.py").write_text(
        "class Seeded:\n    def __init__(self, seed): self.seed = seed\n    def act(self, view): ...\n"
        "def unseeded(): return Seeded('none')\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    assert [load_bot(f"my_bots:{name}", seed=4).seed for name in ("Seeded", "unseeded")] == [4, "none"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hardest", "choose from random, heuristic, selfplay, easy, normal, hard, expert"),
        ("easy-v9", "unknown bot"),
        *((f"{name}-v0", f"use {name}-v1. CHANGELOG") for name in ("easy", "hard", "expert")),
        (None, "unknown bot"),
        ("nowhere.safetensors", "no weights file"),
        ("no_such_module:make", "No module named"),
        ("json:nothing", "no attribute"),
        ("builtins:list", "no act"),
    ],
)
def test_an_unknown_bot_is_named(name, message):
    with pytest.raises(ValueError, match=message):
        load_bot(name)


def test_all_weights_fit_in_25_mb_and_each_is_played():
    played = {path for name in loading._SHIPPED for path in weights_files(name)}
    assert played == set(loading._POLICIES.glob("*.safetensors"))
    assert sum(path.stat().st_size for path in played) < 25e6
