"""From a name, a file or `module:factory` to a bot, or to its networks as Torch modules."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from .._support.arguments import check_version, usual_spelling
from .._support.errors import require, retired
from .._support.files import StrPath
from .._support.seeds import as_seed
from ..core.rules import Rules
from ..formats import SUCCESSORS
from .base import BatchPlayer, Bot, WithAct
from .compiled import CompiledBot
from .factories import ONNX_SUFFIX, import_factory, is_factory, is_network, split_name, takes
from .filters import MoveFilter
from .networks.bot import NeuralBot
from .networks.files import read_network, read_tensors, read_weights, stock_part
from .networks.layers import parts_of
from .networks.onnx_bot import OnnxBot
from .scripted import HeuristicBot, RandomBot
from .search.driver import Search, SearchBot

if TYPE_CHECKING:
    from .modules import Critic, Policy

TIERS = ("easy", "normal", "hard", "expert")
"""The names of the four levels of play, from the weakest to the strongest."""

# A wheel holds the weights inside the package; a clone holds them beside it.
_PACKAGE = Path(__file__).parent.parent
_POLICIES = _PACKAGE / "policies" if (_PACKAGE / "policies").is_dir() else _PACKAGE.parent / "policies"


class _Shipped(NamedTuple):
    """How to make a shipped bot, from its weights files and a seed."""

    make: Callable[[list[Path], int], Bot]
    weights: tuple[str, ...] = ()  # as `SearchBot` takes them


def _neural(files: list[Path], seed: int, move_filter: MoveFilter | None = None) -> NeuralBot:
    return NeuralBot([*map(read_network, files)], seed, move_filter)


_SELFPLAY_V1 = ("selfplay-v1", "selfplay-uecda-v0")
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
    "selfplay-v1": _Shipped(_neural, _SELFPLAY_V1),
    "selfplay-v2": _Shipped(_neural, ("selfplay-v2", "selfplay-uecda-v0")),
    "easy-v1": _Shipped(partial(_neural, move_filter=MoveFilter(always_answers=True)), ("easy-v1",)),
    "normal-v0": _Shipped(partial(_neural, move_filter=MoveFilter(presses=False)), ("normal-v0",)),
    "normal-v1": _Shipped(partial(_neural, move_filter=MoveFilter()), ("normal-v1",)),
    "hard-v1": _Shipped(partial(SearchBot, search=_SHALLOW), ("hard-v1",)),
    "expert-v1": _Shipped(
        partial(SearchBot, search=_QUICK, uecda=_TOURNAMENT), (*_SELFPLAY_V1, "reflex-uecda-v1", "reflex-v1")
    ),
}
_LATEST = {name.rpartition("-v")[0]: name for name in _SHIPPED}


def bot_names() -> list[str]:
    """List the shipped bots.

    Returns:
        Their bare names. Each means the latest of its versions, such as `hard-v1` for `hard`.
    """
    return list(_LATEST)


def load_bot(name: StrPath, seed: int | None = 0) -> Bot:
    """Make a bot from its name.

    Args:
        name: A shipped bot, a `.safetensors` or `.onnx` file, or `module:factory`. In `module:factory@FILE`,
            a network gets the file's weights, and any other factory gets the file as `path=`.
        seed: For the bot's random choices. A factory gets it as `seed=`, if it takes one. None draws a
            fresh one.

    Returns:
        A bot with `act(view)`.

    Raises:
        ValueError: If the name is unknown, or its code or its file cannot be used.

    Example:
        >>> from daifugo_env import Game
        >>> game = Game.from_hands("standard", ["4S 4H", "5S", "6S", "7S"], leader=0)
        >>> load_bot("heuristic").act(game.view(0))
        <Move 4S 4H>
    """
    seed = as_seed(seed)
    files = weights_files(name)
    if shipped := _shipped(name):
        _warm_up(shipped, tuple(files))
        return shipped.make(files, seed)
    if factory := split_name(name).factory:
        return _from_factory(factory, files[0] if files else None, seed)
    return OnnxBot.load(files[0]) if _is_onnx(files[0]) else _neural(files, seed)


def weights_files(name: StrPath) -> list[Path]:
    """Return the files that a bot plays from, if any. No code that the name refers to is run.

    Args:
        name: Any name that `load_bot` takes.

    Returns:
        Their paths, with the everyday network's first. A script has none.

    Raises:
        ValueError: If the name is unknown, or its file is missing.
    """
    if shipped := _shipped(name):
        return [_POLICIES / f"{file}.safetensors" for file in shipped.weights]
    file = split_name(name).file
    if file is not None:
        path = Path(file).expanduser()
        if not path.is_file():
            raise ValueError(f"there is no weights file {path}")
        return [path]
    if is_factory(name):
        return []
    check_not_retired(str(name))
    raise ValueError(
        f"unknown bot {name!r}; choose from {', '.join(_LATEST)}, "
        "a .safetensors or .onnx file, module:factory or module:Class@FILE"
    )


def check_not_retired(name: str) -> None:
    """Raise an error that names its successor if this is the name of a retired bot."""
    if successor := SUCCESSORS.get(usual_spelling(name)):
        raise retired(f"the bot {name}", f"use {successor}")


@cache
def _warm_up(shipped: _Shipped, files: tuple[Path, ...]) -> None:
    """Load a bot's compiled code now, and not in the middle of a game."""
    bot = shipped.make(list(files), 0)
    if isinstance(bot, CompiledBot | SearchBot):
        bot.prepare(Rules())


def usual_name(name: str) -> str:
    """Return a shipped bot's name as `bot_names` spells it, and any other name as it is."""
    return usual_spelling(name) if _shipped(name) else name


def bare_name(name: str) -> str:
    """Return a shipped bot's name without its version: `hard` for `hard-v1`, and for `hard` itself."""
    return name.partition("-v")[0]


def latest_name(name: str) -> str:
    """Return a bare name with the version that it means today, and any other name as it is."""
    return _LATEST.get(usual_name(name), name)


def _shipped(name: StrPath) -> _Shipped | None:
    if not isinstance(name, str):
        return None
    usual = usual_spelling(name)
    return _SHIPPED.get(_LATEST.get(usual, usual))


def _is_onnx(path: Path) -> bool:
    return path.suffix.lower() == ONNX_SUFFIX


def _from_factory(name: str, path: Path | None, seed: int) -> Bot:
    """Run the user's code. A network takes the file as its weights, and any other factory as `path=`."""
    try:
        factory = import_factory(name)
        wants_weights = path is not None and (is_network(factory) or not takes(factory, "path"))
        arguments: dict[str, object] = {"seed": seed} if takes(factory, "seed") else {}
        if path is not None:
            arguments["path"] = path
        bot = None if wants_weights else factory(**arguments)
    except Exception as error:  # the user's code, which may raise anything
        raise ValueError(f"cannot make the bot {name}: {type(error).__name__}: {error}") from error
    if path is not None and wants_weights:
        return _with_weights(name, factory, path)
    if not isinstance(bot, Bot | BatchPlayer):
        if is_network(bot):
            raise ValueError(f"{name} is a network, so give its weights too: {name}@FILE")
        raise ValueError(f"{name} returned a {type(bot).__name__}, which has no act(view) or act_batch")
    return bot if isinstance(bot, Bot) else WithAct(bot)


def _with_weights(name: str, factory: object, path: Path) -> Bot:
    """Build the user's network, give it the file's weights, and return a bot that plays it."""
    if isinstance(factory, type) and not is_network(factory):
        raise ValueError(
            f"{name} cannot take a file: it has no argument path, nor a network's encode and logits"
        )
    require("torch")
    from .networks.module_files import load_network
    from .networks.protocol import ModuleBot

    return ModuleBot(load_network(name, path))


def load_policy(name: StrPath, version: int | None = None) -> "Policy":
    """Return a bot's everyday network as a Torch module, in eval mode.

    Args:
        name: A shipped bot or a weights file, which gives a `Policy`, or `module:Class@FILE`.
        version: The version of the environment that the caller expects, or None for the present one.

    Returns:
        A new module on the CPU, which the caller may train.

    Raises:
        ValueError: If the name is unknown or has no network, its file cannot be used, or `version` is not
            the present one.
        ImportError: If Torch is not installed.
    """
    check_version(version)
    file = everyday_file(name)
    modules = require("daifugo_env.bots.modules")
    if factory := split_name(name).factory:
        from .networks.module_files import load_network

        return cast("Policy", load_network(factory, file).module)
    return modules.Policy.from_tensors(read_weights(file)).eval()


def load_critic(name: StrPath, version: int | None = None) -> "Critic":
    """Return the critic of a bot's everyday network as a Torch module, in eval mode.

    Args:
        name: A shipped bot or a weights file, which gives a `Critic`. For a critic of your own, give its
            class as `module:Class@FILE`.
        version: The version of the environment that the caller expects, or None for the present one.

    Returns:
        A new module on the CPU. `critic(observation, state)` gives each seat's expected reward, as [N, 5].

    Raises:
        ValueError: If the name is unknown or has no critic, its file cannot be used, or `version` is not the
            present one.
        ImportError: If Torch is not installed.
    """
    check_version(version)
    file = everyday_file(name)
    tensors, about = read_tensors(file)
    if "critic" not in parts_of(tensors):
        raise ValueError(f"{name} has no critic; selfplay has one, as has a file from daifugo train")
    modules = require("daifugo_env.bots.modules")
    if not about.get("critic"):
        return modules.Critic.from_tensors(stock_part(file, tensors, "critic")).eval()
    factory = split_name(name).factory
    if not factory:
        raise ValueError(
            f"{name} holds a critic of one's own, so name its class too: {about['critic']!s:.100}@{name}"
        )
    from .networks.module_files import load_own_critic

    return cast("Critic", load_own_critic(factory, file))


def everyday_file(name: StrPath) -> Path:
    """Return the weights file of a bot's network: of two, the one that is not for UECda's rules."""
    files = weights_files(name)
    if not files:
        networks = ", ".join(filter(weights_files, bot_names()))
        raise ValueError(f"{name} has no network; choose from {networks}, or a .safetensors file")
    if _is_onnx(files[0]):
        raise ValueError(f"{name} is an ONNX file, which can only play; give the .safetensors file")
    return files[0]
