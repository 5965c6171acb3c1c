"""Everything that the report says about a log, computed once."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from stylelib.controller import Controller, default_space
from stylelib.core.dialogue import Dialogues
from stylelib.core.errors import StylelibError, StylelibWarning, require_count, warn
from stylelib.core.geometry import Indices
from stylelib.core.names import label
from stylelib.core.space import StyleSpace
from stylelib.core.storage import PathLike
from stylelib.datasets.loading import conversations, is_name, load
from stylelib.logs import Log, read_logs
from stylelib.logs.account import Account
from stylelib.policies import Policy
from stylelib.prompts import PromptMap
from stylelib.replays.stage import Stage, prepare
from stylelib.replays.sweeps import LIMITS, Recommendation, given_limits, recommend, sweep
from stylelib.report import doubts, scores
from stylelib.report.groups import Groups, Text, group
from stylelib.report.outcomes import FEWEST_RATED, Outcome, read_outcome
from stylelib.vectorizers.language import LanguageWarning

# With no limit at all, the best policy is always to copy the user.
DEFAULT_LIMITS = {"min_stability": 0.95}
# Hundreds of settings are tried, each a turn at a time, so only on this much of a log.
SWEPT_TURNS, SWEPT_LENGTH = 50_000, 200


@dataclass(kw_only=True)
class Findings:
    """What `examine` found. No table holds a message or a key unless `quotes` was asked for.

    Attributes:
        stage: Every session that has a turn to replay.
        swept: The part of them on which policies were tried.
        numbers: For each session of the data, its place in the whole log, from 1.
        account: The account of the import, for a log.
        doubts: Reasons not to lean on the figures.
        no_verdict: Why the log can answer no question. Empty if it can.
        persona: Where the persona came from, in words.
        saved_space: Whether the space was given, and not fitted to this log.
        settings: Those of the controller to write, such as its `base_prompt`.
        bot: The real replies' means and intervals; empty if the log has no replies.
        scores: With groups, each session's scores; and `pairs`, the sides that are compared.
        text: Reads the conversations again, to quote them.
    """

    stage: Stage
    numbers: Indices
    account: Account | None
    doubts: list[str]
    no_verdict: str
    persona: str
    saved_space: bool
    limits: dict[str, float]
    settings: Mapping[str, Any]
    groups: Groups | None
    outcome: Outcome | None
    quotes: bool
    text: Text
    seed: int

    def __post_init__(self) -> None:
        stage, seed = self.stage, self.seed
        self.swept, self.bot = _part_to_sweep(stage, seed), scores.real_bot(stage, seed)
        self.comparison = self.differences = self.outcome_tests = None
        if by := self.groups:
            self.scores = scores.session_scores(stage, by.names)
            if self.outcome:
                self.scores["outcome"] = self.outcome.values
            self.pairs = {} if self.no_verdict else by.pairs(stage.people)
            self.comparison = scores.by_group(stage, self.scores, by.names, by.order)
            self.differences = scores.group_differences(stage, self.scores, self.pairs)
        if self.outcome and self.bot and not self.no_verdict and self.rated >= FEWEST_RATED:
            self.outcome_tests = scores.outcome_tests(stage, self.outcome.values, seed)

    @property
    def rated(self) -> int:
        """How many people have a session with an outcome."""
        return len(set(self.stage.people[self.outcome.values.notna()])) if self.outcome else 0

    @property
    def wording(self) -> PromptMap:
        """That of the controller to write."""
        return self.settings.get("prompt_map") or PromptMap.named("assistant")

    @property
    def limits_in_words(self) -> str:
        return " and ".join(
            f"{label(LIMITS[name][0]).lower()} {bound(name, limit)}"
            for name, limit in self.limits.items()
        )

    @cached_property
    def habits(self) -> dict[str, float]:
        return scores.habits(self.stage)

    @cached_property
    def styles(self) -> pd.DataFrame:
        return scores.styles(self.stage, self.seed)

    @cached_property
    def swings(self) -> pd.DataFrame:
        return scores.swings(self.stage)

    @cached_property
    def sweep(self) -> pd.DataFrame:
        """Every policy at every setting."""
        return sweep(self.swept, metrics=("coherence",))

    @cached_property
    def choice(self) -> Recommendation | None:
        """The recommendation, or None if the log can give no verdict."""
        options: dict[str, Any] = {"seed": self.seed, "prompts": self.wording, **self.limits}
        return None if self.no_verdict else recommend(self.swept, prefer_simple=True, **options)

    @property
    def policy(self) -> Policy | None:
        """The recommended policy, if there is one."""
        return self.choice.policy if self.choice else None

    @cached_property
    def rivals(self) -> pd.DataFrame | None:
        """The recommended policy beside the paper's Hybrid, no adaptation and chance."""
        return self.policy and scores.rivals(self.swept, self.policy, self.wording, self.seed)

    def controller(self) -> Controller:
        """The recommended policy, with this log's space and persona."""
        if self.policy is None:
            raise StylelibError(
                "No policy could be recommended, so there is no controller to write. "
                + (self.no_verdict or "Loosen the limits, or bring more sessions.")
            )
        return Controller(self.stage.space, self.policy, **self.settings)


def bound(name: str, limit: float) -> str:
    """One of `LIMITS` in words, as in `at least 0.95`."""
    return f"{'at least' if LIMITS[name][1] > 0 else 'at most'} {limit:g}"


def examine(
    source: Log | PathLike,
    *,
    min_stability: float | None = None,
    min_coherence: float | None = None,
    max_flip_rate: float | None = None,
    by: str | None = None,
    outcome: str | None = None,
    space: StyleSpace | None = None,
    settings: Mapping[str, Any] | None = None,
    dates: Any = None,
    quotes: bool = False,
    sample: int | None = None,
    seed: int = 0,
    **loading: Any,
) -> Findings:
    """Measure a log or a named data set under the `robust` protocol.

    The arguments are the options of `stylelib report`. `settings` go to `Controller`, and `loading`
    to `load`.
    """
    limits = given_limits(min_stability, min_coherence, max_flip_rate) or dict(DEFAULT_LIMITS)
    require_count(0, seed=seed)
    drawn: dict[str, Any] = {} if sample is None else {"sample": sample, "seed": seed}
    text: Text
    account = None
    if isinstance(source, Log) or not is_name(source):
        source = source if isinstance(source, Log) else read_logs(source, dates=dates, **drawn)
        text, account, drawn = source.__iter__, source.account, {}
        doubts.require_usable(source, by, outcome)
    else:
        # A corpus's vectors come with the package, and its text is read only to quote it.
        text = partial(conversations, source, **drawn) if quotes else tuple
    if space and space.vectorizer != default_space().vectorizer and not loading.get("vectorizer"):
        loading["vectorizer"] = space.vectorizer.spec

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", StylelibWarning)
        data = load(source, **drawn, **loading)
        doubts.require_answers(data)
        stage, persona = _staged(data, space, loading.get("examples") is not None)
    ours = [one for one in caught if issubclass(one.category, StylelibWarning)]
    found = [*dict.fromkeys(str(one.message) for one in ours), *doubts.about(stage, bool(account))]
    for doubt in found:
        warn(doubt)
    foreign = any(one.category is LanguageWarning for one in ours)

    if isinstance(source, Log):
        numbers = np.array(source.numbers)
    else:
        keys = load(source, loading.get("vectorizer")).sessions["session"]
        numbers = np.flatnonzero(keys.isin(data.sessions["session"])) + 1
    private: dict[str, Any] = {"quotes": quotes, "text": text}
    return Findings(
        stage=stage,
        numbers=numbers,
        account=account,
        # Trouble with the cache is no doubt about the figures, and it names a folder.
        doubts=[doubt for doubt in found if "STYLELIB_CACHE" not in doubt],
        no_verdict=doubts.why_no_verdict(stage, foreign),
        persona=persona,
        saved_space=space is not None,
        limits=limits,
        settings={"vectorizer": loading.get("vectorizer"), **(settings or {})},
        groups=group(stage.sessions, by, dates=dates, **private) if by else None,
        outcome=read_outcome(stage.sessions, outcome, **private) if outcome else None,
        seed=seed,
        **private,
    )


def _staged(data: Dialogues, space: StyleSpace | None, from_examples: bool) -> tuple[Stage, str]:
    """The stage, and where its persona came from."""
    shipped, persona = default_space(), "the mean style of the bot's own replies"
    if from_examples:
        persona = f"the mean style of {len(data.baseline):,} example replies"
        space = space and space.with_persona(data.baseline)
    elif space:
        persona = "that of the saved space"
    elif not len(data.baseline) and data.vectorizer == shipped.vectorizer:
        data = replace(data, baseline=shipped.to_raw(shipped.persona)[None])
        persona = "the mean style of stylelib's example replies, from DUO's neutral bot"
        warn(
            f"This log has no bot turns, so the persona is not yours: it is {persona}. "
            "Give replies in your bot's voice with --examples FILE."
        )
    return prepare(data, space=space), persona


def _part_to_sweep(stage: Stage, seed: int) -> Stage:
    """The first `SWEPT_LENGTH` turns of sessions drawn at random, up to `SWEPT_TURNS` in all."""
    order = np.random.default_rng(seed).permutation(len(stage))
    fits = np.cumsum(np.minimum(stage.lengths[order], SWEPT_LENGTH)) <= SWEPT_TURNS
    part = stage if fits.all() else stage.select(order[fits])
    if len(part.active) <= SWEPT_LENGTH:
        return part
    active = part.active[:SWEPT_LENGTH]
    early = slice(active.sum())
    users = np.asfortranarray(part.users[early])
    return replace(
        part, active=active, rows=part.rows[early], users=users, repeat=part.repeat[early]
    )
