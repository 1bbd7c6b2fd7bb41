"""Stored games expose any change to deals, actions, observations, features or rewards.

Such a change needs a new environment version. Run as a script, this writes the file again.
"""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from daifugo_env import ALL_PRESETS, BatchEnv, Rules

STORED = Path(__file__).parents[1] / "data" / "playthroughs.json"
TABLES = {**ALL_PRESETS, "two Jokers": Rules.preset("all-in", players=3, jokers=2, straight_revolution=4)}


def playthrough(name, steps=240):
    """A digest of everything seen, after every 60 steps."""
    rules = TABLES[name].replace(rounds=2)
    batch, digest, digests = BatchEnv(rules, 2, seed=0, history=12 * rules.version), hashlib.sha256(), []
    step = batch.reset()
    for count in range(1, steps + 1):
        step = batch.step(step.legal[step.offsets[:-1] + count * 7919 % np.diff(step.offsets)])
        for part in (
            step.observation,
            step.legal,
            step.seat,
            step.rewards,
            step.done,
            step.move_features,
            step.state,
            *[step.history] * rules.version,
        ):
            digest.update(np.floor(part * 997.0 + 0.123).astype("<i8").tobytes())  # coarser than any rounding
        if count % 60 == 0:
            digests.append(digest.hexdigest()[:12])
    return digests


@pytest.mark.parametrize("name", TABLES)
def test_nothing_has_changed(name):
    assert playthrough(name) == json.loads(STORED.read_text())[name]


def test_the_engine_gives_the_same_uncompiled():
    """Plain Python checks every index, which compiled code does not."""
    code = "from encoding.test_playthroughs import *; names = 'uecda', 'two Jokers', 'local'; "
    code += "print(json.dumps({name: playthrough(name, 60) for name in names}))"
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=STORED.parent.parent, env=environment)
    for name, digests in json.loads(output).items():
        assert digests == json.loads(STORED.read_text())[name][:1]


if __name__ == "__main__":
    STORED.write_text(json.dumps({name: playthrough(name) for name in TABLES}, indent=1) + "\n")
