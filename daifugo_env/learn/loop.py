"""The training loop: roll out, update, and now and then score and save."""

import ctypes
import signal
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from .._support.seeds import derive_seed
from .._support.terminal import on_stop_signals
from ..bots.networks.layers import Tensors
from ..bots.networks.onnx_file import save_onnx
from ..runners.copies import global_generators_seeded
from ..runners.seating import Entrant
from . import checkpoint
from .checkpoint import Progress
from .distributed import Processes
from .learner import Learner, check_not_diverged
from .networks import frozen, initial_weights
from .opponents import Opponents, points_above_level
from .ppo import PPO
from .report import Report
from .rollout import SelfPlay
from .settings import Settings

SCORES = 16  # in a budget of decisions
HELPER_SCORES = 2  # since each takes as long as some thousands of decisions
FINISHED = 0  # in place of a signal's number

OnScore = Callable[[int, Path], object]


def train(settings: Settings, on_score: OnScore | None = None) -> bool:
    """Train a policy, as `daifugo train` does. Call it from the main thread, since it handles Ctrl-C.

    Args:
        settings: What to train, how, and for how long.
        on_score: Called at each score, with the decisions so far and the weights file.

    Returns:
        Whether the budget is spent, as it is unless Ctrl-C or SIGTERM came first.

    Raises:
        ValueError: A setting, a network or an opponent is at fault, or the run has diverged.
    """
    return spend_budget(settings, on_score) == FINISHED


def spend_budget(settings: Settings, on_score: OnScore | None = None, *, is_helper: bool = False) -> int:
    """Train until the budget is spent, and return `FINISHED`, or the number of the signal that came first.

    A run that `is_helper` to another command is scored less often, and leaves the last word to that command.
    """
    _keep_freed_memory()
    with ExitStack() as stack:
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(settings.threads)
        stack.enter_context(threadpool_limits(settings.threads))
        # A signal is only noted: the update in hand finishes first, so that the checkpoint is whole.
        signals = [FINISHED]
        stack.enter_context(on_stop_signals(signals.append, always=(signal.SIGINT, signal.SIGTERM)))
        processes = stack.enter_context(closing(Processes(settings.device)))

        run = Run(settings, processes, stack)
        stop = run.train(HELPER_SCORES if is_helper else SCORES, on_score, lambda: signals[-1])
        if processes.is_main and not is_helper:
            _say_how_it_ended(run, stop)
    return stop


class Run:
    """One process's part of a run. What it opens is closed with `stack`."""

    def __init__(self, settings: Settings, processes: Processes, stack: ExitStack) -> None:
        self.processes = processes
        kept, self.progress, tensors = processes.broadcast(lambda: _start_or_resume(settings, stack))
        self.settings = settings = replace(settings, **kept)

        # A run that resumes without its games plays new ones, not the first ones again.
        keys = [settings.seed, processes.rank, self.progress.decisions]
        seed = int(np.random.default_rng(keys).integers(2**63))
        self.learner = Learner(settings, processes, tensors)
        self.opponents = Opponents(settings, tensors, seed)
        Entrant(settings.yardstick).spawn(seed, settings.rule_sets())  # so that a bad one is refused at once
        self.games = SelfPlay(self.learner, self.opponents, seed, tensors)
        self.method = PPO(self.games)
        if not settings.resume:
            processes.broadcast(lambda: _begin(self.learner, stack))

    def train(self, scores: int, on_score: OnScore | None, last_signal: Callable[[], int]) -> int:
        """Update until the budget is spent or a signal comes, and return `FINISHED` or that signal.

        A budget in decisions is scored `scores` times, and one in minutes at each checkpoint.
        """
        settings, progress = self.settings, self.progress
        with ExitStack() as stack:
            report = None
            if self.processes.is_main:
                report = stack.enter_context(closing(Report(settings, progress)))
            began = time.monotonic() - progress.seconds
            last_saved = progress.seconds
            stop = FINISHED
            while (spent := progress.spent(settings)) < 1 and stop == FINISHED:
                losses = self._update(spent)
                progress.seconds, latest = self.processes.max(time.monotonic() - began, last_signal())
                stop = int(latest)
                if report:
                    report.log_update(losses)

                now = progress.spent(settings)
                is_due = progress.seconds >= last_saved + settings.checkpoint_seconds
                saves = stop != FINISHED or now == 1 or is_due
                # A score changes the past opponents, so in a run that must repeat it cannot follow the clock.
                is_scored = int(now * scores) > int(spent * scores) if settings.decisions else saves
                if saves or is_scored:
                    self._checkpoint(is_scored)
                    last_saved = progress.seconds
                if is_scored and report:
                    report.log_score()
                    if on_score:
                        on_score(progress.decisions, settings.out / checkpoint.POLICY)
        return FINISHED if progress.spent(settings) == 1 else stop

    def _update(self, spent: float) -> dict[str, float]:
        """Play one rollout, learn from it, and count it. Returns the mean losses."""
        settings, progress, processes = self.settings, self.progress, self.processes
        cpu_seconds = time.process_time()
        # Dropout then draws the same numbers whether or not the run was resumed here.
        with global_generators_seeded(derive_seed(settings.seed, processes.rank, progress.decisions)):
            losses = self.learner.update(self.method.rollout(), spent)
        progress.core_seconds += processes.count * (time.process_time() - cpu_seconds)
        progress.decisions += processes.count * settings.games * settings.steps
        return losses

    def _checkpoint(self, is_scored: bool) -> None:
        """Check the networks, score them if that is due, and save. Every rank calls it, and rank 0 writes."""
        settings, progress = self.settings, self.progress
        check_not_diverged(*self.learner.parameters)
        self.method.check_networks()
        tensors = dict(self.learner.tensors())
        if is_scored:
            self.opponents.remember(tensors)
        if is_scored and self.processes.is_main:
            bot = frozen(tensors, settings.network)
            points = points_above_level(bot, settings.yardstick, settings.rule_sets(), settings.seed)
            progress.curve.append([progress.core_seconds / 60, progress.decisions, points])
        tensors |= self.opponents.past_tensors()
        if settings.decisions and progress.spent(settings) < 1:
            for games in self.processes.gather(self.games.tensors()):
                tensors |= games
        if self.processes.is_main:
            checkpoint.save(settings, progress, tensors)


def _start_or_resume(settings: Settings, stack: ExitStack) -> tuple[checkpoint.Kept, Progress, Tensors]:
    if settings.resume:
        if settings.out.is_dir():
            stack.enter_context(checkpoint.lock(settings))
        return checkpoint.load(settings)
    checkpoint.refuse_to_overwrite(settings)
    checkpoint.refuse_to_replace_a_bot(settings)
    return {}, Progress(), initial_weights(settings)


def _begin(learner: Learner, stack: ExitStack) -> None:
    stack.enter_context(checkpoint.lock(learner.settings))
    checkpoint.claim_folder(learner.settings)
    checkpoint.save(learner.settings, Progress(), learner.tensors())


def _say_how_it_ended(run: Run, stop: int) -> None:
    weights = run.settings.out / checkpoint.POLICY
    if stop == FINISHED:
        _export_onnx(run.learner.policy.module, run.settings.out / checkpoint.ONNX)
    ending = "Done." if stop == FINISHED else "Stopped: add --resume to go on."
    print(f"{ending} The weights are in {weights}", flush=True)
    if run.settings.network:
        print(f"They sit down as {run.settings.network}@{weights}", flush=True)


def _export_onnx(policy: torch.nn.Module, path: Path) -> None:
    """Write the ONNX file, if the `onnx` extra is installed. A failure loses nothing else."""
    try:
        save_onnx(path, policy)
    except ImportError:
        return
    except Exception as error:  # copying and tracing the user's module may raise anything
        print(f"There is no {path.name}: {error}", file=sys.stderr)


def _keep_freed_memory() -> None:
    """Stop glibc from returning each large array to the kernel: faulting it in again costs a quarter."""
    trim_threshold, mmap_threshold = -1, -3
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
            ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
