"""A stand-in for a GPU holds the trainer to right placement, on a machine that has none."""

import signal
import sys

import numpy as np
import pytest
import torch
from learn.runs import TINY
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map

from daifugo_env.bots.networks.files import read_tensors
from daifugo_env.learn import Settings, train
from daifugo_env.learn.learner import Learner

pytestmark = pytest.mark.usefixtures("quick_scores")

aten = torch.ops.aten
DEVICE, CPU = torch.device("meta"), torch.device("cpu")
MOVES = (aten._to_copy.default, aten.copy_.default)  # the only operators that may cross between devices


class Placed(torch.Tensor):
    """It says that it is on the device, and holds real numbers."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, real):
        return cls._make_wrapper_subclass(
            cls, real.shape, real.stride(), real.storage_offset(), dtype=real.dtype, device=DEVICE
        )

    def __init__(self, real):
        assert real.dtype != torch.float64, "float64 went to the device"
        self.real_numbers = real

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        return on_the_stand_in(operator, args, kwargs or {})


def on_the_stand_in(operator, args, kwargs):
    tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
    is_placed = any(isinstance(each, Placed) for each in tensors)
    if is_placed and operator not in MOVES:
        strays = [each for each in tensors if not isinstance(each, Placed) and each.ndim]
        assert not strays, f"{operator} got tensors of two devices"
    if operator is aten.copy_.default:
        is_placed = isinstance(args[0], Placed)
    real_args, real_kwargs = tree_map(lambda each: getattr(each, "real_numbers", each), (args, kwargs))
    if kwargs.get("device") is not None:
        is_placed = torch.device(kwargs["device"]) == DEVICE
        real_kwargs["device"] = CPU
    result = operator(*real_args, **real_kwargs)
    if not is_placed or result is None:
        return result
    StandIn.operations += 1
    placed = tree_map(lambda each: Placed(each) if isinstance(each, torch.Tensor) else each, result)
    return return_and_correct_aliasing(operator, args, kwargs, placed)


class StandIn(TorchDispatchMode):
    operations = 0

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        return on_the_stand_in(operator, args, kwargs or {})


@pytest.fixture
def stand_in(monkeypatch):
    # The fused Adam lists the devices that it knows. Its kernel runs on the real numbers all the same.
    optimizers = sys.modules["torch.optim.optimizer"]
    monkeypatch.setattr(optimizers, "_get_fused_kernels_supported_devices", lambda: ["cpu", "meta"])
    monkeypatch.setattr(StandIn, "operations", 0)
    return StandIn()


def test_the_stand_in_refuses_what_a_gpu_would(stand_in):
    with stand_in:
        placed = torch.ones(2).to(DEVICE)
        assert (placed + placed).cpu().tolist() == [2, 2]
        with pytest.raises(AssertionError, match="two devices"):
            placed + torch.ones(2)
        with pytest.raises(AssertionError, match="float64"):
            placed.double()
        with pytest.raises((RuntimeError, TypeError)):
            placed.numpy()


@pytest.mark.parametrize(
    "networks",
    [
        {"move_features": "plain"},
        {"network": "tests.learn.networks:Unlike", "critic": "tests.learn.networks:SmallCritic"},
    ],
)
def test_a_run_on_the_device_gives_the_cpu_s_weights(networks, stand_in, tmp_path, monkeypatch):
    sizes = {"games": 8, "steps": 2, "yardstick": "random"} if "network" in networks else TINY | {"games": 8}
    options = {"decisions": 64, "opponents": ("past",), "precision": "float32", **sizes, **networks}
    train(Settings(out=tmp_path / "cpu", **options))
    monkeypatch.setattr(Learner, "update", stopping_once(Learner.update))
    with stand_in:
        assert not train(Settings(out=tmp_path / "device", device="meta", **options))
        assert train(Settings(out=tmp_path / "device", device="meta", resume=True, **options))
    assert StandIn.operations > 1000
    expected, found = (read_tensors(tmp_path / run / "policy.safetensors")[0] for run in ("cpu", "device"))
    for name, weights in expected.items():
        np.testing.assert_allclose(found[name], weights, atol=1e-3)


def stopping_once(update):
    stops = [signal.SIGINT]

    def interrupted(*arguments):
        if stops:
            signal.raise_signal(stops.pop())
        return update(*arguments)

    return interrupted
