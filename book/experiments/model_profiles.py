"""A language model's first analysis of each of DUO's users. For the chapter on profiles."""

from dataclasses import asdict

import pandas as pd

import stylelib as sl
from stylelib.core.storage import hash_of
from stylelib.llm import Request, get_model
from stylelib.profiles import SCORES, analysis_prompt, parse_answer
from stylelib.publishing.experiments import record, script

MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"


def inputs() -> dict[str, str]:
    """What the recorded rows depend on, so that a test can tell when they are stale."""
    return {"analysis_prompt": hash_of(analysis_prompt(["a" * 1000]))}


def rows(model: str = MODEL) -> pd.DataFrame:
    """A row for each user: the model's scores, or why there are none.

    Answers are not kept, since a small model often copies the user's text into them.
    """
    openings = script("measured_profiles").openings()
    greedy = 0 if model.startswith("local:") else None
    results = get_model(model, max_tokens=128, temperature=greedy).generate(
        [Request("", [("user", analysis_prompt(messages))]) for messages in openings.values()]
    )
    answers = []
    for session, result in zip(openings, results, strict=True):
        row = {"session": session, "outcome": result.failure}
        if not result.failure:
            try:
                row |= {"outcome": "Parsed", **asdict(parse_answer(result.texts[0]))}
            except sl.StylelibError as error:
                row["outcome"] = str(error)
        answers.append({**row, "tokens": result.prompt_tokens + result.completion_tokens})
    return pd.DataFrame(answers, columns=["session", "outcome", *SCORES, "tokens"])


if __name__ == "__main__":
    record(rows, MODEL, **inputs())
