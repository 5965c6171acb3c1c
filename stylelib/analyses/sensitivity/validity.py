"""Section 7's checks of synchrony: against LSM, against embeddings, and on function words alone."""

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from scipy.stats import t as student

import stylelib as sl
from stylelib.analyses.records import experiment, recorded
from stylelib.datasets import fingerprint, study_turns
from stylelib.metrics import cosine, unit
from stylelib.replays import Stage

ALL, NO_FALLBACK = "all turns", "no fallback turns"
SAME_LENGTH, ANY_REPLY = "length held constant", "a random reply"


def correlate(
    stage: Stage, x: np.ndarray, y: np.ndarray, variant: str, seed: int
) -> dict[str, object]:
    """Spearman's rho over turns. `p` resamples people; `p_unclustered` is as in the paper."""
    words = stage.data.words[stage.rows]
    tenths = np.searchsorted(np.quantile(words, np.arange(1, 10) / 10), words)
    people, strata = stage.people[stage.session], tenths if variant == SAME_LENGTH else None
    found = sl.stats.rank_correlation(x, y, clusters=people, strata=strata, seed=seed)
    t = abs(found.rho) * np.sqrt((found.rows - 2) / np.float64(1 - found.rho**2))
    return dict(found._asdict(), variant=variant, p_unclustered=2 * student.sf(t, found.rows - 2))


def checks(stage: Stage, score: np.ndarray, seed: int) -> list[dict[str, object]]:
    """How the real replies' synchrony goes with another score, and two controls."""
    synchrony = cosine(stage.users, stage.replies)
    # A turn's mean cosine with every reply: what is left of synchrony if nobody answers anybody.
    by_chance = unit(stage.users) @ np.nanmean(unit(stage.replies), axis=0)
    variants = {ALL: synchrony, SAME_LENGTH: synchrony, ANY_REPLY: by_chance}
    return [correlate(stage, ours, score, variant, seed) for variant, ours in variants.items()]


@recorded
def study_validity(seed: int = 0) -> pd.DataFrame:
    """The checks for each `protocol`, `against` each of the two scores that the study logged."""
    data, rows = sl.load("study"), []
    for name in ("published", "robust"):
        protocol = sl.Protocol.named(name).replace(min_words=0)
        stage = sl.prepare(data, protocol, sessions=np.ones(len(data), dtype=bool))
        logged = study_turns().iloc[stage.rows // 2]
        for against in ("lsm", "embedding"):
            score = logged[f"synchrony_{against}"].to_numpy()
            found = checks(stage, score, seed)
            if against == "lsm":  # The study logged 0.5 where it could not compute one.
                synchrony = np.where(score == 0.5, np.nan, cosine(stage.users, stage.replies))
                found.append(correlate(stage, synchrony, score, NO_FALLBACK, seed))
            rows += [{"protocol": name, "against": against, **row} for row in found]
    return pd.DataFrame(rows)


@recorded
def logged_agreement() -> pd.DataFrame:
    """One row: Spearman's rho of the study's two logged scores, with turns taken as independent."""
    turns = study_turns()
    rho, p = spearmanr(turns["synchrony_embedding"], turns["synchrony_lsm"])
    return pd.DataFrame({"rho": [rho], "p": [p]})


@recorded
def text_validity(corpus: str = "duo", sessions: int = 100, seed: int = 0) -> pd.DataFrame:
    """The checks against LSM as we compute it, on a sample of sessions with text."""
    stage = sl.prepare(sl.load(corpus, keep_text=True, sample=sessions, seed=seed))
    table = pd.DataFrame(checks(stage, sl.vectorizers.lsm(*stage.exchanges()), seed))
    return table.assign(against="lsm", dataset=stage.data.name, sessions=len(stage))


@experiment(inputs=lambda: {name: fingerprint(name) for name in ("duo", "duo/default")})
def embedding_validity(
    model: str = sl.vectorizers.MINILM, corpus: str = "duo", sessions: int = 100, seed: int = 0
) -> pd.DataFrame:
    """Rank correlations with the embedding similarity of a turn and its reply."""
    stage = sl.prepare(sl.load(corpus, keep_text=True, sample=sessions, seed=seed))
    texts = stage.exchanges()
    users, replies = (map(sl.vectorizers.function_words_only, side) for side in texts)
    full = sl.vectorizers.similarity(*texts, model)
    bare = sl.vectorizers.similarity(users, replies, model)
    synchrony, lsm = cosine(stage.users, stage.replies), sl.vectorizers.lsm(*texts)
    pairs = {
        ("synchrony", "full text"): (synchrony, full),
        ("synchrony", "function words"): (synchrony, bare),
        ("lsm", "full text"): (lsm, full),
        ("lsm", "function words"): (lsm, bare),
        ("embedding of full text", "function words"): (full, bare),
    }
    rows = [
        {"measure": measure, "against": against} | correlate(stage, x, y, variant, seed)
        for (measure, against), (x, y) in pairs.items()
        for variant in (ALL, SAME_LENGTH)
    ]
    return pd.DataFrame(rows).assign(model=model, dataset=stage.data.name, sessions=len(stage))


def embedding_check(model: str, corpus: str, sessions: int, seed: int) -> pd.DataFrame:
    """Released. A run of `model` on the sample; with no model, the recorded run."""
    if model:
        return embedding_validity(model, corpus, sessions, seed, live=True)
    return embedding_validity()
