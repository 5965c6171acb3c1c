"""Who said a message, from whichever of its fields tells."""

from typing import Any

from stylelib.logs.account import Account
from stylelib.logs.content import label
from stylelib.logs.names import names_a_speaker, plain
from stylelib.logs.options import BrokenRecord, Options, Unrecognised
from stylelib.logs.parts import text_of
from stylelib.logs.plans import Plan
from stylelib.logs.speakers import Speakers, is_notice, truth

NOT_THE_CHAT = "messages of the system, of tools and of ignored speakers"
OTHER_EVENTS = "other events"
UNSAID = "thinking, and other parts that were not said"


class Who:
    def __init__(self, options: Options, speakers: Speakers, account: Account) -> None:
        self._chosen, self._speakers, self._account = options.columns, speakers, account

    def side(self, record: dict[str, Any], plan: Plan) -> tuple[str | None, str, str | None]:
        """The field that tells who spoke, what it says, and their side if we know it."""
        found, speakers = plan.found, self._speakers
        # A name in the options overrules a role beside it.
        for holder in () if "speaker" in self._chosen else found["name"]:
            if side := speakers.named(name := label(record[holder])):
                return None if holder != plan.first.get("speaker") else holder, name, side
        for holder in found["speaker"]:
            if side := speakers.known(name := label(record[holder])):
                return holder, name, side
        for part, sides in (("is_user", ("bot", "user")), ("is_bot", ("user", "bot"))):
            for holder in found[part]:
                if (flag := truth(label(record[holder]))) is not None:
                    return holder, "", sides[flag]
        for holder in found["event"]:
            if side := speakers.known(name := label(record[holder])):
                return holder, name, side
        filled = (holder for holder in found["speaker"] if label(record[holder]))
        return next(((holder, label(record[holder]), None) for holder in filled), (None, "", None))

    def speaker(
        self, record: dict[str, Any], plan: Plan, where: str
    ) -> tuple[str | None, str, str]:
        """As `side`, but the side is `user`, `bot`, or nothing for a message that is left out."""
        if self._chosen.get("speaker") == "":
            return None, "", "user"
        if self._is_unsaid(record, plan):
            return None, "", ""
        holder, name, side = self.side(record, plan)
        if side is None:
            event = label(record[plan.first["event"]]) if "event" in plan.first else ""
            has_text = any(text_of(record[each]).strip() for each in plan.found["text"])
            if has_text and name:
                side = self._speakers.stranger(name, where)
            elif has_text and (not event or plain(event) in ("message", "text")):
                fault = BrokenRecord if names_a_speaker(plan.found) else Unrecognised
                raise fault("it has a message but no speaker")
            else:
                self._account.leave_out(OTHER_EVENTS, event or None)
                holder = None
        if side == "other":
            self._account.leave_out(NOT_THE_CHAT, name.casefold())
        elif side and name:
            self._account.heard(side, name)
        return holder, name, side if side and side != "other" else ""

    def _is_unsaid(self, record: dict[str, Any], plan: Plan) -> bool:
        """Whether a record is thinking, a notice or a tool's, whoever it names as its speaker."""
        if "is_thought" in plan.first and truth(label(record[plan.first["is_thought"]])):
            self._account.leave_out(UNSAID, "thinking")
            return True
        for holder in plan.found["notice"]:
            side = self._speakers.known(event := label(record[holder]))
            if side == "other" or (side is None and is_notice(event)):
                self._account.leave_out(NOT_THE_CHAT if side else OTHER_EVENTS, event)
                return True
        return False
