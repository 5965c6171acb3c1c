"""A paragraph of methods for a table of results. Its wording is in `methods.toml`."""

import re
from collections.abc import Iterable
from typing import Any

import pandas as pd

from stylelib import __version__
from stylelib.core.dialogue import GIVEN_PERSONA
from stylelib.core.errors import StylelibError
from stylelib.core.storage import book_sources, packaged
from stylelib.policies import Policy
from stylelib.replays.protocol import NAMES, Protocol
from stylelib.replays.stage import Stage

_WORDING = packaged("replays/methods")
_CITED = re.compile(r" ?\[@(\w+)\]")


def described(
    table: pd.DataFrame,
    stage: Stage,
    *sentences: str,
    policies: Iterable[Policy] = (),
    **facts: Any,
) -> pd.DataFrame:
    """The table, with how it was made in its `attrs`: the stage, and then these sentences."""
    data, protocol = stage.data, stage.protocol
    named = [f"the {name} protocol" for name in NAMES if Protocol.named(name).on(data) == protocol]
    choices = [
        f"{key} = {to}" for key, to in vars(protocol).items() if to != getattr(Protocol, key)
    ]
    facts |= {
        "source": _WORDING["data_sets"].get(data.name, data.name),
        "sessions": len(stage),
        "turns": len(stage.rows),
        "version": __version__,
        "vectorizer": data.vectorizer,
        "features": len(data.features),
        "protocol": named[0] if named else f"the robust protocol, but with {', '.join(choices)}",
        "scaler": _WORDING["scalers"][
            "given" if data.persona == GIVEN_PERSONA else protocol.scaler
        ],
        "persona": data.persona if protocol.persona == "baseline" else f"the {protocol.persona}",
        "policies": "; ".join(policy.spec for policy in policies),
        "units": "sessions" if stage.people.max() + 1 == len(stage) else "participants",
    }
    asides = [key for key in ("two_people", "foreign") if getattr(data, key)]
    parts = ["data", *asides, "measures", *sentences]
    text = " ".join(_WORDING["sentences"][part] for part in parts).replace("\n", " ")
    table.attrs["methods"] = text.format(**{"resamples": 1000, "foreign": data.foreign, **facts})
    return table


def methods(table: pd.DataFrame) -> str:
    """A paragraph of methods with a table's settings, and then the BibTeX of what it cites.

    The table is from `scores`, `matched`, `sweep`, or a replay's `summary` or `compare`.
    """
    if "methods" not in table.attrs:
        raise StylelibError(
            "This table does not say how it was made. Give one as it came from `scores`, "
            "`matched`, `sweep`, `summary` or `compare`."
        )
    return with_bibtex(table.attrs["methods"])


def with_bibtex(text: str) -> str:
    """The text without its marks such as `[@brandt2025]`, followed by the entries for them."""
    works = (book_sources() / "book" / "references.bib").read_text(encoding="utf-8")
    entries = {at[1]: at[0] for at in re.finditer(r"(?ms)^@\w+\{(\w+),.*?^\}", works)}
    cited = [entries[key] for key in dict.fromkeys(_CITED.findall(text)) if key in entries]
    return "\n\n".join([_CITED.sub("", text), *cited])
