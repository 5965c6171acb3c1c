"""Chosen chapters on a log that needs options, as a site."""

import re

import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup

from stylelib.publishing import sources
from tests.report.desks import REPLIES, desk


@pytest.fixture
def raw(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = pd.DataFrame(desk({"": "mirror"}, 40)).replace({"role": {"user": 1, "bot": 0}})
    rows.rename(columns={"ticket": "B2", "role": "B4", "text": "Unit"}).to_csv("raw.csv")
    (tmp_path / "voice.txt").write_text("\n".join(REPLIES["formal"]))
    columns = ["--column=session=B2", "--column=speaker=B4", "--column=text=Unit"]
    return ["-p", "dataset", "raw.csv", *columns, "--user=1", "--examples=voice.txt", "--sample=99"]


def pages(site):
    found = {}
    for path in site.glob("notebooks/*.html"):
        found[path.stem] = page = BeautifulSoup(path.read_text("utf-8"), "html.parser")
        targets = (re.sub("#.*", "", link["href"]) for link in page.select("a[href]"))
        local = [target for target in targets if target and ":" not in target]
        assert [target for target in local if not (path.parent / target).exists()] == []
    return {name: page.article.text for name, page in found.items()}


def test_chosen_chapters_build_with_the_logs_options_and_a_plugin(raw, plugin, cli, tmp_path):
    chosen = ["--chapter", "frontier", "--chapter", "your_own_logs", "--plugin", plugin]
    status, _, errors = cli("book", *chosen, *raw, "--out", "site")
    assert status == 0, errors
    text = pages(tmp_path / "site")
    assert sorted(text) == ["frontier", "your_own_logs"]
    assert "over 40 chats of raw.csv" in text["frontier"]
    assert re.search(r"Casualness.*Box", text["frontier"], re.S)
    assert "The persona is the mean style of 4 example replies" in text["your_own_logs"]
    assert "We analysed 40 conversations from raw.csv" in text["frontier"]
    assert "@misc{brandt2025" in text["frontier"]
    assert (tmp_path / "site" / "index.html").exists()


@pytest.mark.parametrize("name", ["policies", "style_vectors", "legibility", "sensitivity"])
def test_a_chapter_that_names_features_takes_a_further_one(name, raw, plugin, cli):
    status, _, errors = cli("run", name, *raw, "--plugin", plugin)
    assert status == 0, errors


def test_a_copy_of_the_book_builds_with_chapters_taken_out(cli, tmp_path, monkeypatch):
    sources.copy_book(sources.find_book(), tmp_path)
    monkeypatch.chdir(tmp_path)
    kept = [{"file": name} for name in ("notebooks/policies", "book/references")]
    toc = {"format": "jb-book", "root": "book/index", "chapters": kept}
    (tmp_path / "_toc.yml").write_text(yaml.safe_dump(toc))
    status, _, errors = cli("book")
    assert status == 0, errors
    assert list(pages(tmp_path / "_build" / "html")) == ["policies"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--user", "1"], "study is a data set"),
        (["-p", "dataset", "raw.csv", "-p", "reading", "bot=Ava"], "takes JSON"),
        (["-p", "dataset", "raw.csv", "-p", "reading", '{"bots": "Ava"}'], "Did you mean 'bot'"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, message, raw, cli):
    status, _, errors = cli("run", "frontier", *options)
    assert (status, message in errors) == (2, True)
