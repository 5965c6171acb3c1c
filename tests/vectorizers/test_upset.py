import pytest

from stylelib.vectorizers import is_upset
from stylelib.vectorizers.measurable import measurable
from tests.users import JAVA_TRACE, PYTHON_TRACE


@pytest.mark.parametrize(
    "message",
    [
        "I am writing to close my late wife’s account. Thank you for your kind help!",
        "my mum died on Sunday",
        "I lost my job and can't pay",
        "I can’t go on like this",
        "This is completely unacceptable.",
        "where the hell is my parcel",
        "WHY HAS NOBODY CALLED ME BACK",
        "I have been waiting THREE WEEKS!!!",
        "😡",
        "Terrible, horrible service.",
        f"your stupid app\n{PYTHON_TRACE}",
        "word " * 5000 + "and I am furious",
    ],
    ids=lambda message: message[:30],
)
def test_upset(message):
    assert is_upset(message)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "my battery died lol",
        "My son passed his driving test!",
        "I'm not angry, just curious.",
        "The payment failed with an error, and no refund came.",
        "How do I kill a process in the terminal?",
        "THANK YOU SO MUCH, I LOVE IT",
        "Does the API take XML or JSON over HTTP?",
        "Is the AWS IAM API KEY needed?",
        "Kindly advise as to liability in the event of negligence or fraud.",
        JAVA_TRACE,
    ],
    ids=lambda message: message[:30],
)
def test_not_upset(message):
    assert not is_upset(message)


@pytest.mark.parametrize(
    ("message", "features"),
    [
        ("See you at 10:30, or call 020-7946-0000.", 8),
        ("I ran save() and it worked", 8),
        ("ok", 3),
        ("👍", 3),
        ("Yes.", 0),
        ("58213", 0),
        ("no me llega el pedido", 0),
        ("我的订单在哪里", 0),
        ("TypeError: x is not a function\n    at render (/app/view.js:10:5)", 0),
        (f"It crashes when I save:\n{PYTHON_TRACE}", 0),
    ],
    ids=lambda value: str(value)[:30],
)
def test_how_many_features_a_message_can_give(message, features):
    assert measurable(message, False)[0].sum() == features


def test_a_short_message_is_in_the_language_of_the_last():
    assert measurable("vale gracias", True)[1]
    assert not measurable("thanks, that is all", True)[1]
