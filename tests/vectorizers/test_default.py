import socket
import textwrap

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from stylelib.core.dialogue import FEATURES
from stylelib.core.errors import StylelibError
from stylelib.vectorizers import get
from stylelib.vectorizers.lexicons import empath_words

VADER = SentimentIntensityAnalyzer()
SCRAPS = [*"*_`[]()<>|#.!?,'’ \n\t\ud800\u0301\u200d", "```", "🔥", "❤️", "not", "good", "Dr", ":)"]
ANY_TEXT = st.text(st.characters()) | st.lists(st.sampled_from(SCRAPS)).map("".join)


def features(text):
    return dict(zip(FEATURES, get("default").measure([text])[0], strict=True))


def test_a_text_worked_out_on_paper():
    # Eight words, two sentences, eleven syllables. Function words: my, is, I, so.
    found = features("My sister is happy today. I think so")
    assert found["sentence_length"] == 8 / 2
    assert found["readability"] == pytest.approx(206.835 - 1.015 * 4 - 84.6 * 11 / 8)
    assert [found[name] for name in FEATURES[4:]] == [1 / 8, 1 / 8, 1 / 8, 4 / 8]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("I don’t like it", "I don't like it"),
        ("We canʼt, it isn´t “fair”…", "We can't, it isn't \"fair\"..."),
        ("I don`t mind", "I don't mind"),
        ("ｆｕｌｌ ｗｉｄｔｈ！ 𝐛𝐨𝐥𝐝", "full width! bold"),
        ("\ufeffso\u00a0hap\u00adpy\u200b today\u202c", "so happy today"),
        ("a cafe\u0301", "a café"),
        ("fish &amp; chips aren&#39;t bad", "fish & chips aren't bad"),
        ("One.\r\nTwo.\u2028Three.", "One.\nTwo.\nThree."),
        ("so \x1b[1;32mgood\x1b[0m", "so good"),
        ("nice 👍🏽", "nice 👍"),
        ("love it❤️", "love it ❤"),
        ("see you:)", "see you :)"),
        ("I ’ m here , Jim .", "I'm here, Jim."),
        ("We did n't go ; it 's Tom ' s turn !", "We didn't go; it's Tom's turn!"),
        ('She said " fine . " ( I doubt it . . . )', 'She said "fine." (I doubt it...)'),
        (
            "Mr . Hall pays $ 5 , or 10 % , at 7 : 30 p . m .",
            "Mr. Hall pays $5, or 10%, at 7:30 p.m.",
        ),
        ("Be there by ten.Can you?Good,thanks", "Be there by ten. Can you? Good, thanks"),
        ("This is **very** _good_, ~~not~~ *bad*.", "This is very good, not bad."),
        ("## Steps\n\n1. Boil it.\n2) Stir.\n- [x] Eat.\n\n---", "Steps\nBoil it.\nStir.\nEat."),
        ("> > Quoted <b>words</b>.", "Quoted words."),
        ("Read [the guide](https://example.com/a_(b)) ![x](y.png) now.", "Read the guide now."),
        ("See https://example.com/hate?x=1, or ask me@example.com.", "See, or ask."),
        ("Try this:\n```python\nkill(all)\n\nx = 1\n```\nIt works.", "Try this:\nIt works."),
        ("Try this:\n~~~\nnever closed", "Try this:"),
        ("Try this:\n\n    kill(all)\n\nIt works.", "Try this:\nIt works."),
        ("- One\n\n    More of one", "One\nMore of one"),
        ("Call `kill()` once.", "Call once."),
        ("| Tea | Milk |\n|:--|--:|\n| hot | cold |", "Tea Milk\nhot cold"),
        ("Thanks.\n\n", "Thanks."),
        (
            '<div id="a">One</div><ul><li>Two</li><li>Three<br />Four</li></ul>',
            "One\nTwo\nThree\nFour",
        ),
        ("<table><tr><td>Tea</td><td>hot</td></tr><tr><td>Ice</td></tr>", "Tea hot\nIce"),
        ("it was sad/awful--really;sorry", "it was sad / awful -- really; sorry"),
        ("great.love it.BYE", "great. love it. BYE"),
        (
            "Dear Jo,\n\n    The lamp is lovely, thank you.",
            "Dear Jo,\nThe lamp is lovely, thank you.",
        ),
        (
            "Jo\n\n\tI wanted to say how much we\n\tlike it",
            "Jo\nI wanted to say how much we\nlike it",
        ),
        ("Run:\n\n    sudo apt install kettle\n    # Then boil it, please.\n\nDone", "Run:\nDone"),
        ("1. Boil it. 2. Stir it well. 3. Eat.", "Boil it.\nStir it well.\nEat."),
        ("Do this: 1) boil 2) stir", "Do this:\nboil\nstir"),
        ("> It is awful.\nNo, it is fine.", "No, it is fine."),
        ("Send this:\n\n> Dear all", "Send this:\nDear all"),
        ("It came to 5.50.Thanks", "It came to 5.50. Thanks"),
    ],
)
def test_another_spelling_gives_the_same_vector(typed, plain):
    assert features(typed) == features(plain)


@pytest.mark.parametrize(
    ("text", "words", "sentences"),
    [
        ("Hi there. Me too. Why not? Sounds good.", 8, 4),
        ("ok. sure. fine", 3, 3),
        ("what?! no way!!!", 3, 2),
        ("first line\nsecond line", 4, 2),
        ('He said "stop." We did.', 5, 2),
        ("So do I. And you?", 5, 2),
        ("We met at 5 p.m. Then we ate.", 8, 2),
        ("It costs 3.50 today.", 4, 1),
        ("Dr. Lee is in.", 4, 1),
        ("ask prof. Ng, e.g. today", 5, 1),
        ("J. Smith joined the U.S. Navy.", 6, 1),
        ("We left the U.K. Are you there?", 7, 2),
        ("Take plan B. Please hurry.", 5, 2),
        ("The U.S. IT sector and A. A. Milne", 7, 1),
        ("Order no. 77 is on pp. 3 and 4 from Jan. 5", 12, 1),
        ("I said no. Then I left.", 6, 2),
        ("get notes.txt, node.js or shop.co.uk", 5, 1),
        ("open 24/7 w/o fail", 4, 1),
        ("I wrote to Elm & Co. about it.", 7, 1),
        ("Ash Bros. and Elm Co. Ltd. shut in Jan. this year", 11, 1),
        ("I have 1. She has 2. Fine.", 7, 3),
        ("i ordered the blue one last week and its not here\nplease help", 13, 2),
        ("wait... what", 2, 1),
        ("well…I guess", 3, 1),
        ("Thanks. 👍", 1, 1),
        ("Thanks.\n🎉🎉\n", 1, 1),
        ("👨‍👩‍👧 good 🇫🇷 trip 1️⃣ :D <3", 2, 1),
        ("I don't use e-mail—ever", 5, 1),
        ("2*3 is six", 4, 1),
        *[(text, 1, 1) for text in ["NA", "null", "None", "007", "1e5", "5."]],
    ],
)
def test_words_and_sentences(text, words, sentences):
    assert features(text)["sentence_length"] == words / sentences


LETTER = (
    "I am writing about the follow-up to my claim of 3 March, which I sent as Elm & Co. asked. I "
    "should be **most grateful** if you would confirm that the Department has it, and say when I "
    "may expect a decision."
)


@given(st.integers(32, 120), st.sampled_from(["", "    ", "- "]), st.sampled_from(["\n", "\r\n"]))
def test_a_hard_wrapped_paragraph_is_one_paragraph(width, indent, end):
    lines = textwrap.wrap(LETTER, width, initial_indent=indent, subsequent_indent=" " * len(indent))
    wrapped = end.join(["Dear Sir,", "", *lines, "", "Yours,", "Jo"])
    assert features(wrapped) == features(f"Dear Sir,\n{LETTER}\n\nYours,\nJo")


@pytest.mark.parametrize(
    "history",
    [
        "\n\nOn Tue, 6 May 2025 at 10:02, Al <al@shop.example> wrote:\n> Awful.\n>\n>> Dire.",
        "\n\nOn Tue, May 6, 2025 at 10:02 AM Al Birch <\nal@shop.example> wrote:\n\n> Awful.",
        "\n\n> On 6 May 2025, at 10:02, Al wrote:\n>\n> Awful.",
        "\nOn 6 May, Al wrote:\n> Awful.",
        " On 06/05/2025 10:02, Al wrote: Awful.",
        "<div>On Tue, 6 May at 10:02, Al wrote:<br><blockquote>Awful.</blockquote></div>",
        "\r\n\r\n-----Original Message-----\r\nFrom: Al\r\n\r\nAwful.",
        "\n\n________________\nFrom: Al\nSent: 6 May 2025\nTo: Jo\nSubject: Lamp\n\nAwful.",
        "<hr><b>From:</b> Al<br><b>Date:</b> 6 May<br><b>Subject:</b> Lamp<p>Awful.</p>",
        "\n\n---------- Forwarded message ---------\nAwful.",
    ],
)
def test_an_emails_history_is_not_the_writers(history):
    assert features(f"That is lovely, thanks.{history}") == features("That is lovely, thanks.")


@pytest.mark.parametrize(
    "text",
    [
        "On Monday you wrote: it is awful.",
        "Book it\nFrom: York\nDate: 3 May\nTo: Leeds, the awful way",
        "On 6 May at 10:02, Al wrote:\n> Is it good?\n\nIt is awful.",
    ],
)
def test_the_writers_own_words_stay(text):
    assert features(text)["sentiment"] == VADER.polarity_scores("awful")["compound"]


def test_readability_uses_the_same_sentences():
    found = features("Hi there. Me too. Why not? Sounds good.")
    assert found["readability"] == pytest.approx(206.835 - 1.015 * 2 - 84.6)


@pytest.mark.parametrize("text", ["love it ❤️", "❤️", "that set was 🔥", "💯", "😂", "💙", "🙏🏿"])
def test_warm_emoji_are_positive(text):
    assert features(text)["sentiment"] > 0.3


@pytest.mark.parametrize("text", ["💔", "👎", "😡", "not today 😢"])
def test_sad_emoji_are_negative_even_after_a_negation(text):
    assert features(text)["sentiment"] < -0.3


@pytest.mark.parametrize("text", ["Thanks.", "The report is attached."])
def test_an_emoji_makes_a_text_less_formal(text):
    assert features(text + " 🙂")["informality"] > features(text)["informality"]


VADER_WORDS = "not never so very kind of no least at good GREAT bad awful the bomb it was fun"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(VADER_WORDS.split()), max_size=14).map(" ".join))
@example("I don't like it")
@example("it was this good and to die for and they mayn't love it")
@example("The food was good, but the service was really awful??")
def test_sentiment_is_vaders_on_plain_text(text):
    assert features(text)["sentiment"] == VADER.polarity_scores(text)["compound"]


@pytest.mark.parametrize("end", [". ", "? ", "\n", ".", ", ", "; ", " - ", "—"])
@pytest.mark.parametrize("first", ["Not today", "I never did", "Really"])
def test_a_negation_or_a_booster_ends_with_its_clause(first, end):
    assert features(f"{first}{end}Great")["sentiment"] == VADER.polarity_scores("Great")["compound"]


@pytest.mark.parametrize("face", [":(", ":)", ":-(", ";)"])
@pytest.mark.parametrize("words", ["it isn't here", "not today", "so very"])
def test_nothing_flips_or_boosts_an_emoticon(words, face):
    assert features(f"{words} {face}")["sentiment"] == VADER.polarity_scores(face)["compound"]


@pytest.mark.parametrize(
    ("text", "felt"),
    [
        ("Kindly send the invoice", False),
        ("Hi team, could you kindly reply", False),
        ("She spoke kindly to me", True),
        ("He is a kindly man", True),
        ("They treated us kindly. Then we left", True),
    ],
)
def test_a_requests_kindly_is_no_sentiment(text, felt):
    assert features(text)["sentiment"] == felt * VADER.polarity_scores("kindly")["compound"]


@pytest.mark.parametrize(
    ("feature", "words"),
    [
        ("social", "friend talk talked Friends mother's"),
        ("cognitive", "think reason because know thinking realised"),
        ("affective", "happy fear HAPPY! scared enjoying"),
        ("function_words", "the I'm won't dont u between"),
    ],
)
def test_each_word_counts_for_its_own_feature_alone(feature, words):
    for word in words.split():
        counted = {name for name in FEATURES[4:] if features(word)[name] == 1}
        assert counted - {"function_words"} == {feature} - {"function_words"}, word
        assert feature in counted, word


def test_case_and_punctuation_do_not_hide_a_word():
    assert features("My FRIEND!")["social"] == features("my friend")["social"] == 0.5


def test_a_category_that_empath_lacks_is_named():
    with pytest.raises(StylelibError, match="Empath category 'cognitive_processes'"):
        empath_words(["friends", "cognitive_processes"])


@pytest.mark.parametrize("text", ["", " \n", "???", "👍", "```\nx = 1\n```", "https://example.com"])
def test_a_text_with_no_words(text):
    assert list(features(text).values())[2:] == [0, features("yes")["readability"], 0, 0, 0, 0]


def test_an_empty_text_is_neutral():
    assert list(features("").values())[:2] == [0.5, 0]


@settings(max_examples=400)
@given(ANY_TEXT)
def test_any_string_gives_eight_finite_numbers_in_range(text):
    found = features(text)
    assert np.isfinite(list(found.values())).all()
    assert -1 <= found["sentiment"] <= 1
    assert all(0 <= found[name] <= 1 for name in ("informality", *FEATURES[4:]))


@given(st.lists(ANY_TEXT, min_size=1, max_size=6))
def test_a_vector_does_not_depend_on_its_batch(texts):
    alone = [get("default").measure([text])[0] for text in texts]
    np.testing.assert_array_equal(get("default").measure(texts), alone)


@pytest.mark.parametrize("unit", ["ha", "*a ", "[a](", "(", "!", "\u0591\u05b0", "good but "])
def test_a_very_long_text_is_measured(unit):
    assert np.isfinite(list(features(unit * 20_000).values())).all()


def test_nothing_is_downloaded(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert features("Unquestionably offline.")["readability"] < 0
