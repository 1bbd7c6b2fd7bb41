"""Run tasks here, in new processes or on the caller's executor, and yield their results in order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from .deals import Failure

Work = Callable[[], Any]
W = TypeVar("W", bound=Work)

# Tasks that are handed out before the first of them is waited for. An executor does not tell its size.
AHEAD_FOR_A_WORKER = 8
AHEAD_FOR_AN_EXECUTOR = 512
WINDOWS_WORKERS = 61  # the most that a pool of processes may have there


class InOrder:
    """A runner of tasks that yields their results in order. Once one has failed, it begins no later one."""

    def __init__(
        self, submit: Callable[[Work], Future[Any]] | None = None, ahead: int = 1, workers: int = 0
    ) -> None:
        """Set where the tasks run.

        Args:
            submit: Hands a task to a pool. Without it, the tasks run here.
            ahead: How many tasks are handed out before the first is waited for.
            workers: The number of our own processes, or 0 for the caller's executor.
        """
        self._submit = submit
        self._ahead = ahead
        self._workers = workers
        self._pending: deque[tuple[Any, Future[Any]]] = deque()
        self._has_failed = False

    def __call__(self, tasks: Iterable[W]) -> Iterator[tuple[W, Any]]:
        """Run the tasks, and yield each with what it returned."""
        for task in tasks:
            if self._submit is None:
                yield task, task()
                continue
            # A model's task must not queue in our own pool, from which it could not be taken back.
            if self._workers and _asks_a_model(task):
                self._wait_for_a_free_worker()
            if self._has_failed:
                break
            future = self._submit(task)
            self._pending.append((task, future))
            future.add_done_callback(self._stop_if_failed)
            while self._pending and (len(self._pending) >= self._ahead or self._pending[0][1].done()):
                yield self._next()
        while self._pending:
            yield self._next()

    def cancel(self) -> None:
        """Take back the tasks that an executor has not begun."""
        self._cancel(self._futures())

    def wind_down(self) -> None:
        """Begin nothing more, and wait for the language models' tasks that are under way."""
        self.cancel()
        wait([future for task, future in self._pending if _asks_a_model(task) and not future.cancelled()])

    def models_finished(self) -> list[tuple[Any, Any]]:
        """Return the language models' tasks that succeeded but were not yielded, with their results."""
        ended = [(task, future) for task, future in self._pending if future.done() and not future.cancelled()]
        return [
            (task, future.result()) for task, future in ended if _asks_a_model(task) and not _failed(future)
        ]

    def _next(self) -> tuple[Any, Any]:
        task, future = self._pending.popleft()
        return task, future.result()

    def _futures(self) -> list[Future[Any]]:
        return [future for _, future in self._pending.copy()]  # a copy, since other threads call this too

    def _wait_for_a_free_worker(self) -> None:
        busy = [future for future in self._futures() if not future.done()]
        if len(busy) >= self._workers:
            ended = wait(busy, return_when=FIRST_COMPLETED).done
            if any(map(_failed, ended)):  # Their callbacks may be yet to run.
                self._has_failed = True

    def _stop_if_failed(self, future: Future[Any]) -> None:
        """Cancel the tasks after one that failed. On a pool of threads, this runs before the next begins."""
        if future.cancelled() or not _failed(future):
            return
        self._has_failed = True
        if isinstance(future.exception(), BrokenExecutor):  # which fails all the others itself
            return
        futures = self._futures()
        if future in futures:  # Otherwise it has left the queue, and all that remain came after it.
            futures = futures[futures.index(future) + 1 :]
        self._cancel(futures)

    def _cancel(self, futures: list[Future[Any]]) -> None:
        if self._workers:  # Python 3.11 fails as it ends a pool of processes that has cancelled tasks.
            return
        for future in futures:
            future.cancel()


def _asks_a_model(task: Work) -> bool:
    return bool(getattr(task, "has_text_bot", False))


def _failed(future: Future[Any]) -> bool:
    return future.exception() is not None or isinstance(future.result(), Failure)


def working(workers: int, executor: Executor | None) -> AbstractContextManager[InOrder]:
    """Return a context in which tasks can be run. Leaving it abandons those that are left."""
    if executor is not None:
        return _on_executor(executor)
    if sys.platform == "win32":
        workers = min(workers, WINDOWS_WORKERS)
    if workers > 1:
        return _in_processes(workers)
    return nullcontext(InOrder())


@contextmanager
def _on_executor(executor: Executor) -> Iterator[InOrder]:
    in_order = InOrder(executor.submit, AHEAD_FOR_AN_EXECUTOR)
    try:
        yield in_order
    finally:
        in_order.cancel()


@contextmanager
def _in_processes(workers: int) -> Iterator[InOrder]:
    def submit(task: Work) -> Future[Any]:
        with _ctrl_c_held_back():
            return pool.submit(task)

    context = multiprocessing.get_context("spawn")  # A fork can hang once Torch has started its threads.
    lifeline, our_end = context.Pipe(duplex=False)
    with lifeline, ProcessPoolExecutor(workers, context, _start_worker, (lifeline,)) as pool, our_end:
        try:
            yield InOrder(submit, AHEAD_FOR_A_WORKER * workers, workers)
        except BrokenProcessPool:
            raise ChildProcessError(
                "a worker process died. A bot may have crashed it or used up the memory, "
                'or the calling script lacks its `if __name__ == "__main__":` guard'
            ) from None
        except BaseException:
            _stop_awaiting_results(pool)
            raise
        pool.shutdown()


def _stop_awaiting_results(pool: ProcessPoolExecutor) -> None:
    """Let the pool see the end of its results once the workers have gone.

    A worker that is ended while it sends a result leaves half a message. The pool holds a sending end of
    that pipe itself, so it would wait for the rest for ever, and it has no public way to close that end.
    """
    pool._result_queue._writer.close()  # type: ignore[attr-defined]  # noqa: SLF001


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
    """Block Ctrl-C. Workers started meanwhile inherit the block, so it cannot catch them as they import."""
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
