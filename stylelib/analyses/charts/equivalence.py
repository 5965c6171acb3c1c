"""Differences against the band within which they count as none."""

import pandas as pd

from stylelib.charts.series import intervals
from stylelib.charts.theme import GREY, Chart, alt, span


def within_bound(tests: pd.DataFrame, bound: float, *, heading: str = "") -> Chart:
    """Each `metric`'s `difference` by `model`, with its interval, over a band of ±`bound`."""
    axis = "Simulated minus live (cosine)"
    chart = intervals(tests, "difference", by="metric", group="model", axis=axis, heading=heading)
    ends = span([tests, pd.DataFrame({"difference": [-bound, bound]})], "difference")
    band = (
        alt.Chart({"name": "bound", "values": [{"from": -bound, "to": bound}]})
        .mark_rect(color=GREY, opacity=0.2, aria=False)
        .encode(x=alt.X("from:Q", title=axis), x2="to:Q")
    )
    # The dots' layer sets the axis, which must now hold the band too.
    wider = alt.X("difference:Q", title=axis, scale=alt.Scale(domain=ends, nice=False))
    *whiskers, dots = chart.layer
    chart.layer = [band, *whiskers, dots.encode(x=wider)]
    return chart
