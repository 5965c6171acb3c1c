"""Pavlick and Tetreault's (2016) sentences, each rated for formality by several people."""

import hashlib
import re
from pathlib import Path

import pandas as pd

from stylelib.core.errors import StylelibError
from stylelib.core.storage import PathLike

GENRES = ("answers", "blog", "email", "news")

# Two genres are in Penn Treebank tokens, which a model would learn as a register. What this does
# not undo, the vectorizer's own respacing does.
_TREEBANK = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_SPLIT_WORD = re.compile(r"(?i)\b(gon|wan|got) (?=(?<=n )na\b|(?<=t )ta\b)")
_SPLIT_FACE = re.compile(r"(?<!\S)[:;=](?: -)? [)(](?=\W*$)")


def read_ratings(folder: PathLike) -> pd.DataFrame:
    """The rated sentences: `genre`, `text`, `formality` (from -3 to 3) and `held_out`.

    A fifth is held out, by a hash of the sentence, so that copies of one fall on the same side.
    """
    rows = []
    for genre in GENRES:
        path = Path(folder) / genre
        try:
            lines = path.read_bytes().decode("cp1252", errors="replace").split("\n")
        except OSError as error:
            raise StylelibError(
                f"Cannot read {path}: {error.strerror}. The folder should hold the files "
                f"{', '.join(GENRES)} of pavlick_formality."
            ) from error
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            try:
                mean, ratings, _, sentence = line.removesuffix("\r").split("\t", 3)
                formality = float(mean)
            except ValueError as error:
                raise StylelibError(
                    f"Line {number} of {path} is not a mean, ratings, an id and a sentence, "
                    "separated by tabs. Fetch pavlick_formality again."
                ) from error
            if ratings.strip():
                digest = int(hashlib.sha256(sentence.encode()).hexdigest(), 16)
                rows.append((genre, _detokenised(sentence), formality, digest % 5 == 0))
    return pd.DataFrame(rows, columns=["genre", "text", "formality", "held_out"])


def _detokenised(sentence: str) -> str:
    for token, mark in _TREEBANK.items():
        sentence = sentence.replace(token, mark)
    return _SPLIT_FACE.sub(lambda face: face[0].replace(" ", ""), _SPLIT_WORD.sub(r"\1", sentence))
