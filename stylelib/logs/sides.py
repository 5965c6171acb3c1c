"""What only a whole session, or the whole log, shows about who is on which side."""

from stylelib.logs.account import Account
from stylelib.logs.names import plain
from stylelib.logs.rows import Row
from stylelib.logs.speakers import Speakers
from stylelib.logs.who import NOT_THE_CHAT, OTHER_EVENTS

_STAFF = frozenset(("agent", "operator", "support", "admin"))
_MACHINES = frozenset(("bot", "chatbot", "ai", "assistant", "agentbot"))
_CUSTOMERS = frozenset(("contact", "customer", "client", "visitor", "enduser"))


class Sides:
    """Made once every record has been read. It then tells the account of the speakers anew."""

    def __init__(self, speakers: Speakers, account: Account) -> None:
        self._account = account
        staff = _STAFF & set(map(plain, account.speakers.get("bot", ())))
        self._user_may_be_staff = not staff and not speakers.named("user")
        self._answered = False
        account.speakers = {}

    def with_staff(self, rows: list[Row]) -> list[Row]:
        """A help desk such as Chatwoot calls its own staff users, and its customers contacts."""
        roles = {plain(row.role) for row in rows if row.speaker == "user"}
        if not (self._user_may_be_staff and "user" in roles and roles & _CUSTOMERS):
            return rows
        if "contact" not in roles and any(row.speaker == "bot" for row in rows):
            return rows
        self._account.cautions.add(
            "Where a `user` talks with a contact or a customer, the `user` was taken for your "
            "staff, and read as the bot. If both are users, pass --user user."
        )
        return [
            row._replace(speaker="bot") if row.speaker and plain(row.role) == "user" else row
            for row in rows
        ]

    def see(self, rows: list[Row]) -> None:
        heard = dict.fromkeys((row.speaker, row.role, row.name) for row in rows)
        for side, role, _ in heard:
            if role:
                self._account.heard(side, role)
        users = [(plain(role), plain(name)) for side, role, name in heard if side == "user"]
        self._answered = self._answered or 0 < len(users) < len(heard)
        if any(len(set(names) - {""}) > 1 for names in zip(*users, strict=True)):
            self._account.cautions.add(
                "In some sessions two speakers were both read as users. If one of them answers "
                "for you, name them with --bot NAME."
            )

    def conclude(self) -> None:
        account = self._account
        both = account.bot_messages and account.user_messages
        if not account.user_messages:
            account.cautions.add(
                "No message is a user's. Name the users with --user NAME, or the column that "
                "tells the sides apart with --column speaker=NAME."
            )
        if both and not self._answered:
            account.cautions.add(
                "In no session do both sides speak, so the session's key may be a speaker's. "
                "--column session=NAME names another."
            )
        if not account.bot_messages and "system" in account.examples.get(NOT_THE_CHAT, ()):
            account.cautions.add(
                "No message is the bot's. If `system` is the bot, pass --bot system."
            )
        if OTHER_EVENTS in account.left_out and not both:
            account.cautions.add(
                "Only one side speaks. If the other is among the events that were left out, "
                "name its event with --user NAME or --bot NAME."
            )
        names = set(map(plain, account.speakers.get("bot", ())))
        if names & (_STAFF | {"user"}) and names & _MACHINES:
            account.cautions.add(
                "Both an agent and a bot answer, and both were read as the bot. If the agent is a "
                "person, leave them out with --ignore NAME."
            )
