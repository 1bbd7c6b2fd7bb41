import tyro

from daifugo_env._support.extras import require
from daifugo_env.cli import run_politely

from .settings import Settings


def main() -> None:
    settings = tyro.cli(Settings, prog="python -m training", config=(tyro.conf.FlagCreatePairsOff,))
    for module in ("torch", "tensorboard", "matplotlib"):
        require(module)
    from .train import train

    train(settings)


if __name__ == "__main__":
    raise SystemExit(run_politely("training", main))
