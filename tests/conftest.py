import os
import random
import secrets
from functools import partial

import numpy as np
import pytest

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reports its use unless this is set before its import


@pytest.fixture(autouse=True)
def repeatable_entropy(request, monkeypatch):
    """Whatever has no seed still gets a fresh one, but the same in each run of this test."""
    stream = random.Random(request.node.nodeid)
    process = os.getpid()
    real = secrets.randbits

    def randbits(count):
        return stream.getrandbits(count) if os.getpid() == process else real(count)  # forks must differ

    for module in (secrets, np.random.bit_generator):
        monkeypatch.setattr(module, "randbits", randbits)


@pytest.fixture
def minari_folder(tmp_path, monkeypatch):
    """A folder for Minari's datasets, in place of the one in the user's home."""
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "minari"))
    return tmp_path / "minari"


@pytest.fixture
def quick_scores(monkeypatch):
    from daifugo_env.learn import loop  # needs Torch, which not every run of the tests has

    monkeypatch.setattr(loop, "points_above_level", partial(loop.points_above_level, games=4))
    monkeypatch.setattr(loop, "save_onnx", lambda *_: None)  # which takes seconds


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only each file's first test that is not slow")


def pytest_collection_modifyitems(config, items):
    """Under --quick, keep one test of each file. So a new file joins the quick tests by itself."""
    if not config.getoption("quick"):
        return
    first_of_file = {}
    for item in items:
        if not item.get_closest_marker("slow"):
            first_of_file.setdefault(item.path, item)
    kept = list(first_of_file.values())
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = kept
