"""The table as a process among others."""

import os
import signal
import subprocess
import sys

import pytest

from daifugo_env import Game, Rules

RENDERED = """
import signal, pygame
from daifugo_env import env
aec = env(render_mode="human")
aec.reset(seed=0)
print(pygame.display.get_allow_screensaver(), flush=True)
aec.close()
signal.raise_signal(signal.SIGTERM)
"""
# Plain pygame is imitated by taking away what it lacks.
PLAIN_PYGAME = """
import os, sys
os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame
del pygame.IS_CE, pygame.FRect, pygame.Window
from daifugo_env import env, table
from daifugo_env.cli import main

def render():
    aec = env(render_mode="rgb_array")
    aec.reset()
    aec.render()

for name, way in {"Table": lambda: table.Table, "env": render}.items():
    try:
        way()
    except ImportError as error:
        print(f"{name}: {error}", file=sys.stderr)
folder = ["--folder", os.path.dirname(sys.argv[1])]
main(["play", *folder])
main(["replay", sys.argv[1], "--window", *folder])
"""
# A thread that never ends its compiling, in LLVM for most of the time.
COMPILING = """
import sys, threading
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock
from daifugo_env.cli import main

def compile_for_ever():
    with global_compiler_lock:
        began.set()
        while True:
            binding.parse_assembly("".join(f"declare void @f{n}()" for n in range(20000)))

began = threading.Event()
threading.Thread(target=compile_for_ever, daemon=sys.argv.pop() == "daemon").start()
began.wait()
sys.argv[1:] = words = ["uecda", "nobody"]
sys.exit(main(words if threading.enumerate()[-1].daemon else None))
"""


@pytest.mark.skipif(os.name != "posix", reason="reads a signal from the exit status")
def test_a_window_leaves_the_screensaver_and_sigterm_alone():
    variables = {
        name: value for name, value in os.environ.items() if not name.startswith(("SDL_NO", "SDL_VIDEO_"))
    }
    run = subprocess.run([sys.executable, "-c", RENDERED], env=variables, capture_output=True, text=True)
    assert (run.stdout, run.returncode) == ("True\n", -signal.SIGTERM)


@pytest.mark.parametrize("thread", ["daemon", "one that Python would wait for"])
def test_a_command_ends_with_its_own_status_while_a_thread_compiles(thread):
    run = subprocess.run(
        [sys.executable, "-c", COMPILING, thread], capture_output=True, text=True, timeout=120
    )
    assert run.returncode == 1
    assert run.stderr.startswith("daifugo uecda: unknown bot")


def test_every_way_to_the_window_says_how_to_mend_plain_pygame(tmp_path):
    Game(Rules(rounds=1), seed=0).save(saved := tmp_path / "game.json")
    run = subprocess.run([sys.executable, "-c", PLAIN_PYGAME, saved], capture_output=True, text=True)
    lines = run.stderr.splitlines()
    assert [line.partition(": ")[0] for line in lines] == ["Table", "env", "daifugo play", "daifugo replay"]
    assert all(
        "`pip uninstall -y pygame pygame-ce` and then `pip install pygame-ce`" in line for line in lines
    )
