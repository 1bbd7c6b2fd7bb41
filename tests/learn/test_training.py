import hashlib
import json
from dataclasses import asdict

import numpy as np
import pytest
import torch
from learn.runs import ROOT, TINY, learner_and_method

from daifugo_env import BatchEnv, Rules, load_bot, move_slices
from daifugo_env.bots import weights_files
from daifugo_env.bots.networks import modules
from daifugo_env.bots.networks.files import read_tensors
from daifugo_env.bots.networks.modules import Policy
from daifugo_env.cli.flags import parse
from daifugo_env.cli.train import TrainFlags
from daifugo_env.core.mixes import UNSEEN_MIXES
from daifugo_env.learn.learner import _dtype_for
from daifugo_env.learn.loop import train
from daifugo_env.learn.networks import PLAIN_FEATURES, frozen
from daifugo_env.learn.opponents import points_above_level
from daifugo_env.learn.settings import Settings
from tests.arena.players import Highest

pytestmark = pytest.mark.usefixtures("quick_scores")


def test_a_seed_gives_the_released_mix_of_rules(tmp_path):
    """The digest was made by the first release."""
    defaults = asdict(Rules()).items()
    mixes = [
        Settings(
            out=tmp_path, mix_seed=seed, rules=("everyday", "custom", "uecda"), players=(3, 4, 5)
        ).rule_sets()
        for seed in (0, 1)
    ]
    changes = [sorted(asdict(rules).items() - defaults) for mix in mixes for rules in mix]
    assert hashlib.sha256(json.dumps(changes).encode()).hexdigest()[:16] == "13b7426a7ae00947"


def test_it_learns(tmp_path):
    settings = Settings(
        out=tmp_path, width=32, head=32, games=256, steps=8, learning_rate=0.02, precision="float32"
    )
    learner, method = learner_and_method(settings)

    def score():
        return points_above_level(frozen(learner.tensors(), None), "easy-v1", [Rules()], 0, games=128)

    before = score()
    for update in range(30):
        learner.update(method.rollout(), update / 30)
    assert score() > max(before + 0.3, 0.3)


def test_the_policy_learns_nothing_from_an_opponents_moves(tmp_path):
    settings = Settings(
        out=tmp_path, opponents=("heuristic", "past"), opponent_share=1, policy_share=1, **TINY
    )
    method = learner_and_method(settings)[1]
    learners_turns = method.games.step.seat == 0
    assert np.array_equal(method.rollout()[-1].samples.weight.numpy() > 0, learners_turns)


@torch.no_grad()
def test_place_values_are_the_rewards(tmp_path):
    settings = Settings(out=tmp_path, players=(5,), place_values=(3, 0, -1), precision="float32", **TINY)
    method = learner_and_method(settings)[1]
    while not (rewards := method._play().rewards).any():
        pass
    assert sorted(rewards[rewards.any(axis=1)][0]) == [-1, -0.5, 0, 1.5, 3]
    assert not rewards.any(axis=1).all()


def paid_places(settings):
    """Play until every game has finished a round, and return what each game paid, from the most down."""
    method = learner_and_method(settings)[1]
    paid = np.zeros((settings.games, 5))
    while not paid.any(axis=1).all():
        rewards = method._play().rewards
        ended = rewards.any(axis=1)
        paid[ended] = rewards[ended]
    return [sorted(row[:players], reverse=True) for row, [players] in zip(paid, method.players, strict=True)]


@torch.no_grad()
def test_title_values_are_measured_for_each_table(tmp_path):
    tables = ("standard", "president", Rules(rounds=1), Rules(players=2), Rules(players=3))
    settings = Settings(out=tmp_path, rules=tables, title_values=True, precision="float32", **TINY)
    standard, president, one_round, two, three, standard_again, *_ = paid_places(settings)
    # Under standard the second takes a card from the third. Under president the two exchange none.
    assert standard == pytest.approx([1.07, 0.41, -0.56, -0.93], abs=0.05)
    assert president[1] - president[2] < 0.6
    assert one_round == pytest.approx([1, 1 / 3, -1 / 3, -1])
    assert two == pytest.approx([1, -1], abs=0.01)
    assert sum(three) == pytest.approx(0, abs=0.01)
    assert three[1] < -0.05
    assert standard_again == standard


def test_names_may_be_in_any_case(tmp_path):
    typed = Settings(
        out=tmp_path,
        rules=("Everyday", "Custom", "Custom_V1", "All_In"),
        opponents=("Past", "EASY", "My:Bot"),
        yardstick="Normal",
        start_from="Hard-V1",
    )
    usual = Settings(
        out=tmp_path,
        rules=("everyday", "custom", "custom-v1", "all-in"),
        opponents=("past", "easy", "My:Bot"),
        yardstick="normal",
        start_from="hard-v1",
    )
    assert typed == usual
    assert typed.opponents[-1] == "My:Bot"


def test_the_new_mixes_shift_no_old_one(tmp_path):
    both = Settings(out=tmp_path, rules=("custom-v1", "custom")).rule_sets()
    assert both[1::2] == Settings(out=tmp_path, rules=("custom",)).rule_sets()


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": ("custom",)},
        {"rules": ("mini",), "precision": "bfloat16"},
        {"players": (2, 5)},
        {"opponents": ("hard",), "yardstick": "hard"},
        {"start_from": str(ROOT / "tests/samples/policy-v1.safetensors")},
        {"rules": ("local", "party"), "start_from": "hard", "opponents": ("past", "normal")},
        {"rules": ("custom-v1", "uecda")},
        {"start_from": str(ROOT / "tests/samples/policy-v2.safetensors")},
    ],
)
def test_it_trains_under_any_rules(changes, tmp_path):
    settings = Settings(out=tmp_path, **TINY | changes)
    learner, method = learner_and_method(settings)
    assert np.isfinite(list(learner.update(method.rollout(), 0).values())).all()


@pytest.mark.parametrize("rules", ["mini", "local", "custom-v1"])
def test_returns_are_the_rounds_rewards_however_it_ends(rules, tmp_path):
    """With lambda 1 the critic drops out. Gekokujo, two players and forced endings all occur."""
    settings = Settings(
        out=tmp_path, rules=(rules,), gae_lambda=1, precision="float32", **TINY | {"steps": 150}
    )
    method = learner_and_method(settings)[1]
    steps, games, play = [], method.games, method._play
    method._play = lambda: (steps.append(games.step), play())[1]
    minibatches, outcome, checked = method.rollout(), {}, 0
    for minibatch, step, after in zip(minibatches, steps[::-1], [games.step, *steps[:0:-1]], strict=True):
        returns = minibatch.returns.numpy()
        for game, players in enumerate(method.players[:, 0]):
            if after.rewards[game].any():
                outcome[game] = after.rewards[game, :players]
                assert sorted(outcome[game]) == pytest.approx(np.linspace(-1, 1, players))
            if game in outcome:
                expected = outcome[game][(np.arange(players) + step.seat[game]) % players]
                assert np.abs(returns[game, :players] - expected).max() < 1e-4
                checked += 1
    assert checked > 2000


@pytest.mark.parametrize("rules", ["mini", "local", "custom-v1"])
def test_the_yardstick_works_under_any_rules(rules, tmp_path):
    rule_sets = Settings(out=tmp_path, rules=(rules,)).rule_sets()

    def score(bot, opponent):
        return points_above_level(load_bot(weights_files(bot)[0]), opponent, rule_sets, 0, 96)

    assert score("selfplay", "random") > 0 > score("easy", "heuristic")


def test_emulated_bfloat16_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation=True: including_emulation)
    assert _dtype_for(Settings(out=tmp_path), torch.device("cuda")) == torch.float32


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_moves_that_are_scored_in_parts_get_the_same_logits(dtype, monkeypatch):
    torch.manual_seed(0)
    policy, step = Policy(8, 8).to(dtype), BatchEnv("local", 10, seed=0).reset()
    observation, features = (torch.tensor(each).to(dtype) for each in (step.observation, step.move_features))
    inputs = policy.encode(observation), features, torch.tensor(step.owners)
    whole = policy.logits(*inputs)
    monkeypatch.setattr(modules, "MOVES_IN_CACHE", len(whole) // 2 - 1)
    torch.testing.assert_close(policy.logits(*inputs), whole)


def test_only_the_mix_seed_draws_the_mixes(tmp_path):
    def mixes(**seeds):
        return Settings(out=tmp_path, rules=("custom", "custom-v1"), **seeds).rule_sets()

    assert mixes(seed=1) == mixes(seed=2) == mixes(mix_seed=0) != mixes(mix_seed=1)


def test_rules_are_taken_as_they_are(tmp_path):
    mine = Rules(jokers=2, players=3, sandstorm=True)
    assert set(Settings(out=tmp_path, rules=mine).rule_sets()) == {mine}
    assert set(Settings(out=tmp_path, rules=(mine, "mini")).rule_sets()) == {mine, Rules.preset("mini")}


def test_the_flags_of_the_rules_change_every_game(tmp_path):
    words = (
        f"--out {tmp_path} --rules mini custom custom-v1 --players 3 5 --ranks 6 --jokers 2 --no-eight-cut"
    )
    mix = parse(TrainFlags, words.split(), "train").settings().rule_sets()
    assert {(rules.ranks, rules.jokers, rules.eight_cut) for rules in mix} == {(6, 2, False)}
    assert {rules.players for rules in mix} == {3, 5}
    assert len(set(mix)) > 100


def test_no_change_to_the_rules_makes_custom_v1_draw_an_unseen_mix(tmp_path):
    held_out = UNSEEN_MIXES["locks"].to_dict()
    switches = {name: value for name, value in held_out.items() if isinstance(value, bool)}
    all_but_one = {name: value for name, value in switches.items() if name != "number_lock"}
    mix = Settings(out=tmp_path, rules=("custom-v1",), rule_changes=all_but_one).rule_sets()
    assert not any(rules.number_lock for rules in mix)
    with pytest.raises(ValueError, match="unseen track"):
        Settings(out=tmp_path, rules=("custom-v1",), rule_changes=switches)


def test_the_weights_say_how_they_were_trained_and_name_no_folder(tmp_path):
    start = str(ROOT / "tests/samples/policy-v2.safetensors")
    rules = ("mini", Rules(ranks=4))
    train(
        Settings(
            out=tmp_path,
            rules=rules,
            rule_changes={"jokers": 2},
            seed=7,
            decisions=200,
            start_from=start,
            **TINY,
        )
    )
    assert read_tensors(tmp_path / "policy.safetensors")[1]["training"] == {
        "rules": ["mini", Rules(ranks=4).to_dict()],
        "rule_changes": {"jokers": 2},
        "players": [],
        "mix_seed": 0,
        "seed": 7,
        "decisions": 256,
        "start_from": "policy-v2.safetensors",
    }


@pytest.mark.parametrize(
    ("act_batch", "message"),
    [
        (lambda _, decisions: 1 / 0, "Highest raised ZeroDivisionError"),
        (lambda _, decisions: [0.5], "Highest raised .* action ids, one for each position"),
        (lambda _, decisions: np.full(len(decisions.observation), 9999), "Highest moved illegally"),
    ],
)
def test_an_opponents_fault_is_told_with_its_name(act_batch, message, tmp_path, monkeypatch):
    monkeypatch.setattr(Highest, "act_batch", act_batch)
    with pytest.raises(ValueError, match=message):
        learner_and_method(Settings(out=tmp_path, opponents=("tests.arena.players:Highest",), **TINY))[
            1
        ].rollout()


@pytest.mark.parametrize("rules", ["standard", "local"])
def test_plain_move_features_are_all_that_the_policy_reads(rules, tmp_path):
    settings = Settings(out=tmp_path, rules=(rules,), move_features="plain", **TINY | {"head": 16})
    learner, method = learner_and_method(settings)
    before = learner.tensors()["policy.move.weight"]
    learner.update(method.rollout(), 0)
    weights, columns = learner.tensors()["policy.move.weight"], move_slices(1)
    read = {name for name in columns if weights[:, columns[name]].any()}
    assert read == set(PLAIN_FEATURES)
    assert np.abs(weights - before)[:, columns["rank"]].max() > 1e-3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rules": ("poker",)}, "unknown preset .* custom-v1"),
        ({"players": (6,)}, "players must be"),
        ({"rules": ("custom-v1",), "players": (9,)}, "players must be"),
        ({"rules": ("mini",), "players": (4,)}, "4 players need at least 8 cards"),
        ({"belief_weight": np.inf}, "--belief-weight must be a finite number"),
        ({"decisions": np.inf}, "--decisions must be a finite number"),
        ({"rules": ("uecda",), "rule_changes": {"jokers": 2}}, "uecda admits no change"),
        ({"rule_changes": {"poker": True}}, "unknown rule 'poker'"),
        ({"mix_seed": -1}, "--mix-seed must be 0 or more"),
        ({"minutes": 0}, "--minutes must be above 0"),
        ({"decisions": 0}, "--decisions must be 1 or more"),
        ({"decisions": 9, "minutes": 1}, "--minutes and --decisions exclude each other"),
        ({"place_values": (1,)}, "at least two numbers"),
        ({"place_values": (1, 0, 0), "title_values": True}, "--title-values exclude each other"),
        ({"device": "abacus"}, "cannot use --device abacus"),
        ({"resume": True}, "no checkpoint"),
        ({"opponents": ("expert-v0",)}, "CHANGELOG.md"),
        ({"move_features": "none"}, "must be all or plain"),
        ({"start_from": "random"}, "has none"),
    ],
)
def test_bad_settings_are_named_and_leave_no_folder(changes, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        train(Settings(out=tmp_path / "run", **TINY | changes))
    assert not (tmp_path / "run").exists()
