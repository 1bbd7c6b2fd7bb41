"""Copies of a bot, each with its own random numbers: the same draws in every match never average out."""

import io
import pickle
import random
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FunctionType
from typing import Any

import cloudpickle
import numpy as np

from .._support.seeds import derive_seed


def freeze(bot: object) -> bytes | None:
    """None if it cannot be copied. These bytes go to workers, and are never stored."""
    file = io.BytesIO()
    pickler = _GeneratorFinder(file)
    try:
        pickler.dump((bot, pickler.generators))  # The list is full by the time that the pickler reaches it.
        pickle.loads(file.getvalue())
    except Exception:  # pickling runs the user's code, which may raise anything
        return None
    return file.getvalue()


def thaw(frozen: bytes, seed: int) -> Any:
    bot, generators = pickle.loads(frozen)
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
