"""A copy plays as its bot is now, and leaves all that is the caller's alone."""

import json
import pickle
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from daifugo_env.arena import arena
from daifugo_env.runners.copies import Shared, freeze, global_generators_seeded, reseed, thaw

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_a_script_that_trains_is_scored_as_it_is_now_here_on_threads_and_in_a_worker():
    command = [sys.executable, "-m", "tests.runners.script"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    untrained, trained, untrained_again = json.loads(done.stdout)
    assert untrained == untrained_again == [untrained[0]] * 3
    assert trained == [trained[0]] * 3
    assert trained[0] > untrained[0] + 0.5


def test_copies_of_a_local_class_share_nothing_with_it_or_with_each_other():
    seen = []

    class Counter:
        def note(self, card):
            seen.append(card)
            return list(seen)

    method = Counter.note
    frozen = freeze(Counter())
    first, second = thaw(frozen, 0), thaw(frozen, 1)
    assert (first.note("3S"), second.note("4S"), seen) == (["3S"], ["4S"], [])
    assert Counter.note is method


def test_a_shared_part_that_is_sent_within_one_process_leaves_its_class_alone():
    class Connection:
        def __call__(self):
            return "pass"

    method = Connection.__call__
    frozen = freeze(Shared(Connection()))
    assert frozen.portable
    assert thaw(pickle.loads(pickle.dumps(frozen)), 0).value() == "pass"
    assert Connection.__call__ is method


def test_a_generator_in_the_closure_of_a_factory_s_bot_is_reseeded():
    def first_draw(seed):
        rng = np.random.default_rng(0)

        class Bot:
            def draw(self):
                return rng.random()

        reseed(bot := Bot(), seed)
        return bot.draw()

    assert first_draw(1) == first_draw(1) != first_draw(2)


def test_a_worker_seeds_torch_though_only_its_bot_imports_it(tmp_path):
    pytest.importorskip("torch")
    play = partial(arena, "tests.runners.sampler:Sampler", "random", matches=1)
    play(workers=2, records=tmp_path / "there")
    play(records=tmp_path / "here")
    there, here = ([*map(Path.read_text, sorted(tmp_path.glob(f"{run}/*")))] for run in ("there", "here"))
    assert len(here) == 4
    assert there == here


class Devices:
    """Stands in for `torch.cuda` with two GPUs. Asking for a state starts them, and seeding does not."""

    def __init__(self, is_started):
        self.is_started = is_started
        self.states = ["the caller's first", "the caller's second"]

    def is_initialized(self):
        return self.is_started

    def manual_seed_all(self, seed):
        self.states = [seed, seed]

    def get_rng_state_all(self):
        self.is_started = True
        return self.states

    def set_rng_state_all(self, states):
        self.is_started = True
        self.states = states


@pytest.mark.parametrize("is_started", [True, False])
def test_torch_s_devices_are_seeded_and_given_back_and_none_is_started(is_started, monkeypatch):
    torch = pytest.importorskip("torch")
    devices = Devices(is_started)
    monkeypatch.setattr(torch, "get_device_module", lambda: devices)
    expected = devices.states if is_started else [torch.initial_seed()] * 2
    on_the_cpu = torch.get_rng_state()
    with global_generators_seeded(7):
        assert (devices.states, torch.initial_seed()) == ([7, 7], 7)
    assert (devices.states, devices.is_started) == (expected, is_started)
    assert torch.equal(torch.get_rng_state(), on_the_cpu)


def test_apple_s_gpu_is_seeded_and_given_back(monkeypatch):
    torch = pytest.importorskip("torch")
    states = ["the caller's"]
    mps = SimpleNamespace(
        get_rng_state=lambda: states[-1], set_rng_state=states.append, manual_seed=states.append
    )
    monkeypatch.setattr(torch, "mps", mps)
    monkeypatch.setattr(torch, "get_device_module", lambda: mps)
    with global_generators_seeded(7):
        assert states[-1] == 7
    assert states[-1] == "the caller's"
