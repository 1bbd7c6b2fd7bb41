"""One range of work shared among threads, for compiled code that releases the GIL."""

import os
import threading
from collections.abc import Callable, Collection
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

Result = TypeVar("Result")


def in_parts(run: Callable[[int, int], Result], count: int, threads: int, head_start: int) -> list[Result]:
    """Call `run(start, stop)` on parts of `range(count)`, one a thread, and return the results in order.

    The calling thread starts first, and has to be woken if it finishes first: so it takes `head_start` more.
    However this ends, even by Ctrl-C, no part is still running afterwards.
    """
    share = max(count - head_start, 0) // threads
    if threads == 1 or not share:
        return [run(0, count)]
    starts = range(count - share * (threads - 1), count, share)
    busy = {start: threading.Lock() for start in starts}
    is_abandoned = False

    def run_part(start: int) -> Result:
        with busy[start]:
            if is_abandoned:
                raise CancelledError
            return run(start, start + share)

    workers = _workers(os.getpid(), threads - 1)
    try:
        others = [workers.submit(run_part, start) for start in starts]
        return [run(0, starts[0]), *(other.result() for other in others)]
    except BaseException:
        # The others must not still be writing when the caller tries again. Waiting for their futures would
        # not do: Ctrl-C can come after `submit` has queued a part, and before it returns the future.
        is_abandoned = True
        _wait_until_free(busy.values())
        raise


def _wait_until_free(locks: Collection["threading.Lock"]) -> None:
    """Wait for each lock's holder to let go, even if Ctrl-C is pressed again."""
    while True:
        with suppress(KeyboardInterrupt):
            for lock in locks:
                with lock:
                    pass
            return


@cache
def _workers(process: int, count: int) -> ThreadPoolExecutor:
    """Return a pool of `count` threads. It is cached by process too, since threads do not survive a fork."""
    return ThreadPoolExecutor(count)
