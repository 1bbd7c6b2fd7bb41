"""Fresh copies of a bot, each with its own luck.

Every match, or batch of different deals, is played by new copies. So no result depends on which worker played
what before, and no bot can remember a deal that it has seen from another seat.
"""

import io
import pickle
import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, cast

import cloudpickle
import numpy as np

from ..bots import BatchBot, Bot

RandomStream = np.random.BitGenerator | random.Random

# An import, or a cluster's own thread, may draw from a global generator once. A bot does so every time.
TRIES_TO_LEAVE_GLOBALS = 3
_GLOBAL_GENERATORS = threading.RLock()  # All threads share them, so they play in turn.


def derive_seed(*keys: int) -> int:
    """A seed that is unrelated to those of other keys, and small enough for any JSON reader."""
    word = int(np.random.SeedSequence([len(keys), *keys]).generate_state(1, np.uint64)[0])
    return word >> (64 - 53)  # a double holds 53 bits


def copier(bot: Bot) -> Callable[[int], Bot] | None:
    """A function from a seed to a copy of the bot as it is now, or None if it cannot be pickled."""
    try:
        copy = partial(_thaw, _freeze(bot))
        copy(0)
    except Exception:  # pickling runs the user's code, which may raise anything
        return None
    return copy


def is_shipped(bot: object) -> bool:
    """Of the bots that have `act_batch`, whether this one's code is the package's own."""
    return isinstance(bot, BatchBot) and type(bot).__module__.startswith("daifugo_env.")


def holds_generator(bot: Bot) -> bool:
    pickler = _StreamFinder(io.BytesIO())
    pickler.dump(bot)
    return bool(pickler.streams)


def state_of(bot: Any) -> object:
    """Equal before and after some play, unless the bot has drawn a lot or remembered something."""
    if is_shipped(bot):  # These have no memory, and their weights are slow to pickle.
        return bot.rng.bit_generator.state
    try:
        return _freeze(bot)
    except Exception:  # it has taken on something that cannot be pickled
        return object()


def global_states() -> bytes:
    torch = sys.modules.get("torch")
    return pickle.dumps([random.getstate(), np.random.get_state(), torch and torch.get_rng_state().numpy()])


class _StreamFinder(cloudpickle.Pickler):  # type: ignore[misc]
    """A pickler that notes the random generators it meets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.streams: list[RandomStream] = []

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, RandomStream):
            self.streams.append(value)
        return super().reducer_override(value)


def _freeze(bot: Bot) -> bytes:
    """These bytes go to workers and are never stored."""
    file = io.BytesIO()
    pickler = _StreamFinder(file)
    pickler.dump((bot, pickler.streams))  # The list is full by the time that the pickler reaches it.
    return file.getvalue()


def _thaw(frozen: bytes, seed: int) -> Bot:
    """A copy with its generators reseeded: the same draws in every match would never average out."""
    bot, streams = pickle.loads(frozen)
    for stream in streams:
        if isinstance(stream, random.Random):
            stream.seed(derive_seed(seed, stream.getrandbits(64)))
        else:
            stream.state = type(stream)(derive_seed(seed, stream.random_raw())).state
    return cast(Bot, bot)


@contextmanager
def global_generators_seeded(seed: int) -> Iterator[None]:
    """Make bots that call `random`, `np.random` or Torch repeatable, then give the caller its states back."""
    with _GLOBAL_GENERATORS, ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        random.seed(seed)
        restore.callback(np.random.set_state, np.random.get_state())
        np.random.seed(seed % 2**32)
        if torch := sys.modules.get("torch"):
            restore.callback(torch.set_rng_state, torch.get_rng_state())
            torch.default_generator.manual_seed(seed)
        yield
