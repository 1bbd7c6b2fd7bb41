"""The shipped policies' recipes, and examples for other libraries. They use only public names."""

import sys
from types import TracebackType

_EXTRA = '".[train]"'
_EXAMPLES = "-r training/examples/requirements.txt"
_TRL = "trl==1.20.0 transformers==5.27.1"
_INSTALLS = dict.fromkeys(("torch", "tensorboard", "matplotlib"), _EXTRA)
_INSTALLS |= dict.fromkeys(
    ("sb3_contrib", "stable_baselines3", "tianshou", "torchrl", "tensordict"), _EXAMPLES
)
_INSTALLS |= dict.fromkeys(("datasets", "transformers", "trl"), _TRL)
_INSTALLS["minari"] = '".[dataset]"'
_usual_hook = sys.excepthook


def _name_the_install(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """The programs here import their libraries before any code of theirs could catch the error."""
    if isinstance(error, ModuleNotFoundError) and error.name in _INSTALLS:
        print(f"training: this needs {error.name}: run pip install {_INSTALLS[error.name]}", file=sys.stderr)
    else:
        _usual_hook(kind, error, trace)


sys.excepthook = _name_the_install
