"""Whether the controller's rule of tone fires on people who feel strongly. For At a help desk."""

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record

FEELINGS = ("sad", "devastated", "terrified", "angry", "furious", "joyful", "excited", "content")


def told_of(feeling: str) -> pd.DataFrame:
    """What the teller said in each chat about one feeling: its `chat`, and the `text`."""
    path = sl.datasets.locate("empathetic_dialogues") / f"{feeling}.csv"
    said = pd.read_csv(path, dtype=str, keep_default_na=False).query("Type == 'utterance'")
    told = said[said.groupby("Dialog_ID").cumcount() % 2 == 0]
    chat = told.Dialog_ID.str.rpartition(":")[2].astype(int)
    return pd.DataFrame({"chat": chat, "text": told.Text})


def rows() -> pd.DataFrame:
    """A row for each of the teller's messages in EmpatheticDialogues, in the order they were said.

    The rule's words were chosen on the chats with even numbers. These are the odd ones.
    """
    tables = []
    for feeling in FEELINGS:
        told = told_of(feeling).query("chat % 2 == 1")
        chat, upset = told.groupby("chat").ngroup() + 1, told.text.map(sl.vectorizers.is_upset)
        tables.append(pd.DataFrame({"feeling": feeling, "chat": chat, "upset": upset}))
    return pd.concat(tables, ignore_index=True)


if __name__ == "__main__":
    record(rows)
