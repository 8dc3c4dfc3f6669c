import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest
from housewright.base.errors import HarnessError, HousewrightError
from housewright.evaluation.batch.pool import Halted, LocalPool
from toy_service import ToyService


@pytest.fixture
def pool():
    with closing(LocalPool(ToyService, 2)) as pool:
        yield pool


def test_many_callers_share_as_many_warm_processes_as_the_pool_has(pool):
    assert pool.call("pid_after", 0) == pool.call("pid_after", 0)
    with ThreadPoolExecutor(8) as threads:
        pids = set(threads.map(lambda _: pool.call("pid_after", 0.05), range(8)))
    assert len(pids) == 2 and os.getpid() not in pids
    pool.close()
    assert not any(map(psutil.pid_exists, pids))


def test_a_process_has_no_keys_and_its_errors_keep_their_kind(pool, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    assert pool.call("variable", "OPENAI_API_KEY") is None
    with pytest.raises(HousewrightError, match=r"^No\.$"):
        pool.call("refuse")
    with pytest.raises(HarnessError, match="AttributeError") as raised:
        pool.call("no_such_method")
    assert str(raised.value).count("Please report this") == 1


def test_a_lost_process_is_replaced_but_not_for_ever(pool, tmp_path):
    assert pool.call("die_unless", str(tmp_path / "marker")) == "alive"
    with pytest.raises(HarnessError, match="status 9"):
        pool.call("die_unless", str(tmp_path / "never" / "marker"))


def test_closing_halts_calls_that_run_and_calls_that_wait(pool):
    with ThreadPoolExecutor(4) as threads:
        calls = [threads.submit(pool.call, "pid_after", 600) for _ in range(4)]
        time.sleep(0.3)
        pool.close()
    assert [type(call.exception()) for call in calls] == [Halted] * 4


def test_no_thread_waits_on_standard_input(pool):
    """On Windows, that would stall another thread's first import of NumPy."""
    assert pool.call("has_no_standard_input")


def test_a_process_that_never_loads_is_given_up(monkeypatch):
    monkeypatch.setattr("housewright.evaluation.batch.pool.START_TIME", 1)
    pool = LocalPool(partial(time.sleep, 600), 1)
    with closing(pool), pytest.raises(HousewrightError, match="did not load within 1 s"):
        pool.check()
