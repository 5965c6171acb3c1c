"""The recorded run: `stylelib record --experiment help_desk`."""

import tomllib
from importlib.resources import files
from typing import Any

import pandas as pd

from stylelib.analyses.records import experiment
from stylelib.controller import Controller
from stylelib.llm import Request, get_model
from stylelib.loop.runner import digest

MODEL = "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
STYLES = ("casual", "plain", "formal")


def desks() -> dict[str, Any]:
    """The invented help desks, with their facts and their questions."""
    return tomllib.loads(files("stylelib.analyses.help_desk").joinpath("desks.toml").read_text())


def questions(desk: str = "reported") -> pd.DataFrame:
    """Each question in each style, with the system prompt that each arm gives at the third turn."""
    every = desks()
    base = every[desk]["base_prompt"]

    def third_prompt(messages: list[str], **settings: Any) -> str:
        chat = Controller.from_examples(every["voice"], base_prompt=base, **settings).start()
        return [chat.prompt(message) for message in messages][-1]

    rows = []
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
            rows += [(arm, number, style, asked[style], system) for arm, system in arms.items()]
    return pd.DataFrame(rows, columns=["arm", "question", "style", "message", "system"])


@experiment(inputs=lambda: {"prompts": digest(questions().to_numpy().tolist())})
def help_desk(model: str = MODEL, draws: int = 3, seed: int = 0) -> pd.DataFrame:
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
