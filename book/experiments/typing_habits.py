"""How each of the turns of DUO's users was typed. For the chapter Who follows whom."""

import pandas as pd

import stylelib as sl
from stylelib.publishing.experiments import record


def rows() -> pd.DataFrame:
    """A row for each user turn, with its five habits."""
    stage = sl.prepare(sl.load("duo", keep_text=True))
    habits = sl.vectorizers.typing_habits(stage.exchanges()[0])
    return pd.DataFrame(habits, stage.index, sl.vectorizers.HABITS).sort_index().reset_index()


if __name__ == "__main__":
    record(rows)
