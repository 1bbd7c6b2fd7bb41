"""Copies of a bot, each with its own random numbers: the same draws in every match never average out."""

import io
import pickle
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from types import FunctionType
from typing import Any

import cloudpickle
import numpy as np

from .._support.seeds import derive_seed


@dataclass(frozen=True, eq=False)
class Shared:
    """A part of a bot that its copies in one process have in common, such as a connection."""

    value: Any

    def __deepcopy__(self, memo: object) -> "Shared":
        return self


@dataclass(frozen=True)
class Frozen:
    """A bot from which to make copies. It goes to workers, and is never stored."""

    pickled: bytes
    shared: list[Shared]

    @property
    def portable(self) -> bool:
        return all(freeze(part.value) for part in self.shared)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.pickled, cloudpickle.dumps(self.shared))  # since a pool's own takes no lambda


def _received(pickled: bytes, shared: bytes) -> Frozen:
    return Frozen(pickled, pickle.loads(shared))


def freeze(bot: object) -> Frozen | None:
    """None if it cannot be copied."""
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
    bot, generators = _Thawer(frozen).load()
    _seed_all(generators, seed)
    return bot


def reseed(bot: object, seed: int) -> None:
    """In place, for one that a factory has just made. It need not be able to be copied."""
    finder = _InPlaceFinder(io.BytesIO())
    with suppress(Exception):
        finder.dump(bot)
    _seed_all(finder.generators, seed)


def _seed_all(generators: list[Any], seed: int) -> None:
    for generator in generators:
        if isinstance(generator, random.Random):
            generator.seed(derive_seed(seed, generator.getrandbits(64)))
        elif isinstance(generator, np.random.BitGenerator):
            generator.state = type(generator)(derive_seed(seed, generator.random_raw())).state
        else:
            generator.manual_seed(derive_seed(seed, generator.initial_seed()))


def _torch_types(*names: str) -> tuple[type, ...]:
    torch = sys.modules.get("torch")
    return tuple(getattr(torch, name) for name in names) if torch else ()


class _GeneratorFinder(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes the random generators that it meets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.generators: list[Any] = []
        self._kinds = (random.Random, np.random.BitGenerator, *_torch_types("Generator"))

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, self._kinds):
            self.generators.append(value)
        return super().reducer_override(value)


class _Freezer(_GeneratorFinder):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.shared: list[Shared] = []

    def persistent_id(self, value: object) -> int | None:
        if not isinstance(value, Shared):
            return None
        self.shared.append(value)
        return len(self.shared) - 1


class _Thawer(pickle.Unpickler):
    def __init__(self, frozen: Frozen) -> None:
        super().__init__(io.BytesIO(frozen.pickled))
        self._shared = frozen.shared

    def persistent_load(self, index: int) -> Shared:
        return self._shared[index]


class _InPlaceFinder(_GeneratorFinder):
    """Its bytes are thrown away, so it passes over weights, and over what cannot be pickled."""

    def reducer_override(self, value: Any) -> Any:
        with suppress(Exception):
            if not isinstance(value, (np.ndarray, *_torch_types("Tensor"))):
                reduced = super().reducer_override(value)
                is_by_name = isinstance(value, type | FunctionType)
                return (
                    value.__reduce_ex__(self.proto)
                    if reduced is NotImplemented and not is_by_name
                    else reduced
                )
        return int, ()


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """Make bots that call `random`, `np.random` or Torch repeatable, then give the caller its states back.

    Only in a process's main thread: the threads of a pool share the generators, and would have to take turns.
    """
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            restore.callback(random.setstate, random.getstate())
            random.seed(seed)
            restore.callback(np.random.set_state, np.random.get_state())
            np.random.seed(seed % 2**32)
            if torch := sys.modules.get("torch"):
                restore.callback(torch.set_rng_state, torch.get_rng_state())
                torch.default_generator.manual_seed(seed)
        yield
