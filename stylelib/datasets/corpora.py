"""The text of the public corpora, as it is distributed, and of our own `sample`."""

import csv
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import pandas as pd

from stylelib.core import provenance
from stylelib.core.dialogue import Conversation, Message, Speaker
from stylelib.core.errors import DataUnavailableError
from stylelib.core.storage import read_json
from stylelib.datasets.locating import locate
from stylelib.datasets.registry import REGISTRY, file_hash, matching
from stylelib.vectorizers.prose import prose
from stylelib.vectorizers.ratings import read_ratings

SAMPLE = Path(__file__).with_name("sample.jsonl")
_SPEAKERS: tuple[Speaker, Speaker] = ("user", "bot")
_DUO_SPEAKERS: dict[str, Speaker] = {"Human": "user", "Bot": "bot"}


def _daily_dialog(files: list[Path]) -> Iterator[list[str]]:
    for path in files:
        with zipfile.ZipFile(path) as archive:
            lines = archive.read(f"{path.stem}/dialogues_{path.stem}.txt").splitlines()
        yield from (line.decode().split("__eou__")[:-1] for line in lines)


def _empathetic_dialogues(files: list[Path]) -> Iterator[list[str]]:
    chats = []
    for path in files:
        with path.open(encoding="utf-8", newline="") as file:
            rows = (row for row in csv.DictReader(file) if row["Type"] == "utterance")
            for key, chat in groupby(rows, itemgetter("Dialog_ID")):
                numbers = [int(number) for number in re.findall(r"\d+", key)]
                chats.append((numbers, [row["Text"] for row in chat]))
    # In the order of the makers' keys, which every copy shares, however it is split into files.
    return (texts for _, texts in sorted(chats))


def _persona_chat(files: list[Path]) -> Iterator[list[str]]:
    return (chat["dialogue"] for path in files for chat in read_json(path))


def _blended_skill_talk(files: list[Path]) -> Iterator[list[str]]:
    # The first two lines are seeds from other corpora, which neither speaker typed.
    return (texts[2:] for texts in _persona_chat(files))


_READERS: dict[str, Callable[[list[Path]], Iterable[list[str]]]] = {
    "daily_dialog": _daily_dialog,
    "empathetic_dialogues": _empathetic_dialogues,
    "persona_chat": _persona_chat,
    "blended_skill_talk": _blended_skill_talk,
}


def _files(name: str, whole: bool = False) -> list[Path]:
    folder = locate(name, whole=whole)
    return [path for each in REGISTRY[name].patterns(whole) for path in matching(folder, each)]


def _duo() -> Iterator[Conversation]:
    # The two parts share one set of user ids: most people took part in both.
    people: dict[str, str] = {}
    for chat in map(read_json, _files("duo")):
        user = next(line["user_id"] for line in chat["dialogue"] if line["speaker"] == "Human")
        said = (Message(_DUO_SPEAKERS[one["speaker"]], one["message"]) for one in chat["dialogue"])
        columns = {"participant": people.setdefault(user, f"p{len(people) + 1:03}")}
        columns |= {"part": chat["setting"], "model": chat["model"], "prompt": chat["prompt"]}
        columns |= chat["subjective_evaluation"]
        yield Conversation(chat["dialogue_id"], tuple(said), columns)


def formality_ratings() -> pd.DataFrame:
    """Sentences with people's mean `formality`, their `genre`, and whether we `held_out` each.

    `text` is as it is distributed, and `prose` is the same without its tokenisation.
    """
    rated = read_ratings(locate("pavlick_formality"))
    return rated.assign(prose=rated["text"].map(prose))


def duo_ratings() -> pd.DataFrame:
    """People's ratings of DUO's chats, from 1 to 5: a row for each session and rater.

    `rater` is `user`, or `third party 1` to `3` for the chats that others rated too. That number
    is a place in a list: it need not be the same person from one chat to the next. The ratings
    are `preference`, `stylistic_similarity`, `consistency`, and `empathy` (in the part `ed`) or
    `engagingness` (in `wow`).
    """
    rows: list[dict[str, Any]] = []
    for chat in map(read_json, _files("duo")):
        session, own = chat["dialogue_id"], chat["subjective_evaluation"]
        rows.append({"session": session, "rater": "user", **own})
        if others := chat.get("objective_evaluation"):
            by_rater = zip(*(others[f"{question}_scores"] for question in own), strict=True)
            for number, scores in enumerate(by_rater, 1):
                answers = dict(zip(own, scores, strict=True))
                rows.append({"session": session, "rater": f"third party {number}", **answers})
    return pd.DataFrame(rows)


def told_feelings(feeling: str) -> pd.DataFrame:
    """What the teller said in EmpatheticDialogues' chats about one feeling: `chat` and `text`."""
    if not (path := locate("empathetic_dialogues") / f"{feeling}.csv").is_file():
        raise DataUnavailableError(f"This copy of EmpatheticDialogues has no file {path.name}.")
    said = pd.read_csv(path, dtype=str, keep_default_na=False).query("Type == 'utterance'")
    told = said[said.groupby("Dialog_ID").cumcount() % 2 == 0]
    chat = told["Dialog_ID"].str.rpartition(":")[2].astype(int)
    return pd.DataFrame({"chat": chat, "text": told["Text"]})


def _sample() -> Iterator[Conversation]:
    provenance.note("sample", file_hash(SAMPLE), shipped=True)
    rows = map(json.loads, SAMPLE.read_bytes().splitlines())
    for key, group in groupby(rows, itemgetter("session")):
        lines = list(group)
        messages = tuple(Message(line["speaker"], line["text"]) for line in lines)
        yield Conversation(key, messages, {name: lines[0][name] for name in ("model", "origin")})


def read(name: str, *, whole: bool = False) -> list[Conversation]:
    """A data set's conversations. Between two people, the first to speak is the user."""
    if name == "sample":
        return list(_sample())
    if name == "duo":
        return list(_duo())
    chats = (texts for texts in _READERS[name](_files(name, whole)) if texts)
    return [
        Conversation(str(number), tuple(map(Message, cycle(_SPEAKERS), map(str.strip, texts))))
        for number, texts in enumerate(chats, 1)
    ]
