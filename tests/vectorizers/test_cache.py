import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import stylelib as sl
from stylelib.core.dialogue import VectorizerId
from stylelib.core.errors import StylelibWarning
from stylelib.vectorizers import get, vectorize
from stylelib.vectorizers.cache import VectorCache
from stylelib.vectorizers.default import DefaultVectorizer
from stylelib.vectorizers.light import LightVectorizer
from stylelib.vectorizers.registry import computed_by

TEXTS = ["my secret plan", "is it yours?", "\ud800", "my secret plan"]
EXPECTED = get("light").transform(TEXTS)


class Spy(LightVectorizer):
    def __init__(self, version="1"):
        self.version = version
        self.seen = []

    @property
    def id(self):
        return VectorizerId("spy", self.version)

    def measure(self, texts):
        self.seen += texts
        return super().measure(texts)


def measured_in_a_run(version="1", **options):
    spy = Spy(version)
    np.testing.assert_array_equal(vectorize(TEXTS, spy, **options), EXPECTED)
    return spy.seen


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("STYLELIB_CACHE", str(tmp_path))
    return VectorCache(computed_by(Spy())).path


def test_retrained_weights_are_not_served_old_scores(tmp_path):
    shutil.copytree(Path(sl.__file__).parent, copy := tmp_path / "site" / "stylelib")
    program = "import stylelib as sl; print(sl.vectorizers.vectorize(['Where is my order?'])[0, 0])"

    def score():
        return float(subprocess.check_output([sys.executable, "-c", program], cwd=copy.parent))

    before = score()
    shutil.copy(*(copy / "vectorizers" / f"informality_{version}.npz" for version in "12"))
    assert before < 0.6 < 0.9 < score()


@pytest.mark.parametrize("version", [{}, {"id": ("default", "2")}])
@pytest.mark.parametrize("order", [1, -1])
def test_a_subclass_neither_reads_nor_poisons_our_entries(order, version):
    def measure(self, texts):
        return DefaultVectorizer.measure(self, texts) + 1

    higher = type("Higher", (DefaultVectorizer,), {"measure": measure, **version})()
    for vectorizer in ["default", higher][::order]:
        np.testing.assert_array_equal(vectorize(TEXTS, vectorizer), get(vectorizer).measure(TEXTS))
    ours, theirs = (sl.load("sample", each).vectors for each in ("default", higher))
    np.testing.assert_allclose(theirs, ours + 1, atol=1e-4)


def test_a_text_is_measured_once_for_each_version():
    assert measured_in_a_run() == TEXTS[:3]
    assert measured_in_a_run() == []
    assert measured_in_a_run(version="2") == TEXTS[:3]


def test_no_text_is_stored(path):
    measured_in_a_run()
    assert b"secret" not in path.read_bytes()


def test_the_cache_can_be_left_out(tmp_path):
    measured_in_a_run(cache=False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "damage", ["zeroblob(68)", "substr(entry, 9)", "NULL", "7", "(SELECT max(entry) FROM vectors)"]
)
def test_a_damaged_entry_alone_is_measured_again(path, damage):
    measured_in_a_run()
    with closing(sqlite3.connect(path)) as database, database:
        first = "entry = (SELECT min(entry) FROM vectors)"
        database.execute(f"UPDATE vectors SET entry = {damage} WHERE {first}")
    assert len(measured_in_a_run()) == 1
    assert measured_in_a_run() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"rubbish" * 99,
        lambda data: data[:4200],
        lambda data: data.replace(b"entry", b"other"),
    ],
)
def test_a_damaged_file_is_replaced(path, damage):
    measured_in_a_run()
    path.write_bytes(damage(path.read_bytes()))
    assert measured_in_a_run() == TEXTS[:3]
    assert measured_in_a_run() == []


def test_a_cache_that_cannot_be_written_only_warns(path):
    path.parent.write_text("a file where the folder should be")
    with pytest.warns(StylelibWarning, match="STYLELIB_CACHE") as caught:
        assert measured_in_a_run() == TEXTS[:3]
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
def test_runs_at_the_same_time_lose_nothing():
    # Each run has its own connection, and SQLite locks between those as between processes.
    shares = [
        [f"text {n}" for n in range(start, start + 3_000)] for start in range(0, 8_000, 2_000)
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda texts: vectorize(texts, Spy()), shares))
    spy = Spy()
    assert len(vectorize([f"text {n}" for n in range(9_000)], spy)) == 9_000
    assert spy.seen == []


def test_a_file_of_format_1_is_read(path):
    path.parent.mkdir()
    shutil.copy(Path(__file__).parents[1] / "fixtures" / "vector-cache-1.sqlite", path)
    assert measured_in_a_run() == []
