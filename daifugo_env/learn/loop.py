"""The training loop: roll out, update, and now and then score and save."""

import ctypes
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from .._support.terminal import on_stop_signals
from ..bots.networks.layers import Tensors
from ..runners.seating import Entrant
from . import checkpoint
from .checkpoint import Progress
from .distributed import Processes
from .learner import Learner, initial_weights
from .opponents import Opponents, points_above_level
from .report import Report
from .rollout import SelfPlay
from .settings import Settings

SCORES = 16  # in a budget of decisions
HELPER_SCORES = 2  # since each takes as long as some thousands of decisions
FINISHED = 0

OnScore = Callable[[int, Path], object]


def train(settings: Settings, on_score: OnScore | None = None) -> bool:
    """Train a policy, as `daifugo train` does. Call it from the main thread, since it handles Ctrl-C.

    Args:
        settings: What to train, how, and for how long.
        on_score: Called at each score, with the decisions so far and the weights file.

    Returns:
        Whether the budget is spent, as it is unless Ctrl-C or SIGTERM came first.
    """
    return spend_budget(settings, on_score) == FINISHED


def spend_budget(settings: Settings, on_score: OnScore | None = None, *, is_helper: bool = False) -> int:
    """Train until the budget is spent, and return `FINISHED`, or the number of the signal that came first.

    A run that `is_helper` to another command is scored less often, and leaves the last word to that command.
    """
    parts = HELPER_SCORES if is_helper else SCORES
    _keep_freed_memory()
    torch.set_num_threads(settings.threads)
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(settings.threads))
        received = [FINISHED]  # The update in hand finishes first, so that the checkpoint is whole.
        stack.enter_context(on_stop_signals(received.append, always=(signal.SIGINT, signal.SIGTERM)))
        processes = Processes(settings.device)
        stack.callback(processes.close)
        bots, progress, tensors = processes.broadcast(lambda: _start_or_resume(settings, stack))
        settings = replace(settings, **bots)

        # A run that resumes without its games plays new ones, not the first ones again.
        seed = int(np.random.default_rng([settings.seed, processes.rank, progress.decisions]).integers(2**63))
        learner = Learner(settings, processes, tensors)
        opponents, rule_sets = Opponents(settings, tensors, seed), settings.rule_sets()
        Entrant(settings.yardstick).spawn(seed, rule_sets)  # so that a bad one is refused at once
        self_play = SelfPlay(learner, opponents, seed, tensors)
        if not settings.resume:
            processes.broadcast(lambda: _begin(learner, stack))
        report = Report(settings, progress) if processes.is_main else None
        if report:
            stack.callback(report.close)

        stopped, last_saved = FINISHED, progress.seconds
        began, cpu = time.monotonic() - progress.seconds, time.process_time()
        while (spent := progress.spent(settings)) < 1 and not stopped:
            losses = learner.update(self_play.rollout(), spent)
            progress.seconds, signals = processes.max(time.monotonic() - began, received[-1])
            progress.core_seconds += processes.count * (time.process_time() - cpu)
            progress.decisions += processes.count * settings.games * settings.steps
            stopped, cpu = int(signals), time.process_time()
            if report:
                report.log_update(losses)

            now = progress.spent(settings)
            saves = stopped or now == 1 or progress.seconds >= last_saved + settings.checkpoint_seconds
            # A score changes the past opponents, so in a run that must repeat it cannot follow the clock.
            scores = int(now * parts) > int(spent * parts) if settings.decisions else saves
            if saves or scores:
                self_play.check_networks()
            if scores:
                opponents.remember(learner.tensors())
            if scores and report:
                points = points_above_level(learner.tensors(), settings.yardstick, rule_sets, settings.seed)
                progress.curve.append([progress.core_seconds / 60, progress.decisions, points])
            if saves or scores:
                last_saved = progress.seconds
                _save(self_play, progress)
            if scores and report:
                report.log_score()
                if on_score:
                    on_score(progress.decisions, settings.out / checkpoint.POLICY)
        done = progress.spent(settings) == 1
        if report and not is_helper:
            report.close()
            ending = "Done." if done else "Stopped: add --resume to go on."
            print(f"{ending} The weights are in {settings.out / checkpoint.POLICY}", flush=True)
    return FINISHED if done else stopped


def _save(self_play: SelfPlay, progress: Progress) -> None:
    """Every rank calls it, and rank 0 writes."""
    learner = self_play.learner
    tensors = {**learner.tensors(), **self_play.opponents.past_tensors()}
    if learner.settings.decisions and progress.spent(learner.settings) < 1:
        for games in learner.processes.gather(self_play.tensors()):
            tensors |= games
    if learner.processes.is_main:
        checkpoint.save(learner.settings, progress, tensors)


def _start_or_resume(settings: Settings, stack: ExitStack) -> tuple[checkpoint.Bots, Progress, Tensors]:
    if settings.resume:
        if settings.out.is_dir():
            stack.enter_context(checkpoint.lock(settings))
        return checkpoint.load(settings)
    checkpoint.refuse_to_overwrite(settings)
    return {}, Progress(), initial_weights(settings)


def _begin(learner: Learner, stack: ExitStack) -> None:
    stack.enter_context(checkpoint.lock(learner.settings))
    checkpoint.claim_folder(learner.settings)
    checkpoint.save(learner.settings, Progress(), learner.tensors())


def _keep_freed_memory() -> None:
    """Left alone, glibc returns each large array to the kernel, and faulting it in again costs a quarter."""
    trim_threshold, mmap_threshold = -1, -3
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
            ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
