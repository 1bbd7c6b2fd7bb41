"""Draw what stock libraries learn against heuristic-v0, by CPU time, for docs/other-trainers.md.

    python -m scripts.figures.learning

A finished run is kept in the folder and read back, so several copies of this can share the work.
"""

import importlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
import tyro
from matplotlib.figure import Figure

from daifugo_env import Decisions, Rules, learn, load_bot
from daifugo_env._support.files import FolderInUseError, locked, write_json
from daifugo_env.arena import arena, compare
from daifugo_env.envs.sb3 import MenuPolicy, bot_from, make_vec_env
from daifugo_env.learn import checkpoint
from training.examples.maskable_ppo import new_model
from training.examples.scoring import RULES

from .markdown import heading, line

SEEDS = (0, 1, 2)
MATCHES = 8000
ARENA_SEED = 2_000_000
SECONDS = (7.5, 15, 30, 60, 120)  # of training, after which MaskablePPO is scored
EXAMPLES = ("tianshou_ppo", "torchrl_ppo", "selfplay_ppo", "selfplay_jax", "league")

Rows = list[list[float]]  # Each has the CPU seconds, and then a mean and a margin for each opponent.


def points(bot: Any, opponent: str = "heuristic-v0") -> list[float]:
    found = arena(bot, opponent, RULES, matches=MATCHES, seed=ARENA_SEED).points
    return [found.mean, found.margin]


def maskable_ppo(menu: int | None, seed: int) -> Rows:
    games = make_vec_env(128, RULES, "heuristic-v0", menu=menu, skip_forced=True)
    model = new_model(games, seed, MenuPolicy if menu else "MlpPolicy")
    spent = 0.0
    rows = []
    for seconds in SECONDS:
        while spent < seconds:
            start = time.process_time()
            model.learn(1, reset_num_timesteps=False)  # one rollout
            spent += time.process_time() - start
        rows.append([spent, *points(bot_from(model))])
    rows[-1] += points(bot_from(model), "selfplay-v1")
    return rows


def our_trainer(seed: int) -> Rows:
    """Train by self-play, in matches of four rounds. The trainer's clock leaves out the scores."""
    rows: Rows = []

    def note(decisions: int, weights: Path) -> None:
        seconds = checkpoint.load(settings)[1].core_seconds
        rows.append([seconds, *points(weights)])

    with TemporaryDirectory() as out:
        settings = learn.Settings(out=Path(out), decisions=1_300_000, games=512, seed=seed)
        learn.train(settings, note)
    return rows


def example(name: str, seed: int) -> Rows:
    """Run an example as it stands. Its time includes its scoring."""
    start = time.process_time()
    scores = importlib.import_module(f"training.examples.{name}").main(seed=seed)
    row = [time.process_time() - start]
    for score in scores.values():
        row += [score.mean, score.margin]
    return [row]


class OnAMenu:
    """The bot `selfplay-v1`, which may choose only among the moves that a menu of 32 shows."""

    stateless = True

    def __init__(self) -> None:
        self.bot: Any = load_bot("selfplay-v1")

    def act_batch(self, decisions: Decisions) -> Any:
        menus = decisions.menu(32).actions[decisions.owners]  # for each legal move, its position's menu
        shown = (menus == decisions.legal[:, None]).any(axis=1)
        scores = np.where(shown, self.bot.score(decisions), -np.inf)
        return decisions.legal[decisions.best(scores)]


CURVES: dict[str, Callable[[int], Rows]] = {
    "MaskablePPO, menu": partial(maskable_ppo, 32),
    "MaskablePPO, every action id": partial(maskable_ppo, None),
    "daifugo train": our_trainer,
}


def print_table(found: dict[str, list[Rows]]) -> None:
    """Print where each run ended, for each seed."""
    print(heading(["Run"], ["CPU seconds", "Against `heuristic-v0`, by seed", "Against `selfplay-v1`"]))
    for name, seeds in found.items():
        ends = np.array([rows[-1] for rows in seeds])
        cells = []
        for column in range(1, ends.shape[1], 2):
            means = ", ".join(f"{mean:+.2f}" for mean in ends[:, column])
            widest_margin = ends[:, column + 1].max()
            cells.append(f"{means}, each ± {widest_margin:.2f}")
        print(line([name, f"{ends[:, 0].mean():.0f}", *cells]))


def print_cost_of_menu() -> None:
    for rules in (Rules(), Rules.preset("local"), Rules(players=2, jokers=2)):
        result = compare(OnAMenu(), "selfplay-v1", "selfplay-v1", rules, matches=8000, seed=ARENA_SEED)
        print(f"selfplay-v1 on a menu of 32, {rules.name} rules for {rules.players}: {result.difference}")


def draw(found: dict[str, list[Rows]], plot: Path) -> None:
    """Draw each curve's mean over its seeds, in a band from the lowest to the highest."""
    figure = Figure(figsize=(7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name in CURVES:
        by_seed = np.array([[row[:2] for row in rows] for rows in found[name]])
        seconds = by_seed[:, :, 0].mean(axis=0)
        means = by_seed[:, :, 1]
        axes.plot(seconds, means.mean(axis=0), marker=".", label=name)
        axes.fill_between(seconds, means.min(axis=0), means.max(axis=0), alpha=0.2)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="Seconds of CPU time", ylabel="Points a round against heuristic-v0", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(plot, dpi=130)


def main(folder: Path = Path("runs/learning"), plot: Path = Path("docs/images/learning.png")) -> None:
    """Make each run that is missing. If all are then there, print the figures and draw the curves.

    Args:
        folder: Keeps each finished run.
        plot: The picture to write.
    """
    torch.set_num_threads(1)
    runs = CURVES | {name: partial(example, name) for name in EXAMPLES}
    paths = {(name, seed): folder / f"{name}-{seed}.json" for name in runs for seed in SEEDS}
    for (name, seed), path in paths.items():
        with suppress(FolderInUseError), locked(path.with_suffix(".lock"), "another copy has this run"):
            if not path.exists():
                write_json(path, runs[name](seed))
    if not all(path.exists() for path in paths.values()):
        return  # Another copy is still at work, and will print them.
    found = {name: [json.loads(paths[name, seed].read_bytes()) for seed in SEEDS] for name in runs}
    print_table(found)
    print_cost_of_menu()
    draw(found, plot)


if __name__ == "__main__":
    tyro.cli(main)
