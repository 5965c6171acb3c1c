import json
import subprocess
import sys

import pandas as pd
import pytest

import stylelib as sl
from stylelib import charts
from stylelib.charts.theme import COLOURS, colour_scale


def test_policies_at_one_point_share_a_label():
    table = pd.DataFrame(
        {"policy": ["cap", "ema", "hybrid"], "stability": [0.9, 0.5, 0.9], "synchrony": [0, 1, 0]}
    )
    words = charts.frontier(table).to_dict()["layer"][-1]["data"]["values"]
    assert [(row["text"], row["x"]) for row in words] == [("Cap\nHybrid", 0.9), ("EMA", 0.5)]


def test_a_new_policy_gets_a_colour_that_is_free():
    colours = colour_scale(["mine", "cap"]).range
    assert colours[1] == COLOURS["cap"] != colours[0]


def test_a_chart_draws_in_any_notebook_with_no_network():
    code = (
        "import json, stylelib as sl;"
        "chart = sl.charts.frontier(sl.replay(sl.load('sample')).summary());"
        "print(json.dumps((chart | chart)._repr_mimebundle_()))"
    )
    bundle = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert set(bundle) == {"application/vnd.vegalite.v5+json", "image/svg+xml"}
    assert "Uncapped" in bundle["image/svg+xml"]


def test_a_saved_chart_takes_any_column_name(tmp_path):
    table = pd.DataFrame({"policy": ["ema", "cap"], "a.b: [c]": [1.25, 2.5]})
    chart = sl.charts.intervals(table, "a.b: [c]")
    chart.save(tmp_path / "chart.svg")
    chart.save(tmp_path / "chart.pdf")
    picture = (tmp_path / "chart.svg").read_text("utf-8")
    assert "a.b: [c]: 1.25" in picture
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(sl.StylelibError, match="Unknown column 'gap'"):
        sl.charts.intervals(table, "gap")
