import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from stylelib.core.dialogue import VectorizerId
from stylelib.core.errors import StylelibError
from stylelib.vectorizers import bulk, get, vectorize, workers
from stylelib.vectorizers.light import LightVectorizer

TEXTS = [f"Is it {n}? " + "I hope so. " * (n % 7) for n in range(60)]


def probe(on_batch=None, version=lambda: "1"):
    """A light vectorizer that puts its process id in an empty column. It is pickled whole."""

    class Probe(LightVectorizer):
        batch_size = 2

        @property
        def id(self):
            return VectorizerId("probe", version())

        def measure(self, texts):
            if on_batch:
                on_batch(texts)
            vectors = super().measure(texts)
            vectors[:, 1] = os.getpid()
            return vectors

    return Probe()


def processes_of(texts, vectorizer, **options):
    """Which processes did the work, once its result is seen to be a plain local run's."""
    vectors = vectorize(iter(texts), vectorizer, cache=False, **options)
    processes = set(vectors[:, 1])
    vectors[:, 1] = 0
    np.testing.assert_array_equal(vectors, get("light").measure(texts))
    return processes


def test_a_small_input_starts_no_worker():
    assert processes_of(TEXTS[:20], probe()) == {os.getpid()}


def test_a_large_input_goes_to_every_core_unless_one_job_is_asked_for(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    assert os.getpid() not in processes_of(TEXTS, probe())
    assert processes_of(TEXTS, probe(), jobs=1) == {os.getpid()}


def test_a_local_worker_that_dies_is_reported():
    with pytest.raises(StylelibError, match="fewer jobs"):
        vectorize(TEXTS, probe(lambda texts: os._exit(1)), jobs=2, cache=False)


def test_text_is_read_a_window_at_a_time(monkeypatch):
    monkeypatch.setattr(bulk, "_WINDOW", 10)
    monkeypatch.setattr(bulk, "_WINDOW_A_WORKER", 1)
    with closing(sqlite3.connect(":memory:")) as database:
        read, ahead = [], []
        rows = database.execute("VALUES " + ",".join(["(?)"] * len(TEXTS)), TEXTS)
        stream = (read.append(text) or text for (text,) in rows)
        note = probe(lambda texts: ahead.append(len(read) - TEXTS.index(texts[0])))
        assert len(vectorize(stream, note, jobs=1, cache=False)) == len(TEXTS)
    assert max(ahead) == 10


@pytest.mark.parametrize(("terminal", "shown"), [(True, True), (False, False)])
def test_long_work_shows_a_bar_on_a_terminal(monkeypatch, capsys, terminal, shown):
    monkeypatch.setitem(bulk._BAR, "delay", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    vectorize(TEXTS * 2, "light", cache=False)
    assert ("120/120" in capsys.readouterr().err) == shown


@pytest.fixture(scope="module")
def scheduler():
    """A real scheduler on loopback, with no worker yet."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=0, host="127.0.0.1", protocol="tcp://", scheduler_port=0, dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def two_workers(scheduler):
    from distributed import Client

    command = [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--nthreads", "1"]
    command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard"]
    started = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
    try:
        with Client(scheduler, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield started
    finally:
        for worker in started:
            worker.kill()
            worker.wait()


def test_a_scheduler_without_workers_is_reported(scheduler, monkeypatch):
    monkeypatch.setattr(workers, "_WORKER_SECONDS", 0.1)
    with pytest.raises(StylelibError, match="start `dask worker tcp://127"):
        vectorize(TEXTS, "light", scheduler=scheduler)


def test_a_cluster_gives_the_local_result_even_when_a_worker_is_killed(
    scheduler, two_workers, tmp_path, monkeypatch
):
    assert processes_of(TEXTS, probe(), scheduler=scheduler) == {w.pid for w in two_workers}

    here = os.getpid()
    outdated = probe(version=lambda: "2" if os.getpid() == here else "1")
    with pytest.raises(StylelibError, match=r"same stylelib .* on every worker"):
        vectorize(TEXTS, outdated, scheduler=scheduler, cache=False)

    midway, mark = TEXTS[30], tmp_path / "killed"

    def die_once(texts):
        if midway in texts and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), 9)

    assert here not in processes_of(TEXTS, probe(die_once), scheduler=scheduler)
    assert sorted(worker.poll() or 0 for worker in two_workers) == [-9, 0]

    assert here not in processes_of(TEXTS, probe(), scheduler=scheduler)
    np.testing.assert_array_equal(
        vectorize(TEXTS, "default", scheduler=scheduler, cache=False), get().transform(TEXTS)
    )

    monkeypatch.setattr(workers, "_BATCH_SECONDS", 1)
    with pytest.raises(StylelibError, match="lost its workers"):
        vectorize(TEXTS, probe(lambda texts: os._exit(1)), scheduler=scheduler, cache=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"jobs": 0}, "jobs must be"),
        ({"jobs": 2, "scheduler": "nonsense://"}, "not both"),
        ({"scheduler": "nonsense://"}, "Cannot reach a Dask scheduler"),
        ({"scheduler": ""}, "address is empty"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(StylelibError, match=message):
        vectorize(TEXTS, "light", **options)


def test_a_cluster_needs_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(StylelibError, match=r"\[dask\]"):
        vectorize(TEXTS, "light", scheduler="nonsense://")
