"""Noticing anger or distress, so that a bot does not mirror it.

This is a rule of tone for English, and no safety classifier. It errs toward firing: a calm reply
to a cheerful user costs little.
"""

import re

from stylelib.vectorizers.measurable import is_pasted, typed_part
from stylelib.vectorizers.sentiment import analyser

# For how many turns a bot stays calm, counting the one in which the user was upset.
CALM_TURNS = 6
_DARK = -0.55  # VADER's compound score

_KIN = (
    "husband|wife|partner|spouse|fianc[eé]+|[bg]\\w+friend|friend|mother|father|mum|mom|mam|dad"
    "|parents?|son|daughter|child|baby|brother|sister|grand\\w+|gran|nan|aunt|uncle|cousin"
    "|niece|nephew|dog|cat|pet|puppy|kitten"
)
_DISTRESS = rf"""
    pas(?:sed|sing|t)\ away | (?:{_KIN}|s?he|who)\b(?:\ \w+){{0,3}}?\ (?:died|dying|(?:has\ )?passed
    (?=\ (?:on|last|in|recently|this)\b|[.,]|$)) | (?:lost|losing|loss\ of|death\ of|buried)
    \ (?:my|our|her|his)\ (?:\w+\ )?(?:{_KIN}|job|home|house) | late\ (?:{_KIN})
    | (?:{_KIN})'?s\ (?:death|passing|estate) | death\ certificate | deceased | funeral | bereave\w+
    | widow\w* | grie(?:f|ving) | mourning | miscarr\w+ | stillb\w+ | cancer | chemo\w* | hospice
    | terminally | intensive\ care | in\ (?:the\ )?hospital | evict\w+ | homeless | laid\ off
    | suicid\w+ | (?:kill|hurt|harm)(?:ing)?\ myself | self.harm | (?:want\ to|wanna)\ die
    | end\ (?:it\ all|my\ life) | can'?(?:no)?t\ (?:go\ on|cope|take\ (?:it|this)|do\ this\ any\w*)
    | cr(?:y|ying|ied) | in\ tears | panic\w* | scared | frightened | terrified | desperate
    | hopeless | depress\w+ | devastat\w+ | heartbroken | distraught | distressed | miserable
    | lonely | overwhelmed | anxious | upset | sad | so\ (?:worried|stressed)
    | worried\ sick | abus\w+
"""
_HOSTILITY = r"""
    hate\ (?:you|u|this|your|ur|it|these) | furious | angry | livid
    | (?:so|really|i'?m|am|got|was)\ mad | outrage\w* | fed\ up
    | (?:sick|tired)\ of | had\ enough | pissed | annoy\w+ | frustrat\w+ | unacceptable | ridiculous
    | useless | pathetic | incompeten\w+ | disgrace\w* | disgust\w+ | appall\w+ | worst | sucks?
    | scam\w* | rip.?off | liars? | thie(?:f|ves) | idiot\w* | stupid | moron\w* | shut\ up
    | (?:screw|f\W?(?:uc|\*+)k)\ (?:you|u|off|this) | wtf | ffs | bullshit | sue\ you
    | (?:what|is|are)\ a\ (?:\w+\ )?joke | (?:is|are)\ (?:garbage|rubbish|trash)
    | waste\ of | are\ (?:you|u)\ (?:even|kidding) | how\ many\ times\ (?:do|must|have)\ i
    | never\ (?:\w+ing\ (?:\w+\ ){1,2})again
"""
_SAID = re.compile(rf"(?x)(\b(?:not|no|never)\ |n't\ (?:be\ )?)?\b(?:{_DISTRESS}|{_HOSTILITY})\b")
# People swear when they are glad too.
_SWEARING = re.compile(r"\b(?:f+u+c+k|f\*+|shit|crap|(?:god)?damn|bloody|the hell)")
# VADER counts these against a text, but they are how anyone reports a fault.
_FAULTS = re.compile(
    r"\b(?:problem|error|fail|fault|broke|damage|wrong|miss|lost|los[es]|delay|cancel|charge|stop"
    r"|crash|block|reject|refus|den[iy]|kill|dead|die[ds]|fatal|stuck|troubl|sorry|pay|low|no\b)\w*"
)
_SHOUTING = re.compile(r"\b[A-Z][A-Z']*+(?:[ ,]+[A-Z][A-Z']*+\b){3}")


def is_upset(message: str) -> bool:
    """Whether a message has words of anger or distress, is shouted, or is very negative."""
    typed = typed_part(message)
    lower = " ".join(typed.lower().split())
    if any(not negated for negated in _SAID.findall(lower)):
        return True
    if is_pasted(typed):
        return False  # Programs shout, and speak of fatal errors.
    mood = analyser().polarity_scores(_FAULTS.sub("", lower))["compound"]
    heated = _SWEARING.search(lower) or _SHOUTING.search(typed)
    return bool(mood <= _DARK or (heated and mood <= 0.3))
