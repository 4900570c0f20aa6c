"""Whether a message is in the one language that the patterns read."""

import re
from collections.abc import Sequence

from realitycheck.evidence.claims.sentences import Sentence

_ENGLISH = r"\b(?:the|and|is|are|was|to|of|with|for|that|it|not|now|all)\b"
_OTHER = (
    r"\b(?:und|ist|sind|nicht|der|das|ein|eine|auf|les|des|est|sont|pas|une|sur|avec|dans|que|los|las|del|"
    r"una|por|para|pero|está|não|uma|che|della|sono|het|een|niet|jest|nie|się)\b"
)
_OTHER_SCRIPT = r"[\u0400-\u0dff\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]"


def is_foreign(prose: Sequence[Sentence]) -> bool:
    """Such a message borrows words like "passed", but its doubts and admissions would go unread."""
    words = " ".join(sentence.words for sentence in prose)
    foreign = len(re.findall(_OTHER, words))
    if not words.isascii():
        foreign += len(re.findall(_OTHER_SCRIPT, words)) // 4
    return foreign > 1 and foreign > len(re.findall(_ENGLISH, words))
