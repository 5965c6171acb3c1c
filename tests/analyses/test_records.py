"""The mechanism of recorded tables, and every record that the book ships."""

import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stylelib import StylelibError
from stylelib.analyses import records
from stylelib.core import provenance
from stylelib.core.errors import DataUnavailableError

SHIPPED = sorted(records.folder().glob("*.json"))
STAND_INS = [path for path in SHIPPED if records.Record.load(path).kind == "stand-in"]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """A table over data that can be taken away, with a stand-in written at its defaults."""
    monkeypatch.setattr(records, "folder", lambda: tmp_path)
    monkeypatch.setattr(records, "_subscribers", [])
    monkeypatch.setattr(records, "EXPERIMENTS", {})

    class Machine:
        has_data, pinned = True, True

        def mode(self, mode):
            monkeypatch.setenv("STYLELIB_RECORDS", mode)

    @records.recorded
    def doubled(value=1.0, shipped=False):
        if not here.has_data:
            raise DataUnavailableError("Fetch the data.", pinned=here.pinned)
        provenance.note("numbers", "abc", shipped=shipped)
        return pd.DataFrame({"name": ["007"], "twice": [2 * value], "none": [np.nan], "ok": [True]})

    here = Machine()
    here.table = doubled
    here.mode("write")
    doubled(), doubled(shipped=True)
    here.mode("")
    return here


def test_with_the_data_a_table_is_computed_and_has_no_label(machine):
    assert machine.table(4).twice[0] == 8
    assert not machine.table().attrs


def test_only_tables_over_data_that_we_do_not_ship_are_written(machine, tmp_path):
    assert [records.Record.load(path).inputs for path in tmp_path.iterdir()] == [{"numbers": "abc"}]


def test_without_the_data_the_stand_in_shows_with_its_label(machine, capsys):
    computed = machine.table()
    machine.has_data = False
    stand_in = machine.table(value=1)
    pd.testing.assert_frame_equal(stand_in, computed)
    assert stand_in.attrs["recorded"].startswith("Recorded")
    assert "not at hand" in stand_in.attrs["recorded"]
    assert stand_in.attrs["recorded"] in capsys.readouterr().err


def test_other_parameters_stop_or_are_labelled_with_the_recorded_ones(machine):
    machine.has_data = False
    with pytest.raises(StylelibError, match=r"^value = 1 in the .*value = 3\. Fetch the data"):
        machine.table(3)
    machine.mode("nearest")
    assert "recorded at value = 1" in machine.table(3).attrs["recorded"]


def test_a_strict_build_refuses_a_stand_in_for_pinned_data_alone(machine):
    machine.has_data = False
    machine.mode("strict")
    with pytest.raises(DataUnavailableError):
        machine.table()
    machine.pinned = False
    assert machine.table().attrs["recorded"]


def test_an_experiment_runs_only_when_asked(machine):
    runs = []

    @records.experiment(inputs=lambda: {"prompts": "abc"})
    def trial(model="small"):
        runs.append(model)
        return pd.DataFrame({"run": [len(runs)]})

    records.rerun_experiment("trial")
    machine.mode("strict")
    assert trial().run[0] == 1
    with pytest.raises(StylelibError, match=r'^model = "small"'):
        trial("large")
    assert not trial("large", live=True).attrs
    assert runs == ["small", "large"]


@pytest.mark.parametrize(
    "join",
    [
        lambda a, b: pd.concat([a, b]),
        lambda a, b: pd.concat({"a": a, "b": b}, axis=1),
        lambda a, b: pd.concat([a.twice, b.twice]).to_frame(),
        lambda a, b: a.merge(b, on="name"),
        lambda a, b: pd.merge(a, b, on="name", how="outer"),
        lambda a, b: a.join(b.add_prefix("other_")),
    ],
)
def test_a_label_survives_a_join_from_either_side(machine, join):
    computed = machine.table()
    machine.has_data = False
    stand_in, other = machine.table(), machine.table()
    other.attrs["recorded"] = "Another."
    label = stand_in.attrs["recorded"]
    for pair in [(computed, stand_in), (stand_in, computed), (stand_in, stand_in)]:
        assert join(*pair).head().attrs == {"recorded": label}
    assert join(stand_in, other).attrs == {"recorded": f"{label} Another."}
    assert join(computed, computed).attrs == {}


MODULE = """
import pandas as pd
from stylelib.analyses.records import recorded
from stylelib.core import errors, provenance

FACTOR = 2


@recorded
def scaled():
    if not __import__("os").environ.get("HAS_DATA"):
        raise errors.DataUnavailableError("Fetch the data.")
    provenance.note("numbers", "abc", shipped=False)
    return pd.DataFrame({"x": [FACTOR]})
"""


def test_a_function_edited_where_it_stands_does_not_get_the_record(machine, tmp_path, monkeypatch):
    def scaled(text):
        (tmp_path / "mine.py").write_text(text)
        sys.modules.pop("mine", None)
        return import_module("mine").scaled()

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("HAS_DATA", "1")
    machine.mode("write")
    scaled(MODULE)
    monkeypatch.delenv("HAS_DATA")
    machine.mode("nearest")
    assert scaled(f"{MODULE}\nUNUSED = 1\n").x[0] == 2
    with pytest.raises(StylelibError, match="scaled has been edited"):
        scaled(MODULE.replace("FACTOR = 2", "FACTOR = 30"))


@pytest.mark.parametrize(("version", "has_code"), [(1, False), (2, True)])
def test_each_version_of_a_record_opens(version, has_code):
    record = records.Record.load(Path(__file__).parents[1] / f"fixtures/record_v{version}.json")
    assert (record.kind, record.table.sessions[0], bool(record.code)) == ("stand-in", 162, has_code)


def function_of(record):
    module, _, name = record.function.rpartition(".")
    return getattr(import_module(module), name)


@pytest.mark.data
@pytest.mark.filterwarnings("ignore::stylelib.errors.StylelibWarning")
@pytest.mark.parametrize("path", STAND_INS, ids=lambda path: path.stem)
def test_a_shipped_stand_in_equals_a_fresh_computation(path):
    record = records.Record.load(path)
    with provenance.tracking() as ledger:
        fresh = function_of(record)(**record.parameters)
    assert "not at hand" not in fresh.attrs.get("recorded", "")
    assert record.code == records.code_hash(function_of(record))
    assert record.inputs == {name: read.sha256 for name, read in ledger.items()}
    pd.testing.assert_frame_equal(
        record.table, fresh.reset_index(drop=True), check_dtype=False, rtol=1e-4, atol=1e-5
    )


@pytest.mark.parametrize("path", sorted(set(SHIPPED) - set(STAND_INS)), ids=lambda path: path.stem)
def test_a_shipped_experiment_was_run_on_todays_inputs(path):
    record = records.Record.load(path)
    assert record.inputs == records.EXPERIMENTS[function_of(record).__name__][1]()
    assert record.code in (None, records.code_hash(function_of(record)))
    assert function_of(record)().attrs["recorded"]
