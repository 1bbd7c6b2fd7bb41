"""A checkout of this project that is being timed: the working tree, or an earlier commit."""

import io
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daifugo_env.learn import Settings, checkpoint

ROOT = Path(__file__).parents[2]
COLD_BOTS = ("normal-v0", "expert-v1")  # the second compiles all that the first does
FIRST_MOVES = f"""
import time
from daifugo_env import Game, load_bot
game = Game(seed=0)
for bot in {COLD_BOTS}:
    load_bot(bot).act(game.view(game.turn))
    print(time.process_time())
"""
TORCHRUN = ["-m", "torch.distributed.run", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]


class Checkout:
    """Its paths run in a process of their own, on one thread unless they ask for more."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._variables = os.environ | {"PYTHONPATH": str(root), "OMP_NUM_THREADS": "1"}
        command = [sys.executable, "-P", str(Path(__file__).with_name("paths.py"))]
        self.process = subprocess.Popen(
            command, env=self._variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def rate(self, path: str, seconds: float) -> float:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([path, seconds]), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())

    def training_rate(self, seconds: float, processes: int = 1) -> float:
        """Decisions learned from a second, at the default settings and sizes."""
        launcher = [*TORCHRUN, "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"] * (processes > 1)
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(out=Path(folder), minutes=seconds / 60, start_from="selfplay-v1")
            flags = "--out", folder, "--minutes", str(settings.minutes), "--start-from", "selfplay-v1"
            self._python(*launcher, "-m", "daifugo_env", "train", *flags, GLOO_SOCKET_IFNAME="lo")
            _, progress, _ = checkpoint.load(settings)
        return progress.decisions / progress.seconds

    def cold_start(self) -> list[float]:
        """Seconds of CPU time to the first move of each of `COLD_BOTS`, with nothing in the cache."""
        with tempfile.TemporaryDirectory() as cache:
            return [*map(float, self._python("-c", FIRST_MOVES, NUMBA_CACHE_DIR=cache).split())]

    def _python(self, *arguments: str, **variables: str) -> bytes:
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=self._root, env=self._variables | variables, capture_output=True, check=True
        ).stdout


@contextmanager
def checked_out(commit: str | None) -> Iterator[Checkout]:
    """None is the working tree."""
    with tempfile.TemporaryDirectory() as folder:
        if commit is not None:
            archive = subprocess.check_output(["git", "archive", "--format=zip", commit], cwd=ROOT)
            zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        checkout = Checkout(ROOT if commit is None else Path(folder))
        with checkout.process:
            yield checkout
