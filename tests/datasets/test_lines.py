import gzip

import pandas as pd
import pytest

from stylelib.core.errors import StylelibError, StylelibWarning
from stylelib.datasets.lines import example_replies

REPLIES = ["Sorry; it’s late.", 'Yes, "today".']


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\r\n\r\n".join(REPLIES).encode("utf-16")),
        ("a.txt", "\n".join(f"\ufeff{reply}" for reply in REPLIES)),
        ("a.gz", gzip.compress("\r".join(REPLIES).encode())),
        ("a.csv", 'Reply\r\nSorry; it’s late.\r\n"Yes, ""today""."\r\n'),
        ("a.csv", 'Sorry; it’s late.,\r\n,\r\n"Yes, ""today"".",\r\n'),
        ("a.csv", 'sep=;\nOur voice\n\nno;Reply\n1;"Sorry; it’s late."\n2;Yes, "today".\n'),
        ("a.csv", 'sep=,\nSorry; it’s late.\n"Yes, ""today""."\n'),
    ],
    ids=["utf-16", "joined files", "gzip", "a column", "empty cells", "a title", "no header"],
)
def test_examples_read_alike_however_they_were_saved(saved, name, content):
    assert example_replies(saved(content, name)) == REPLIES


def test_a_guess_at_the_encoding_is_told(saved):
    with pytest.warns(StylelibWarning, match="cp1252"):
        assert example_replies(saved("\n".join(REPLIES).encode("cp1252"))) == REPLIES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "role,text\nbot,Hello", "several columns"),
        ("a.csv", "role;text\nbot;Hello", "several columns"),
        ("a.csv", "Hello;there\nGood;day", "several columns"),
        ("a.csv", "Hello, there\nGood day", "several columns"),
        ("a.csv", '"Hello', "open quote.*line 1"),
        ("a.json", '[\n "Hello"\n]', "holds JSON"),
        ("a.txt", '{"role": "bot", "text": "Hello"}', "holds JSON"),
    ],
)
def test_a_log_is_not_taken_for_examples(saved, name, content, message):
    with pytest.raises(StylelibError, match=message):
        example_replies(saved(content, name))


def test_a_tables_headers_are_not_taken_for_examples():
    frame = pd.DataFrame({"reply": REPLIES})
    assert example_replies(frame["reply"]) == REPLIES
    with pytest.raises(StylelibError, match="one column"):
        example_replies(frame)


def test_a_mapping_of_columns_is_no_list_of_examples():
    with pytest.raises(StylelibError, match="not a table"):
        example_replies({"reply": ["Hello."]})
