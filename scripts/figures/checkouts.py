"""A checkout of this project that is being timed: the working tree, or an earlier commit."""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from daifugo_env.learn import Settings, checkpoint

ROOT = Path(__file__).parents[2]
COMPILED = "compiled"  # in place of a commit: the working tree without its shipped code
FIRSTS = ("step of `env()`", "move of `normal-v0`", "move of `expert-v1`")
FIRST_MOVES = """
import time
from daifugo_env import Game, env, load_bot
aec = env()
aec.reset(seed=0)
aec.step(aec.last()[0]["action_mask"].argmax())
print(time.process_time())
game = Game(seed=0)
for bot in ("normal-v0", "expert-v1"):
    load_bot(bot).act(game.view(game.turn))
    print(time.process_time())
"""
TORCHRUN = ["-m", "torch.distributed.run", "--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0"]


class Checkout:
    """Times a checkout's paths, in a process of their own and on one thread unless they ask for more.

    Args:
        root: The folder that holds the package.
        cache: An empty folder for its compiled code. In a shared one, it might find another checkout's.
    """

    def __init__(self, root: Path, cache: Path) -> None:
        self._root = root
        own = {"PYTHONPATH": str(root), "NUMBA_CACHE_DIR": str(cache), "OMP_NUM_THREADS": "1"}
        self._variables = os.environ | own
        command = [sys.executable, "-P", str(Path(__file__).with_name("paths.py"))]
        self.process = subprocess.Popen(
            command, env=self._variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def rate(self, path: str, seconds: float) -> float:
        """Run a path for this long, and return its steps a second."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps([path, seconds]), file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())

    def training_rate(self, seconds: float, processes: int = 1) -> float:
        """Return the decisions that the trainer learns from a second, at its default settings and sizes."""
        launcher = []
        if processes > 1:
            launcher = [*TORCHRUN, "--local-addr=127.0.0.1", f"--nproc-per-node={processes}"]
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(out=Path(folder), minutes=seconds / 60, start_from="selfplay-v1")
            flags = "--out", folder, "--minutes", str(settings.minutes), "--start-from", "selfplay-v1"
            self._python(*launcher, "-m", "daifugo_env", "train", *flags, GLOO_SOCKET_IFNAME="lo")
            _, progress, _ = checkpoint.load(settings)
        return progress.decisions / progress.seconds

    def cold_start(self) -> list[float]:
        """Return the seconds of CPU time from the start to each of `FIRSTS`, with nothing in the cache."""
        with tempfile.TemporaryDirectory() as cache:
            return [*map(float, self._python("-c", FIRST_MOVES, NUMBA_CACHE_DIR=cache).split())]

    def _python(self, *arguments: str, **variables: str) -> bytes:
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=self._root, env=self._variables | variables, capture_output=True, check=True
        ).stdout


@contextmanager
def checked_out(commit: str | None) -> Iterator[Checkout]:
    """Give the checkout of a commit, of `COMPILED`, or with None of the working tree."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if commit == COMPILED:
            for part in ("daifugo_env", "policies"):
                shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("bitcode"))
        elif commit is not None:
            archive = subprocess.check_output(["git", "archive", "--format=zip", commit], cwd=ROOT)
            zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        checkout = Checkout(ROOT if commit is None else folder, cache=folder / "cache")
        with checkout.process:
            yield checkout
