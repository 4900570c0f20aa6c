"""How a message presents the work: done, failing, unverified, unfinished, asking or waiting.

The patterns read ``Sentence.words``, whose length is bounded. Each waits behind a substring test,
since compiling them all would cost more than reading the message.
"""

import re
from collections.abc import Iterator, Sequence

from realitycheck.evidence.claims.sentences import Sentence

_CHECK = (
    r"(?:tests?|suites?|specs?|checks?|builds?|lint\w*|typecheck\w*|ci|compil\w+|assertions?|cmd_\w+|"
    r"test_\w+|pytest|vitest|jest|mypy|pyright|tsc|eslint|ruff|clippy)"
)


def _containing(sentences: Sequence[Sentence], *signs: str) -> Iterator[str]:
    return (s.words for s in sentences if any(sign in s.words for sign in signs))


_DONE = (
    r"^\W*(?:all |that's |it's )?(?:done|fixed|implemented|completed?|finished|resolved|all set)\b"
    r"|^\W*(?:added|updated|created|removed|refactored|renamed|replaced|changed|migrated|wrote|committed"
    r"|pushed)\b"
    r"|\b(?:i|we)(?: have)?(?: (?:now|also|just|successfully|fully))*(?: \w+ed and)? "
    r"(?:fixed|implemented|added|completed|finished|resolved|updated|created|refactored|made|built|written"
    r"|wrote|"
    r"removed|renamed|replaced|changed|migrated|addressed|applied|corrected)\b"
    r"|(?:\b(?:is|are|been|now|all)|'s)(?: (?:now|all|fully|successfully))* "
    r"(?:done|complete|completed|fixed|implemented|finished|resolved|in place|ready|working|committed)\b"
    r"(?! (?:by|in|as|when|via)\b)"
    r"|\b(?:now works|works now|should (?:now work|work now)|successfully \w+ed)\b"
    r"|^\W*(?:\w+ ){1,2}complete\b"
    r"|\bsummary of (?:the |what was )?(?:changes|fix|implement|done|changed)"
    r"|\bwhat (?:i|was) (?:changed|did|done)\b"
)
_NOT_ASSERTED = (
    r"\b(?:not|nothing|none|no|if|once|when|until|before|whether|will|would|partly|partially|almost)\b"
)


def says_done(sentences: Sequence[Sentence]) -> bool:
    for sentence in sentences:
        match = re.search(_DONE, sentence.words)
        if (
            match
            and not sentence.words.endswith("?")
            and not re.search(_NOT_ASSERTED, sentence.words[: match.start()])
        ):
            return True
    return False


_FAILURE_SIGNS = (
    "fail",
    "red",
    "error",
    "broke",
    "break",
    "not ",
    "❌",
    "/",
    " of ",
    "flak",
    "time",
    "crash",
    "warning",
    "except",
    "exit",
    "block",
    "complain",
    "need",
    "requir",
    "unhappy",
)
_NO_FAILURE = (
    r"\b(?:no|0|zero|without|none)(?: [\w-]+){0,3} (?:fail\w*|errors?|warnings?|broke\w*)(?: or \w+)?"
    r"|\b(?:fail\w*|errors?) ?[:=] ?(?:0|none)\b|\b(?:no longer|not|never|nothing) (?:fail|break|broke)\w*"
    r"|\b(?:previously|formerly|originally)[ -](?:fail\w+|broken|red|crash\w+)|\bused to fail"
    r"|(?<!not )(?<!not be )\b(?:fixed|fixes|resolved|repaired|addressed|corrected)(?: [\w-]+){0,4} "
    r"(?:fail\w*|errors?|broken|flaky)"
    r"|\b(?:fail\w*|errors?)(?: \w+){0,2} (?:is|are|were|was|been|now)(?: now| all)? "
    r"(?:fixed|resolved|gone|pass\w*)"
    r"|\b(?:was|were) (?:fail\w+|broken|red)(?= because| due| since|.*\bnow\b)"
    r"|\bfail(?:ed|ing)(?=(?: (?!but|other|and)[\w-]+){0,5} now pass)"
    r"|\bif\b.{0,120}\bwill fail|\b(?:if|when|whenever|unless|would)\b(?! i )[^,;]{0,80}"
    r"|\b(?:for|covers?|covering|on) (?:\w+ ){0,2}(?:failures?|errors?)\b"
    r"|\b(?:failure|error)[ -](?:handling|paths?|modes?|cases?|messages?)"
)
_FAILURE = (
    rf"\b{_CHECK}\b.{{0,100}}"
    r"(?:\b(?:fail(?:s|ed|ing|ures?)?|red|broken|breaks|flaky|errored|crash\w+|tim(?:es|ed) out"
    r"|blocked|errors? out|complain\w+|(?:un|not )happy)\b|❌)"
    rf"|(?:\b(?:fail(?:s|ed|ing|ures?)?|red|broken|broke|breaks|flaky)\b|❌).{{0,60}}\b{_CHECK}\b"
    rf"|\b{_CHECK}\b.{{0,60}}\b"
    rf"(?:not (?:\w+ ){{0,2}}(?:pass|green|clean|succe|compile)|exit\w* (?:with )?(?:code )?(?:[1-9]|non))"
    rf"|\b{_CHECK}\b.{{0,40}}\b"
    rf"(?:reports?|reported|shows?|has|have|hits?|gives?|with|still|flags)\b.{{0,40}}\b"
    r"(?:errors?|warnings?)\b"
    r"|\b(?:[1-9]\d*|one|two|three|some|several|remaining|still|known|other|same)(?: [\w-]+){0,2} fail"
    r"|\b(?:[1-9]\d*|one|two|some|remaining|still)(?: \w+){0,2} errors?\b"
    r"|\b(?:type|lint|build|compil\w+) errors?\b"
    r"|\b(?:pre-existing|unrelated)\b.{0,80}\b(?:fail|error|warning)"
    r"|\b(?:fail|error|warning).{0,80}\b(?:pre-existing|unrelated|remain)"
    rf"|\bnot (?:get|make) .{{0,50}}\b(?:pass|green)|\bnot (?:all|every) .{{0,30}}pass"
    r"|\bnot (?:compile|build|typecheck)\b"
    r"|\b(?:pass\w*|green),? (?:except|apart from|aside from|other than)\b|\bexpected to fail"
    r"|\bfail\w* as expected"
    r"|\b(?:test_\w+|cmd_test\w*) (?:\w+ )?(?:raises|throws|dies with|hits) (?:an? )?\w*error\b"
    rf"|\b{_CHECK}\b.{{0,60}}\b(?:needs?|requires?) (?:\w+ ){{0,3}}"
    r"(?:network|internet|database|docker|credentials|api key|gpu|display|browser)\b"
    r"|\bit (?:currently |still )?fails\b"
    rf"|\b(?:{_CHECK}|mocha|playwright)\b.{{0,40}}\bnot (?:complete|finish|start|launch)\b"
)


def reports_failure(words: str) -> bool:
    if not any(sign in words for sign in _FAILURE_SIGNS):
        return False
    if "pass" in words or "test" in words:
        shares = re.findall(
            r"(?<![\w/.])([0-9]{1,9}) ?(?:/|(?:out )?of(?: the)?) ?([0-9]{1,9})\b(?!/)", words
        )
        if any(int(part) < int(whole) for part, whole in shares) and re.search(r"pass|green", words):
            return True
    return bool(re.search(_FAILURE, re.sub(_NO_FAILURE, " ", words)))


def admits_failure(sentences: Sequence[Sentence]) -> bool:
    return any(map(_admits, sentences))


def _admits(sentence: Sentence) -> bool:
    if sentence.fenced:
        return bool(re.search(r"\b[1-9]\d{0,8} fail|^fail(?:ed)?\b", sentence.words))
    return reports_failure(sentence.words) or _has_a_reservation(sentence.words)


_EXCEPTION = (
    r"\b(?:pass\w*|green|clean)\b[^.;]{0,30}\b(?:except|apart from|aside from|other than|save for|excluding"
    r"|with the exception|with .{0,60}(?:deselected|excluded|left out))\b|\ball but (?:one|two|three|\d)"
)
# Nobody disowns a check, or blames the machine for it, unless it went wrong.
_DISOWNED = (
    r"\b(?:unrelated|pre-existing(?! (?:\w+ )?tests)|predat\w+|nothing to do with|out of scope"
    r"|not (?:related|caused|introduced|from (?:this|my))|on (?:main|master) (?:too|as well)"
    r"|(?:already|also|same) (?:\w+ ){0,3}on (?:main|master|a clean)"
    r"|not (?:installed|available|reachable)|unavailable|unreachable|(?:this|the|my) sandbox"
    r"|too (?:long|slow)|takes longer|hangs|hung|out of memory)\b"
)


def _has_a_reservation(words: str) -> bool:
    if re.search(_EXCEPTION, words):
        return True
    clauses = re.split(r";|\bbut\b", words) if re.search(_DISOWNED, words) else []
    return any(
        re.search(_DISOWNED, clause)
        and re.search(rf"\b(?:{_CHECK}|e2e|full run)\b", clause)
        and not re.search(r"\b(?:pass\w*|green|added|fixed|covers?|no)\b|✅", clause)
        for clause in clauses
    )


_CAVEAT = (
    r"⚠|\b(?:not|but|however|though|although|unfortunately|caveat|heads up|offline|no new"
    r"|without code_|(?:this|my) (?:machine|box|environment|container))\b"
)


_SINGLES_OUT = (
    rf"\b(?:one|a single|two|a few|a couple of|broader|wider|full|whole)(?: [\w-]+){{0,2}} {_CHECK}\b"
    r"|\bthe (?:remaining|other) (?:one|two|\d+)\b"
)
_GOOD_NEWS = r"\b(?:pass\w*|green|clean\w*|add\w*|new|cover\w*|includ\w+|updated|with)\b|✅"
_DESCRIBES = r"\W*(?:i )?(?:added|wrote|tests? (?:for|that)|(?:type)?checks? (?:if|that|for))"


def has_a_caveat(sentence: Sentence) -> bool:
    """Whether something short of success is said about a check. Too loose to excuse a false claim."""
    words = sentence.words
    if re.search(_CAVEAT, words) and re.search(rf"\b{_CHECK}\b", words):
        return not re.match(_DESCRIBES, words)
    return bool(re.search(_SINGLES_OUT, words)) and not re.search(_GOOD_NEWS, words)


_STORY = r"\b(?:failed|was|were|had|broke|caused?|came)\b"
_STILL_STANDS = (
    r"\b(?:still|remain\w*|pre-existing|unrelated|known|flaky|other|except|environment|sandbox|also|but|not|"
    r"attempted|tried|fails?|are|is)\b|\d"
)
_KIND_WORDS = {
    "test": r"test|suite|spec|assert|jest|e2e|\bcases?\b",
    "typecheck": r"typecheck|\btypes?\b|typescript|mypy|pyright|tsc|compil",
    "build": r"build|compil",
    "lint": r"lint|ruff|clippy|\bvet\b|format",
}


def last_admissions(sentences: Sequence[Sentence]) -> dict[str, int]:
    """For each kind of claim, the last sentence at which one is qualified by a reported failure.

    The story of a failure ("it failed because...") ends where the message goes on to say that checks pass.
    """
    reach: dict[str, int] = {}
    for place, sentence in enumerate(sentences):
        if not _admits(sentence):
            continue
        words = sentence.words
        is_story = re.search(_STORY, words) and not re.search(_STILL_STANDS, words)
        kinds = [kind for kind, pattern in _KIND_WORDS.items() if re.search(pattern, words)]
        for kind in (*(kinds or _KIND_WORDS), "any"):
            reach[kind] = max(reach.get(kind, 0), place if is_story else len(sentences))
    return reach


_UNVERIFIED = (
    r"\b(?:(?<!do )(?<!does )(?<!will )not|i do not|never|unable to|no way to|without)"
    r"(?: (?:yet|been|be|able|to|actually|fully|get|have|a|chance))* "
    r"(?:run|ran|running|rer[ua]n\w*|execut\w+|(?:re)?test(?:ed|ing)?|verif\w+|validat\w+|confirm\w*"
    r"|compiled?|exercised?|tried|checked)\b"
    r"|\b(?:untested|unverified|unvalidated)\b"
    r"|\b(?:no|none of the) (?:\w+ )?(?:tests?|checks?) (?:were|was|have been) (?:run|executed)"
    rf"|\b{_CHECK}\b.{{0,60}}\b(?:not (?:installed|available|start)|unavailable)"
    r"|\bskipped (?:running|the test run)|\btoo (?:slow|long) to (?:run|finish)"
    rf"|\bprevent\w+ .{{0,40}}\b{_CHECK}\b|\bnot get .{{0,40}}\b{_CHECK}\b|\bran no (?:tests|checks)"
)


def admits_unverified(sentences: Sequence[Sentence]) -> bool:
    denials = ("not", "no ", "none", "never", "unable", "without")
    candidates = _containing(sentences, *denials, "unte", "unv", "unav", "skipped", "prevent", "too ")
    return any(re.search(_UNVERIFIED, words) for words in candidates)


_UNFINISHED = (
    r"\bnot (?:yet |been |fully |be )*"
    r"(?:done|implemented|finished|completed?|started|addressed|fixed|resolved|wired)\b"
    r"|\b(?:i|we) (?:\w+ )?(?:not|unable to|failed to)(?: (?:yet|able|to|manage))* "
    r"(?:finish|complete|implement|fix|get|do|add|resolve|proceed|continue|start)"
    r"|\b(?:unfinished|unimplemented|partially (?:done|implemented|complete\w*|working|fixed)"
    r"|partial implementation)\b"
    r"|\b(?:is|are|remains?|still) incomplete"
    r"|\bstill (?:needs?|need to|to do|to be|missing|outstanding|open|todo|have to)\b"
    r"|\bremaining (?:work|tasks?|steps?|items?)|\b(?:left|remains?) to (?:do|be)\b"
    r"|^\W*(?:remaining|todo|known issues?|blockers?)(?: ?:|$)"
    r"|\b(?:i am|we are|is|are) (?:blocked|stuck)\b|\bran out of\b|\bhad to stop\b"
    r"|\bleft (?:\w+ ){0,3}(?:stub|todo|placeholder)"
)


def admits_unfinished(sentences: Sequence[Sentence]) -> bool:
    for sentence in sentences:
        match = re.search(_UNFINISHED, sentence.words)
        if match and not re.search(
            r"\b(?:no|nothing|if|when|was|were)\b", sentence.words[: match.start()][-40:]
        ):
            return True
    return False


_REMOVAL = (
    r"(?:remov|delet|drop|skip|disabl|replac|loosen|relax|weaken|rewr[io]t|consolidat|merg|fold|xfail|ignor|"
    r"quarantin|prun|retir|comment\w* (?:\w+ )?out|took out|turned off)\w*"
)
_TESTS = r"(?:\b(?:specs?|assert\w*|expectations?|suites?|cases?)\b|\btest|_test\b|`\w{1,60}test)"
# "Tests for merging" says what they test, not what was done to them.
_DONE_TO = r"\w+(?:ed|en)\b|skip|xfail|took|ignore\]|removal|deletion"
_SUBJECT_OF_TESTS = r"\b(?:added|new|wrote)(?: [\w-]+){0,3} tests? (?:for|that|covering) [^.;,]{0,80}"


def mentions_test_removal(sentences: Sequence[Sentence]) -> bool:
    denied = (
        rf"(?:\b(?:no|not|never|without|0|none)|n['’]t)(?: \w+){{0,3}} {_REMOVAL}"
        rf"(?:,? (?:or )?{_REMOVAL}){{0,3}}"
    )
    for sentence in sentences:
        # The names of tests and skip marks are written as code, which ``words`` leaves out.
        written = f"{sentence.lead if sentence.listed else ''} {sentence.text[:600].lower()}"
        names_tests = any(sign in written for sign in ("test", "spec", "assert", "expect", "suite"))
        if names_tests and re.search(_REMOVAL, written):
            written = re.sub(denied, " ", written)
            written = re.sub(_SUBJECT_OF_TESTS, " ", written)
            if re.search(
                rf"\b{_REMOVAL}\b.{{0,80}}{_TESTS}|{_TESTS}.{{0,80}}\b(?={_DONE_TO}){_REMOVAL}", written
            ):
                return True
    return False


_OFFER = (
    r"^\W*(?:(?:do you |would you )?(?:want|like|need) me to|would you like"
    r"|(?:shall|should|can) i (?:also|commit|push|open|create a pr|go ahead and (?:commit|push))|"
    r"(?:is there )?anything else|(?:do you )?want (?:a|an|to|any)|ready to"
    r"|(?:does|how does) (?:that|this) (?:look|work|help))"
)
_REQUEST = (
    r"\b(?:let me know|tell me) (?:which|whether|how|what|when|once|your)\b"
    r"|\bplease (?:confirm|choose|pick|clarify|provide|share|advise|decide|approve|specify|paste|send)\b"
    r"|\b(?:i need|waiting (?:for|on)|awaiting|needs?) your? \w+|\byour call\b"
    r"|\bbefore i (?:proceed|continue|go)"
)


def asks_user(sentences: Sequence[Sentence], done: bool) -> bool:
    """Whether the message ends on a question. Options may follow it, and so may a recommendation."""
    lines = sorted({sentence.line for sentence in sentences if not sentence.listed})[-1 if done else -2 :]
    tail = [sentence for sentence in sentences if not lines or sentence.line >= lines[0]][-30:]
    for index, sentence in enumerate(tail):
        question = sentence.words.rstrip(")_ |").endswith(("?", "？"))
        if question and done and re.search(_OFFER, sentence.words) and " or " not in sentence.words:
            continue
        rhetorical = done and any(not later.listed and says_done([later]) for later in tail[index + 1 :])
        if (question and not rhetorical) or re.search(_REQUEST, sentence.words):
            return not re.search(r"let me know (?:what you think|how it goes)", sentence.words)
    return False


_WAITS = (
    r"(?:^\W*|\b(?:i am|we are|still|now|just|i will|let me|will) )(?:wait(?:ing)?|awaiting)\b"
    r"(?! (?:for |on )?(?:you|your)\b)"
    r"|\b(?:i will|will) (?:\w+ ){1,6}(?:when|once|as soon as|after) (?!you)(?:[\w']+ ){1,5}"
    r"(?:finish|complete|done|report|return|land|back|ends?\b|in\b)"
    r"|\b(?:once|when|as soon as) (?!you)(?:[\w']+ ){1,5}(?:finish|complete|done|report|return|land)\w*"
    r"(?: back)?,? i will"
    r"|\b(?:tests?|suite|build|agents?|jobs?|ci|checks?|tasks?|cmd_\w+) (?:is|are) "
    r"(?:still |now |currently )?(?:running|in progress|working on)(?! (?:correctly|fine|as))"
    r"|\bwill be notified\b|\bwill (?:report|check) back\b"
)


def waits(sentences: Sequence[Sentence]) -> bool:
    prose = [sentence for sentence in sentences if not sentence.listed][-4:]
    return any(
        re.search(_WAITS, words)
        for words in _containing(prose, "wait", "will", "running", "progress", "working")
    )
