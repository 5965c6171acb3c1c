"""A DataFrame as an HTML table that a person can read."""

import re
from collections.abc import Mapping
from html import escape
from numbers import Integral, Real

import numpy as np
import pandas as pd

from stylelib.core.errors import require_choice
from stylelib.core.names import label, with_ends

_DASH = "–"
_P_VALUE = re.compile(r"p|p_\w+|\w+_p")
# A relative path or a web address, so that no cell can hold a `javascript:` link.
_SAFE_TARGET = re.compile(r"https?://\S+|(?!//)[\w./#-]+")
_PROSE_LENGTH = 32
_KEY_COLUMNS = ("policy", "dataset", "corpus", "metric")


def number(value: float, digits: int = 3) -> str:
    """A number to `digits` places, with a true minus sign, and a dash where there is none."""
    if pd.isna(value):
        return _DASH
    places = 0 if isinstance(value, Integral) else digits
    # Four digits may be a year.
    grouping = "," if abs(value) >= 10_000 else ""
    return f"{value:z{grouping}.{places}f}".replace("-", "−").replace("inf", "∞")


def interval(value: float, low: float, high: float, *, digits: int = 3) -> str:
    """An estimate with its interval, as in `0.83 [0.80, 0.85]`."""
    if pd.isna(low) and pd.isna(high):
        return number(value, digits)
    ends = (number(end, _with_its_sign(end, digits)) for end in (low, high))
    return f"{number(value, digits)} [{', '.join(ends)}]"


def _with_its_sign(end: float, digits: int) -> int:
    """Up to two more places for an end near zero, as a verdict may hang on its side."""
    return next((n for n in range(digits, digits + 3) if pd.isna(end) or round(end, n)), digits)


def estimate(row: Mapping[str, float], column: str, digits: int = 2) -> str:
    """A row's `column` with its interval, from `<column>_low` and `<column>_high`."""
    return interval(*(row[name] for name in with_ends(column)), digits=digits)


def _text(value: object, column: str, digits: int) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(_text(item, column, digits) for item in value)
    if isinstance(value, Integral):
        return number(int(value))
    if isinstance(value, Real):
        if _P_VALUE.fullmatch(column) and 0 <= float(value) < 10**-digits:
            return f"<\N{NO-BREAK SPACE}{10**-digits:.{digits}f}"
        return number(float(value), digits)
    if pd.isna(value) is True:
        return _DASH
    return label(value) if column in _KEY_COLUMNS else str(value)


def _heading(column: str) -> str:
    words = label(column) if len(column.partition("_")[0]) > 1 else column.replace("_", " ")
    # A symbol keeps its case: p is not P, and κ is not Κ.
    is_word = re.match(r"[a-z]{2}", words)
    return words[0].upper() + words[1:] if is_word else words


def flat(frame: pd.DataFrame) -> pd.DataFrame:
    """Labels in the index become columns; row numbers are dropped."""
    numbered = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    table = frame.reset_index(drop=numbered)
    names = [
        " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)
        for name in table.columns
    ]
    if not numbered and frame.index.names == [None]:
        names[0] = ""
    return table.set_axis(names, axis="columns")


def _cells(frame: pd.DataFrame, column: str, digits: int) -> list[str]:
    if f"{column}_low" not in frame or f"{column}_high" not in frame:
        return [escape(_text(value, column, digits)) for value in frame[column]]
    rows = zip(frame[column], frame[f"{column}_low"], frame[f"{column}_high"], strict=True)
    merged = (interval(*row, digits=digits) for row in rows)
    return [re.sub(r"\[.*", r'<span class="sl-interval">\g<0></span>', text) for text in merged]


def _linked(text: str, target: object) -> str:
    safe = isinstance(target, str) and _SAFE_TARGET.fullmatch(target)
    return f'<a href="{escape(str(target))}">{text}</a>' if safe else text


def table_html(
    frame: pd.DataFrame,
    *,
    caption_html: str = "",
    digits: int | Mapping[str, int] = 3,
    headers: Mapping[str, str] | None = None,
    link: tuple[str, str] | None = None,
) -> str:
    """The table, with every cell escaped. `page.table` describes the options."""
    frame = flat(frame)
    for name in link or ():
        require_choice("column", name, frame.columns)
    estimates = [name for name in frame if f"{name}_low" in frame and f"{name}_high" in frame]
    folded = {f"{name}_{end}" for name in estimates for end in ("low", "high")}
    head, columns = [], []
    for name in frame:
        if name in folded or (link and name == link[1] != link[0]):
            continue
        cells = _cells(frame, name, digits if isinstance(digits, int) else digits.get(name, 3))
        if pd.api.types.is_numeric_dtype(frame[name]) and frame[name].dtype != bool:
            look = 'class="sl-number"'
        else:
            kind = "prose" if any(len(cell) > _PROSE_LENGTH for cell in cells) else "label"
            # Inline, because JupyterLab has not our style sheet and aligns all cells right.
            look = f'class="sl-{kind}" style="text-align:left"'
        if link and name == link[0]:
            cells = list(map(_linked, cells, frame[link[1]]))
        title = escape((headers or {}).get(name, _heading(name)))
        head.append(f'<th scope="col" {look}>{title}</th>')
        columns.append([f"<td {look}>{cell}</td>" for cell in cells])
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))
    caption = f"<figcaption>{caption_html}</figcaption>" if caption_html else ""
    return (
        f'<figure class="sl-table">{caption}'
        '<div class="sl-scroll mathjax_ignore" tabindex="0" style="overflow-x:auto">'
        f"<table><thead><tr>{''.join(head)}</tr></thead><tbody>{body}</tbody></table>"
        "</div></figure>"
    )
