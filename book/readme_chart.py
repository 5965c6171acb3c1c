"""Writes the README's chart from the study: `python book/readme_chart.py`."""

import warnings

import vl_convert

from stylelib import charts
from stylelib.analyses import frontier, records
from stylelib.core import storage
from stylelib.replays.protocol import OriginWarning

warnings.simplefilter("ignore", OriginWarning)
means = frontier.policy_means()
chart = charts.frontier(
    means[means.policy.isin(["static", "uncapped", "ema", "hybrid"])], observed=frontier.real_bot()
).properties(
    height=230,
    title={
        "text": "What four policies ask for, and what the real bot wrote",
        "subtitle": "The paper's study and protocol, with 95% intervals. A recorded result.",
    },
)
storage.write_atomic(records.folder() / "frontier.svg", vl_convert.vegalite_to_svg(chart.to_json()))
