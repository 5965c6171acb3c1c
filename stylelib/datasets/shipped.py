"""The style vectors that come with the package: numbers and labels, and never text.

A file is a NumPy archive for one part of a data set under one vectorizer. To write them all again
from the text, in a clone: `python -m stylelib.datasets.shipped`.
"""

import io
import json
import sys
import zipfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from stylelib.core import provenance
from stylelib.core.dialogue import Conversation, Dialogues, VectorizerId
from stylelib.core.errors import DataUnavailableError, StylelibError
from stylelib.core.storage import opened, stamp, write_atomic
from stylelib.datasets import corpora
from stylelib.datasets.building import build
from stylelib.datasets.registry import combine, file_hash

FOLDER = Path(__file__).with_name("vectors")
VECTORIZERS = ("default", "light")
# A file for each licence: those that forbid commercial use can be left out of a product.
PARTS = {
    "daily_dialog": ["noncommercial/daily_dialog"],
    "empathetic_dialogues": ["noncommercial/empathetic_dialogues"],
    "persona_chat": ["open/persona_chat"],
    "blended_skill_talk": ["open/blended_skill_talk"],
    "duo": ["noncommercial/duo_ed", "open/duo_wow"],
    "sample": ["open/sample"],
}
# Features are stored as whole multiples of 1 / SCALE, which compress far better than floats.
SCALE = 100_000
_LABELS = ("participant", "part", "model", "prompt", "origin")
_KIND, _VERSION = "vectors", 1
_REWRITE = "Install stylelib again, or in a clone run `python -m stylelib.datasets.shipped`."


def labels(conversation: Conversation) -> dict[str, object]:
    """A session's columns without its ratings, which are its makers' data and not ours to ship."""
    return {name: value for name, value in conversation.columns.items() if name in _LABELS}


def paths(name: str, vectorizer: str) -> list[Path]:
    return [FOLDER / f"{part}.{vectorizer}.npz" for part in PARTS[name]]


@cache
def fingerprint(name: str, vectorizer: str) -> str:
    for path in paths(name, vectorizer):
        if not path.is_file():
            raise DataUnavailableError(
                f"The vectors of `{name}` are missing from this installation ({path}). {_REWRITE}"
            )
    return combine((path.name, file_hash(path)) for path in paths(name, vectorizer))


def note(name: str, vectorizer: str) -> None:
    provenance.note(f"{name}/{vectorizer}", fingerprint(name, vectorizer), shipped=True)


def pack(dialogues: Dialogues) -> bytes:
    steps = np.rint(dialogues.vectors.T * SCALE)
    if not (np.abs(steps) < 2**31).all():
        raise StylelibError(f"A feature of {dialogues.name} is too large to store.")
    body = {"vectorizer": dialogues.vectorizer, "sessions": dialogues.sessions.to_dict("list")}
    archive = io.BytesIO()
    np.savez_compressed(
        archive,
        header=np.frombuffer(json.dumps(stamp(_KIND, _VERSION, body)).encode(), dtype=np.uint8),
        turns=np.diff(dialogues.offsets).astype("<i4"),
        is_user=dialogues.is_user,
        words=dialogues.words.astype("<i4"),
        repeat=dialogues.repeat,
        features=np.ascontiguousarray(steps, dtype="<i4"),
    )
    return archive.getvalue()


def unpack(name: str, files: Sequence[Path], vectorizer: VectorizerId) -> Dialogues:
    """The sessions of several files, end to end. The baseline is the bot's turns."""
    parts, sessions = [], []
    for path in files:
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                parts.append(dict(archive))
            document = json.loads(parts[-1].pop("header").tobytes())
        except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise StylelibError(f"{path} is damaged: {error}. {_REWRITE}") from error
        with opened(_KIND, _VERSION, document) as header:
            if (found := VectorizerId(*header["vectorizer"])) != vectorizer:
                raise StylelibError(
                    f"{path} was written by version {found.version} of `{found.name}`, and this is "
                    f"version {vectorizer.version} of `{vectorizer.name}`. {_REWRITE}"
                )
            sessions.append(pd.DataFrame(header["sessions"]))
    joined = {key: np.concatenate([part[key] for part in parts], axis=-1) for key in parts[0]}
    vectors = np.ascontiguousarray(joined["features"].T) / SCALE
    return Dialogues(
        name=name,
        vectorizer=vectorizer,
        offsets=np.append(0, np.cumsum(joined["turns"], dtype=np.int64)),
        is_user=joined["is_user"],
        vectors=vectors,
        words=joined["words"].astype(np.int64),
        repeat=joined["repeat"],
        sessions=pd.concat(sessions, ignore_index=True),
        baseline=vectors[~joined["is_user"]],
    )


def write(vectorizers: Iterable[str]) -> None:
    for name in PARTS:
        by_part: dict[object, list[Conversation]] = {}
        for chat in corpora.read(name):
            by_part.setdefault(chat.columns.get("part"), []).append(chat)
        for vectorizer in vectorizers:
            for path, chats in zip(paths(name, vectorizer), by_part.values(), strict=True):
                dialogues = build(name, chats, vectorizer, columns=labels, cache=False)
                write_atomic(path, pack(dialogues))
                print(f"{path.relative_to(FOLDER)}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    write(sys.argv[1:] or VECTORIZERS)
