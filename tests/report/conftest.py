import pandas as pd
import pytest

from stylelib.replays import sweeps


@pytest.fixture(autouse=True)
def few_policies(monkeypatch):
    """The full sweep is the frontier's to test, and is slow."""
    few = sweeps.every_policy(["static", "cap", "compass"])[::3]
    monkeypatch.setattr(sweeps, "every_policy", lambda: few)


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(records):
        (tmp_path / "PRIVATEFOLDER").mkdir(exist_ok=True)
        pd.DataFrame(records).to_csv(path := tmp_path / "PRIVATEFOLDER" / "chats.csv", index=False)
        return path

    return save
