"""The paper's study: its logged vectors and scores, and its runs with two language models."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from stylelib.core.dialogue import FEATURES, STUDY_VECTORIZER, Dialogues
from stylelib.datasets.building import frozen, repeats
from stylelib.datasets.locating import locate

_MODEL_FILES = {
    "GPT-4.1 nano": "gpt4.1_nano_subset.jsonl",
    "Claude Sonnet 4": "claude_sonnet4_subset.jsonl",
}
_VECTOR_COLUMNS = ["user_style_vector", "bot_style_vector"]


def _running_numbers(keys: Iterable[str], prefix: str) -> dict[str, str]:
    return {key: f"{prefix}{number:03}" for number, key in enumerate(dict.fromkeys(keys), 1)}


@cache
def _read(folder: Path) -> tuple[pd.DataFrame, dict[str, str]]:
    """The turns, with running numbers for keys, and the number that each participant got."""
    table = pd.read_csv(
        folder / "turn_level_metrics.csv",
        dtype={"participant_id": str, "session_id": str},
    ).rename(
        columns={"participant_id": "participant", "session_id": "session", "turn_number": "turn"}
    )
    participants = _running_numbers(table["participant"], "p")
    table["participant"] = table["participant"].map(participants)
    table["session"] = table["session"].map(_running_numbers(table["session"], "s"))
    return table.sort_values(["session", "turn"], ignore_index=True), participants


def study_turns() -> pd.DataFrame:
    """The scores that the study logged: a row for each user turn of `load("study")`, in order.

    The columns are `participant`, `session`, `turn`, `condition`, `synchrony_lsm`,
    `synchrony_embedding`, `stability_score` (NaN on first turns) and `coherence_score`.
    """
    return _read(locate("study"))[0].drop(columns=_VECTOR_COLUMNS)


def study_model_runs() -> pd.DataFrame:
    """The author's replay through two language models: a row for each model, policy and turn.

    `participant` is numbered as in `study_turns`. The other columns are `model` and the author's.
    """
    folder = locate("study")
    runs = pd.DataFrame(
        {"model": model, **json.loads(line)}
        for model, file in _MODEL_FILES.items()
        for line in (folder / file).read_bytes().splitlines()
        if line.strip()
    ).rename(columns={"pid": "participant"})
    return runs.assign(participant=runs["participant"].astype(str).map(_read(folder)[1]))


def load_study() -> Dialogues:
    return _dialogues(locate("study"))


@cache
def _dialogues(folder: Path) -> Dialogues:
    table = _read(folder)[0]
    cells = table[_VECTOR_COLUMNS].to_numpy().ravel()
    vectors = np.array([json.loads(cell) for cell in cells], dtype=float)
    is_user = np.tile([True, False], len(table))
    starts = ~table["session"].duplicated()
    sessions = table.loc[starts, ["session", "participant", "condition"]].reset_index(drop=True)
    static = np.repeat(table["condition"].to_numpy() == "static", 2)
    said = zip(np.repeat(table["session"].to_numpy(), 2), is_user, map(tuple, vectors), strict=True)
    return frozen(
        Dialogues(
            name="study",
            vectorizer=STUDY_VECTORIZER,
            offsets=2 * np.append(np.flatnonzero(starts), len(table)),
            is_user=is_user,
            vectors=vectors,
            # With no text, the mean sentence length is all we know of a turn's length.
            words=np.ceil(vectors[:, FEATURES.index("sentence_length")]).astype(np.int64),
            repeat=np.array(repeats(said)),
            sessions=sessions,
            baseline=vectors[static & ~is_user],
            replayed=sessions["condition"].to_numpy() == "adaptive",
        )
    )
