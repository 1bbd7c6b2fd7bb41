import pickle

import numpy as np
import pytest
from helpers import played, positions, random_rules

from daifugo_env import BatchEnv, Game, Rules, load_bot
from daifugo_env.arena import arena
from daifugo_env.bots import TIERS, bot_names, weights_files
from daifugo_env.bots.search.endings import winning_moves
from daifugo_env.core.cards import DECK, from_bits
from daifugo_env.engine.state import fields_of
from scripts.habits import measure


def moves_of(bot, rules, seed):
    game, others = Game(rules, seed), load_bot("heuristic")
    while game.turn is not None:
        game.play((others if game.turn else bot).act(game.view(game.turn)))
    return game.moves


@pytest.mark.parametrize("name", bot_names())
def test_each_bot_plays_any_rules_and_repeats_itself(name):
    for seed in (0, 1, 2, 5):
        bot = load_bot(name, seed)
        twin = pickle.loads(pickle.dumps(load_bot(f"{name}-v0", seed)))
        assert moves_of(bot, random_rules(seed), seed) == moves_of(twin, random_rules(seed), seed)


@pytest.mark.parametrize("name", ["heuristic", "selfplay", "easy", "normal"])
def test_a_batch_is_scored_as_its_games_are_singly(name):
    bot, batch = load_bot(name), BatchEnv(["all-in", "uecda"], 16, seed=2, skip_forced=True)
    step = batch.reset()
    for _ in range(12):
        singly = np.concatenate([bot.score(step.select(np.arange(16) == game)) for game in range(16)])
        assert bot.score(step) == pytest.approx(singly, abs=1e-3)
        step = batch.step(bot.act_batch(step))


@pytest.mark.parametrize(
    ("better", "worse"),
    [("easy", "random"), ("normal", "easy"), ("heuristic", "scripts.plain:Plain"), ("selfplay", "heuristic")],
)
def test_the_ladder(better, worse):
    assert arena(better, worse, matches=160, seed=11).points.low > 0.1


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
    bot = load_bot("expert")
    for count, game in enumerate(positions(Rules.preset("all-in", jokers=2, rounds=2), 3)):
        if game.turn is not None and count % 4 == 0:
            view = game.view(game.turn)
            shown = from_bits(int(fields_of(view._row).gone))
            for row in bot._evaluator(view, title_counts=False).sampler.sample(3, bot.rng):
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
                    view.legal_actions(), winning_moves(view._row, view.legal_actions(), 10**6), strict=True
                ):
                    (later := game.copy()).play(action)
                    assert wins == wins_by_force(later, seat, other)
                    outcomes.append(wins)
    assert min(sum(outcomes), len(outcomes) - sum(outcomes)) > 20


def test_the_expert_values_every_move():
    view = Game(Rules(), 0).view(Game(Rules(), 0).turn)
    values = load_bot("expert", seed=1).values(view)
    assert sorted(values) == view.legal_moves()
    assert max(values, key=values.get) == load_bot("expert", seed=1).act(view)
    assert -1.7 < min(values.values()) < max(values.values()) < 1.7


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


def test_all_weights_fit_in_15_mb():
    assert (
        0
        < sum(path.stat().st_size for path in {p for name in bot_names() for p in weights_files(name)})
        < 15e6
    )
