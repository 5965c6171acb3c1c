"""Recorded tables, so that building the book needs neither downloads nor models.

A *stand-in* (`@recorded`) is shown only when third-party data cannot be had. An *experiment*
(`@experiment`) is a run of a model, shown unless a live run is asked for. Both are written by
`stylelib record`, and both carry a label. A record serves only the code that wrote it.

`STYLELIB_RECORDS` holds any of these modes, with commas between:

- `strict`: no stand-in for data that anyone can download bit for bit.
- `nearest`: with no record at these parameters, show the nearest, and say what differs.
- `write`: write a stand-in for each table that read data which we do not ship.
"""

import functools
import hashlib
import inspect
import json
import os
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec

import pandas as pd

from stylelib.analyses.source import listing
from stylelib.core import labels, provenance, storage
from stylelib.core.errors import DataUnavailableError, StylelibError, require_choice
from stylelib.datasets.locating import pinned_only

FORMAT_VERSION = 2
P = ParamSpec("P")
Hashes = Mapping[str, str]
Table = Callable[..., pd.DataFrame]
_HEAD = ("kind", "function", "code", "parameters", "inputs")


class Served(NamedTuple):
    """A record was used. `name` is its file's stem; `kind` is stand-in, experiment or written."""

    name: str
    kind: str
    label: str


@dataclass(frozen=True)
class Record:
    kind: str
    function: str
    parameters: Mapping[str, Any]
    inputs: Hashes
    table: pd.DataFrame
    code: str | None = None  # A hash of the function's listing. Version 1 had none.

    @property
    def name(self) -> str:
        return _name(self.function, self.parameters)

    def save(self) -> None:
        head = {key: getattr(self, key) for key in _HEAD}
        head = storage.stamp("record", FORMAT_VERSION, {**head, "columns": list(self.table)})
        cells = self.table.astype(object).where(self.table.notna(), None).to_numpy().tolist()
        # A row a line, rounded, so that a new run shows in a diff only where it differs.
        rows = ",\n".join(json.dumps([_rounded(c) for c in row], allow_nan=False) for row in cells)
        text = f'{json.dumps(head)[:-1]},\n"rows": [\n{rows}\n]}}\n'
        storage.write_atomic(folder() / f"{self.name}.json", text)

    @classmethod
    def load(cls, path: Path) -> "Record":
        with storage.opened("record", FORMAT_VERSION, storage.read_json(path)) as saved:
            table = pd.DataFrame(saved["rows"], columns=saved["columns"])
            empty = [name for name in table if table[name].isna().all()]
            table = table.astype(dict.fromkeys(empty, float))
            head = {key: saved[key] for key in _HEAD if key != "code"}
            return cls(table=table, code=saved.get("code"), **head)


# By name, each experiment and what gives the hashes of its inputs.
EXPERIMENTS: dict[str, tuple[Table, Callable[[], Hashes]]] = {}
_subscribers: list[Callable[[Served], None]] = []
labels.keep_through_joins()


def folder() -> Path:
    return storage.book_sources() / "book" / "records"


def subscribe(callback: Callable[[Served], None]) -> None:
    """Be told of each record that is used. With no subscriber, the label goes to standard error."""
    _subscribers.append(callback)


def recorded(function: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """Compute a small table, or show its stand-in if the data that it needs cannot be had."""

    @functools.wraps(function)
    def table(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        parameters = _parameters(function, args, kwargs)
        has_record = (folder() / f"{_name(_dotted(function), parameters)}.json").is_file()
        try:
            with provenance.tracking() as ledger, pinned_only(has_record or "nearest" in _modes()):
                result = function(*args, **kwargs)
        except DataUnavailableError as error:
            if "write" in _modes() or (error.pinned and "strict" in _modes()):
                raise
            return _serve(function, parameters, why_not=str(error))
        if "write" in _modes() and not all(read.shipped for read in ledger.values()):
            inputs = {name: read.sha256 for name, read in sorted(ledger.items())}
            _write("stand-in", function, parameters, inputs, result)
        return result

    return table


def experiment(*, inputs: Callable[[], Hashes]) -> Callable[[Table], Table]:
    """Show a model's recorded run, or run it when called with `live=True`.

    `inputs` gives the hashes of all else that the run depends on, so that a stale record is caught.
    """

    def decorate(function: Table) -> Table:
        EXPERIMENTS[function.__name__] = function, inputs

        @functools.wraps(function)
        def table(*args: Any, live: bool = False, **kwargs: Any) -> pd.DataFrame:
            if live:
                return function(*args, **kwargs)
            why_not = "It needs a model: name one in the chapter's parameters to run it live."
            return _serve(function, _parameters(function, args, kwargs), why_not)

        return table

    return decorate


def rerun_experiment(name: str) -> None:
    """Run an experiment at its defaults, and record it in place of its earlier runs."""
    require_choice("experiment", name, EXPERIMENTS)
    run, inputs = EXPERIMENTS[name]
    record = _write("experiment", run, _parameters(run, (), {}), dict(inputs()), run())
    for path in _paths(run):
        if path.stem != record.name:
            path.unlink()


def _write(
    kind: str, function: Table, parameters: Mapping[str, Any], inputs: Hashes, table: pd.DataFrame
) -> Record:
    record = Record(kind, _dotted(function), parameters, inputs, table, code_hash(function))
    record.save()
    _announce(Served(record.name, "written", f"Wrote the record {record.name}."))
    return record


def _dotted(function: Table) -> str:
    return f"{function.__module__}.{function.__name__}"


def _name(function: str, parameters: Mapping[str, Any]) -> str:
    key = json.dumps(parameters, sort_keys=True).encode()
    return f"{'.'.join(function.split('.')[-2:])}-{hashlib.sha256(key).hexdigest()[:8]}"


def code_hash(function: Table) -> str:
    return hashlib.sha256(listing([function]).code.encode()).hexdigest()[:16]


def _serve(function: Table, parameters: Mapping[str, Any], why_not: str) -> pd.DataFrame:
    def differences(record: Record) -> dict[str, Any]:
        return {k: v for k, v in record.parameters.items() if parameters.get(k) != v}

    if not (paths := _paths(function)):
        raise StylelibError(why_not)
    record = min(map(Record.load, paths), key=lambda one: len(differences(one)))
    if record.code not in (None, code_hash(function)):
        raise StylelibError(f"{function.__name__} has been edited, so it has no record. {why_not}")
    other = differences(record)
    if other and "nearest" not in _modes():
        asked = _spelled({name: parameters.get(name) for name in other})
        advice = f"{_spelled(other)} in the parameters would show the recorded table."
        # Chapters use the seed on the study whatever their data set, so another would not help.
        if parameters.get("dataset") == "study" and "seed" not in other:
            advice = f'dataset = "duo" in the parameters would run with no download; or {advice}'
        raise StylelibError(f"{advice} It cannot be computed at {asked}. {why_not}")
    if record.kind == "experiment":
        label = "Recorded run of a model, not repeated here."
    else:
        label = "Recorded result: the data behind it was not at hand for this run."
    if other:
        label += f" It was recorded at {_spelled(other)}, not at this page's values."
    for name, sha256 in record.inputs.items():
        provenance.note(f"{name} (as recorded)", sha256, shipped=True)
    record.table.attrs[labels.KEY] = label
    _announce(Served(record.name, record.kind, label))
    return record.table


def _announce(served: Served) -> None:
    for callback in _subscribers:
        callback(served)
    if not _subscribers:
        print(f"{served.name}: {served.label}", file=sys.stderr)


def _modes() -> list[str]:
    return os.environ.get("STYLELIB_RECORDS", "").split(",")


def _paths(function: Table) -> list[Path]:
    module = function.__module__.rpartition(".")[2]
    return sorted(folder().glob(f"{module}.{function.__name__}-*.json"))


def _parameters(function: Table, args: Any, kwargs: Any) -> dict[str, Any]:
    """The arguments as JSON would give them back, with 1.0 the same as 1."""
    given = inspect.signature(function).bind(*args, **kwargs)
    given.apply_defaults()
    text = json.dumps(given.arguments, default=lambda v: (float if isinstance(v, Real) else str)(v))
    return dict(json.loads(text, parse_float=_whole_if_possible))


def _whole_if_possible(text: str) -> float:
    return int(float(text)) if float(text).is_integer() else float(text)


def _rounded(cell: object) -> object:
    return float(f"{cell:.7g}") if isinstance(cell, float) else cell


def _spelled(parameters: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {json.dumps(value)}" for name, value in parameters.items())
