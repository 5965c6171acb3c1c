"""What all charts share: a size, a colour for each policy, and titles for the metrics."""

import re
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from stylelib.core.digits import written
from stylelib.core.errors import import_extra, require_choice
from stylelib.core.names import HELPER
from stylelib.core.names import label as label
from stylelib.core.names import with_ends as with_ends
from stylelib.core.storage import packaged

# Altair's own annotations describe every Vega-Lite option; charts are simpler to build untyped.
alt: Any = import_extra("altair", "book")
Chart = Any

VEGA_LITE = "application/vnd.vegalite.v5+json"
WIDTH, HEIGHT = 560, 340
# The page's text colour, so that it suits a light page and a dark one.
INK = "currentColor"
GREY = "#8a8a8a"
# For keys with no colour of their own. Like those, they are safe for colour-blind readers.
_SPARE = ("#2b87c8", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8f6be0", "#999933")
COLOURS: dict[str, str] = packaged("core/names")["colours"]
_UNITS = packaged("core/names")["units"]


def title(column: str) -> str:
    """An axis title, with the unit if the column is one of our metrics."""
    return f"{label(column)} ({_UNITS[column]})" if column in _UNITS else label(column)


def axis(channel: Any, column: str, text: str, ends: tuple[float, float], **ticks: Any) -> Any:
    """A numeric axis with exactly these ends, and few enough ticks for a phone."""
    scale = alt.Scale(domain=ends, nice=False, zero=False)
    guide = alt.Axis(tickCount=6, labelFlush=False, **ticks)
    return channel(field(column), title=text, scale=scale, axis=guide)


def colour_scale(keys: Iterable[object]) -> Any:
    """A scale over the keys' labels. A policy has its own colour; others take a free one."""
    distinct = list(dict.fromkeys(map(str, keys)))
    taken = {COLOURS[key] for key in distinct if key in COLOURS}
    free = cycle([colour for colour in _SPARE if colour not in taken] or _SPARE)
    colours = [COLOURS.get(key) or next(free) for key in distinct]
    return alt.Scale(domain=[label(key) for key in distinct], range=colours)


def plotted(
    table: pd.DataFrame, told: Iterable[str], *, also: Iterable[str] = (), **helpers: Any
) -> Chart:
    """A chart of part of a table. Its tooltip words the columns `told` as a table would.

    A reader downloads those, with their intervals, and the columns `also`, but not the `helpers`.
    """
    told = [name for name in dict.fromkeys(told) if name in table]
    kept = [name for name in dict.fromkeys([*with_ends(*told), *also]) if name in table]
    helpers |= {f"tip{place}": written(table, name) for place, name in enumerate(told)}
    rows = table[kept].assign(**{HELPER + name: values for name, values in helpers.items()})
    tips = [alt.Tooltip(f"{HELPER}tip{at}:N", title=label(name)) for at, name in enumerate(told)]
    return alt.Chart(rows).encode(tooltip=tips)


def span(tables: Sequence[pd.DataFrame], column: str, margin: float = 0.06) -> tuple[float, float]:
    """An axis's ends, a little beyond the column's values and intervals."""
    require_choice("column", column, map(str, tables[0]))
    parts = [t[name].to_numpy(float) for t in tables for name in with_ends(column) if name in t]
    values = np.concatenate(parts)
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    room = margin * (high - low or 1.0)
    return float(low - room), float(high + room)


def field(column: str, kind: str = "Q") -> str:
    """A column in Altair's shorthand, in which dots, colons, quotes and brackets have meanings."""
    return re.sub(r"[.:'\"\[\]]", r"\\\g<0>", column) + f":{kind}"


def draw_offline() -> None:
    """Lift Altair's limit on rows, and replace its renderer, which fetches scripts.

    A user's own choice of either stays.
    """

    def bundle(spec: dict[str, Any], **_: Any) -> dict[str, Any]:
        # The picture is for viewers that cannot draw Vega-Lite themselves.
        picture = import_extra("vl_convert", "book").vegalite_to_svg(spec)
        return {VEGA_LITE: spec, "image/svg+xml": picture}

    if alt.data_transformers.active == "default" and not alt.data_transformers.options:
        alt.data_transformers.disable_max_rows()
    if alt.renderers.active == "default":
        alt.renderers.register("stylelib", bundle)
        alt.renderers.enable("stylelib")


def finish(chart: Chart, *, heading: str = "", height: int = HEIGHT) -> Chart:
    """A chart at the book's size, which draws in a notebook with no network."""
    draw_offline()
    return chart.properties(width=WIDTH, height=height, **({"title": heading} if heading else {}))
