import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from daifugo_env._support import threads
from daifugo_env._support.threads import in_parts


@pytest.mark.parametrize("count", [0, 1, 9, 10, 25, 1000])
@pytest.mark.parametrize("workers", [1, 2, 16])
def test_the_parts_cover_the_range_in_order(count, workers):
    parts = in_parts(range, count, workers, head_start=8)
    assert [index for part in parts for index in part] == list(range(count))


def test_an_error_in_another_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parts(lambda start, stop: 1 / (10 - stop), 10, 2, head_start=0)


def test_ctrl_c_waits_for_a_part_that_is_running(monkeypatch):
    started, waited_for, finished = threading.Event(), threading.Event(), []
    wait = threads._wait_until_free
    monkeypatch.setattr(threads, "_wait_until_free", lambda locks: (waited_for.set(), wait(locks)))

    def run(start, stop):
        if start == 0:
            assert started.wait(60)
            raise KeyboardInterrupt
        started.set()
        finished.append(waited_for.wait(60))

    with pytest.raises(KeyboardInterrupt):
        in_parts(run, 2, 2, head_start=0)
    assert finished == [True]


def test_a_second_ctrl_c_does_not_end_the_wait():
    class Interrupted:
        tries = 0

        def __enter__(self):
            self.tries += 1
            if self.tries == 1:
                raise KeyboardInterrupt

        def __exit__(self, *error):
            pass

    lock = Interrupted()
    threads._wait_until_free([lock])
    assert lock.tries == 2


def test_a_part_that_is_queued_as_ctrl_c_comes_never_runs(monkeypatch):
    queued, ran = [], []

    def submit(pool, *call):
        queued.append(call)
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(ThreadPoolExecutor, "submit", submit)
        in_parts(lambda start, stop: ran.append(start), 2, 2, head_start=0)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(*queued[0])
    assert ran == []
