"""Everything that the report says about a log, computed once."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from stylelib.analyses import own_logs
from stylelib.controller import Controller, default_space
from stylelib.core.dialogue import Conversation, Dialogues
from stylelib.core.errors import StylelibError, StylelibWarning, require_count, warn
from stylelib.core.storage import PathLike
from stylelib.datasets.loading import conversations, is_name, load
from stylelib.logs import Log, read_logs, session_columns
from stylelib.logs.account import ENOUGH_SESSIONS, Account, counted
from stylelib.replays.stage import Stage, prepare
from stylelib.replays.sweeps import Recommendation, given_limits, recommend, sweep
from stylelib.report import tables
from stylelib.report.groups import Groups, find_column, group

# With no limit at all, the best policy is always to copy the user.
DEFAULT_LIMITS = {"min_stability": 0.95}
_USERS_ALONE = "To use the users' turns alone, leave the bot out with --ignore NAME."


@dataclass
class Findings:
    """What `examine` found. No table holds a message or a key unless `quotes` was asked for.

    Attributes:
        stage: Every session that has a turn to replay.
        swept: The part of them on which policies were tried.
        account: The account of the import, for a log.
        doubts: Reasons not to lean on the figures.
        persona: Where the persona came from, in words.
        bot: The real replies' means and intervals; empty if the log has no replies.
        text: Reads the conversations again, to quote them.
    """

    stage: Stage
    account: Account | None
    doubts: list[str]
    persona: str
    limits: dict[str, float]
    groups: Groups | None
    quotes: bool
    text: Callable[[], Iterable[Conversation]]
    seed: int

    def __post_init__(self) -> None:
        stage, by, seed = self.stage, self.groups, self.seed
        self.swept, self.swings = tables.for_sweeps(stage, seed), own_logs.swings(stage)
        self.bot, self.styles = own_logs.real_bot(stage, seed), own_logs.styles(stage, seed)
        self.comparison = own_logs.by_group(stage, by.names, by.order, seed) if by else None

    @cached_property
    def sweep(self) -> pd.DataFrame:
        """Every policy at every setting."""
        return sweep(self.swept, metrics=("coherence",))

    @cached_property
    def choice(self) -> Recommendation | None:
        """The recommendation, or None if there are no sessions to hold out."""
        limits: dict[str, Any] = self.limits
        return recommend(self.swept, seed=self.seed, **limits) if len(self.swept) > 1 else None

    def controller(self) -> Controller:
        """The recommended policy, with this log's space and persona."""
        if self.choice is None or self.choice.policy is None:
            raise StylelibError(
                "No policy could be recommended, so there is no controller to write. "
                "Loosen the limits, or bring more sessions."
            )
        return Controller(self.stage.space, self.choice.policy)


def examine(
    source: Log | PathLike,
    *,
    min_stability: float | None = None,
    min_coherence: float | None = None,
    max_flip_rate: float | None = None,
    by: str | None = None,
    quotes: bool = False,
    sample: int | None = None,
    seed: int = 0,
    **loading: Any,
) -> Findings:
    """Measure a log or a named data set under the `robust` protocol. `loading` goes to `load`."""
    limits = given_limits(min_stability, min_coherence, max_flip_rate) or dict(DEFAULT_LIMITS)
    require_count(0, seed=seed)
    drawn: dict[str, Any] = {} if sample is None else {"sample": sample, "seed": seed}
    text: Callable[[], Iterable[Conversation]]
    account = None
    if isinstance(source, Log) or not is_name(source):
        source = source if isinstance(source, Log) else read_logs(source, **drawn)
        text, account, drawn = source.__iter__, source.account, {}
        _require_usable(source, by)
    else:
        # A corpus's vectors come with the package, and its text is read only to quote it.
        text = partial(conversations, source, **drawn) if quotes else tuple

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", StylelibWarning)
        data = load(source, **drawn, **loading)
        data, persona, doubts = _with_persona(data, loading.get("examples") is not None)
        _require_answers(data)
        stage = prepare(data)
    doubts += dict.fromkeys(
        str(one.message) for one in caught if issubclass(one.category, StylelibWarning)
    )
    if len(stage) < ENOUGH_SESSIONS <= len(data) or (not account and len(stage) < ENOUGH_SESSIONS):
        doubts.append(
            f"This log is small: with {counted(len(stage), 'session')} to replay, the figures "
            f"mean little. Bring at least {ENOUGH_SESSIONS}."
        )
    doubts += _thin(stage) if account else []
    for doubt in doubts:
        warn(doubt)

    groups = group(stage.sessions, by, quotes=quotes, text=text) if by else None
    # Trouble with the cache is no doubt about the figures, and it names a folder.
    doubts = [doubt for doubt in doubts if "STYLELIB_CACHE" not in doubt]
    return Findings(stage, account, doubts, persona, limits, groups, quotes, text, seed)


def _require_usable(log: Log, by: str | None) -> None:
    """Refuse now what would otherwise fail only after the whole log has been measured."""
    if not log.account.user_messages:
        raise StylelibError(
            f"No user speaks in {log.name}, so there is no style to follow. "
            "Name the users with --user NAME."
        )
    if by:
        names = {"session": None}
        for chat in log:
            if by in chat.columns:
                return
            names |= dict.fromkeys(session_columns(chat))
        find_column(by, names)


def _require_answers(data: Dialogues) -> None:
    if not data.is_user.all() and not data.answered.any():
        raise StylelibError(
            f"In {data.name} the bot never speaks after a user, so it has no replies to score. "
            f"Check the order with `stylelib convert`. {_USERS_ALONE}"
        )


def _thin(stage: Stage) -> list[str]:
    """Doubts about a log that is large enough, but gives the figures little to rest on."""
    doubts = []
    turns = int(stage.data.is_user.sum())
    if len(stage.rows) < turns / 3:
        doubts.append(
            f"Only {len(stage.rows):,} of the users' {turns:,} turns got a reply, and the rest "
            f"are left out. {_USERS_ALONE}"
        )
    # `light` leaves half of the features constant in any log.
    flat, count = int((np.ptp(stage.users, axis=0) < 1e-9).sum()), len(stage.space.features)
    if flat > count / 2:
        doubts.append(
            f"The users' messages do not differ on {flat} of the {count} features, as "
            "happens with buttons or emoji alone. There is little style to follow, so the figures "
            "and the recommendation mean little. Bring chats that people typed."
        )
    return doubts


def _with_persona(data: Dialogues, from_examples: bool) -> tuple[Dialogues, str, list[str]]:
    if from_examples:
        return data, f"the mean style of {len(data.baseline):,} example replies", []
    shipped = default_space()
    if len(data.baseline) or data.vectorizer != shipped.vectorizer:
        return data, "the mean style of the bot's own replies", []
    persona = "the mean style of stylelib's example replies, from the neutral bot in the DUO corpus"
    doubt = (
        f"This log has no bot turns, so the persona is not yours: it is {persona}. "
        "Give replies in your bot's voice with --examples FILE."
    )
    return replace(data, baseline=shipped.to_raw(shipped.persona)[None]), persona, [doubt]
