import random
import sys
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import BotError, Interrupted, arena, round_robin
from daifugo_env.arena.play import pairings, workers
from daifugo_env.runners.copies import freeze, thaw
from daifugo_env.text import TextBot
from tests.arena import players

QUICK = Rules.preset("standard", rounds=1)


@pytest.mark.slow
def test_results_do_not_depend_on_the_workers_whatever_state_the_bots_keep():
    generator = np.random.default_rng(0)
    bots = {
        "named": "random",
        "object": players.Moody(),
        "closure": lambda observation, mask: generator.choice(np.flatnonzero(mask)),
        "globals": players.draws_from_globals,
    }
    assert round_robin(bots, QUICK, matches=8, workers=2) == round_robin(bots, QUICK, matches=8)


def test_an_executor_gives_the_same_result_and_is_left_open():
    with ThreadPoolExecutor(3) as executor:
        result = arena(players.Moody(), "random", QUICK, matches=24, executor=executor)
        assert executor.submit(abs, -1).result() == 1
    assert result == arena(players.Moody(), "random", QUICK, matches=24)


def test_matches_on_threads_overlap():
    with ThreadPoolExecutor(3) as executor:
        assert arena(players.Waits(), "heuristic", QUICK, matches=12, executor=executor).deals == 3


def test_a_dask_cluster_gives_the_results_of_one_worker(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(pairings, "LARGEST_TASK", 2)
    bots = ["selfplay", players.Scores(), players.Moody(), players.DrawsInBatches()]
    contest = partial(round_robin, bots, QUICK, matches=12)
    with (
        # Even with no dashboard, the scheduler and the workers each serve some pages.
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            protocol="tcp",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=str(tmp_path),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        servers = client.run(lambda dask_worker: [dask_worker.ip, dask_worker.http_server.address])
        assert {host for hosts in servers.values() for host in hosts} == {"127.0.0.1"}
        assert contest(executor=client.get_executor()) == contest()


def test_a_huge_run_just_starts():
    with ThreadPoolExecutor(1) as executor, pytest.raises(Interrupted) as caught:
        arena(players.Impatient(), "random", QUICK, matches=10**15, executor=executor)
    assert 0 < caught.value.result.deals < caught.value.result.planned_deals == 10**15 // 4


def test_a_failure_cancels_what_an_executor_has_not_begun(tmp_path):
    class OnlyTheFirst(Executor):
        def submit(self, task):
            futures.append(future := Future())
            if len(futures) == 5:
                futures[0].set_result(task())
            return future

    futures = []
    with pytest.raises(BotError, match="AlwaysPasses"):
        arena(players.AlwaysPasses(), "random", QUICK, executor=OnlyTheFirst(), records=tmp_path)
    assert [future.cancelled() for future in futures[1:]] == [True] * 4


class Model:
    """It fails once every thread is in a call, and answers the others only when it is told to."""

    def __init__(self, threads):
        self.all_asked = threading.Barrier(threads, timeout=60)
        self.may_fail = threading.Event()
        self.may_answer = threading.Event()
        self.calls = []

    def __call__(self, messages):
        self.calls.append(messages)
        if not self.may_answer.is_set():
            if self.all_asked.wait() == 0:
                assert self.may_fail.wait(60)
                raise ConnectionError("429 Too Many Requests")
            assert self.may_answer.wait(60)
        return ""


def test_when_a_model_fails_on_threads_nothing_new_starts_and_all_else_is_kept(tmp_path, monkeypatch):
    class Stepped(workers.InOrder):
        """Has the model fail when all deals are queued, and go on when the failure has been noticed."""

        def _next(self):
            model.may_fail.set()
            return super()._next()

        def _stop_if_failed(self, future):
            super()._stop_if_failed(future)
            model.may_answer.set()

    model = Model(threads=4)
    monkeypatch.setattr(workers, "InOrder", Stepped)
    with ThreadPoolExecutor(4) as threads, pytest.raises(BotError, match="429") as caught:
        arena(TextBot(model, retries=0), "heuristic", QUICK, executor=threads, records=tmp_path)
    result = caught.value.result
    assert (result.deals, result.replies.calls) == (3, len(model.calls) - 1)
    assert len(list(tmp_path.glob("*.transcript.json"))) == 3 * 4


def test_when_a_model_fails_in_a_worker_the_other_s_deal_is_kept(tmp_path):
    def complete(messages):
        """The first worker to ask fails, but only once the second has asked too."""
        first, second = tmp_path / "first", tmp_path / "second"
        if not second.exists():
            try:
                first.mkdir()
            except FileExistsError:
                second.mkdir()
                return ""
            while not second.exists():
                time.sleep(0.01)
            raise ConnectionError("429 Too Many Requests")
        return ""

    with pytest.raises(BotError, match="429") as caught:
        arena(TextBot(complete, retries=0), "heuristic", QUICK, workers=2, records=tmp_path)
    assert caught.value.result.deals >= 1


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    monkeypatch.setattr(workers, "_in_processes", lambda count: count)
    assert workers.working(64, None) == (61 if sys.platform == "win32" else 64)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="win32"))
    assert (workers.working(64, None), workers.working(8, None)) == (61, 8)


def test_a_worker_that_dies_is_reported_with_the_finished_deals():
    with pytest.raises(ChildProcessError, match="worker process died") as caught:
        arena(players.Crashes(), "heuristic", QUICK, workers=2)
    finished = caught.value.result
    assert finished.places == arena(players.Eager(), "heuristic", QUICK, matches=finished.matches).places


@pytest.mark.skipif(sys.platform == "win32", reason="its pipes carry whole messages")
def test_a_stop_does_not_wait_for_the_rest_of_a_result_that_was_being_sent(tmp_path):
    def tasks():
        yield partial(players.stall_in_mid_result, tmp_path / "stalled")
        while not (tmp_path / "stalled").exists():
            time.sleep(0.05)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), workers.working(2, None) as in_order:
        list(in_order(tasks()))


def test_the_caller_s_bot_and_generators_are_left_as_they_were():
    bot = players.Moody()
    random.seed(1)
    np.random.seed(1)
    arena(bot, players.draws_from_globals, QUICK, matches=4)
    assert bot.turns == 0
    assert (random.random(), np.random.rand()) == (random.Random(1).random(), np.random.RandomState(1).rand())


def test_a_bot_that_samples_with_torch_is_repeatable():
    torch = pytest.importorskip("torch")

    def samples(observation, mask):
        return torch.multinomial(torch.as_tensor(mask).float(), 1)

    first = arena(samples, "random", QUICK, matches=12)
    torch.rand(1)
    assert arena(samples, "random", QUICK, matches=12) == first


def test_each_copy_of_a_bot_has_luck_of_its_own():
    def draws(bot_seed, match_seed):
        bot = thaw(freeze(players.Moody(bot_seed)), match_seed)
        return bot.numpy.random(), bot.python.random()

    assert draws(0, 0) == draws(0, 0)
    assert len({*draws(0, 0), *draws(0, 1), *draws(1, 0)}) == 6
