"""One range of work shared among threads, for compiled code that releases the GIL."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

Result = TypeVar("Result")


def in_parts(run: Callable[[int, int], Result], count: int, threads: int, head_start: int) -> list[Result]:
    """Call `run(start, stop)` on parts of `range(count)`, one a thread, and return the results in order.

    The calling thread starts first, and has to be woken if it finishes first: so it takes `head_start` more.
    """
    share = max(count - head_start, 0) // threads
    if threads == 1 or not share:
        return [run(0, count)]
    starts = range(count - share * (threads - 1), count, share)
    others = [_workers(os.getpid(), threads - 1).submit(run, start, start + share) for start in starts]
    try:
        return [run(0, starts[0]), *(other.result() for other in others)]
    except BaseException:
        wait(others)  # or they would still be writing when the caller tries again
        raise


@cache
def _workers(process: int, count: int) -> ThreadPoolExecutor:
    """Return a pool of `count` threads. It is cached by process too, since threads do not survive a fork."""
    return ThreadPoolExecutor(count)
