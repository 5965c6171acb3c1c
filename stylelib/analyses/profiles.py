"""Tables for the chapter on profiles and personality."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import product

import numpy as np
import pandas as pd

import stylelib as sl
from stylelib import moved
from stylelib.analyses.records import experiment, recorded
from stylelib.datasets import conversations, fingerprint
from stylelib.llm import Request, get_model
from stylelib.profiles import SCORES, analysis_prompt, parse_answer
from stylelib.replays import Stage

__getattr__ = moved.old_names(__name__)

FIRST = 5  # The message that brings the first analysis
EVERY, WEIGHTS = (1, 5, 10, 20), (0.2, 0.4, 0.6, 0.8, 1.0)
MODEL = "local:HuggingFaceTB/SmolLM2-360M-Instruct"
FEWEST_RANKED = 10  # A rank correlation over fewer users is mostly chance.
METRICS = ("synchrony", "stability", "coherence", "prompt_churn")


def sample_messages(keys: Sequence[str]) -> list[str]:
    """The user's messages in some of the sample's chats, end to end."""
    chats = {chat.key: chat for chat in conversations("sample")}
    if unknown := set(keys) - set(chats):
        raise sl.StylelibError(f"Unknown chat {min(unknown)!r}. Choose from: {', '.join(chats)}.")
    return [text for key in keys for speaker, text in chats[key].messages if speaker == "user"]


def profile_history(
    engine: sl.StyleAdaptationEngine, user_id: str, messages: Sequence[str]
) -> pd.DataFrame:
    """Feed an engine. A row for each analysis: the profile, and the instruction that it gives."""
    rows = []
    for number, message in enumerate(messages, 1):
        result = engine.ingest_user_message(user_id, message)
        if result.error:
            raise result.error
        if result.updated and result.profile:
            scores = {name: getattr(result.profile, name) for name in (*SCORES, "confidence")}
            instruction = engine.generate_style_instruction(user_id)
            rows.append({"message": number, **scores, "instruction": instruction})
    if not rows:
        raise sl.StylelibError(f"{len(messages)} messages are too few for a profile. Add a chat.")
    return pd.DataFrame(rows)


def by_user(dataset: str, protocol: str = "robust") -> Stage:
    """Each participant's replayed turns as one session, in the data's order and in its space."""
    stage = sl.prepare(sl.load(dataset), protocol)
    data, rows = stage.data, np.sort(stage.rows)
    known = data.sessions.reindex(columns=["participant"])["participant"]
    people = pd.factorize(known)[0][data.session_index[rows]]
    # A session whose user is unknown stays on its own.
    people = np.where(people < 0, len(data) + data.session_index[rows], people)
    rows = rows[np.argsort(people, kind="stable")]
    keys, lengths = np.unique(people, return_counts=True)
    joined = data.regrouped(rows, lengths, pd.DataFrame({"session": keys}))
    return sl.prepare(replace(joined, revectorize=None), stage.protocol, space=stage.space)


@recorded
def cadences(
    dataset: str = "study",
    protocol: str = "robust",
    every: int = 10,
    weight: float = 0.6,
    seed: int = 0,
) -> pd.DataFrame:
    """The cadence over a grid of N and w, four of the paper's policies, and EMA's whole curve.

    `calls` counts analyses in 100 turns. `lead_at_stability` and `lead_at_prompt_churn` are the
    synchrony above that of the EMA which has the same mean of that metric, paired by user.
    """
    stage = by_user(dataset, protocol)

    def by_users(policy: sl.Policy | str) -> pd.DataFrame:
        return sl.replay(stage, policy, metrics=METRICS).sessions[list(METRICS)]

    # The alphas lie close together near 0, where stability changes fastest.
    emas = [by_users(sl.policies.ema(alpha)) for alpha in np.linspace(0, 1, 26) ** 2]
    tables = []
    for n, w in product(sorted({*EVERY, every}), sorted({*WEIGHTS, weight})):
        own = by_users(sl.policies.cadence(n, w))
        leads = {f"lead_at_{key}": lead(own, emas, key) for key in ("stability", "prompt_churn")}
        calls = [100 * len(range(FIRST, turns + 1, n)) / turns for turns in stage.lengths]
        means = sl.stats.mean_table(own.assign(calls=calls, **leads), seed=seed)
        tables.append(means.assign(policy="cadence", every=n, weight=w))
    others = sl.replay(stage, ["static", "hybrid", "ema", "uncapped"], metrics=METRICS)
    tables.append(others.summary(seed=seed).drop(columns="sessions").assign(calls=0))
    tables.append(pd.DataFrame(ema.mean() for ema in emas).assign(policy="curve"))
    return pd.concat(tables, ignore_index=True).assign(users=len(stage), turns=stage.lengths.mean())


def lead(own: pd.DataFrame, curve: list[pd.DataFrame], metric: str) -> pd.Series:
    """Each user's synchrony, less theirs on the curve where its mean of `metric` is the same."""
    points = sorted(curve, key=lambda point: point[metric].mean())
    along, at = [point[metric].mean() for point in points], own[metric].mean()
    users = np.transpose([point["synchrony"] for point in points])
    return own["synchrony"] - [np.interp(at, along, user, np.nan, np.nan) for user in users]


def chosen(table: pd.DataFrame, every: int, weight: float) -> pd.DataFrame:
    """The cadence's row at these settings, or the nearest in a record made at others."""
    grid = table[table["policy"] == "cadence"]
    miss = (grid["every"] - every).abs() + (grid["weight"] - weight).abs()
    return grid.loc[[miss.idxmin()]]


def cross(table: pd.DataFrame, point: pd.Series) -> pd.DataFrame:
    """The cadences that share `point`'s N or its w, and then the paper's policies."""
    shares = (table["every"] == point["every"]) | (table["weight"] == point["weight"])
    rows = table[shares | ~table["policy"].isin(["cadence", "curve"])]
    names = [
        f"N = {row.every:g}, w = {row.weight:g}" if row.policy == "cadence" else row.policy
        for row in rows.itertuples()
    ]
    shown = sl.charts.with_ends(*(name for name in METRICS if name != "coherence"))
    return rows.assign(policy=names)[["policy", *shown, "calls"]]


def verdict(point: pd.Series, column: str) -> str:
    """A lead in words. It has a direction only if its interval is clear of zero."""
    mean, low, high = (point[name] for name in sl.charts.with_ends(column))
    if pd.isna(mean):
        return "cannot be compared, as no EMA matches it"
    if pd.isna(low):
        return f"differs by {mean:+.3f}, for this one user"
    way = "is higher" if low > 0 else "is lower" if high < 0 else "shows no clear difference"
    return f"{way}: {mean:+.3f} [{low:+.3f}, {high:+.3f}]".replace("-", "−")


def openings() -> dict[str, list[str]]:
    """For each of DUO's users, the first five messages of their first chat that has so many."""
    found: dict[object, tuple[str, list[str]]] = {}
    for chat in conversations("duo"):
        messages = [text for speaker, text in chat.messages if speaker == "user"]
        if len(messages) >= FIRST:
            found.setdefault(chat.columns["participant"], (chat.key, messages[:FIRST]))
    return dict(found.values())


def _experiment_inputs() -> dict[str, str]:
    prompt = analysis_prompt(["a" * 1000]).encode()
    return {"duo": fingerprint("duo"), "analysis prompt": hashlib.sha256(prompt).hexdigest()}


@experiment(inputs=_experiment_inputs)
def model_profiles(model: str = MODEL) -> pd.DataFrame:
    """A model's first analysis of each of DUO's users: its scores, or why there are none.

    Answers are not kept, since a small model often copies the user's text into them.
    """
    first = openings()
    greedy = 0 if model.startswith("local:") else None
    results = get_model(model, max_tokens=128, temperature=greedy).generate(
        [Request("", [("user", analysis_prompt(messages))]) for messages in first.values()]
    )
    rows = []
    for key, result in zip(first, results, strict=True):
        row = {"session": key, "outcome": result.failure}
        if not result.failure:
            try:
                row |= {"outcome": "Parsed", **asdict(parse_answer(result.texts[0]))}
            except sl.StylelibError as error:
                row["outcome"] = str(error)
        rows.append({**row, "tokens": result.prompt_tokens + result.completion_tokens})
    return pd.DataFrame(rows, columns=["session", "outcome", *SCORES, "tokens"])


@recorded
def measured_profiles() -> pd.DataFrame:
    """The model-free profiler on the same messages."""
    engine = sl.StyleAdaptationEngine()
    profiles = {key: profile_history(engine, key, texts) for key, texts in openings().items()}
    return pd.concat(profiles, names=["session"]).reset_index()[["session", *SCORES]]


def outcomes(asked: pd.DataFrame, seed: int = 0) -> pd.DataFrame:
    """How the model's answers fared: a count, and a share with its interval."""
    rows = []
    for outcome in dict.fromkeys(["Parsed", *asked["outcome"].value_counts().index]):
        had = asked["outcome"] == outcome
        share = sl.stats.mean_interval(had, seed=seed).columns("share")
        rows.append({"outcome": outcome, "answers": int(had.sum()), **share})
    return sl.derived(pd.DataFrame(rows), asked)


def agreement(asked: pd.DataFrame, measured: pd.DataFrame) -> pd.DataFrame:
    """For each score, the two profilers over the users whose answer was parsed."""
    both = asked[asked["outcome"] == "Parsed"].merge(measured, on="session", suffixes=("", "_free"))
    rows = []
    for name in SCORES:
        theirs, ours = both[name].astype(float), both[f"{name}_free"]
        varies = len(both) >= FEWEST_RANKED and min(theirs.nunique(), ours.nunique()) > 1
        rho = theirs.rank().corr(ours.rank()) if varies else np.nan
        rows.append((name, theirs.mean(), ours.mean(), theirs.nunique(), rho))
    columns = ["score", "model's mean", "model-free mean", "model's distinct values", "Spearman"]
    return sl.derived(pd.DataFrame(rows, columns=columns), asked, measured)


def flat_answers(asked: pd.DataFrame) -> int:
    """Released. How many answers give the same number for all five scores."""
    return int((asked[list(SCORES)].nunique(axis=1) == 1).sum())
