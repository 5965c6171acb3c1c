"""The corpora and `sample` by name: from shipped vectors where we have them, and loaded once."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stylelib import vectorizers
from stylelib.core import provenance
from stylelib.core.dialogue import Conversation, Dialogues
from stylelib.core.errors import require_choice, warn
from stylelib.datasets import corpora, shipped
from stylelib.datasets.building import build, frozen
from stylelib.datasets.registry import REGISTRY, TWO_PEOPLE, file_hash
from stylelib.vectorizers.registry import NameOrTransformer, has_version

# Each loaded data set, with the inputs that it read: they are noted again on every use.
_loaded: dict[tuple[object, ...], tuple[Dialogues, list[provenance.Input]]] = {}


def fingerprint(name: str) -> str:
    """The hash that loading notes for an input, without needing the data.

    The name is a data set's, or for shipped vectors one such as `duo/light`.
    """
    corpus, _, vectorizer = name.partition("/")
    if corpus in shipped.PARTS and vectorizer in shipped.VECTORIZERS:
        return shipped.fingerprint(corpus, vectorizer)
    require_choice("data set", name, [*REGISTRY, "sample"])
    return file_hash(corpora.SAMPLE) if name == "sample" else REGISTRY[name].sha256


def load_named(
    name: str,
    vectorizer: NameOrTransformer | None,
    keep_text: bool,
    whole: bool,
    workers: dict[str, Any],
) -> Dialogues:
    if vectorizer is not None and not has_version(vectorizer):
        return _corpus(name, vectorizer, keep_text, whole, workers)
    made_by = None if vectorizer is None else vectorizers.identify(vectorizer)
    # Text may be read from either folder, so a result holds only while they stay the same.
    folders = tuple(map(os.environ.get, ("STYLELIB_DATA", "STYLELIB_CACHE")))
    key = (name, made_by, keep_text, whole, folders)
    if key not in _loaded:
        with provenance.tracking() as inputs:
            if vectorizer is None:
                again = partial(load_named, name, keep_text=keep_text, whole=whole, workers=workers)
                dialogues = replace(again("default"), revectorize=again)
            else:
                dialogues = _corpus(name, vectorizer, keep_text, whole, workers)
        _loaded[key] = frozen(dialogues), list(inputs.values())
    dialogues, read = _loaded[key]
    for each in read:
        provenance.note(each.name, each.sha256, shipped=each.shipped)
    return dialogues


def _corpus(
    name: str, vectorizer: NameOrTransformer, keep_text: bool, whole: bool, workers: dict[str, Any]
) -> Dialogues:
    made_by = vectorizers.identify(vectorizer)
    usable = not whole and made_by in map(vectorizers.identify, shipped.VECTORIZERS)
    chats: list[Conversation] = []
    if keep_text or not usable:
        with provenance.tracking() as inputs:
            chats = corpora.read(name, whole=whole)
        if usable and inputs[name].sha256 != fingerprint(name):
            usable = False
            warn(
                f"Your copy of `{name}` is not the one that the shipped vectors were made from, so "
                "its text is vectorized afresh. Figures may differ a little from the book's."
            )
    if usable:
        shipped.note(name, made_by.name)
        dialogues = shipped.unpack(name, shipped.paths(name, made_by.name), made_by)
        if keep_text:
            text = tuple(turn.text for chat in chats for turn in chat.turns())
            dialogues = replace(dialogues, text=text)
    else:
        dialogues = build(
            name, chats, vectorizer, columns=shipped.labels, keep_text=keep_text, **workers
        )
    if name not in TWO_PEOPLE:
        return dialogues
    # Neither of two people is an assistant, so the persona is that of a real one.
    duo = load_named("duo", vectorizer, False, False, workers)
    neutral = (duo.sessions["prompt"] == "neutral").to_numpy()[duo.session_index]
    return replace(dialogues, baseline=duo.vectors[np.flatnonzero(neutral & duo.answered) + 1])
