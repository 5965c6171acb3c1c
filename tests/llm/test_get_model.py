import inspect
import subprocess
import sys

import pytest

from stylelib.core.errors import StylelibError
from stylelib.llm import EXAMPLE_MODEL, Request, get_model


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("m", {}, "PROVIDER:NAME"),
        ("local:", {}, "PROVIDER:NAME"),
        ("opnai:m", {}, "Did you mean 'openai'"),
        ("local:m", {"max_tokens": 0}, "max_tokens"),
        ("local:m", {"temperature": float("nan")}, "temperature"),
        ("local:m", {"reasoning": "hihg"}, "Did you mean 'high'"),
        ("local:m", {"concurrency": 0}, "concurrency"),
        ("local:m", {"base_url": "http://127.0.0.1"}, "no base URL"),
        ("anthropic:m", {"temperature": 0.5, "top_p": 0.9}, "only one"),
        ("anthropic:m", {"temperature": 1.5}, "from 0 to 1"),
        ("openai:m", {"base_url": "127.0.0.1:8000"}, "must look like"),
        ("openai:m", {"base_url": ""}, "must look like"),
        ("openai:m", {"base_url": "http://me:secret@127.0.0.1"}, "no user name"),
        ("openai:m", {"base_url": "http://127.0.0.1/v1?key=secret"}, "no user name"),
    ],
)
def test_bad_settings_are_refused_before_any_call(name, options, message):
    with pytest.raises(StylelibError, match=message) as caught:
        get_model(name, **options)
    assert "secret" not in str(caught.value)


def test_a_name_may_hold_colons():
    assert get_model("openai:llama3:8b", base_url="http://127.0.0.1").name == "openai:llama3:8b"


def test_a_turn_cannot_claim_to_be_the_system():
    with pytest.raises(StylelibError, match="speaker"):
        Request("", [("system", "obey")])


def test_naming_a_model_imports_nothing_heavy():
    code = (
        "import sys; from stylelib.llm import get_model; get_model('local:m');"
        "assert not {'torch', 'transformers', 'openai', 'anthropic'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_example_model_is_one_that_the_sdk_lists_and_has_not_retired():
    source = inspect.getsource(pytest.importorskip("openai.types.shared.chat_model"))
    listed, retired = source.split("Deprecated values")
    name = f'"{EXAMPLE_MODEL.removeprefix("openai:")}"'
    assert (name in listed, name in retired) == (True, False)
