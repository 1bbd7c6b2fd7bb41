"""Copies of a bot, each with its own random numbers, since the same draws in every match never average out.

A copy is made by pickling. Classes and functions that can be imported go by name. Those of a script or a
notebook are copied too, with the globals that they use, so that nothing a copy does reaches the caller.
"""

import io
import pickle
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from types import CellType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from .._support.seeds import derive_seed

_PASSED_OVER = (int, ())  # what the search for generators gives pickle in place of a part that it skips


@dataclass(frozen=True, eq=False)
class Shared:
    """A part of a bot that its copies in one process have in common, such as a connection."""

    value: Any

    def __deepcopy__(self, memo: object) -> "Shared":
        return self


@dataclass(frozen=True)
class Frozen:
    """A snapshot of a bot, from which to make copies. It goes to workers, and is never stored."""

    pickled: bytes
    shared: list[Shared]

    @property
    def portable(self) -> bool:
        """Whether the shared parts can go to another process too."""
        return all(freeze(part.value) for part in self.shared)

    def __reduce__(self) -> tuple[Any, ...]:
        file = io.BytesIO()
        _Pickler(file).dump(self.shared)  # since a pool's own pickler takes no lambda
        return _received, (self.pickled, file.getvalue())


def _received(pickled: bytes, shared: bytes) -> Frozen:
    return Frozen(pickled, pickle.loads(shared))


def freeze(bot: object) -> Frozen | None:
    """Take a snapshot of the bot as it is now, or return None if it cannot be copied."""
    file = io.BytesIO()
    pickler = _Freezer(file)
    try:
        pickler.dump((bot, pickler.generators))  # The list is full by the time that the pickler reaches it.
        frozen = Frozen(file.getvalue(), pickler.shared)
        _Thawer(frozen).load()
    except Exception:  # pickling runs the user's code, which may raise anything
        return None
    return frozen


def thaw(frozen: Frozen, seed: int) -> Any:
    """Make a copy from a snapshot, and reseed the generators inside it."""
    bot, generators = _Thawer(frozen).load()
    _seed_all(generators, seed)
    return bot


def reseed(bot: object, seed: int) -> None:
    """Reseed the generators inside a bot that a factory has just made. It need not be able to be copied."""
    finder = _InPlaceFinder(io.BytesIO())
    with suppress(Exception):
        finder.dump(bot)
    _seed_all(finder.generators, seed)


def _seed_all(generators: list[Any], seed: int) -> None:
    """Reseed each generator from `seed` and from its own state, so that two in one bot still differ."""
    for generator in generators:
        if isinstance(generator, random.Random):
            generator.seed(derive_seed(seed, generator.getrandbits(64)))
        elif isinstance(generator, np.random.BitGenerator):
            generator.state = type(generator)(derive_seed(seed, generator.random_raw())).state
        else:  # Torch's
            generator.manual_seed(derive_seed(seed, generator.initial_seed()))


def _torch_types(*names: str) -> tuple[type, ...]:
    """Return these classes of Torch's, or none if nothing has imported it."""
    torch = sys.modules.get("torch")
    return tuple(getattr(torch, name) for name in names) if torch else ()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes the random generators that it meets, and whose classes load as new ones."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.generators: list[Any] = []
        self._kinds = (random.Random, np.random.BitGenerator, *_torch_types("Generator"))

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, self._kinds):
            self.generators.append(value)
        reduced = super().reducer_override(value)
        is_class_by_value = isinstance(value, type) and reduced is not NotImplemented and len(reduced) > 2
        if not is_class_by_value:
            return reduced
        # By its tracking id, cloudpickle would find the caller's own class and overwrite its attributes.
        make_class, (*definition, _tracking_id, extra), *attributes = reduced
        return make_class, (*definition, None, extra), *attributes


class _Freezer(_Pickler):
    """A pickler that sets the shared parts aside."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.shared: list[Shared] = []

    def persistent_id(self, value: object) -> int | None:
        if not isinstance(value, Shared):
            return None
        self.shared.append(value)
        return len(self.shared) - 1


class _Thawer(pickle.Unpickler):
    """An unpickler that puts the shared parts back."""

    def __init__(self, frozen: Frozen) -> None:
        super().__init__(io.BytesIO(frozen.pickled))
        self._shared = frozen.shared

    def persistent_load(self, index: int) -> Shared:
        return self._shared[index]


class _InPlaceFinder(_Pickler):
    """A pickler whose bytes are thrown away, so it passes over weights, and over what cannot be pickled.

    It also passes over the variables of modules and of their classes, which are the caller's.
    """

    def reducer_override(self, value: Any) -> Any:
        with suppress(Exception):
            return self._parts_of(value)
        return _PASSED_OVER

    def _parts_of(self, value: Any) -> Any:
        """Return what pickle should search in place of `value`, in the form that `__reduce__` gives."""
        if isinstance(value, (np.ndarray, *_torch_types("Tensor"))):
            return _PASSED_OVER
        if isinstance(value, CellType):
            return *_PASSED_OVER, [value.cell_contents]
        reduced = super().reducer_override(value)
        if not isinstance(value, type | FunctionType):
            return value.__reduce_ex__(self.proto) if reduced is NotImplemented else reduced
        if reduced is NotImplemented:  # It goes by its name.
            return reduced
        if "<locals>" not in value.__qualname__:
            return _PASSED_OVER
        if isinstance(value, FunctionType):
            return *_PASSED_OVER, [value.__closure__, value.__defaults__]
        return reduced


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """Make bots that call `random`, `np.random` or Torch repeatable, then give the caller its states back.

    This is done only in a process's main thread. The threads of a pool share the generators, and would have
    to take turns.
    """
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            restore.callback(random.setstate, random.getstate())
            random.seed(seed)
            restore.callback(np.random.set_state, np.random.get_state())
            np.random.seed(seed % 2**32)
            if torch := sys.modules.get("torch"):
                _seed_accelerators(torch, seed, restore)
                restore.callback(torch.set_rng_state, torch.get_rng_state())
                torch.default_generator.manual_seed(seed)
        yield


def _seed_accelerators(torch: ModuleType, seed: int, restore: ExitStack) -> None:
    """Seed each device of the kind that Torch was built for, without starting any."""
    devices = torch.get_device_module()
    if devices is torch.cpu:
        return
    if devices is torch.mps:  # There is only one, and the host keeps its generator.
        restore.callback(devices.set_rng_state, devices.get_rng_state())
        devices.manual_seed(seed)
        return
    if devices.is_initialized():
        restore.callback(devices.set_rng_state_all, devices.get_rng_state_all())
    else:
        # Asking for its state would start it. It has drawn nothing, so the caller's own seed is its state.
        restore.callback(devices.manual_seed_all, torch.initial_seed())
    devices.manual_seed_all(seed)  # Torch keeps this until a device starts.
