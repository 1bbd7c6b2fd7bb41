import numpy as np
import pytest
from helpers import positions, random_rules

from daifugo_env import MOVE_SLICES, OBSERVATION_SIZE, OBSERVATION_SLICES, Game, Rules
from daifugo_env.core.cards import DECK, JOKER
from daifugo_env.core.rules import V0_RULES
from daifugo_env.encoding.moves import move_features

EFFECTS = ["revolution", "eight_cut", "jack_back", "suit_lock", "spade_three", "five_skip", "nine_reverse"]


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
        for name in V0_RULES[2:]:  # players and rounds show as `seated` and `progress`
            assert bool(seen[OBSERVATION_SLICES[f"rule_{name}"]]) == bool(getattr(game.rules, name))
        if game.turn is None:
            break
        decision = game.view(game.turn).decision()
        for action, row in list(zip(decision.legal, decision.move_features, strict=True))[-3:]:
            kinds = {event.kind for event in game.copy().play(action)}
            assert row[MOVE_SLICES["effects"]][:7].tolist() == [kind in kinds for kind in EFFECTS]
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


def test_nonsense_cannot_break_the_features():
    rng = np.random.default_rng(0)
    noise = (rng.random((40, OBSERVATION_SIZE)) < rng.random((40, 1))) * rng.choice(
        [-9, 0.3, 1, 1e9], (40, 1)
    )
    legal, offsets = rng.integers(400, size=400), np.arange(0, 401, 10)
    assert len(move_features(noise, legal, offsets)) == 400
    for bad in (
        (noise[:, 1:], legal, offsets),
        (noise, legal + 9000, offsets),
        (noise, legal, offsets[::-1]),
    ):
        with pytest.raises(ValueError, match="must"):
            move_features(*bad)
