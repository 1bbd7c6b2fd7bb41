"""What stock libraries learn against heuristic-v0, by CPU time, for docs/other-trainers.md.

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

SEEDS, MATCHES, ARENA_SEED = (0, 1, 2), 8000, 2_000_000
SECONDS = (7.5, 15, 30, 60, 120)
EXAMPLES = ("tianshou_ppo", "torchrl_ppo", "selfplay_ppo", "selfplay_jax", "league")

Rows = list[list[float]]  # CPU seconds, and then a mean and a margin for each opponent


def points(bot: Any, opponent: str = "heuristic-v0") -> list[float]:
    found = arena(bot, opponent, RULES, matches=MATCHES, seed=ARENA_SEED).points
    return [found.mean, found.margin]


def maskable_ppo(menu: int | None, seed: int) -> Rows:
    games = make_vec_env(128, RULES, "heuristic-v0", menu=menu, skip_forced=True)
    model, spent, rows = new_model(games, seed, MenuPolicy if menu else "MlpPolicy"), 0.0, []
    for seconds in SECONDS:
        while spent < seconds:
            start = time.process_time()
            model.learn(1, reset_num_timesteps=False)
            spent += time.process_time() - start
        rows.append([spent, *points(bot_from(model))])
    rows[-1] += points(bot_from(model), "selfplay-v1")
    return rows


def our_trainer(seed: int) -> Rows:
    """By self-play, in matches of four rounds. Its clock leaves out the scores."""
    rows: Rows = []

    def note(decisions: int, weights: Path) -> None:
        rows.append([checkpoint.load(settings)[1].core_seconds, *points(weights)])

    with TemporaryDirectory() as out:
        settings = learn.Settings(out=Path(out), decisions=1_300_000, games=512, seed=seed)
        learn.train(settings, note)
    return rows


def example(name: str, seed: int) -> Rows:
    """As it stands, with its scoring in the time."""
    start, scores = time.process_time(), importlib.import_module(f"training.examples.{name}").main(seed=seed)
    return [[time.process_time() - start, *(x for each in scores.values() for x in (each.mean, each.margin))]]


class OnAMenu:
    """`selfplay`, held to the moves of a menu of 32."""

    stateless = True

    def __init__(self) -> None:
        self.bot: Any = load_bot("selfplay-v1")

    def act_batch(self, decisions: Decisions) -> Any:
        shown = (decisions.menu(32).actions[decisions.owners] == decisions.legal[:, None]).any(axis=1)
        return decisions.legal[decisions.best(np.where(shown, self.bot.score(decisions), -np.inf))]


CURVES: dict[str, Callable[[int], Rows]] = {
    "MaskablePPO, menu": partial(maskable_ppo, 32),
    "MaskablePPO, every action id": partial(maskable_ppo, None),
    "daifugo train": our_trainer,
}


def main(folder: Path = Path("runs/learning"), plot: Path = Path("docs/images/learning.png")) -> None:
    torch.set_num_threads(1)
    runs = CURVES | {name: partial(example, name) for name in EXAMPLES}
    paths = {(name, seed): folder / f"{name}-{seed}.json" for name in runs for seed in SEEDS}
    for (name, seed), path in paths.items():
        with suppress(FolderInUseError), locked(path.with_suffix(".lock"), "another copy has this run"):
            if not path.exists():
                write_json(path, runs[name](seed))
    if not all(map(Path.exists, paths.values())):
        return
    found = {name: [json.loads(paths[name, seed].read_bytes()) for seed in SEEDS] for name in runs}
    print(
        "| Run | CPU seconds | Against `heuristic-v0`, by seed | Against `selfplay-v1` |\n|---|--:|---|---|"
    )
    for name, seeds in found.items():
        ends = np.array([rows[-1] for rows in seeds])
        cells = [
            ", ".join(f"{x:+.2f}" for x in ends[:, at]) + f", each ± {ends[:, at + 1].max():.2f}"
            for at in range(1, ends.shape[1], 2)
        ]
        print(f"| {name} | {ends[:, 0].mean():.0f} | {' | '.join(cells)} |")
    for rules in (Rules(), Rules.preset("local"), Rules(players=2, jokers=2)):
        cost = compare(
            OnAMenu(), "selfplay-v1", "selfplay-v1", rules, matches=8000, seed=ARENA_SEED
        ).difference
        print(f"selfplay on a menu of 32, {rules.name} rules for {rules.players}: {cost}")

    axes = (figure := Figure(figsize=(7, 3.8), layout="constrained")).subplots()
    for name in CURVES:
        seconds, means = np.array([[row[:2] for row in rows] for rows in found[name]]).T
        axes.plot(seconds.mean(axis=1), means.mean(axis=1), marker=".", label=name)
        axes.fill_between(seconds.mean(axis=1), means.min(axis=1), means.max(axis=1), alpha=0.2)
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.set(xlabel="Seconds of CPU time", ylabel="Points a round against heuristic-v0", xlim=(0, None))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(plot, dpi=130)


if __name__ == "__main__":
    tyro.cli(main)
