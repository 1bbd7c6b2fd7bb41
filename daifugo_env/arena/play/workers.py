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
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

Work = Callable[[], Any]
InOrder = Callable[[Iterable[Work]], Iterator[Any]]

# Tasks that are handed out before the first of them is waited for. An executor does not tell its size.
AHEAD_FOR_A_WORKER, AHEAD_FOR_AN_EXECUTOR = 8, 512


def working(workers: int, executor: Executor | None) -> AbstractContextManager[InOrder]:
    """Gives a function from tasks to their results. Leaving abandons the tasks that are left."""
    if executor is not None:
        return _on_executor(executor)
    return _in_processes(workers) if workers > 1 else nullcontext(lambda tasks: (task() for task in tasks))


def _in_order(
    submit: Callable[[Work], Future[Any]], ahead: int, pending: deque[Future[Any]], tasks: Iterable[Work]
) -> Iterator[Any]:
    for task in tasks:
        pending.append(submit(task))
        if len(pending) >= ahead:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


@contextmanager
def _on_executor(executor: Executor) -> Iterator[InOrder]:
    pending: deque[Future[Any]] = deque()
    try:
        yield partial(_in_order, executor.submit, AHEAD_FOR_AN_EXECUTOR, pending)
    finally:
        for future in pending:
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
            yield partial(_in_order, submit, AHEAD_FOR_A_WORKER * workers, deque())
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
