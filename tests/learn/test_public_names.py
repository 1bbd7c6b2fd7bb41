"""`training/` uses public names alone, which shows that they are enough for a user."""

import ast
import importlib
from pathlib import Path

import pytest

TRAINING = Path(__file__).parents[2] / "training"
PARTS = ("arena", "bots", "bots.modules", "datasets", "envs", "envs.sb3", "learn", "spiel", "table", "uecda")
PARTS += ("puzzles", "report", "text")
PUBLIC = {"daifugo_env", *(f"daifugo_env.{part}" for part in PARTS)}


def private_names(source):
    """Those that are imported, or reached as attributes of an imported module."""
    nodes, used, aliases = list(ast.walk(ast.parse(source))), set(), {"daifugo_env": "daifugo_env"}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                used.add(name)
                aliases[alias.asname or alias.name] = name
    for node in nodes:
        if isinstance(node, ast.Attribute):
            first, dot, rest = ast.unparse(node.value).partition(".")
            if (module := aliases.get(first, "") + dot + rest) in PUBLIC:
                used.add(f"{module}.{node.attr}")
    return sorted(name for name in used if name.startswith("daifugo_env") and not is_public(name))


def is_public(name):
    module, _, last = name.rpartition(".")
    return name in PUBLIC or (module in PUBLIC and last in importlib.import_module(module).__all__)


@pytest.mark.parametrize("path", sorted(TRAINING.rglob("*.py")), ids=lambda path: path.name)
def test_training_imports_only_public_names(path):
    assert private_names(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    "source",
    [
        "from daifugo_env.core.rules import Rules",
        "from daifugo_env.learn import checkpoint",
        "import daifugo_env.cli",
        "import daifugo_env; daifugo_env.bots.habits.MoveTraits",
        "from daifugo_env import learn as trainer; trainer.checkpoint",
    ],
)
def test_a_private_name_is_found(source):
    assert len(private_names(source)) == 1
