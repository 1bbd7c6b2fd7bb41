from collections import Counter

import numpy as np
import pytest
from helpers import played, positions, random_rules

from daifugo_env import (
    MOVE_SLICES,
    OBSERVATION_SLICES,
    BatchEnv,
    Game,
    Rules,
    move_slices,
    observation_slices,
)
from daifugo_env._support.compiling import entry
from daifugo_env.core.cards import DECK, JOKER
from daifugo_env.core.rules import COMMON_RULES, DECLARATIONS
from daifugo_env.encoding.moves import move_features
from daifugo_env.encoding.recall import new_rows, recall
from daifugo_env.engine.state import RULE_FIELDS, fields_of

EFFECTS = ["revolution", "eight_cut", "jack_back", "suit_lock", "spade_three", "five_skip", "nine_reverse"]
LATER_EFFECTS = ["equal_skip", "number_lock", "two_cut", "nine_cut", "six_cut", "sandstorm", "coup"]


def parts(view):
    observation = view.observation()
    return {name: observation[where].tolist() for name, where in OBSERVATION_SLICES.items()}


def cards_in(plane):
    return [str(card) for card, held in zip((*DECK, JOKER, JOKER), plane, strict=True) if held]


def test_each_slice_says_what_the_docs_say():
    rules = Rules.preset("all-in", players=3, jokers=2)
    game = Game.from_hands(
        rules, ["3S 4H 6H JK", "JH 9D 9C", "5H 2C KD"], leader=0, previous=[0, 1, 2], exchange=True
    )
    for move in ("pick 3S", "4H", "JH", "pass"):
        game.play(move)
    seen = parts(game.view(0))
    assert [cards_in(seen[name]) for name in ("hand", "unseen", "handed")] == [
        ["6H", "2C", "JK"],
        ["3S", "5H", "9D", "9C", "KD"],
        ["3S"],
    ]
    nonzero = {
        name: {index: round(value, 3) for index, value in enumerate(values) if value}
        for name, values in seen.items()
        if any(values) and name not in ("hand", "unseen", "handed") and not name.startswith("rule_")
    }
    assert nonzero == {
        "opponent_played": {8: 0.25},
        "opponent_handed": {1: 0.25},
        "opponent_tribute": {1: 0.188},
        "seated": {0: 1, 1: 1, 2: 1},
        "in_round": {0: 1, 1: 1, 2: 1},
        "passed": {2: 1},
        "to_move": {0: 1},
        "owner": {1: 1},
        "hand_size": {0: 0.094, 1: 0.062, 2: 0.094},
        "title": {0: 1, 1: 0.667, 2: 0.333},
        "last_cards": {6: 1, 10: 1, 12: 1},
        "phase": {1: 1},
        "pile_kind": {0: 1},
        "pile_size": {0: 0.062},
        "pile_ranks": {9: 1},
        "pile_suits": {1: 1},
        "locked": {0: 1},
        "jack_back": {0: 1},
        "reversed": {0: 1},
        "passes": {0: 0.05},
    }
    assert parts(game.view(2))["to_move"] == [0, 1, 0, 0, 0]


def test_the_weakest_pile_passed_on_is_remembered():
    game = Game.from_hands(Rules(players=3), ["KS 5S 6S 6H 3C", "4C", "4D"], leader=0)
    for move in ("5S", "pass", "pass", "KS", "pass", "pass", "6S 6H", "pass"):
        game.play(move)
    assert parts(game.view(0))["opponent_declined"][:8] == pytest.approx(
        [11 / 14, 10 / 14, 0, 0, 0, 0, 11 / 14, 0]
    )


@pytest.mark.parametrize("seed", range(10))
def test_move_features_agree_with_what_the_move_then_does(seed):
    for game in positions(random_rules(seed, rounds=1 + seed % 2), seed):
        seen = game.view(seed % game.rules.players).observation()
        assert 0 <= seen.min() <= seen.max() <= 1
        for name in COMMON_RULES[2:]:  # players and rounds show as `seated` and `progress`
            assert bool(seen[OBSERVATION_SLICES[f"rule_{name}"]]) == bool(getattr(game.rules, name))
        if game.turn is None:
            break
        decision = game.view(game.turn).decision()
        for action, row in list(zip(decision.legal, decision.move_features, strict=True))[-3:]:
            kinds = {event.kind for event in game.copy().play(action)}
            shown = {kind for kind, fires in zip(EFFECTS, row[MOVE_SLICES["effects"]], strict=False) if fires}
            assert not {"eight_cut", "suit_lock"} <= kinds  # a lock on a pile that clears is not told
            assert shown - ({"suit_lock"} if "eight_cut" in kinds else set()) == kinds & set(EFFECTS)
            assert bool(row[MOVE_SLICES["fouls"]]) == ("foul" in kinds)
            assert bool(row[MOVE_SLICES["goes_out"]]) == bool(kinds & {"out", "foul"})


def test_the_plan_counts_straights_and_lead_winners():
    view = Game.from_hands(Rules(players=3), ["3S 4S 5S 9D 9C 2H", "6C 7D", "KS KH"], leader=0).view(0)
    decision = view.decision()
    rows = dict(zip(decision.legal.tolist(), decision.move_features, strict=True))

    def feature(move, name):
        return rows[view.check(move).action][MOVE_SLICES[name]].item()

    assert [feature(move, "plays_saved") for move in ("3S 4S 5S", "9D 9C", "9D", "4S")] == [1, 1, 0, -1]
    assert [feature(move, "wins") for move in ("3S 4S 5S", "2H", "9D 9C")] == [1, 1, 0]


def test_rounding_changes_nothing_and_nonsense_is_refused():
    step = random_steps(BatchEnv(["local", "uecda", "mini"], 60, seed=0), 25)
    seen, legal, offsets = step.observation, step.legal, step.offsets
    noise = np.random.default_rng(0).uniform(-0.003, 0.003, seen.shape)
    for nearly in (seen + 1e-8, seen + noise, seen.astype(np.float16), np.asfortranarray(seen)):
        assert np.array_equal(move_features(nearly, legal, offsets), step.move_features)
    for bad, message in (
        ((seen[:, 1:], legal, offsets), "shape"),
        ((seen, legal + 9000, offsets), "actions must run"),
        ((seen, legal, offsets[::-1]), "offsets must rise"),
        ((seen, legal * 1.0, offsets), "whole numbers"),
        (((seen - seen.mean()) / seen.std(), legal, offsets), "position 0 is no observation"),
        (
            (np.where(np.arange(60)[:, None] == 7, np.nan, seen), legal, offsets),
            "position 7 is no observation",
        ),
        ((seen * 0, legal, offsets), "position 0 is no observation"),
        ((seen[::-1], legal, offsets), "which its hand does not hold"),
    ):
        with pytest.raises(ValueError, match=message):
            move_features(*bad)


def random_steps(batch, count):
    step, rng = batch.reset(), np.random.default_rng(0)
    for _ in range(count):
        step = batch.step(step.legal[step.best(rng.random(len(step.legal)))])
    return step


def test_a_model_of_the_retired_version_reads_a_prefix_and_misses_nothing_under_its_rules():
    step = random_steps(BatchEnv([random_rules(seed) for seed in range(30)], 600, seed=0), 70)
    for name, size in (("observation", 363), ("move_features", 111), ("state", 600)):
        assert getattr(step, name)[:, size:].size > 0 == np.count_nonzero(getattr(step, name)[:, size:])


def test_the_observation_shows_the_rare_rules():
    rules = Rules.preset("local", players=3, ranks=11, blind=4, tribute=1, equal_rank=True, equal_skip=True)
    game = Game.from_hands(rules, ["QS QH 4S", "QD QC 5S 5H", "KS 5D"], leader=0)

    def added():
        seen = game.view(2).observation()
        values = {name: seen[part] for name, part in observation_slices(1).items() if part.start >= 363}
        return {
            name: np.flatnonzero(each).tolist()
            for name, each in values.items()
            if "rule" not in name and any(each)
        }

    for move in ("QS QH", "name K", "pass", "QD QC", "name 3"):
        game.play(move)
    assert added() == {"naming": [0], "named": [0], "bombed": [0, 10], "skips": [0]}
    seen = game.view(2).observation()
    assert [seen[observation_slices(1)[f"rule_{name}"]] for name in ("ranks", "blind", "tribute")] == [
        2 / 16,
        4 / 64,
        1 / 2,
    ]
    assert seen[OBSERVATION_SLICES["phase"]].tolist() == [0, 0, 0, 1]
    game = Game.from_hands(rules, ["3S 3H 5S", "4S 4D 5H", "KS 5D"], leader=0)
    for move in ("3S 3H", "4S 4D"):
        game.play(move)
    assert added() == {"number_locked": [0], "locked_suits": [0]}
    with pytest.raises(ValueError, match="CHANGELOG"):
        game.view(0).observation(version=0)


@entry
def recall_into(numbers, row):
    recall(numbers, row)


def test_features_are_made_under_the_very_rules_and_pile_of_the_game():
    for seed in range(1, 30, 2):
        game, row = played(random_rules(seed, rare=True), seed, moves=seed), new_rows()[0]
        recall_into(game.view(0).observation(), row)
        shown = [name for name in RULE_FIELDS if name not in ("players", "rounds")]
        assert [row[RULE_FIELDS[name]] for name in shown] == [getattr(game.rules, name) for name in shown]
        for name in ("phase", "pile_kind", "pile_size", "pile_rank", "lock", "number_lock", "revolution"):
            assert getattr(fields_of(row), name) == getattr(fields_of(game._row), name)


def test_a_change_of_any_rule_is_noticed_from_one_position_to_the_next():
    row = new_rows()[0]
    for name in DECLARATIONS.keys() - {"players", "rounds", "uecda", "jokers", "ranks", "blind", "tribute"}:
        for value in DECLARATIONS[name].values:  # those left out change the cards, or come with other changes
            recall_into(Game(Rules().replace(**{name: value}), 0).view(0).observation(), row)
            assert row[RULE_FIELDS[name]] == value, name
            assert fields_of(row).rare_rules == (bool(value) and name not in COMMON_RULES), name


def test_the_rare_rules_features_agree_with_what_the_move_then_does():
    parts, fired = move_slices(1), Counter()
    for seed in range(1, 40, 2):
        for game in list(map(Game.copy, positions(random_rules(seed, rare=True), seed)))[:-1]:
            view = game.view(game.turn)
            decision = view.decision()
            assert 0 <= decision.observation.min() <= decision.observation.max() <= 1
            for action, features in zip(decision.legal, decision.move_features, strict=True):
                events = game.copy().play(action)
                kinds = {event.kind for event in events}
                own = {event.kind for event in events if event.seat == view.seat}
                shown = dict(zip(LATER_EFFECTS, features[parts["later_effects"]], strict=False))
                shown |= {
                    "gekokujo": features[parts["gekokujo"]].item(),
                    "foul": features[parts["fouls"]].item(),
                }
                if features[parts["keeps_lead"]] and "number_lock" not in kinds:
                    del shown["number_lock"]  # a lock on a pile that clears is not told
                assert {kind for kind, value in shown.items() if value} == own & shown.keys()
                assert view.would_foul(action) == ("foul" in kinds)
                lost = sum(
                    len(event.cards) for event in events if event.kind == "bombed" and event.seat == view.seat
                )
                assert features[parts["own_bombed"]] == lost / 4
                fired.update(own)
    assert [kind for kind in (*LATER_EFFECTS, "bombed", "foul", "gekokujo") if not fired[kind]] == []
