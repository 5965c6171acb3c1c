import warnings

import pytest

from stylelib.core.errors import StylelibWarning
from stylelib.datasets import conversations
from stylelib.vectorizers import get
from stylelib.vectorizers.language import looks_foreign


@pytest.mark.parametrize(
    "text",
    [
        "Hola, ¿cómo estás hoy?",
        "Je ne suis pas sûr de comprendre.",
        "Ich weiß nicht, was das ist.",
        "Huomenna aamulla lähdemme koko perheen kanssa mökille järven rannalle",
        "Спасибо большое",
        "今日はいい天気ですね",
    ],
)
def test_another_language_is_noticed(text):
    with pytest.warns(StylelibWarning, match="100% of the text does not look like English"):
        get("light").transform([text])


@pytest.mark.parametrize(
    "text",
    ["lol ok nvm", "We flew to Las Vegas and El Paso.", "👍👍👍👍", "```\na b c d e f g h i"],
)
def test_english_is_not_mistaken(text):
    assert not looks_foreign(text)


def test_one_speaker_of_two_is_noticed_in_a_long_log():
    with pytest.warns(StylelibWarning, match="50%"):
        get("light").transform(["How are you today?", "Estoy muy bien, gracias."] * 1_000)


def test_a_little_of_another_language_passes():
    texts = [message.text for chat in conversations("sample") for message in chat.messages]
    with warnings.catch_warnings(action="error"):
        assert len(get("light").transform([*texts, "Estoy muy bien, gracias."])) == len(texts) + 1
