"""Steps a second under random play, as ratios to other card-game environments in the same run.

    pip install -r scripts/figures/benchmark-requirements.txt
    python -m scripts.figures.benchmark [--plot FILE]

A step is one decision, with the mover's observation and legal moves built. Deals and resets take time
but are not steps. Every path gets several short runs, in turn with the others, and its median counts.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import gymnasium
import numpy as np
import pyspiel
import rlcard
import tyro
from open_spiel.python.observation import make_observation
from pettingzoo.classic.rlcard_envs import texas_holdem

from daifugo_env import env
from daifugo_env._support.extras import require

from .random_play import Play, batch_steps, median_rates, pick_each, play_aec, play_batch
from .training_speed import maskable_ppo, our_trainer

AEC, BATCH, VECTOR = "AEC env", "`BatchEnv`, 1,024 games", "Vector env, 1,024 games against `random`"
TWO_THREADS, ONE_THREAD = "`BatchEnv`, 4,096 games, two threads", "the same on one thread"
RLCARD, OPENSPIEL = "RLCard `doudizhu`", "OpenSpiel `dou_dizhu`"
HOLDEM, RAW_HOLDEM = "PettingZoo `texas_holdem`", "PettingZoo `texas_holdem`, no wrappers"
TRAINER, TWO_RANKS, MASKABLE = "Our trainer", "Our trainer, two ranks", "MaskablePPO on the one-seat env"
PAIRS = [
    (AEC, RLCARD),
    (AEC, HOLDEM),
    (AEC, RAW_HOLDEM),
    (BATCH, OPENSPIEL),
    (TWO_THREADS, ONE_THREAD),
    (VECTOR, HOLDEM),
    (TRAINER, MASKABLE),
    (TWO_RANKS, TRAINER),
]


@dataclass
class Settings:
    """Compare this environment's speed with its peers', and print a Markdown table."""

    seconds: float = 1.0
    """The length of one run."""
    runs: int = 5
    """Runs for each path."""
    training: float = 30
    """Seconds for each run of the trainer, which needs the train extra and sb3-contrib; 0 leaves it out."""
    plot: Path | None = None
    """Also save a bar chart to this file."""


def play_rlcard() -> Play:
    game = rlcard.make("doudizhu", {"seed": 0})
    while True:
        (state, _), steps = game.reset(), 0
        while not game.is_over():
            state, _ = game.step(random.choice(list(state["legal_actions"])))
            steps += 1
        yield steps


def play_openspiel() -> Play:
    game = pyspiel.load_game("dou_dizhu")
    # It fills one array; `observation_tensor()` builds a list, and is slower.
    observation = make_observation(game)
    terminal = int(pyspiel.PlayerId.TERMINAL)
    while True:
        state, steps = game.new_initial_state(), 0
        while (player := state.current_player()) != terminal:
            if player >= 0:
                observation.set_from(state, player)
                steps += 1
            state.apply_action(random.choice(state.legal_actions()))
        yield steps


def play_vector(games: int) -> Play:
    envs, rng = (
        gymnasium.make_vec("daifugo_env:Daifugo-v0", games, opponents="random"),
        np.random.default_rng(0),
    )
    _, info = envs.reset(seed=0)
    actions = info["action_mask"].shape[1]
    row_starts = np.arange(games + 1) * actions
    while True:
        cells = info["action_mask"].view(bool).ravel().nonzero()[0]
        _, _, terminated, _, info = envs.step(pick_each(cells, cells.searchsorted(row_starts), rng) % actions)
        yield games - int(terminated.sum())  # each end costs one step that only resets


def check_threads_agree() -> None:
    for _, one, two in zip(range(500), batch_steps(4096, 1), batch_steps(4096, 2), strict=False):
        if not all(
            np.array_equal(getattr(one, name), getattr(two, name)) for name in ("observation", "rewards")
        ):
            raise SystemExit("two threads gave other results than one")


def measure(settings: Settings) -> dict[str, float]:
    plays = {
        AEC: play_aec(env()),
        RLCARD: play_rlcard(),
        HOLDEM: play_aec(texas_holdem.env()),
        RAW_HOLDEM: play_aec(texas_holdem.raw_env()),
        BATCH: play_batch(1024),
        OPENSPIEL: play_openspiel(),
        TWO_THREADS: play_batch(4096, threads=2),
        ONE_THREAD: play_batch(4096),
        VECTOR: play_vector(1024),
    }
    rates = median_rates(plays, settings.seconds, settings.runs)
    if settings.training:
        rates[MASKABLE] = maskable_ppo()
        rates[TRAINER], rates[TWO_RANKS] = (our_trainer(ranks, settings.training) for ranks in (1, 2))
    return rates


def print_table(rates: dict[str, float]) -> None:
    print("| Path | Steps/s | Beside | Steps/s | Ratio |\n|---|--:|---|--:|--:|")
    for ours, peer in (pair for pair in PAIRS if pair[0] in rates):
        ratio = rates[ours] / rates[peer]
        print(f"| {ours} | {rates[ours]:,.0f} | {peer} | {rates[peer]:,.0f} | {ratio:.1f}× |")


def save_plot(rates: dict[str, float], path: Path) -> None:
    names = sorted(rates.keys() - {ONE_THREAD, TRAINER, TWO_RANKS, MASKABLE}, key=rates.__getitem__)
    ours = {path for path, _ in PAIRS}
    figure = require("matplotlib.figure").Figure(figsize=(8, 3.4), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(
        [name.replace("`", "") for name in names],
        [rates[name] for name in names],
        color=["#1f6f54" if name in ours else "#a9afb5" for name in names],
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=3)
    axes.set(xscale="log", xlim=(1000, 5 * max(rates.values())), xlabel="Steps a second (log scale)")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=150)


def main(settings: Settings) -> None:
    random.seed(0)
    check_threads_agree()
    rates = measure(settings)
    print_table(rates)
    if settings.plot:
        save_plot(rates, settings.plot)


if __name__ == "__main__":
    main(tyro.cli(Settings))
