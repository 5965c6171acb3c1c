import io
import json
from math import inf
from pathlib import Path

import pandas as pd
import pytest

import stylelib as sl
from stylelib.publishing import kept
from tests.publishing.test_run import papermill

ROOT = Path(__file__).parents[2]
FIXTURE = ROOT / "tests" / "fixtures" / "table_v1.ipynb"


def test_a_grid_from_plain_papermill_is_unrounded(cli, tmp_path):
    runs = []
    for kappa in (0.1, 2.0):
        chapter = tmp_path / str(kappa) / "policies.ipynb"
        chapter.parent.mkdir()
        chapter.write_bytes((ROOT / "notebooks" / "policies.ipynb").read_bytes())
        assert papermill(chapter, "-p", "kappa", str(kappa)).returncode == 0
        runs.append(chapter.with_name("out.ipynb"))
    status, out, _ = cli("gather", *runs, "--table", "scores", "--format", "csv")
    grid = pd.read_csv(io.StringIO(out), float_precision="round_trip").query("policy == 'cap'")
    one = sl.prepare(sl.load("sample")).select([0])
    expected = [sl.replay(one, sl.policies.cap(k)).summary().gap[0] for k in (0.1, 2.0)]
    assert (status, list(grid.kappa), set(grid.dataset)) == (0, [0.1, 2.0], {"sample"})
    assert list(grid.gap) == pytest.approx(expected, rel=1e-14)


def test_a_stored_table_opens_with_its_label_and_awkward_cells(cli):
    status, out, _ = cli("gather", FIXTURE, "--table", "odd", "--format", "json")
    run = {"run": str(FIXTURE), "kappa_parameter": 0.25, "recorded": "Made earlier."}
    rows = [{"name": "007", "kappa": 1 / 3}, {"name": "=NA", "kappa": None}]
    assert (status, json.loads(out)) == (0, [run | row for row in rows])
    assert "'=NA" in cli("gather", FIXTURE, "--table", "odd", "--format", "csv")[1]
    assert kept.gather([FIXTURE], "unnamed_2").x[0] == float("inf")


def test_a_table_of_the_second_format_opens():
    table = kept.gather([FIXTURE.with_name("table_v2.ipynb")], "odd").drop(columns="run")
    assert table.to_dict("list") == {"kappa": [0.5] * 2, "name": ["007", "=NA"], "x": [1 / 3, inf]}


@pytest.mark.parametrize(
    ("change", "name", "message"),
    [
        (("", ""), "od", "Did you mean 'odd'"),
        (('"table"', '"other"'), "odd", "holds no tables"),
        (('"version": 1', '"version": 3'), "odd", "upgrade"),
        (('"exception": null', '"exception": true'), "odd", "failed"),
        (('"cells"', '"sells"'), "odd", "not a Jupyter notebook"),
    ],
)
def test_a_mistake_names_its_cause(cli, tmp_path, change, name, message):
    (tmp_path / "run.ipynb").write_text(FIXTURE.read_text().replace(*change))
    status, out, err = cli("gather", tmp_path / "run.ipynb", "--table", name)
    assert (status, out, message in err) == (2, "", True)
