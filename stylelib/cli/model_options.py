"""The options that `loop` and `chat` share: the model, and the controller around it."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from stylelib.controller import Controller
from stylelib.llm import Model, get_model
from stylelib.prompts import PRESETS, PromptMap

_FOR_MODEL = """base_url max_tokens max_prompt_tokens temperature top_p reasoning concurrency
    retries timeout"""


def add_model_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the model").add_argument
    add("--model", required=True, metavar="M", help="local:NAME, openai:NAME or anthropic:NAME")
    add("--base-url", metavar="URL", help="a compatible server, such as Ollama's or vLLM's")
    add("--max-tokens", type=int, metavar="N", help="the longest reply (default: 256)")
    add("--max-prompt-tokens", type=int, metavar="N", help="the longest prompt (default: 3072)")
    add("--temperature", type=float, metavar="T", help="(default: the model's own)")
    add("--top-p", type=float, metavar="P", help="(default: the model's own)")
    add(
        "--reasoning", metavar="EFFORT", help="none, low, medium or high (default: the model's own)"
    )
    add(
        "--concurrency",
        type=int,
        metavar="N",
        help="calls under way at once (default: 4), or a local model's batch (default: 64)",
    )
    add("--retries", type=int, metavar="N", help="after a rate limit or a fault (default: 4)")
    add("--timeout", type=float, metavar="SECONDS", help="for each answer (default: 120)")
    add("--history", type=int, default=8, metavar="N", help="past messages sent (default: 8)")

    add = parser.add_argument_group("the controller").add_argument
    add("--controller", metavar="FILE", help="a saved controller; the options below override it")
    add("--examples", metavar="FILE", help="replies in the bot's voice, one a line, as the persona")
    add("--base-prompt", metavar="TEXT", help="the start of every system prompt")
    add(
        "--prompt-map",
        metavar="FILE",
        help="the delta's wording: assistant (default), small_talk, or a saved one",
    )
    add(
        "--feedback",
        choices=("target", "realised"),
        help="what the policy takes as its last style (default: target)",
    )
    add("--window", type=int, metavar="N", help="user turns that the policy averages (default: 1)")
    add("--candidates", type=int, metavar="N", help="draw N replies, keep the nearest (default: 1)")
    add("--nearest", choices=("cosine", "distance"), help="what nearest means (default: cosine)")
    add("--insist", type=int, metavar="N", help="insist on the last reply's N worst misses")


def _given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def model_from(args: argparse.Namespace) -> Model:
    return get_model(args.model, **_given(args, *_FOR_MODEL.split()))


def adjusted(controller: Controller, args: argparse.Namespace) -> Controller:
    """The controller, with whatever the options change."""
    changes = _given(args, "base_prompt", "feedback", "window")
    if (wording := args.prompt_map) is not None:
        named = wording in PRESETS and not Path(wording).is_file()
        changes["prompt_map"] = wording if named else PromptMap.load(wording)
    steering = replace(controller.steering, **_given(args, "candidates", "nearest", "insist"))
    return replace(controller, steering=steering, **changes)
