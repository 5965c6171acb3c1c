"""Model-written help-desk logs, whose bots behave in a known way."""

from datetime import datetime, timedelta
from random import Random

THINGS = "order parcel refund invoice account subscription booking password delivery".split()
KINDS = (
    "new old last first main spare joint home work gift phone card store web trial spring".split()
)
USERS = {
    "casual": {
        "opening": ["hey there!", "hiya, anyone around?", "yo, need a hand lol", "hi hi, quick q!"],
        "middle": [
            "so my {} is totally messed up lol",
            "can u check the {} real quick?",
            "yeah the {} still isn't showing, kinda weird",
            "ok cool, and what about my {}?",
            "haha nope, didn't get the {} at all",
        ],
        "closing": ["thx, bye!", "awesome, cheers!", "cool thanks, see ya", "great, ty!!"],
    },
    "formal": {
        "opening": [
            "Good morning. I would appreciate some assistance.",
            "Good afternoon. I hope that you can advise me.",
            "Hello. I have an enquiry for your department.",
        ],
        "middle": [
            "I am writing because the {} has not been processed as the confirmation indicated.",
            "Please confirm whether the {} was received by the relevant department.",
            "The documentation states that the {} requires additional verification.",
            "I would like to establish why the {} remains outstanding after two weeks.",
        ],
        "closing": ["Thank you for your assistance. Goodbye.", "Many thanks. That will be all."],
    },
}
REPLIES = {
    "casual": [
        "no worries, i'll check your {} right now!",
        "yep, got it! the {} is on its way",
        "oops, my bad! fixing the {} now",
        "cool, your {} is all sorted lol",
    ],
    "formal": [
        "The {} has been located and will be processed within two business days.",
        "Our records indicate that the {} was forwarded to the relevant department.",
        "A confirmation concerning the {} will be issued once the review is complete.",
        "The matter of the {} has been referred to a specialist for investigation.",
    ],
}
SCRIPT = [
    "Hello there, and welcome! How can I help you today?",
    "Please provide the reference number that appears on the confirmation.",
    "The request has been forwarded to the relevant department for review.",
    "Thanks so much, and have a great day. Bye!",
]


def reply(bot, voice, turn, length, random):
    if bot == "scripted":
        return SCRIPT[3 if turn == length - 1 else min(turn, 2)]
    voices = {"mirror": voice, "erratic": random.choice(list(REPLIES))}
    # A language model seldom says the same thing twice.
    thing = " ".join(random.choice(words) for words in (KINDS, KINDS, THINGS))
    return random.choice(REPLIES[voices.get(bot, bot)]).format(thing)


def desk(bots, sessions=120, *, seed=0, days=120, rating=None):
    """Rows of a log. `bots` maps a label to a bot, or is a function from a date to a bot.

    A bot is scripted, mirror, erratic, casual or formal. `rating` is a function of the bot.
    """
    random = Random(seed)
    for number in range(sessions):
        start = datetime(2026, 1, 1) + timedelta(days=days * number / sessions)
        arm = "" if callable(bots) else list(bots)[number % len(bots)]
        bot, voice = bots(start) if callable(bots) else bots[arm], random.choice(list(USERS))
        # Formal users' chats are the shorter ones, which a careless baseline takes for following.
        length = random.randint(3, 5) + (voice == "casual") * random.randint(0, 3)
        about = {"ticket": f"T{1000 + number}", "arm": arm}
        about |= {"rating": rating(bot, random)} if rating else {}
        for turn in range(length):
            part = "opening" if not turn else "closing" if turn == length - 1 else "middle"
            said = random.choice(USERS[voice][part]).format(random.choice(THINGS))
            for at, (role, text) in enumerate(
                [("user", said), ("bot", reply(bot, voice, turn, length, random))]
            ):
                when = start + timedelta(seconds=60 * turn + 20 * at)
                yield about | {"created_at": when.isoformat(), "role": role, "text": text}
