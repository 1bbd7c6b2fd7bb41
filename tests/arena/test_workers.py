import random
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from daifugo_env import Rules
from daifugo_env.arena import BotError, Interrupted, arena, round_robin
from daifugo_env.arena.play import pairings
from daifugo_env.runners.copies import freeze, thaw
from tests.arena import players

QUICK = Rules.preset("standard", rounds=1)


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
            if len(futures) == 1:
                future.set_result(task())
            return future

    futures = []
    with pytest.raises(BotError, match="AlwaysPasses"):
        arena(players.AlwaysPasses(), "random", QUICK, executor=OnlyTheFirst(), records=tmp_path)
    assert {future.cancelled() for future in futures[1:]} == {True}


def test_a_worker_that_dies_is_reported_with_the_finished_deals():
    with pytest.raises(ChildProcessError, match="worker process died") as caught:
        arena(players.Crashes(), "heuristic", QUICK, workers=2)
    finished = caught.value.result
    assert finished.places == arena(players.Eager(), "heuristic", QUICK, matches=finished.matches).places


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
