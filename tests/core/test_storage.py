import os

import pytest

from stylelib import StylelibError
from stylelib.core import storage


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    storage.write_atomic(tmp_path / "kept", "old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(StylelibError, match="No space left"):
        storage.write_atomic(tmp_path / "kept", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "kept").touch(mode=0o600)
    storage.write_atomic(tmp_path / "kept", "new")
    assert (tmp_path / "kept").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", [b"{", b"\xff\x00\xfe", b"[" * 100_000])
def test_broken_json_is_our_error(tmp_path, content):
    (tmp_path / "broken").write_bytes(content)
    with pytest.raises(StylelibError, match="not valid JSON"):
        storage.read_json(tmp_path / "broken")
