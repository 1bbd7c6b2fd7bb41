"""Imports that need the `train` extra."""

import importlib
from types import ModuleType


def require(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"this needs {error.name or module}, which comes with the train extra: "
            'run pip install ".[train]" in a clone of daifugo-env'
        ) from error
