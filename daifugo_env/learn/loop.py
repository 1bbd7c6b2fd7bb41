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

SCORES = 16  # how often a run is scored, if its budget is in decisions
HELPER_SCORES = 2  # the same for a run that helps another command: a score costs thousands of decisions
FINISHED = 0  # what stands in place of a signal's number when none came

OnScore = Callable[[int, Path], object]


def train(settings: Settings, on_score: OnScore | None = None) -> bool:
    """Train a policy, as `daifugo train` does. Call it from the main thread, since it handles Ctrl-C.

    Args:
        settings: What to train, how, and for how long.
        on_score: Called after each periodic score, with the number of decisions so far and the path of the
            weights file.

    Returns:
        True if the budget is spent, and False if Ctrl-C or SIGTERM stopped the run first. Either way, the
        weights are in `settings.out`, as `policy.safetensors`.

    Raises:
        ValueError: If a setting, a network or an opponent is at fault, or the run has diverged.
        OSError: If another run is training in the folder, or the folder cannot be written.

    Example:
        A run that is far too short to learn anything, with its progress bar hidden:

        >>> import contextlib, io, tempfile
        >>> from daifugo_env import load_bot
        >>> with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        ...     settings = Settings(out=Path(folder), rules=("mini",), decisions=64, games=8, steps=8)
        ...     is_finished = train(settings)
        ...     bot = load_bot(settings.out / "policy.safetensors")
        >>> is_finished
        True
    """
    return spend_budget(settings, on_score) == FINISHED


def spend_budget(settings: Settings, on_score: OnScore | None = None, *, is_helper: bool = False) -> int:
    """Train until the budget is spent, and return `FINISHED`, or the number of the signal that came first.

    With `is_helper`, the run is a part of another command. It is then scored less often, writes no ONNX file,
    and prints no closing line.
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
        scores = HELPER_SCORES if is_helper else SCORES
        stop = run.train(scores, on_score, last_signal=lambda: signals[-1])
        if processes.is_main and not is_helper:
            _say_how_it_ended(run, stop)
    return stop


class Run:
    """One process's part of a run. What it opens is closed with `stack`."""

    def __init__(self, settings: Settings, processes: Processes, stack: ExitStack) -> None:
        self.processes = processes
        kept, self.progress, tensors = processes.broadcast(lambda: _start_or_resume(settings, stack))
        settings = replace(settings, **kept)
        self.settings = settings

        # The progress is a key, so that a run which resumes without its games does not replay its first ones.
        keys = [settings.seed, processes.rank, self.progress.decisions]
        seed = int(np.random.default_rng(keys).integers(2**63))
        self.learner = Learner(settings, processes, tensors)
        self.opponents = Opponents(settings, tensors, seed)
        # Make the yardstick now, so that a bad one is refused before any training.
        Entrant(settings.yardstick).spawn(seed, settings.rule_sets())
        self.games = SelfPlay(self.learner, self.opponents, seed, tensors)
        self.method = PPO(self.games)
        if not settings.resume:
            processes.broadcast(lambda: _begin(self.learner, stack))

    def train(self, scores: int, on_score: OnScore | None, last_signal: Callable[[], int]) -> int:
        """Update until the budget is spent or a signal comes, and return `FINISHED` or that signal.

        A budget in decisions is scored `scores` times, and one in minutes at each checkpoint.
        """
        settings = self.settings
        progress = self.progress
        with ExitStack() as stack:
            report = None
            if self.processes.is_main:
                report = stack.enter_context(closing(Report(settings, progress)))
            began = time.monotonic() - progress.seconds
            last_saved = progress.seconds
            stop = FINISHED
            while progress.spent(settings) < 1 and stop == FINISHED:
                spent_before = progress.spent(settings)
                losses = self._update(spent_before)
                progress.seconds, latest_signal = self.processes.max(time.monotonic() - began, last_signal())
                stop = int(latest_signal)
                if report:
                    report.log_update(losses)

                spent = progress.spent(settings)
                is_due = progress.seconds >= last_saved + settings.checkpoint_seconds
                must_save = stop != FINISHED or spent == 1 or is_due
                if settings.decisions:
                    # Such a run must repeat, and a score changes the past opponents. So no clock times it.
                    is_scored = int(spent * scores) > int(spent_before * scores)
                else:
                    is_scored = must_save
                if must_save or is_scored:
                    self._checkpoint(is_scored)
                    last_saved = progress.seconds
                if is_scored and report:
                    report.log_score()
                    if on_score:
                        on_score(progress.decisions, settings.out / checkpoint.POLICY)
        return FINISHED if progress.spent(settings) == 1 else stop

    def _update(self, spent: float) -> dict[str, float]:
        """Play one rollout, learn from it, add it to the progress, and return the mean losses."""
        settings = self.settings
        progress = self.progress
        processes = self.processes
        cpu_seconds = time.process_time()
        # Dropout then draws the same numbers whether or not the run was resumed here.
        with global_generators_seeded(derive_seed(settings.seed, processes.rank, progress.decisions)):
            losses = self.learner.update(self.method.rollout(), spent)
        progress.core_seconds += processes.count * (time.process_time() - cpu_seconds)
        progress.decisions += processes.count * settings.games * settings.steps
        return losses

    def _checkpoint(self, is_scored: bool) -> None:
        """Check the networks, score them if that is due, and save. Every rank calls it, and rank 0 writes."""
        settings = self.settings
        progress = self.progress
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
            # To resume as if it had never stopped, the run also needs every process's games.
            for games in self.processes.gather(self.games.tensors()):
                tensors |= games
        if self.processes.is_main:
            checkpoint.save(settings, progress, tensors)


def _start_or_resume(settings: Settings, stack: ExitStack) -> tuple[checkpoint.Kept, Progress, Tensors]:
    """Return what `checkpoint.load` does, or the same for a new run, which writes nothing yet."""
    if settings.resume:
        if settings.out.is_dir():
            stack.enter_context(checkpoint.lock(settings))
        return checkpoint.load(settings)
    checkpoint.refuse_to_overwrite(settings)
    checkpoint.refuse_to_replace_a_bot(settings)
    return {}, Progress(), initial_weights(settings)


def _begin(learner: Learner, stack: ExitStack) -> None:
    """Take the folder for a new run, and write its first checkpoint."""
    stack.enter_context(checkpoint.lock(learner.settings))
    checkpoint.claim_folder(learner.settings)
    checkpoint.save(learner.settings, Progress(), learner.tensors())


def _say_how_it_ended(run: Run, stop: int) -> None:
    """Print where the weights are. A run that has finished first gets its ONNX file."""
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
    """Stop glibc from returning each large array to the kernel.

    Faulting that memory in again would cost a quarter of the time.
    """
    trim_threshold = -1  # M_TRIM_THRESHOLD in malloc.h
    mmap_threshold = -3  # M_MMAP_THRESHOLD
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
            ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)
