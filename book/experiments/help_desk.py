"""A help desk's questions, put to a model under each wording. For the chapter At a help desk."""

import tomllib
from pathlib import Path
from typing import Any

import pandas as pd

from stylelib.controller import Controller
from stylelib.core.storage import hash_of
from stylelib.llm import Request, get_model
from stylelib.publishing.experiments import record

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
STYLES = ("casual", "plain", "formal")


def desks() -> dict[str, Any]:
    """The invented help desks, with their facts and their questions."""
    return tomllib.loads(Path(__file__).with_name("desks.toml").read_text(encoding="utf-8"))


def questions(desk: str = "reported") -> pd.DataFrame:
    """Each question in each style, with the system prompt that each arm gives at the third turn."""
    every = desks()
    base = every[desk]["base_prompt"]

    def third_prompt(messages: list[str], **settings: Any) -> str:
        chat = Controller.from_examples(every["voice"], base_prompt=base, **settings).start()
        return [chat.prompt(message) for message in messages][-1]

    prompts = []
    for number, asked in enumerate(every[desk]["questions"]):
        said = [[*every["openings"][style], asked[style]] for style in STYLES]
        earned = [third_prompt(messages) for messages in said]
        for place, style in enumerate(STYLES):
            arms = {
                "none": base,
                "small_talk": third_prompt(said[place], prompt_map="small_talk", guards=False),
                "assistant": earned[place],
                # The control: the same prompts, dealt out evenly to users of every style.
                "dealt": earned[(place + number) % len(STYLES)],
            }
            prompts += [(arm, number, style, asked[style], text) for arm, text in arms.items()]
    return pd.DataFrame(prompts, columns=["arm", "question", "style", "message", "system"])


def inputs() -> dict[str, str]:
    """What the recorded rows depend on, so that a test can tell when they are stale."""
    return {"prompts": hash_of(questions().to_numpy().tolist())}


def rows(model: str = MODEL, draws: int = 3, seed: int = 0) -> pd.DataFrame:
    """A row for each reply. The model sees the system prompt and the question, and nothing else."""
    asked = questions()
    requests = [
        Request(row.system, [("user", row.message)], seed * len(asked) + row.question, draws)
        for row in asked.itertuples()
    ]
    distinct = list(dict.fromkeys(requests))  # Arms that ask alike share their replies.
    batch = 30 if model.startswith("local:") else None
    answerer = get_model(model, max_tokens=96, temperature=0.7, concurrency=batch)
    results = dict(zip(distinct, answerer.generate(distinct), strict=True))
    asked["reply"] = [list(results[request].texts) for request in requests]
    asked["cut"] = [list(results[request].cut) for request in requests]
    return asked.drop(columns=["message", "system"]).explode(["reply", "cut"], ignore_index=True)


if __name__ == "__main__":
    record(rows, MODEL, **inputs())
