"""Decisions learned from a second, for the benchmark: by our trainer, and by MaskablePPO."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from daifugo_env import Rules
from daifugo_env._support.extras import require
from daifugo_env.learn import Settings, checkpoint

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT))  # the examples are not installed


def our_trainer(ranks: int, seconds: float) -> float:
    """With its default settings."""
    torchrun = ["-m", "torch.distributed.run", f"--nproc-per-node={ranks}", "--rdzv-backend=c10d"]
    torchrun += ["--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(out=Path(folder), minutes=seconds / 60)
        flags = ["-m", "daifugo_env", "train", "--out", folder, "--minutes", str(settings.minutes)]
        command = [sys.executable, *(torchrun if ranks > 1 else []), *flags]
        subprocess.run(
            command, cwd=ROOT, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, capture_output=True, check=True
        )
        progress, _ = checkpoint.load(settings)
    return progress.decisions / progress.seconds


def maskable_ppo(rollouts: int = 6) -> float:
    """With the settings of its example, on one thread."""
    from training.examples.maskable_ppo import new_model

    require("torch").set_num_threads(1)
    model = new_model(Rules(rounds=1), "random", seed=0, verbose=0)
    model.learn(model.n_steps)
    start = time.perf_counter()
    model.learn(rollouts * model.n_steps)
    return rollouts * model.n_steps / (time.perf_counter() - start)
