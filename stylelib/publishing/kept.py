"""The tables that an executed notebook keeps, unrounded and named, and stacking them over runs."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from stylelib.core import labels, storage
from stylelib.core.errors import StylelibError, require_choice
from stylelib.publishing import outputs
from stylelib.publishing.chapters import Chapter
from stylelib.publishing.tables import flat

FORMAT_VERSION = 1


def to_dict(frame: pd.DataFrame, name: str, parameters: Mapping[str, object]) -> dict[str, Any]:
    table = flat(frame)
    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    # As text, since a notebook's JSON can hold no infinity, and would give each cell a line.
    rows = json.dumps(cells, default=lambda cell: getattr(cell, "tolist", cell.__str__)())
    head = {"name": name, "parameters": list(parameters.items()), "label": labels.label_of(frame)}
    return storage.stamp("table", FORMAT_VERSION, {**head, "columns": list(table), "rows": rows})


def gather(runs: Iterable[Path], name: str) -> pd.DataFrame:
    """The table of that name from each notebook, after the `run` and its parameters."""
    return pd.concat([_read(path, name) for path in runs], ignore_index=True)


def _read(path: Path, name: str) -> pd.DataFrame:
    notebook, found = Chapter.read(path).notebook, {}
    if notebook.metadata.get("papermill", {}).get("exception"):
        raise StylelibError(f"The run in {path} failed. Run it again, or leave it out.")
    for number, document in enumerate(outputs.tables(notebook), 1):
        with storage.opened("table", FORMAT_VERSION, document) as saved:
            table = pd.DataFrame(json.loads(saved["rows"]), columns=saved["columns"])
            for key, value in reversed([("run", str(path)), *saved["parameters"]]):
                table.insert(0, f"{key}_parameter" if key in table else key, value)
            if saved["label"]:
                table["recorded_label" if labels.KEY in table else labels.KEY] = saved["label"]
            found[saved["name"] or f"unnamed_{number}"] = table
    if not found:
        raise StylelibError(f"{path} holds no tables. Execute it first, as with `stylelib run`.")
    require_choice(f"table in {path},", name, found)
    return found[name]
