"""A table of claims as HTML, laid out so that a row can be read whole on a phone."""

import re
from html import escape
from typing import Any

import pandas as pd

from stylelib.publishing.claims import as_shown
from stylelib.publishing.embed import static

# A sign beside each colour, for those who cannot tell the colours apart.
_SIGNS = {"reproduced": "✓", "in part": "≈", "differs": "≠", "not_testable": "?"}


def _claim(row: Any, under: str) -> str:
    text = escape(row.claim)
    if hasattr(row, "chapter"):
        text = f'<a href="{escape(row.chapter)}.ipynb">{text}</a>'
    return f"<td>{text}<small>{escape(under)}</small></td>"


def _verdict(verdict: str) -> str:
    return f'<b class="sl-{verdict.replace(" ", "_")}">{_SIGNS[verdict]} {_spaced(verdict)}</b>'


def _spaced(key: str) -> str:
    return key.replace("_", " ")


def _check(row: Any) -> str:
    paper, ours, tolerance = as_shown(row)
    tested = row.verdict != "not_testable"
    note = f'<tr><td colspan="4"><small>{escape(row.note)}</small></td></tr>' if row.note else ""
    return (
        f'<tr class="{"sl-noted" if note else ""}">{_claim(row, row.source)}'
        f'<td class="sl-value">{paper}</td>'
        f'<td class="sl-value">{ours}<small>{tolerance * tested}</small></td>'
        f"<td>{_verdict(row.verdict)}<small>{_spaced(row.basis) * tested}</small></td></tr>{note}"
    )


def claims_html(table: pd.DataFrame) -> str:
    """Checks with a group of rows for each topic; or main claims, each with its `caveat`."""
    if "caveat" in table:
        head = '<th scope="col">The paper says</th>'
        body = "".join(
            f"<tr>{_claim(row, row.caveat)}<td>{_verdict(row.verdict)}</td></tr>"
            for row in table.itertuples()
        )
    else:
        head = '<th scope="col">Claim</th>'
        head += "".join(f'<th scope="col" class="sl-value">{who}</th>' for who in ("Paper", "Ours"))
        body = "".join(
            f'<tbody><tr><th scope="rowgroup" colspan="4">{escape(topic)}</th></tr>'
            f"{''.join(map(_check, rows.itertuples()))}</tbody>"
            for topic, rows in table.groupby("topic", sort=False)
        )
    html = f'<thead><tr>{head}<th scope="col">Verdict</th></tr></thead>{body}'
    html = re.sub(r"<(?=t[dh]\b|small)", " <", html)  # Words apart, for the site's search
    return (
        f'<style>{static("claims.css")}</style><figure class="sl-table sl-claims">'
        f'<div class="sl-scroll mathjax_ignore"><table>{html}</table></div></figure>'
    )
