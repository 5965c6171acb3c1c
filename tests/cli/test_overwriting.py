"""`--out` replaces what we wrote, and nothing else."""

import json
import shutil

import pytest

from tests.chapters.running import CHAPTERS

pytestmark = pytest.mark.filterwarnings("ignore::stylelib.StylelibWarning")


@pytest.mark.parametrize("command", [("report", "sample"), ("run", "policies")])
def test_a_page_of_someone_elses_is_kept_and_ours_is_replaced(command, cli, tmp_path):
    (theirs := tmp_path / "chat.html").write_text("<!doctype html>\n<p>Every chat that I had")
    status, _, errors = cli(*command, "--out", theirs)
    assert (status, "another name" in errors) == (2, True)
    assert theirs.read_text().endswith("I had")
    assert [cli(*command, "--out", tmp_path / "new.html")[0] for _ in range(2)] == [0, 0]


def test_a_notebook_is_replaced_only_while_it_is_as_we_wrote_it(cli, tmp_path):
    theirs = shutil.copyfile(CHAPTERS["frontier"].path, tmp_path / "thesis.ipynb")
    assert cli("run", "policies", "--out", theirs)[0] == 2
    assert theirs.read_bytes() == CHAPTERS["frontier"].path.read_bytes()

    ours = tmp_path / "run.ipynb"
    assert [cli("run", "policies", "--out", ours)[0] for _ in range(2)] == [0, 0]
    edited = json.loads(ours.read_text())
    edited["cells"][0]["source"].append("My own notes.")
    ours.write_text(json.dumps(edited))
    assert cli("run", "policies", "--out", ours)[0] == 2
    assert "My own notes." in ours.read_text()
