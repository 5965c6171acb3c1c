"""The model-free profiler's first analysis of each of DUO's users. For the chapter on profiles."""

import pandas as pd

import stylelib as sl
from stylelib.profiles import SCORES
from stylelib.publishing.experiments import record

FIRST = 5  # The message that brings the first analysis


def openings() -> dict[str, list[str]]:
    """By session, the first five messages of each user's first chat that has so many."""
    found: dict[object, tuple[str, list[str]]] = {}
    for chat in sl.datasets.conversations("duo"):
        messages = [text for speaker, text in chat.messages if speaker == "user"]
        if len(messages) >= FIRST:
            found.setdefault(chat.columns["participant"], (chat.key, messages[:FIRST]))
    return dict(found.values())


def rows() -> pd.DataFrame:
    """A row for each user, with the five scores."""
    engine, profiles = sl.StyleAdaptationEngine(), []
    for session, messages in openings().items():
        for message in messages:
            engine.ingest_user_message(session, message)
        profile = engine.get_profile(session)
        profiles.append({"session": session} | {name: getattr(profile, name) for name in SCORES})
    return pd.DataFrame(profiles)


if __name__ == "__main__":
    record(rows)
