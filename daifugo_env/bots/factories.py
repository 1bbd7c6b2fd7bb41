"""The user's own code, named as `module:factory`, and with a file as `module:factory@FILE`."""

import importlib
import inspect
import re
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

_NAME = re.compile(r"(\w[\w.]*:[\w.]+)(?:@(.*))?", re.DOTALL)
WEIGHTS_SUFFIX = ".safetensors"
ONNX_SUFFIX = ".onnx"


class BotName(NamedTuple):
    """The code and the file that a bot's name refers to. A shipped bot's name has neither."""

    factory: str | None
    file: str | None

    def __str__(self) -> str:
        return "@".join(part for part in self if part is not None)


def split_name(name: object) -> BotName:
    """Return the code and the file that a bot's name refers to. A path object is always a file alone."""
    if hasattr(name, "__fspath__"):
        return BotName(None, name.__fspath__())
    if not isinstance(name, str):
        return BotName(None, None)
    parts = _NAME.fullmatch(name)
    if parts and parts[2] is not None:
        return BotName(parts[1], parts[2])
    if name.lower().endswith((WEIGHTS_SUFFIX, ONNX_SUFFIX)):
        return BotName(None, name)
    return BotName(name if parts else None, None)


def is_factory(name: object) -> bool:
    """Whether seating a bot of this name runs code, with or without a file."""
    return split_name(name).factory is not None


def without_folder(name: str) -> str:
    """Return a bot's name with only the last part of any path in it, as is fit to publish."""
    factory, file = split_name(name)
    return name if file is None else str(BotName(factory, Path(file).name))


def with_absolute_path(name: str) -> str:
    """Return a bot's name in a form that finds any file of its from every folder."""
    factory, file = split_name(name)
    return name if file is None else str(BotName(factory, str(Path(file).expanduser().resolve())))


def import_factory(factory: str) -> Any:
    """Import `module:factory`, and return the class or function."""
    module, _, attribute = factory.partition(":")
    return attrgetter(attribute)(importlib.import_module(module))


def takes(factory: Callable[..., object], argument: str) -> bool:
    """Whether a factory accepts this keyword argument."""
    try:
        inspect.signature(factory).bind_partial(**{argument: None})
    except (TypeError, ValueError):
        return False
    return True


def is_network(module: object) -> bool:
    """Whether a class or an object has the methods of a network, and a Torch module's way to take weights."""
    return all(callable(getattr(module, name, None)) for name in ("encode", "logits", "load_state_dict"))
