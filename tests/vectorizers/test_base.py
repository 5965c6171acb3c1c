import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from stylelib.core.dialogue import FEATURES
from stylelib.core.errors import StylelibError
from stylelib.vectorizers import NAMES, get, identify


def test_a_vectorizer_is_a_step_of_a_pipeline_with_named_columns():
    pipeline = make_pipeline(get("default"), StandardScaler()).set_output(transform="pandas")
    table = clone(pipeline).fit_transform(pd.Series(["Hi.", "One two three."], index=[7, 9]))
    assert tuple(table.columns) == FEATURES
    assert table.sentence_length.to_dict() == {7: -1, 9: 1}


@pytest.mark.parametrize("name", [*NAMES, "paper:someone/ranker"])
def test_an_id_names_its_vectorizer(name):
    assert identify(name) == clone(get(name)).id
    assert identify(name).name == name


def test_identifying_a_vectorizer_loads_nothing_heavy():
    code = (
        "import sys, stylelib.vectorizers as v; v.identify('default');"
        "print({'sklearn', 'spacy', 'torch', 'distributed'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("one text", "not one text"),
        (pd.DataFrame({"text": ["hi"]}), "not a table"),
        (["hi", np.nan], "position 1 is nan"),
    ],
)
def test_what_is_not_a_list_of_texts_is_refused(texts, message):
    with pytest.raises(StylelibError, match=message):
        get("light").transform(texts)


def test_no_texts_give_no_rows():
    assert get("default").transform([]).shape == (0, 8)
