"""A house rule that is added as docs/contributing.md says changes nothing while it is off, and shows when on.

The rule is added to a copy of the package, which runs as plain Python so that nothing has to compile.
"""

import os
import pickle
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import daifugo_env
from daifugo_env import MOVE_SLICES, OBSERVATION_SIZE, Game, Rules, formats, load_bot
from daifugo_env.bots import weights_files
from daifugo_env.bots.networks.files import read_network, read_tensors
from daifugo_env.bots.search.reflex.network import plain_reflexes, read_reflex
from daifugo_env.bots.search.reflex.rows import rows_for
from daifugo_env.core.mixes import random_mix

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
# The file, the text to find in it, and what goes before that text.
ADDITIONS = [
    (
        "core/rules.py",
        "    # fmt: on",
        '    new_cut: bool = rule(False, "Cut", "", "", help="", event="Cut")\n',
    ),
    ("engine/effects.py", "\nFIRST_OUT =", 'NEW_CUT = _effect("new_cut")\n'),
    ("engine/effects.py", "EIGHT_CUT | SPADE", "NEW_CUT | "),
    ("engine/pile.py", "from .state import", "from .effects import NEW_CUT\n"),
    ("engine/pile.py", "TWO_CUT * ", "NEW_CUT * state.rules.new_cut * is_set_of(action, SIX, 1) + "),
    ("encoding/observation.py", "\n\nOBSERVATION = ", "    rule_new_cut: float\n"),
]


def with_the_rule_off(onnx_file):
    """What must not change."""
    rng = random.Random(0)
    mixes = [random_mix(rng).to_dict() for _ in range(96)]
    step = daifugo_env.BatchEnv("local", 3, seed=0).reset()
    policy, *_, reflex = weights_files("expert-v1")
    network = read_network(policy)
    return {
        "mixes": [{name: value for name, value in mix.items() if value} for mix in mixes],
        "observation": step.observation[:, :413],
        "move features": step.move_features,
        "logits": load_bot(policy).score(step),
        "ONNX logits": load_bot(onnx_file).score(step),
        "values": network.values(step),
        "reflex biases": plain_reflexes(read_reflex(reflex).embeddings, Rules.preset("local")).gates,
        "reflex rows": rows_for(step).moves,
        "saved game": [move.action for move in Game.load(SAMPLES / "game-v3.json").moves],
    }


def checkpoint():
    return read_tensors(SAMPLES / "checkpoint-v3.safetensors", formats.CHECKPOINT)[0]


def leading_a_six(rules):
    """The lead's events, its features, and its row of effects in the reflex network."""
    game = Game.from_hands(rules, ["6S 9H", "KS 4H", "AS 5H", "2S 7H"], leader=0)
    decision = game.view(0).decision()
    index = decision.legal.tolist().index(game.view(0).check("6S").action)
    features = {name: decision.move_features[index, part].tolist() for name, part in MOVE_SLICES.items()}
    return [event.kind for event in game.play("6S")], features, rows_for(decision).moves[index, 13]


@pytest.fixture(scope="module")
def onnx_file(tmp_path_factory):
    """A file from before the rule was added."""
    from daifugo_env.bots.modules import save_onnx  # here, so that the copy need not import Torch

    path = tmp_path_factory.mktemp("onnx") / "policy.onnx"
    save_onnx(path, daifugo_env.load_policy("easy-v1"))
    return path


@pytest.fixture(scope="module")
def in_the_copy(tmp_path_factory, onnx_file):
    folder = tmp_path_factory.mktemp("new_rule")
    package = folder / "daifugo_env"
    shutil.copytree(ROOT / "daifugo_env", package, ignore=shutil.ignore_patterns("table", "__pycache__"))
    shutil.copytree(ROOT / "policies", folder / "policies")
    for file, anchor, added in ADDITIONS:
        text = (package / file).read_text(encoding="utf-8")
        assert text.count(anchor) == 1, (file, anchor)
        (package / file).write_text(text.replace(anchor, added + anchor), encoding="utf-8")
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(folder)}
    return pickle.loads(subprocess.check_output([sys.executable, __file__, onnx_file], env=environment))


def test_while_it_is_off_nothing_changes(in_the_copy, onnx_file):
    assert in_the_copy["size"] == OBSERVATION_SIZE + 1
    for name, before in with_the_rule_off(onnx_file).items():
        if name in ("logits", "ONNX logits", "values"):
            np.testing.assert_allclose(in_the_copy["off"][name], before, atol=1e-4, err_msg=name)
        else:
            np.testing.assert_array_equal(in_the_copy["off"][name], before, name)


def test_a_checkpoint_gets_zeros_for_it_in_its_weights_and_their_moments(in_the_copy):
    widened = []
    for name, before in checkpoint().items():
        after = in_the_copy["checkpoint"][name]
        if name.endswith(("policy.position.weight", "critic.table.weight")) and before.ndim == 2:
            column = -1 if "position" in name else -55  # the critic's blind cards follow the observation
            assert not after[:, column].any()
            after = np.delete(after, column, axis=1)
            widened.append(name)
        np.testing.assert_array_equal(after, before, name)
    assert any(name.startswith("optimizer.") for name in widened)


def test_once_it_is_on_it_is_played_and_shown(in_the_copy):
    events, features, row = in_the_copy["on"]
    events_before, features_before, row_before = in_the_copy["off again"]
    assert (events_before, features_before["keeps_lead"]) == (["play"], [0])
    assert (events, features["keeps_lead"]) == (["play", "new_cut", "clear"], [1])
    assert not any(features["effects"] + features["later_effects"])
    assert row_before - 3 <= row < row_before  # only the danger falls: it is not taken for another rule


if __name__ == "__main__":
    found = {
        "size": OBSERVATION_SIZE,
        "off": with_the_rule_off(sys.argv[1]),
        "checkpoint": checkpoint(),
        "on": leading_a_six(Rules(new_cut=True)),
        "off again": leading_a_six(Rules()),
    }
    sys.stdout.buffer.write(pickle.dumps(found))
