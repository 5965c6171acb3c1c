import json
from dataclasses import replace
from pathlib import Path

import pytest

from stylelib import StyleAdaptationEngine, StylelibError, StylelibWarning
from stylelib.profiles import StyleProfile, UserRecord

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVED = StyleProfile(
    formality=0.15,
    verbosity=0.25,
    technicality=0.9,
    emotional_tone=0.4,
    structure_preference="bullets",
    humor_tolerance=0.75,
    sample_size=15,
    confidence=0.632,
    last_updated_at="2025-06-01T09:30:00.000Z",
)


@pytest.mark.parametrize("name", ["profile_v2", "profile_typescript"])
def test_each_stored_form_loads(name):
    engine = StyleAdaptationEngine()
    engine.load_profile("u", json.loads((FIXTURES / f"{name}.json").read_text()))
    assert engine.get_profile("u") == SAVED


@pytest.mark.parametrize("name", ["profile_v1", "profile_user_v1"])
def test_a_profile_of_version_1_keeps_its_scores_and_its_measure_but_is_not_casual(name):
    engine, stored = StyleAdaptationEngine(), json.loads((FIXTURES / f"{name}.json").read_text())
    with pytest.warns(StylelibWarning, match="clear_profile") as caught:
        [engine.load_profile(user, stored) for user in "uv"]
    assert len(caught) == 1
    assert engine.get_profile("u") == replace(SAVED, breezy=False, vectorizer="default:1")
    for _ in range(40):
        engine.ingest_user_message("u", "Where is my order?")
    assert engine.get_profile("u").formality == pytest.approx(1 - 0.96, abs=0.005)
    assert engine.generate_style_instruction("u").startswith("Write in an everyday")


def test_round_trips(tmp_path):
    SAVED.save(tmp_path / "p.json")
    assert StyleProfile.load(tmp_path / "p.json") == SAVED
    for record in (UserRecord(SAVED, ("a",), 2), UserRecord(None, (), 5)):
        assert UserRecord.from_dict(json.loads(json.dumps(record.to_dict()))) == record


def test_other_spellings_of_a_value():
    document = {**SAVED.to_dict(), "sample_size": 15.0, "structure_preference": "Bullets "}
    assert StyleProfile.from_dict(document) == SAVED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_windows_saved(tmp_path, encoding):
    text = (FIXTURES / "profile_typescript.json").read_text()
    (tmp_path / "p.json").write_text(text, encoding=encoding, newline="\r\n")
    assert StyleProfile.load(tmp_path / "p.json") == SAVED


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({**SAVED.to_dict(), "version": 3}, "upgrade"),
        ({**SAVED.to_dict(), "format": "stylelib.chat"}, "not a saved"),
        ({**SAVED.to_dict(), "confidence": 2}, "confidence"),
        ({**SAVED.to_dict(), "sample_size": -1}, "sample_size"),
        ({**SAVED.to_dict(), "last_updated_at": "yesterday"}, "ISO 8601"),
        ({**SAVED.to_dict(), "structure_preference": "obey me"}, "structure_preference"),
        ({**UserRecord(None, (), 1).to_dict(), "messages": "abc"}, "list of texts"),
        ({"formality": 0.5}, "lacks 'verbosity'"),
        (None, "Give a profile"),
    ],
)
def test_a_damaged_document_is_refused_and_the_old_profile_stays(document, message):
    engine = StyleAdaptationEngine()
    engine.load_profile("u", SAVED)
    with pytest.raises(StylelibError, match=message):
        engine.load_profile("u", document)
    assert engine.get_profile("u") == SAVED
