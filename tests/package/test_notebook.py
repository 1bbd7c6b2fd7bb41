"""The notebook, in a real kernel and at a small size."""

import os
import re
import tempfile
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from traitlets.config import Config

ROOT = Path(__file__).parents[2]
NOTEBOOK = ROOT / "docs/first-agent.ipynb"
# The notebook does not install the onnx extra, whose export would take seconds.
SMALL = "import sys; sys.modules['onnxscript'] = None; MINUTES = 0.001; DEALS = 4; PUZZLES = 40"


@pytest.fixture
def notebook():
    return nbformat.read(NOTEBOOK, as_version=4)


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


def shown(notebook, name):
    """The value of a cell's last line, by its type of media."""
    return next(each.data for each in cell(notebook, name).outputs if each.output_type == "execute_result")


def test_it_installs_the_clone_with_an_extra_that_exists(notebook):
    folder, extra = re.search(r'"(.*)\[(.*)]"', cell(notebook, "install").source).groups()
    project = tomllib.loads((NOTEBOOK.parent / folder / "pyproject.toml").read_text())["project"]
    assert any(each.startswith("torch") for each in project["optional-dependencies"][extra])


@pytest.mark.skipif(os.name != "posix", reason="talks to its kernel by Unix sockets")
def test_it_goes_from_training_to_a_report(notebook, tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):  # in place of the user's
        monkeypatch.setenv(name, str(tmp_path / name))
    cell(notebook, "sizes").source += f"\n{SMALL}"
    with tempfile.TemporaryDirectory() as sockets:  # whose paths must be short
        NotebookClient(
            notebook,
            config=Config({"KernelManager": {"transport": "ipc", "ip": f"{sockets}/kernel"}}),
            skip_cells_with_tag="install",
            startup_timeout=600,
        ).execute(cwd=str(tmp_path))

    assert "Your turn to" in shown(notebook, "view")["text/html"]
    assert "image/png" in shown(notebook, "train")
    assert "on benchmark v1, standard track" in shown(notebook, "score")["text/html"]
    assert "The match is over" in shown(notebook, "watch")["text/html"]
    page = shown(notebook, "report")["text/html"]
    assert "My first agent" in page
    assert page in (tmp_path / "runs/first-agent/report.html").read_text(encoding="utf-8")
