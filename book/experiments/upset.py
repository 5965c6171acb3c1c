"""Whether the controller's rule of tone fires on people telling of a feeling. For At a help desk."""

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record

FEELINGS = ("sad", "devastated", "terrified", "angry", "furious", "joyful", "excited", "content")


def rows() -> pd.DataFrame:
    """A row for each of the teller's messages in EmpatheticDialogues, in the order they were said.

    The rule's words were chosen on the chats with even numbers. These are the odd ones.
    """
    tables = []
    for feeling in FEELINGS:
        told = sl.datasets.told_feelings(feeling).query("chat % 2 == 1")
        chat, upset = told.groupby("chat").ngroup() + 1, told.text.map(sl.vectorizers.is_upset)
        tables.append(pd.DataFrame({"feeling": feeling, "chat": chat, "upset": upset}))
    return pd.concat(tables, ignore_index=True)


if __name__ == "__main__":
    record(rows)
