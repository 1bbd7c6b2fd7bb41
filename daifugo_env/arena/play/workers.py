"""Run tasks here, in new processes or on the caller's executor, and yield their results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

Work = Callable[[], Any]
W = TypeVar("W", bound=Work)

# Tasks that are handed out before the first of them is waited for. An executor does not tell its size.
AHEAD_FOR_A_WORKER, AHEAD_FOR_AN_EXECUTOR = 8, 512


class InOrder:
    """Called with tasks, it gives each with its result. Without `submit`, they run here."""

    def __init__(self, submit: Callable[[Work], Future[Any]] | None = None, ahead: int = 1) -> None:
        self._submit, self._ahead = submit, ahead
        self.pending: deque[tuple[Any, Future[Any]]] = deque()

    def __call__(self, tasks: Iterable[W]) -> Iterator[tuple[W, Any]]:
        for task in tasks:
            if self._submit is None:
                yield task, task()
                continue
            self.pending.append((task, self._submit(task)))
            if len(self.pending) >= self._ahead:
                yield self._next()
        while self.pending:
            yield self._next()

    def _next(self) -> tuple[Any, Any]:
        task, future = self.pending.popleft()
        return task, future.result()

    def finished_early(self) -> list[tuple[Any, Any]]:
        """The tasks that were still waiting for an earlier one, with their results."""
        done = [(task, future) for task, future in self.pending if future.done() and not future.cancelled()]
        return [(task, future.result()) for task, future in done if future.exception() is None]


def working(workers: int, executor: Executor | None) -> AbstractContextManager[InOrder]:
    """Leaving abandons the tasks that are left."""
    if executor is not None:
        return _on_executor(executor)
    return _in_processes(workers) if workers > 1 else nullcontext(InOrder())


@contextmanager
def _on_executor(executor: Executor) -> Iterator[InOrder]:
    in_order = InOrder(executor.submit, AHEAD_FOR_AN_EXECUTOR)
    try:
        yield in_order
    finally:
        for _, future in in_order.pending:
            future.cancel()


@contextmanager
def _in_processes(workers: int) -> Iterator[InOrder]:
    def submit(task: Work) -> Future[Any]:
        with _ctrl_c_held_back():
            return pool.submit(task)

    context = multiprocessing.get_context("spawn")  # A fork can hang once Torch has started its threads.
    lifeline, our_end = context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(workers, context, _start_worker, (lifeline,)) as pool, our_end:
        try:
            yield InOrder(submit, AHEAD_FOR_A_WORKER * workers)
        except BrokenProcessPool:
            raise ChildProcessError(
                "a worker process died. A bot may have crashed it or used up the memory, "
                'or the calling script lacks its `if __name__ == "__main__":` guard'
            ) from None
        pool.shutdown()


def _start_worker(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and end at once, even in mid-deal, when it lets go or is killed."""

    def exit_when_cut() -> None:
        with suppress(OSError):  # which is how Windows tells of a closed pipe
            lifeline.poll(timeout=None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    threading.Thread(target=exit_when_cut, daemon=True).start()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """Workers started meanwhile inherit the block, so Ctrl-C cannot catch them while they still import."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
