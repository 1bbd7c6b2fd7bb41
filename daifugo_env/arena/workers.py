"""Run tasks here, in new processes or on the caller's executor, and yield their results in order."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection
from typing import TypeVar

T = TypeVar("T")


def results_in_order(
    tasks: Sequence[Callable[[], T]], workers: int, executor: Executor | None
) -> Generator[T, None, None]:
    """Closing the generator abandons the tasks that are left."""
    if executor is not None:
        yield from _on_executor(tasks, executor)
    elif workers > 1:
        yield from _in_processes(tasks, min(workers, len(tasks)))
    else:
        yield from (task() for task in tasks)


def _on_executor(tasks: Sequence[Callable[[], T]], executor: Executor) -> Iterator[T]:
    futures: list[Future[T]] = []
    try:
        futures.extend(executor.submit(task) for task in tasks)
        yield from (future.result() for future in futures)
    finally:
        for future in futures:
            future.cancel()


def _in_processes(tasks: Sequence[Callable[[], T]], workers: int) -> Iterator[T]:
    context = multiprocessing.get_context("spawn")  # A fork can hang once Torch has started its threads.
    lifeline, our_end = context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(workers, context, _start_worker, (lifeline,)) as pool, our_end:
        try:
            with _ctrl_c_held_back():
                futures = [pool.submit(task) for task in tasks]
            yield from (future.result() for future in futures)
        except BrokenProcessPool:
            raise ChildProcessError(
                "a worker process died. A bot may have crashed it or used up the memory, "
                'or the calling script lacks its `if __name__ == "__main__":` guard'
            ) from None
        pool.shutdown()


def _start_worker(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and end at once, even in mid-deal, when it lets go or is killed."""

    def exit_when_cut() -> None:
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
