"""From a name, a weights file or `module:factory` to a bot, or to its networks as Torch modules."""

import importlib
import inspect
import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .._support.arguments import check_version, usual_spelling
from .._support.errors import retired
from .._support.files import StrPath
from .._support.seeds import as_seed
from ..core.rules import Rules
from ..formats import SUCCESSORS
from .base import BatchPlayer, Bot, WithAct
from .compiled import CompiledBot
from .filters import MoveFilter
from .networks.bot import NeuralBot
from .networks.files import read_network, read_weights
from .networks.layers import parts_of
from .scripted import HeuristicBot, RandomBot
from .search.driver import Search, SearchBot

if TYPE_CHECKING:
    from .modules import Critic, Policy

TIERS = ("easy", "normal", "hard", "expert")

# A wheel holds the weights inside the package; a clone holds them beside it.
_PACKAGE = Path(__file__).parent.parent
_POLICIES = _PACKAGE / "policies" if (_PACKAGE / "policies").is_dir() else _PACKAGE.parent / "policies"


class _Shipped(NamedTuple):
    make: Callable[[list[Path], int], Bot]
    weights: tuple[str, ...] = ()  # as `SearchBot` takes them


def _neural(files: list[Path], seed: int, move_filter: MoveFilter | None = None) -> NeuralBot:
    return NeuralBot([*map(read_network, files)], seed, move_filter)


_SELFPLAY = ("selfplay-v1", "selfplay-uecda-v0")
_SHALLOW = Search(candidates=3, least_prior=0.05, deals=12, depth=2, effort=1, prior_weight=0.02, memory=0.6)
_QUICK = Search(
    candidates=8,
    least_prior=1e-12,  # the networks are far surer than they should be
    deals=32,
    drop_margin=1.7,
    indifference=0.02,
    depth=None,
    effort=50_000,
    prior_weight=0.002,
    ending_nodes=200_000,
    most_scored=1_100_000,
    adapts=True,
)
_TOURNAMENT = replace(
    _QUICK,
    candidates=10,
    least_prior=1e-30,
    deals=96,
    drop_margin=2.7,
    indifference=0.003,
    effort=1_100_000,
    prior_weight=0.001,
    most_scored=2_000_000,
    temperature=1.8,
    imitates=True,
)

# A released entry never changes. A better bot gets the next version, and with it the bare name.
_SHIPPED = {
    "random-v0": _Shipped(lambda _, seed: RandomBot(seed)),
    "heuristic-v0": _Shipped(lambda _, seed: HeuristicBot(seed)),
    "selfplay-v0": _Shipped(_neural, ("selfplay-v0", "selfplay-uecda-v0")),
    "selfplay-v1": _Shipped(_neural, _SELFPLAY),
    "easy-v1": _Shipped(partial(_neural, move_filter=MoveFilter(always_answers=True)), ("easy-v1",)),
    "normal-v0": _Shipped(partial(_neural, move_filter=MoveFilter(presses=False)), ("normal-v0",)),
    "normal-v1": _Shipped(partial(_neural, move_filter=MoveFilter()), ("normal-v1",)),
    "hard-v1": _Shipped(partial(SearchBot, search=_SHALLOW), ("hard-v1",)),
    "expert-v1": _Shipped(
        partial(SearchBot, search=_QUICK, uecda=_TOURNAMENT), (*_SELFPLAY, "reflex-uecda-v1", "reflex-v1")
    ),
}
_LATEST = {name.rpartition("-v")[0]: name for name in _SHIPPED}


def bot_names() -> list[str]:
    """The bare names. Each means the latest of its versions, such as `hard-v1`."""
    return list(_LATEST)


def load_bot(name: StrPath, seed: int | None = 0) -> Bot:
    """A shipped bot, a `.safetensors` file, or `module:factory`, which gets `seed` if it takes one."""
    seed, files = as_seed(seed), weights_files(name)
    if shipped := _shipped(name):
        _warm_up(shipped, tuple(files))
        return shipped.make(files, seed)
    return _neural(files, seed) if files else _from_factory(str(name), seed)


def weights_files(name: StrPath) -> list[Path]:
    """The files that a bot plays from, if any."""
    if shipped := _shipped(name):
        return [_POLICIES / f"{file}.safetensors" for file in shipped.weights]
    if isinstance(name, os.PathLike) or (isinstance(name, str) and name.lower().endswith(".safetensors")):
        if not (path := Path(name).expanduser()).is_file():
            raise ValueError(f"there is no weights file {path}")
        return [path]
    if is_factory(name):
        return []
    check_not_retired(str(name))
    raise ValueError(
        f"unknown bot {name!r}; choose from {', '.join(_LATEST)}, a .safetensors file or module:factory"
    )


def check_not_retired(name: str) -> None:
    if successor := SUCCESSORS.get(usual_spelling(name)):
        raise retired(f"the bot {name}", f"use {successor}")


def is_factory(name: StrPath) -> bool:
    """Whether it is `module:factory`, and so names code."""
    is_text = isinstance(name, str) and not name.lower().endswith(".safetensors")
    return is_text and re.fullmatch(r"\w[\w.]*:[\w.]+", str(name)) is not None


@cache
def _warm_up(shipped: _Shipped, files: tuple[Path, ...]) -> None:
    """So that compiled code loads now, and not in the middle of a game."""
    if isinstance(bot := shipped.make(list(files), 0), CompiledBot | SearchBot):
        bot.prepare(Rules())


def usual_name(name: str) -> str:
    """A shipped bot's name as `bot_names` spells it, however it was typed. Any other name is left alone."""
    return usual_spelling(name) if _shipped(name) else name


def latest_name(name: str) -> str:
    """A bare name with the version that it means today. Any other is left alone."""
    return _LATEST.get(usual_name(name), name)


def _shipped(name: StrPath) -> _Shipped | None:
    if not isinstance(name, str):
        return None
    return _SHIPPED.get(_LATEST.get(usual := usual_spelling(name), usual))


def _from_factory(name: str, seed: int) -> Bot:
    module, _, attribute = name.partition(":")
    try:
        factory = attrgetter(attribute)(importlib.import_module(module))
        bot = factory(seed=seed) if _takes_seed(factory) else factory()
    except Exception as error:  # the user's code, which may raise anything
        raise ValueError(f"cannot make the bot {name}: {type(error).__name__}: {error}") from error
    if not isinstance(bot, Bot | BatchPlayer):
        raise ValueError(f"{name} returned a {type(bot).__name__}, which has no act(view) or act_batch")
    return bot if isinstance(bot, Bot) else WithAct(bot)


def _takes_seed(factory: Callable[..., object]) -> bool:
    try:
        inspect.signature(factory).bind_partial(seed=0)
    except (TypeError, ValueError):
        return False
    return True


def load_policy(name: StrPath, version: int | None = None) -> "Policy":
    """A bot's everyday network as a Torch module: `policy(observation, action_mask)` gives logits."""
    check_version(version)
    file = _everyday_file(name)
    from .modules import Policy

    return Policy.from_tensors(read_weights(file)).eval()


def load_critic(name: StrPath, version: int | None = None) -> "Critic":
    """That policy's critic: `critic(observation, state)` gives each seat's expected reward in the round."""
    check_version(version)
    tensors = read_weights(_everyday_file(name))
    if "critic" not in parts_of(tensors):
        raise ValueError(f"{name} has no critic; selfplay has one, as has a file from daifugo train")
    from .modules import Critic

    return Critic.from_tensors(tensors).eval()


def _everyday_file(name: StrPath) -> Path:
    if not (files := weights_files(name)):
        networks = ", ".join(filter(weights_files, bot_names()))
        raise ValueError(f"{name} has no network; choose from {networks}, or a .safetensors file")
    return files[0]
