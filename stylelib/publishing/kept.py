"""The tables that an executed notebook keeps, unrounded and named, and stacking them over runs."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from stylelib.core import storage
from stylelib.core.errors import StylelibError, require_choice
from stylelib.publishing import outputs
from stylelib.publishing.chapters import Chapter
from stylelib.publishing.tables import flat

FORMAT_VERSION = 2


def to_dict(frame: pd.DataFrame, name: str, parameters: Mapping[str, object]) -> dict[str, Any]:
    table = flat(frame)
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    # As text, since a notebook's JSON can hold no infinity, and would give each cell a line.
    rows = json.dumps(cells, default=lambda cell: getattr(cell, "tolist", cell.__str__)())
    head = {"name": name, "parameters": list(parameters.items())}
    return storage.stamp("table", FORMAT_VERSION, {**head, "columns": list(table), "rows": rows})


def from_rows(rows: list[list[Any]], columns: list[str]) -> pd.DataFrame:
    """A table that was stored as JSON, where a column of nothing but null was one of NaN."""
    table = pd.DataFrame(rows, columns=columns)
    return table.astype({name: float for name in table if table[name].isna().all(axis=None)})


def tables(notebook: outputs.Notebook) -> dict[str, pd.DataFrame]:
    """An executed notebook's tables by name, each with the run's `parameters` in its `attrs`."""
    found = {}
    for number, document in enumerate(outputs.tables(notebook), 1):
        with storage.opened("table", FORMAT_VERSION, document) as saved:
            table = from_rows(json.loads(saved["rows"]), saved["columns"])
            if label := saved.get("label"):  # Version 1 marks a table that was not computed.
                table["recorded_label" if "recorded" in table else "recorded"] = label
            table.attrs["parameters"] = dict(saved["parameters"])
            found[saved["name"] or f"unnamed_{number}"] = table
    return found


def gather(runs: Iterable[Path], name: str) -> pd.DataFrame:
    """The table of that name from each notebook, after the `run` and its parameters."""
    return pd.concat([_read(path, name) for path in runs], ignore_index=True)


def _read(path: Path, name: str) -> pd.DataFrame:
    notebook = Chapter.read(path).notebook
    if notebook.metadata.get("papermill", {}).get("exception"):
        raise StylelibError(f"The run in {path} failed. Run it again, or leave it out.")
    if not (found := tables(notebook)):
        raise StylelibError(f"{path} holds no tables. Execute it first, as with `stylelib run`.")
    require_choice(f"table in {path},", name, found)
    table = found[name]
    for key, value in reversed([("run", str(path)), *table.attrs.pop("parameters").items()]):
        table.insert(0, f"{key}_parameter" if key in table else key, value)
    return table
