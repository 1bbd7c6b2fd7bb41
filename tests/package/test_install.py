"""The package as users get it: from a wheel, without Torch, in any kind of process."""

import multiprocessing
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from daifugo_env.cli import COMMANDS, main

ROOT = Path(__file__).parents[2]
NOT_SHIPPED = {"NUMBA_OPT": 1}  # a setting for which no code is shipped
WITHOUT_EXTRA = """
import sys

class NotInstalled:
    def find_spec(self, name, path, target=None):
        if name in ("torch", "matplotlib", "tensorboard", "sb3_contrib", "minari", "h5py"):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)

sys.meta_path.insert(0, NotInstalled())
"""


def python(code, folder, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True
    )


@pytest.mark.slow
def test_a_wheel_adds_one_name_trains_and_plays_without_torch(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0] for name in wheel.namelist() if "dist-info" not in name} == {"daifugo_env"}
        assert sum(name.endswith(".zip") for name in wheel.namelist()) == 2  # the compiled code
        wheel.extractall(tmp_path)

    def daifugo(words, prelude=""):
        code = f"import daifugo_env.cli as cli; print(cli.__file__); exit(cli.main({words.split()}))"
        run = python(prelude + code, tmp_path)
        assert run.returncode == 0, run.stderr
        assert str(tmp_path) in run.stdout
        return run.stdout

    assert "above level: +1." in daifugo("arena selfplay random --matches 8", WITHOUT_EXTRA)
    assert "Done." in daifugo("train --out run --minutes 0.002 --width 8 --head 8 --games 32 --steps 4")
    assert "above level" in daifugo("arena run/policy.safetensors random --matches 8", WITHOUT_EXTRA)


def test_a_policy_without_torch_gives_the_command_that_installs_it():
    code = "import daifugo_env; daifugo_env.load_policy('easy')"
    assert 'pip install ".[train]"' in python(WITHOUT_EXTRA + code, ROOT).stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("command", "install"),
    [
        ("daifugo_env train", '".[train]"'),
        ("training.imitate", '".[train]"'),
        ("training.distil", '".[train]"'),
        ("training.examples.maskable_ppo", "-r training/examples/requirements.txt"),
    ],
)
def test_a_trainer_without_its_library_says_in_one_line_what_to_install(command, install):
    module, *words = *command.split(), "--out", "x"
    code = f"import runpy; sys.argv += {words}; runpy.run_module({module!r}, run_name='__main__')"
    run = python(WITHOUT_EXTRA + code, ROOT)
    (line,) = run.stderr.splitlines()
    assert run.returncode == 1
    assert f"pip install {install}" in line


def test_help_compiles_nothing_and_a_first_run_says_that_it_does(tmp_path):
    commands = "from daifugo_env.cli import *\nfor name in COMMANDS:\n"
    commands += " try: main([name, '--help'])\n except SystemExit: pass"
    run = python(WITHOUT_EXTRA + commands, ROOT, NUMBA_CACHE_DIR=tmp_path)
    assert run.stdout.count("usage:") == len(COMMANDS)
    assert not run.stderr
    assert not list(tmp_path.rglob("*.nbc"))
    deal = "import daifugo_env; daifugo_env.Game()"
    assert "compiling" in python(deal, ROOT, NUMBA_CACHE_DIR=tmp_path, **NOT_SHIPPED).stderr
    assert not python(deal, ROOT, NUMBA_CACHE_DIR=tmp_path, **NOT_SHIPPED).stderr


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    code = "import daifugo_env; print(daifugo_env.Game().phase)"
    run = python(code, ROOT, NUMBA_CACHE_DIR=tmp_path / "file", **NOT_SHIPPED)
    assert run.stdout == "play\n"
    assert "no folder is writable" in run.stderr


IN_A_WORKER = """
import multiprocessing
from daifugo_env import BatchEnv

batch = BatchEnv(num_envs=300, threads=2)
step = batch.reset()
actions = step.legal[step.offsets[:-1]]
with multiprocessing.get_context({method!r}).Pool(1) as pool:
    there = pool.apply_async(batch.step, [actions]).get(timeout=120)
print(there.observation.tobytes() == batch.step(actions).observation.tobytes())
"""


@pytest.mark.parametrize("method", sorted({"fork", "spawn"} & set(multiprocessing.get_all_start_methods())))
def test_a_threaded_batch_goes_on_in_a_worker(method):
    # In a new interpreter: a fork of this one could inherit SDL's SIGTERM handler, and outlive its pool.
    assert python(IN_A_WORKER.format(method=method), ROOT).stdout == "True\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("deal", "unknown command 'deal'; choose from play"),
        ("arena easy nobody", "unknown bot 'nobody'"),
        ("arena easy easy --players 9", "players must be 2, 3, 4 or 5"),
        ("replay missing.json", "missing.json: No such file"),
    ],
)
def test_bad_input_at_the_command_line_takes_one_line(words, message, capsys):
    assert main(words.split()) > 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
