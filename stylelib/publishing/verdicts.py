"""The table of claims, laid out so that a row can be read whole on a phone."""

from html import escape
from typing import Any

import pandas as pd

from stylelib.core.errors import import_extra
from stylelib.paper.claims import shown
from stylelib.publishing.embed import STATIC

# A sign beside each colour, for those who cannot tell the colours apart.
_SIGNS = {"reproduced": "✓", "differs": "≠", "not_testable": "?"}
_HEAD = (
    '<tr><th scope="col">Claim</th><th scope="col" class="sl-value">Paper</th>'
    '<th scope="col" class="sl-value">Ours</th><th scope="col">Verdict</th></tr>'
)


def _row(row: Any) -> str:
    paper, ours, tolerance = shown(row)
    tested = row.verdict != "not_testable"
    mark = '<span class="sl-recorded">recorded</span>' if row.recorded else ""
    note = f'<tr><td colspan="4"><small>{escape(row.note)}</small></td></tr>' if row.note else ""
    return (
        f'<tr class="{"sl-noted" if note else ""}">'
        f'<td><a href="{row.chapter}.ipynb">{escape(row.claim)}</a>'
        f"<small>{escape(row.source)}</small></td>"
        f'<td class="sl-value">{paper}</td>'
        f'<td class="sl-value">{ours}<small>{tolerance if tested else ""}</small></td>'
        f'<td><b class="sl-{row.verdict}">{_SIGNS[row.verdict]} {row.verdict.replace("_", " ")}</b>'
        f"<small>{row.basis.replace('_', ' ') if tested else ''}</small>{mark}</td></tr>{note}"
    )


def claims_html(table: pd.DataFrame) -> str:
    """From `paper.claims.verdicts`: one table, with a group of rows for each topic."""
    groups = "".join(
        f'<tbody><tr><th scope="rowgroup" colspan="4">{escape(topic)}</th></tr>'
        f"{''.join(map(_row, rows.itertuples()))}</tbody>"
        for topic, rows in table.groupby("topic", sort=False)
    )
    style = (STATIC / "claims.css").read_text(encoding="utf-8")
    return (
        f'<style>{style}</style><figure class="sl-table sl-claims"><div class="sl-scroll '
        f'mathjax_ignore"><table><thead>{_HEAD}</thead>{groups}</table></div></figure>'
    )


def show_claims(table: pd.DataFrame) -> None:
    import_extra("IPython", "book").display.display({"text/html": claims_html(table)}, raw=True)
