"""Language models behind one interface: local ones, OpenAI-compatible servers, and Anthropic."""

from stylelib.core import errors
from stylelib.core.errors import StylelibError
from stylelib.llm.base import Model, Request, Result, Settings
from stylelib.llm.local import LocalModel
from stylelib.llm.providers import AnthropicModel, OpenAIModel

__all__ = ["EXAMPLE_MODEL", "Model", "Request", "Result", "get_model"]

# The hosted model in every example. A test holds it against the SDK's list of retired ones.
EXAMPLE_MODEL = "openai:gpt-6-luna"


def get_model(
    name: str,
    *,
    max_tokens: int = 256,
    max_prompt_tokens: int = 3072,
    temperature: float | None = None,
    top_p: float | None = None,
    concurrency: int | None = None,
    base_url: str | None = None,
    retries: int = 4,
    timeout: float = 120,
    reasoning: str | None = None,
) -> Model:
    """The model called `local:NAME`, `openai:NAME` or `anthropic:NAME`. Nothing is loaded yet.

    Args:
        name: The provider, a colon, and the model's name there; for `local`, or its folder.
        max_tokens: The longest reply.
        max_prompt_tokens: Old turns are dropped until the prompt is no longer than this.
        temperature: None leaves it unset. A local model then samples at 1, and is greedy at 0.
        top_p: None leaves it unset.
        concurrency: Calls under way at once (4), or a local model's candidates in a batch (64).
        base_url: A server of the provider's format. Its key, if any, is STYLELIB_API_KEY.
        retries: Further attempts after a rate limit, a server's error or a time-out.
        timeout: The seconds to wait for each answer.
        reasoning: "none" switches thinking off, and "low", "medium" or "high" sets its effort.
            None leaves it to the model.
    """
    provider, _, model = (part.strip() for part in str(name).partition(":"))
    if not model:
        raise StylelibError(
            f"Name a model as PROVIDER:NAME, not {name!r}: for example "
            f"local:HuggingFaceTB/SmolLM2-360M-Instruct or {EXAMPLE_MODEL}."
        )
    errors.require_choice("model provider", provider, ("local", "openai", "anthropic"))
    settings = Settings(max_tokens, max_prompt_tokens, temperature, top_p, reasoning)
    if concurrency is None:
        concurrency = 64 if provider == "local" else 4
    errors.require_count(1, concurrency=concurrency)
    errors.require_count(0, retries=retries)
    errors.require_positive(timeout=timeout)
    if provider == "local":
        if base_url is not None:
            raise StylelibError(f"A local model has no base URL. For a server: openai:{model}.")
        return LocalModel(model, settings, concurrency)
    if provider == "anthropic" and temperature is not None:
        errors.require_between(0, 1, temperature=temperature)
        if top_p is not None:
            raise StylelibError("Anthropic refuses temperature together with top_p. Set only one.")
    hosted = OpenAIModel if provider == "openai" else AnthropicModel
    return hosted(model, settings, base_url, concurrency, retries, timeout)
