"""Plain Python checks every index, which compiled code does not."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from daifugo_env import PRESETS, BatchEnv, Rules

TABLES = {**PRESETS, "two Jokers": Rules.preset("all-in", players=3, jokers=2, straight_revolution=4)}


def playthrough(name):
    """A digest of everything seen."""
    rules = TABLES[name].replace(rounds=2)
    batch, digest = BatchEnv(rules, 2, seed=0, history=12), hashlib.sha256()
    step = batch.reset()
    for count in range(1, 61):
        step = batch.step(step.legal[step.offsets[:-1] + count * 7919 % np.diff(step.offsets)])
        for part in (
            step.observation,
            step.legal,
            step.seat,
            step.rewards,
            step.done,
            step.move_features,
            step.state,
            step.history,
        ):
            digest.update(np.floor(part * 997.0 + 0.123).astype("<i8").tobytes())  # coarser than any rounding
    return digest.hexdigest()


def playthroughs():
    return [playthrough(name) for name in ("uecda", "two Jokers", "local")]


@pytest.mark.slow
def test_the_engine_gives_the_same_uncompiled():
    code = "from encoding.test_playthroughs import playthroughs; print(*playthroughs())"
    environment, tests = os.environ | {"NUMBA_DISABLE_JIT": "1"}, Path(__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tests, env=environment, text=True)
    assert output.split() == playthroughs()
