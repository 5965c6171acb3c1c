"""Noticing anger or distress, so that a bot does not mirror it.

This is a rule of tone for English, and no safety classifier. It errs toward firing: a calm reply
to a cheerful user costs little.
"""

import re

from stylelib.vectorizers.emoji import EMOJI
from stylelib.vectorizers.function_words import is_function_word
from stylelib.vectorizers.measurable import is_pasted, typed_part
from stylelib.vectorizers.sentiment import analyser

# For how many turns a bot stays calm, counting the one in which the user was upset.
CALM_TURNS = 6
_DARK, _GLAD = -0.55, 0.3  # VADER's compound score

_KIN = (
    "husband|wife|partner|spouse|fianc[eé]+|[bg]\\w+friend|friend|mother|father|mum|mom|mam|dad"
    "|parents?|son|daughter|child|baby|brother|sister|grand\\w+|gran|nan|aunt|uncle|cousin"
    "|niece|nephew|dog|cat|pet|puppy|kitten"
)
# Each is a regular expression, and a comma and a space part them.
_DISTRESS = rf"""
    pas(?:sed|sing|t) away, (?:{_KIN}|s?he|who)\b(?: \w+){{0,3}}? (?:died|dying), no longer with us,
    (?:{_KIN})(?: has| just| recently)* passed(?= (?:on|last|in|recently|this|and)\b|[.,]|$),
    (?:lost|losing|loss of|death of|passing of|buried) (?:my|our|her|his) (?:\w+ )?(?:{_KIN}|job),
    late (?:{_KIN}), (?:{_KIN})'?s (?:death|passing|estate), death certificate, deceased, funeral,
    bereave\w+, widow\w*, grie(?:f|ving), mourning, miscarr\w+, stillb\w+, cancer, tumou?r,
    chemo\w*, hospice, terminally, intensive care, in (?:the )?hospital, evicted, homeless,
    laid off, suicid\w+, (?:kill|hurt|harm)(?:ing)? myself, self.harm, (?:want to|wanna) die,
    end (?:it all|my life), don'?t want to (?:live|be here|be alive),
    can'?(?:no)?t (?:go on|cope|take (?:it|this)|do this any\w*), cr(?:y|ying|ied), in tears,
    panick\w+, panic attacks?, freaking out, scared, frightened, terrified, desperate, hopeless,
    depress\w+, devastat\w+, heartbroken, distraught, distressed, miserable, lonely, overwhelmed,
    anxious, upset, sad, (?:so|really|very) (?:worried|stressed|struggling), worried sick,
    feel(?:ing)? (?:so )?(?:awful|terrible|alone|worthless), abus(?:ed|ive)
"""
_HOSTILITY = r"""
    hate (?:you|u|this|your|ur|it|these), furious, angry, livid, outrage\w*, fed up, had enough,
    (?:so|really|i'?m|am|got|was) mad, (?:sick|tired) of, so done with, pissed, annoy\w+,
    frustrat\w+, disappointed, unacceptable, ridiculous, useless, pathetic, incompeten\w+,
    disgrace\w*, disgust\w+, appall\w+, worst(?!.case), sucks?, scam\w*, rip.?off, liars?,
    thie(?:f|ves), idiot\w*, stupid(?! question), moron\w*, shut up, wtf, ffs, bullshit,
    (?:screw|f\W?(?:uc|\*+)k) (?:you|u|off|this), sue you, calling (?:my|a) (?:lawyer|solicitor),
    (?:what|is|are) a (?:\w+ )?joke, (?:is|are) (?:garbage|rubbish|trash), waste of, wasting my,
    are (?:you|u) (?:even|kidding), how many times (?:do|must|have) i,
    never (?:\w+ing (?:\w+ ){1,2})again
"""
_PHRASES = "|".join(re.split(r",\s+", f"{_DISTRESS.strip()}, {_HOSTILITY.strip()}"))
_SAID = re.compile(rf"(\b(?:not|no|never) |n't (?:be )?)?\b(?:{_PHRASES})\b|[😡🤬😠🖕💔😢😞]")
# People do these when they are glad too.
_HEAT = re.compile(r"\b(?:f+u+c+k|f\*+|shit|crap|(?:god)?damn|bloody|the hell)|😭")
_CAPITALS = re.compile(r"\b[A-Z][A-Z']*+(?:[ ,]+[A-Z][A-Z']*+\b)++!*")
# VADER counts these against a text, but they are how anyone reports a fault or states a claim.
_NEUTRAL = re.compile(
    r"\b(?:problem|error|fail|fault|broke|damage|wrong|miss|lost|los[es]|delay|cancel|charge|stop"
    r"|crash|block|reject|refus|den[iy]|kill|dead|die[ds]|fatal|panic|stuck|troubl|sorry|pay|low"
    r"|no\b|liab|neglig|fraud|disput|complain|violat|penal|risk|abuse|spam|worst.case)\w*"
)


def _is_shouted(typed: str) -> bool:
    """Whether capitals run through some grammar, or end in an exclamation. Acronyms do neither."""
    runs = [run.lower().split() for run in _CAPITALS.findall(typed)]
    return any(
        words[-1].endswith("!!") or (len(words) > 2 and any(map(is_function_word, words)))
        for words in runs
    )


def is_upset(message: str) -> bool:
    """Whether a message has words of anger or distress, is shouted, or is very negative."""
    typed = typed_part(message)
    lower = " ".join(typed.lower().split())
    if any(not negated for negated in _SAID.findall(lower)):
        return True
    if is_pasted(typed):
        return False  # Programs shout, and speak of fatal errors.
    mood = analyser().polarity_scores(_NEUTRAL.sub("", EMOJI.sub("", lower)))["compound"]
    heated = _HEAT.search(lower) or _is_shouted(typed)
    return bool(mood <= _DARK or (heated and mood <= _GLAD))
