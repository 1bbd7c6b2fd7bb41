"""Imports that need an extra."""

import importlib
from types import ModuleType


def require(module: str, extra: str = "train") -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {error.name or module}, which comes with the {extra} extra: "
            f'run pip install ".[{extra}]" in a clone of daifugo-env'
        ) from error
