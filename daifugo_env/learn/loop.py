"""The training loop: roll out, update, and now and then score and save."""

import ctypes
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from ..bots.networks.layers import Tensors
from . import checkpoint
from .checkpoint import Progress
from .distributed import Processes
from .learner import Learner, initial_weights
from .opponents import FrozenPolicy, Opponents, batch_bot, points_above_level
from .report import Report
from .rollout import SelfPlay
from .settings import Settings


def train(settings: Settings) -> None:
    """Run until `settings.minutes` are spent, or until Ctrl-C. Call it from the main thread."""
    _keep_freed_memory()
    torch.set_num_threads(settings.threads)
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(settings.threads))
        stop = _stop_on_signals(stack)
        processes = Processes(settings.device)
        stack.callback(processes.close)
        progress, tensors = processes.broadcast(lambda: _start_or_resume(settings))

        # A resumed run plays new games, not the first ones again.
        seed = int(np.random.default_rng([settings.seed, processes.rank, progress.decisions]).integers(2**63))
        learner = Learner(settings, processes, tensors)
        opponents, yardstick = Opponents(settings, tensors, seed), batch_bot(settings.yardstick, seed)
        self_play = SelfPlay(learner, opponents, seed)
        if processes.is_main and not settings.resume:
            checkpoint.claim_folder(settings)
            checkpoint.save(settings, progress, learner.tensors())
        report = Report(settings, progress) if processes.is_main else None
        if report:
            stack.callback(report.close)

        budget, stopped, last_saved = settings.minutes * 60, False, progress.seconds
        began, cpu = time.monotonic() - progress.seconds, time.process_time()
        while progress.seconds < budget and not stopped:
            losses = learner.update(self_play.rollout(), progress.seconds / budget)
            progress.seconds, signals = processes.max(time.monotonic() - began, stop.is_set())
            progress.core_seconds += processes.count * (time.process_time() - cpu)
            progress.decisions += processes.count * settings.games * settings.steps
            stopped, cpu = bool(signals), time.process_time()
            if report:
                report.log_update(losses)
            if stopped or progress.seconds >= min(budget, last_saved + settings.checkpoint_seconds):
                last_saved, tensors = progress.seconds, learner.tensors()
                past = opponents.remember(tensors)
                if report:
                    points = points_above_level(FrozenPolicy(tensors), yardstick, settings.rule_sets())
                    progress.curve.append([progress.core_seconds / 60, progress.decisions, points])
                    checkpoint.save(settings, progress, {**tensors, **past})
                    report.log_score()
    if processes.is_main:
        ending = "Done." if progress.seconds >= budget else "Stopped: add --resume to go on."
        print(f"{ending} The weights are in {settings.out / checkpoint.POLICY}")


def _start_or_resume(settings: Settings) -> tuple[Progress, Tensors]:
    if settings.resume:
        return checkpoint.load(settings)
    checkpoint.refuse_to_overwrite(settings)
    return Progress(), initial_weights(settings)


def _stop_on_signals(stack: ExitStack) -> threading.Event:
    """Ctrl-C and SIGTERM let the update in hand finish, so that the checkpoint is whole."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        stack.callback(signal.signal, number, signal.signal(number, lambda *_: stop.set()))
    return stop


def _keep_freed_memory() -> None:
    """Left alone, glibc returns each large array to the kernel, and faulting it in again costs a quarter."""
    trim_threshold, mmap_threshold = -1, -3
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
            ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
