"""The text that the informality model is fitted and tested on, with its split.

Each table has a `text`, its `informality` from -3 (very formal) to 3 (very casual), a `group`
(a genre, a corpus or a topic), and whether it is `held_out`.
"""

import hashlib
import json
import re
from csv import QUOTE_NONE
from pathlib import Path

import pandas as pd

import stylelib as sl

FOLDER = Path(__file__).with_name("register")
REGISTERS = {"formal": -2.0, "plain": 0.0, "casual": 2.0}
HELD_OUT_CORPUS = "casino"

# Two genres are in Penn Treebank tokens, which a model would learn as a register. What this does
# not undo, the vectorizer's own respacing does.
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_SPLIT_WORD = re.compile(r"(?i)\b(gon|wan|got) (?=(?<=n )na\b|(?<=t )ta\b)")
_SPLIT_FACE = re.compile(r"(?<!\S)[:;=](?: -)? [)(](?=\W*$)")


def _detokenised(sentence: str) -> str:
    for token, mark in _TREEBANK.items():
        sentence = sentence.replace(token, mark)
    return _SPLIT_FACE.sub(lambda face: face[0].replace(" ", ""), _SPLIT_WORD.sub(r"\1", sentence))


def hashed(text: str) -> str:
    return hashlib.sha256(" ".join(text.split()).encode()).hexdigest()[:16]


def is_held_out(sentence: str) -> bool:
    """True of a fifth of sentences. Only their letters count, so every copy splits alike."""
    return int(hashed(re.sub("[^a-z]", "", _detokenised(sentence).lower())), 16) % 5 == 0


def sentences() -> pd.DataFrame:
    """Pavlick and Tetreault's (2016) sentences, with the mean of people's ratings."""
    folder, found = sl.datasets.locate("pavlick_formality"), []
    for genre in ("answers", "blog", "email", "news"):
        lines = (folder / genre).read_bytes().decode("cp1252", errors="replace").split("\n")
        for line in filter(str.strip, lines):
            mean, scores, _, sentence = line.removesuffix("\r").split("\t", 3)
            if scores.strip():
                found.append((genre, _detokenised(sentence), -float(mean), is_held_out(sentence)))
    return pd.DataFrame(found, columns=["group", "text", "informality", "held_out"])


def _messages() -> list[str]:
    def files(name: str) -> list[Path]:
        return sorted(sl.datasets.locate(name).glob("*.json"))

    casino = [chat for path in files("casino") for chat in json.loads(path.read_bytes())]
    topical = [json.loads(path.read_bytes()).values() for path in files("topical_chat")]
    persuasion = sl.datasets.locate("persuasion_for_good") / "full_dialog.csv"
    return [
        *(said["text"] for chat in casino for said in chat["chat_logs"]),
        *(said["message"] for chats in topical for chat in chats for said in chat["content"]),
        *pd.read_csv(persuasion, dtype=str, keep_default_na=False).Unit,
    ]


def turns() -> pd.DataFrame:
    """Real turns with a model's labels. The held-out corpus has a `second` label too."""
    labels = pd.read_csv(FOLDER / "labels.csv", dtype={"hash": str})
    texts = {hashed(text): " ".join(text.split()) for text in _messages()}
    return labels.assign(text=labels.hash.map(texts), held_out=labels.group == HELD_OUT_CORPUS)


def written(name: str) -> pd.DataFrame:
    """One of the model-written tables, as it is in its file."""
    return pd.read_csv(FOLDER / f"{name}.tsv", sep="\t", quoting=QUOTE_NONE, keep_default_na=False)


def triples() -> pd.DataFrame:
    """A formal, a plain and a casual way to say each of many things. Whole topics are held out."""
    parts = [
        written(name).assign(held_out=name != "triples") for name in ("triples", "triples_held_out")
    ]
    wide = pd.concat(parts, ignore_index=True).reset_index(names="triple")
    long = wide.melt(["triple", "group", "held_out"], list(REGISTERS), "register", "text")
    return long[long.text != ""].assign(informality=long.register.map(REGISTERS))
