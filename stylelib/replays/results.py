"""Replay: run policies over logged user turns, and measure the styles that they ask for."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stylelib.core.dialogue import Dialogues
from stylelib.core.errors import StylelibError, require_choice
from stylelib.core.geometry import Array
from stylelib.metrics import COSINES, DISTANCES, METRICS, OWN
from stylelib.policies import Policy, paper, parse
from stylelib.prompts import PromptMap
from stylelib.replays.describing import described
from stylelib.replays.path import ENTROPY, Metrics, Path, named_metrics, simulate
from stylelib.replays.protocol import Protocol
from stylelib.replays.stage import Stage, prepare
from stylelib.stats import mean_interval

Policies = Policy | str | Iterable[Policy | str] | Mapping[str, Policy | str]
OBSERVED = "observed"
# A log does not show the bot's cache or its prompts.
_OBSERVABLE = (*COSINES, "register_flip_rate", *DISTANCES)


class Replay:
    """The result of `replay` or `observe`: by policy, by session and by turn."""

    def __init__(
        self,
        stage: Stage,
        paths: Mapping[str, Callable[[], Path]],
        metrics: Metrics | None,
        *sentences: str,
        **facts: Any,
    ) -> None:
        self._sentences, self._facts = sentences, facts  # For a paragraph of methods
        self._stage, self._paths, self._metrics = stage, paths, named_metrics(metrics)
        # Only the sessions' means are kept. The paths are far larger, and quick to run again.
        self._means = np.empty((len(self._metrics), len(paths), len(stage)))
        for place, run in enumerate(paths.values()):
            path = run()
            for row, metric in enumerate(self._metrics.values()):
                self._means[row, place] = path.by_session(metric)

    def __repr__(self) -> str:
        stage = self._stage
        return f"<Replay of {stage.data.name}: {len(stage):,} sessions, {', '.join(self._paths)}>"

    def summary(
        self, *, resamples: int = 1000, seed: int = 0, clusters: ArrayLike | None = None
    ) -> pd.DataFrame:
        """A row for each policy: each metric's mean over sessions, and its 95% interval.

        The interval, `<metric>_low` to `<metric>_high`, is a percentile bootstrap. It resamples
        participants, each with all of their sessions, or sessions if the data names only one
        person or none. `clusters`, a label for each session, gives other groups to resample.
        """
        return self._table(self._means, resamples, seed, clusters)

    def compare(
        self,
        baseline: str | Policy,
        *,
        resamples: int = 1000,
        seed: int = 0,
        clusters: ArrayLike | None = None,
    ) -> pd.DataFrame:
        """A row for each policy: each metric less the `baseline` policy's, as `summary` gives it.

        Differences are taken session by session, so that what users differ by cancels out. The
        baseline is one of this replay's policies, and its own row is zero.
        """
        names = list(self._paths)
        if isinstance(baseline, Policy):
            baseline = baseline.spec if baseline.spec in names else baseline.name
        require_choice("baseline", baseline, names)
        differences = self._means - self._means[:, [names.index(baseline)]]
        return self._table(differences, resamples, seed, clusters, baseline)

    def _table(
        self, means: Array, resamples: int, seed: int, clusters: ArrayLike | None, first: str = ""
    ) -> pd.DataFrame:
        by_session = means.reshape(-1, len(self._stage)).T
        people = self._stage.people if clusters is None else clusters
        interval = mean_interval(by_session, clusters=people, resamples=resamples, seed=seed)
        table = {"policy": list(self._paths), "sessions": len(self._stage)}
        for row, metric in enumerate(self._metrics):
            for name, values in interval.columns(metric).items():
                table[name] = values.reshape(self._means.shape[:2])[row]
        how = (
            *self._sentences,
            *["paired"] * bool(first),
            "intervals" if clusters is None else "groups",
        )
        facts: dict[str, Any] = self._facts | {"resamples": resamples, "seed": seed, "first": first}
        return described(pd.DataFrame(table), self._stage, *how, **facts)

    @cached_property
    def sessions(self) -> pd.DataFrame:
        """A row for each policy and session, with the session's own columns and its metrics."""
        stage, count = self._stage, len(self._paths)
        ours: dict[str, ArrayLike] = {"turns": np.tile(stage.lengths, count)}
        ours.update(zip(self._metrics, (means.flatten() for means in self._means), strict=True))
        # A log may have a column with one of our names. It is kept, under another.
        theirs = stage.sessions.rename(columns={name: f"log_{name}" for name in ("policy", *ours)})
        policy = pd.Index(list(self._paths)).repeat(len(stage))
        repeated = pd.concat([theirs] * count, ignore_index=True)
        return pd.DataFrame({"policy": policy, **repeated, **ours}, copy=False)

    @cached_property
    def turns(self) -> pd.DataFrame:
        """A row for each policy and user turn, with the metrics and both speakers' styles.

        The bot's is under the features' names, and the user's under `user_<feature>`. Both are
        standardised.
        """
        stage, order = self._stage, np.argsort(self._stage.rows)
        metrics = {name: metric for name, metric in self._metrics.items() if metric != ENTROPY}
        styles = [who + feature for who in ("", "user_") for feature in stage.space.features]
        if clash := {"policy", "session", "turn", *metrics}.intersection(styles):
            raise StylelibError(f"Two columns would be called {min(clash)!r}: rename one.")
        where = {
            "session": stage.sessions["session"].to_numpy()[stage.session[order]],
            "turn": stage.turn[order],
        }
        tables = []
        for name, run in self._paths.items():
            path = run()
            values = {key: path.by_turn(metric)[order] for key, metric in metrics.items()}
            values.update(zip(styles, np.hstack([path.bot, path.user])[order].T, strict=True))
            tables.append(pd.DataFrame({"policy": name, **where, **values}))
        return pd.concat(tables, ignore_index=True)


def replay(
    data: Dialogues | Stage,
    policies: Policies | None = None,
    *,
    protocol: str | Protocol | None = None,
    sessions: ArrayLike | None = None,
    metrics: Metrics | None = None,
    window: int = 1,
    prompts: PromptMap | None = None,
) -> Replay:
    """Run policies over a data set's user turns.

    The figures describe the style that each policy asks for, not what a model would write.

    Args:
        data: What `load` gave.
        policies: One, several, or a mapping from the names to show. By default the paper's eight.
        protocol: `robust` (the default), `published`, or a `Protocol`.
        sessions: A mask over `data.sessions`, to replay others than the data set's usual ones.
        metrics: Names, or functions such as those of `stylelib.metrics`, whose names become their
            columns; or a mapping from the columns' names. By default all of ours, and any that
            you registered.
        window: Policies see the mean of the user's last `window` styles.
        prompts: The map from styles to instructions, for churn, legibility and entropy.
    """
    stage = staged(data, protocol, sessions)
    named = named_policies(paper() if policies is None else policies)
    paths = {
        name: partial(simulate, stage, policy, prompts=prompts, window=window)
        for name, policy in named.items()
    }
    how = "policies", *["window"] * (window > 1)
    return Replay(stage, paths, metrics, *how, policies=named.values(), window=window)


def observe(
    data: Dialogues | Stage,
    *,
    protocol: str | Protocol | None = None,
    sessions: ArrayLike | None = None,
    metrics: Metrics | None = None,
) -> Replay:
    """Measure the bot's real replies as `replay` measures a policy, under the name `observed`.

    A log does not show the bot's cache or its prompts, so their metrics cannot be had.
    """
    stage = staged(data, protocol, sessions)
    wanted = named_metrics((*_OBSERVABLE, *OWN) if metrics is None else metrics)
    if stage.data.is_user.all():
        raise StylelibError(f"{stage.data.name} has no bot turns to observe.")
    for name in wanted.keys() & METRICS:
        require_choice("metric of real replies", name, _OBSERVABLE)
    return Replay(stage, {OBSERVED: partial(Path, stage, stage.replies)}, wanted, "observed")


def staged(
    data: Dialogues | Stage, protocol: str | Protocol | None, sessions: ArrayLike | None = None
) -> Stage:
    if not isinstance(data, Stage):
        return prepare(data, "robust" if protocol is None else protocol, sessions=sessions)
    if protocol is not None or sessions is not None:
        raise StylelibError("A prepared stage already has its protocol and its sessions.")
    return data


def as_list(policies: Policies) -> list[Policy]:
    if isinstance(policies, Mapping):
        policies = policies.values()
    several = isinstance(policies, Iterable) and not isinstance(policies, str)
    given = [parse(policy) for policy in (policies if several else [policies])]  # type: ignore[union-attr, arg-type]
    if not given:
        raise StylelibError("Give at least one policy.")
    return given


def named_policies(policies: Policies) -> dict[str, Policy]:
    """Policies by key, or by key and settings where two share a key."""
    given = as_list(policies)
    if isinstance(policies, Mapping):
        return dict(zip(policies, given, strict=True))
    keys = [policy.name for policy in given]
    names = [policy.name if keys.count(policy.name) == 1 else policy.spec for policy in given]
    for name in names:
        if names.count(name) > 1:
            raise StylelibError(f"The policy {name} is given twice: give each once, or name them.")
    return dict(zip(names, given, strict=True))
