import json
from pathlib import Path

import pytest

from daifugo_env import Game, IllegalMoveError, Rules

DATA = Path(__file__).parents[1] / "data"
CASES = [
    case for name in ("positions", "family") for case in json.loads((DATA / f"{name}.json").read_bytes())
]


@pytest.mark.parametrize("case", CASES, ids=[case["about"] for case in CASES])
def test_worked_position(case):
    rules = Rules.preset(case["preset"], **case["changes"])
    game = Game.from_hands(
        rules, case["hands"], leader=case["leader"], previous=case["previous"], exchange=case["exchange"]
    )
    for move in case["moves"]:
        game.play(move)

    found = {
        "turn": game.turn,
        "phase": game.phase,
        "revolution": game.revolution,
        "jack_back": game.jack_back,
        "locked": bool(game.locked),
        "pile": None if game.pile is None else str(game.pile),
        "legal": sorted(map(str, game.legal_moves())),
        "hands": [sorted(map(str, game.hand(seat))) for seat in range(rules.players)],
        "order": list(game.orders[0]) if game.orders else None,
    }
    expected = dict(case["expect"])
    for move in expected.pop("illegal", ()):
        with pytest.raises(IllegalMoveError):
            game.play(move)
    if "legal" in expected:
        expected["legal"] = sorted(expected["legal"])
    if "hands" in expected:
        expected["hands"] = [sorted(hand.split()) for hand in expected["hands"]]
    assert {key: found[key] for key in expected} == expected
