"""Writes the README's chart from the study: `python book/readme_chart.py`."""

import warnings
from pathlib import Path

import vl_convert

import stylelib as sl
from stylelib.core.storage import write_atomic
from stylelib.replays.protocol import OriginWarning

warnings.simplefilter("ignore", OriginWarning)
study = sl.prepare(sl.load("study"), "published")
means = sl.replay(study, ["static", "uncapped", "ema", "hybrid"]).summary()
chart = sl.charts.frontier(means, observed=sl.observe(study).summary()).properties(
    height=230,
    title={
        "text": "What four policies ask for, and what the real bot wrote",
        "subtitle": "The paper's study and protocol, with 95% intervals. A recorded result.",
    },
)
write_atomic(
    Path(__file__).parent / "results" / "frontier.svg", vl_convert.vegalite_to_svg(chart.to_json())
)
