"""Scores of the rated sentences that our informality model never saw. For Style vectors."""

import hashlib
import re

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record
from stylelib.vectorizers.prose import prose

# Two genres are in Penn Treebank tokens, which a model would learn as a register. What this does
# not undo, the vectorizer's own respacing does.
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_SPLIT_WORD = re.compile(r"(?i)\b(gon|wan|got) (?=(?<=n )na\b|(?<=t )ta\b)")
_SPLIT_FACE = re.compile(r"(?<!\S)[:;=](?: -)? [)(](?=\W*$)")


def _detokenised(sentence: str) -> str:
    for token, mark in _TREEBANK.items():
        sentence = sentence.replace(token, mark)
    return _SPLIT_FACE.sub(lambda face: face[0].replace(" ", ""), _SPLIT_WORD.sub(r"\1", sentence))


def ratings() -> pd.DataFrame:
    """Pavlick and Tetreault's (2016) sentences, with people's mean `formality` from -3 to 3.

    A fifth is `held_out`, by a hash of the sentence, so that copies of one fall on the same side.
    """
    folder, found = sl.datasets.locate("pavlick_formality"), []
    for genre in ("answers", "blog", "email", "news"):
        lines = (folder / genre).read_bytes().decode("cp1252", errors="replace").split("\n")
        for line in filter(str.strip, lines):
            mean, scores, _, sentence = line.removesuffix("\r").split("\t", 3)
            if scores.strip():
                digest = int(hashlib.sha256(sentence.encode()).hexdigest(), 16)
                found.append((genre, _detokenised(sentence), float(mean), digest % 5 == 0))
    return pd.DataFrame(found, columns=["genre", "text", "formality", "held_out"])


def rows() -> pd.DataFrame:
    """A row for each held-out sentence: people's mean `formality`, and three measures of it."""
    rated = ratings().query("held_out").reset_index(drop=True)
    ours = pd.DataFrame(sl.vectorizers.vectorize(rated.text), columns=sl.FEATURES)
    light = pd.DataFrame(
        sl.vectorizers.vectorize(rated.text.map(prose), "light"), columns=sl.FEATURES
    )
    return rated[["genre", "formality"]].assign(
        default=ours.informality, light=light.informality, sentence_length=ours.sentence_length
    )


if __name__ == "__main__":
    record(rows)
