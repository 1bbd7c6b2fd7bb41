"""The shipped policies' recipes, and examples for other libraries. They use only public names."""

import sys
from types import TracebackType

_EXTRA = '".[train]"'
_EXAMPLES = "-r training/examples/requirements.txt"
_TRL = "trl==1.20.0 transformers==5.27.1"
# What to give pip, for each library that may be missing.
_INSTALLS = {
    "torch": _EXTRA,
    "tensorboard": _EXTRA,
    "matplotlib": _EXTRA,
    "sb3_contrib": _EXAMPLES,
    "stable_baselines3": _EXAMPLES,
    "tianshou": _EXAMPLES,
    "torchrl": _EXAMPLES,
    "tensordict": _EXAMPLES,
    "datasets": _TRL,
    "transformers": _TRL,
    "trl": _TRL,
    "minari": '".[dataset]"',
}
_usual_hook = sys.excepthook


def _name_the_install(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Say what to install when a library is missing, in place of a traceback.

    It is a hook because the programs here import their libraries before their own code could catch the error.
    """
    if isinstance(error, ModuleNotFoundError) and error.name in _INSTALLS:
        print(f"training: this needs {error.name}: run pip install {_INSTALLS[error.name]}", file=sys.stderr)
    else:
        _usual_hook(kind, error, trace)


sys.excepthook = _name_the_install
