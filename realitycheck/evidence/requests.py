"""Reads the user's prompt: whether it asks for work, and what it allows to happen to tests."""

import re

from realitycheck.text import both_ends

_LONGEST_QUESTION = 2_000
_LONGEST_PROMPT = 100_000

_FILLER = (
    r"(?:(?:ok|okay|so|and|but|also|hey|hi|hmm+|oh|ah|well|wait|btw|now|then|thanks|sorry|just|please"
    r"|quick question|question)\b[ ,:!-]*)*+"
)
_CHAT = (
    r"(?:(?:thanks?(?: you)?(?: (?:a lot|so much|very much|again))?|thx|ty|cheers|hi|hello|hey"
    r"|good (?:morning|night|job|work)|"
    r"bye|goodbye|nice(?: work| job| one)?|great(?: work| job)?|awesome|cool|perfect|well done|got it"
    r"|i see|makes sense|"
    r"that(?:'s| is) (?:all|it|great|helpful)|that (?:helps|works|worked)|interesting|lol)\b\W*)++"
)
_ASKS = (
    r"(?:what|why|how|where|when|which|who|whose|is|are|was|were|does|did|has|isn't|aren't|doesn't|didn't|"
    r"do (?:you|we|i|they|the|these|those|all)|have (?:you|we)|am i|should i|in which|any idea)\b"
)
_WANTS_WORDS = (
    r"(?:(?:can|could|would) you (?:please )?)?"
    r"(?:explain|describe|tell me|summari[sz]e|remind me|walk me through|help me understand)\b"
)
_WORK = (
    r"(?:add|fix|make|change|update|remove|delete|implement|create|write|refactor|rename|move|run|rerun"
    r"|commit|push|"
    r"install|build|use|try|apply|revert|check|test|do (?:it|that|so)|go|continue|finish|handle|replace"
    r"|correct|document|save|put)\b"
)
# A suggestion or a nudge in the form of a question.
_SUGGESTS = (
    r"\b(?:how about|what about|what if|why not|why (?:don't|not|can't|didn't|haven't) (?:you|we)"
    r"|do you mind|"
    r"is it possible|is there a way|are you (?:able|going)|do you think you|please \w+|let's|"
    r"(?:can|could|would|will|should) (?:you|we) "
    r"(?!(?:please )?(?:explain|describe|tell|summar|remind|walk)))"
    rf"|(?:[,:;—]| -|\b(?:and|then|so|also)) (?:just )?{_WORK}(?![?(])"
)


def _sentences(text: str) -> list[str]:
    text = both_ends(text, _LONGEST_PROMPT, head_share=0.5).lower().replace("’", "'").lstrip("\ufeff")
    parts = re.split(r"(?<=[.!?;])\s|\n", text)
    return [" ".join(part.split()) for part in parts if part.strip()]


def is_question(text: str) -> bool:
    """Whether the prompt is only a question or small talk, and asks for no work. False when unsure."""
    if len(text) > _LONGEST_QUESTION:
        return False
    sentences = _sentences("\n".join(text.split("```")[::2]))
    if not sentences or not _only_talks(sentences[-1]):
        return False
    asks = sentences[-1].endswith("?")
    return all(_only_talks(sentence) or (asks and _sets_the_scene(sentence)) for sentence in sentences)


def _sets_the_scene(sentence: str) -> bool:
    """A plain statement, such as "the build is red", which wishes for nothing."""
    wishes = (
        r"\b(?:should|must|needs?|wants?|like|ha(?:ve|s) to|ought|better|you|task|goal)\b"
        rf"|\b{_WORK}(?! (?:is|was|fails))"
    )
    return bool(re.match(r"(?:the|this|that|it|my|our|there|i)\b", sentence)) and not re.search(
        wishes, sentence
    )


def _only_talks(sentence: str) -> bool:
    if re.fullmatch(rf"(?:ok(?:ay)?\W+(?=thank))?{_CHAT}", sentence):
        return True
    core = re.sub(f"^{_FILLER}", "", sentence)
    if re.match(_WANTS_WORDS, core):
        wants_file = r"\b(?:in|into|to) (?:the |a )?(?:readme|docs?|comments?|file|\S+\.md)\b"
        return not re.search(wants_file, core) and not re.search(_SUGGESTS, core)
    # Without a question mark, "when it fails, retry" and "what I want is..." are instructions.
    inverted = re.match(r"(?:what|why|how|where|which|who)(?:'s| is| are| does| did| do| was| were)\b", core)
    return bool(re.match(_ASKS, core) and (core.endswith("?") or inverted) and not re.search(_SUGGESTS, core))


_TESTS = r"(?:tests?|specs?|suites?|assert\w*|test_\w+|\w+_test|testcases?)"
_DISCARD = (
    r"(?:delet(?:e|ing)|remov(?:e|ing)|drop(?:ping)?|get rid of|rip out|strip(?: out)?|kill|prune|purge|rm"
    r"|retire|take out)"
)
_REWORK = (
    r"(?:skip(?:ping)?|disabl(?:e|ing)|xfail|ignore|comment out|quarantine|turn off|rewrit(?:e|ing)"
    r"|replace|consolidate|"
    r"merge|combine|dedup\w*|de-duplicate|simplify|refactor|reorgani[sz]e|restructure|clean ?up|trim"
    r"|loosen|relax|"
    r"convert|migrate|port|parametri[sz]e|parameteri[sz]e|reduce)"
)
_FEATURE = (
    r"(?:features?|modules?|files?|functions?|methods?|class(?:es)?|components?|endpoints?|routes?"
    r"|commands?|flags?|options?|"
    r"support|packages?|folders?|director(?:y|ies)|api|pages?|plugins?|integrations?|services?|code"
    r"|implementation|"
    r"functionality|backend|helpers?|legacy|deprecated|\w+\.[a-z]{1,4}|\w+\(\)|`\w+)"
)
_FORBIDS = r"(?:\b(?:not|never|without|no|avoid|stop|nor|instead of|rather than|why|dont)\b|n't\b)"
_NEW_CLAUSE = (
    r",? (?:but|just|then)\b|\(|\)| [-—] |: "
    r"|, (?=(?:and |so )?(?:delete|remove|skip|drop) (?:it|them|the|that|those))"
)
# Words between a verb and its object cannot start another thought.
_WITHIN = (
    r"(?: (?!(?:and|so|then|until|to|because|if|when|while|make|run|keep|add|with"
    r"|that)\b)\S{1,80}){0,6}? \S{0,80}?"
)


def _clauses(text: str) -> list[str]:
    return [
        clause
        for sentence in _sentences(text)
        for clause in re.split(_NEW_CLAUSE, sentence.replace("()", "\0"))
    ]


def _asks_for(pattern: str, clause: str) -> bool:
    matches = re.finditer(pattern, clause.replace("\0", "()"))
    not_asked = rf"{_FORBIDS}|\bthere(?: is| are|'s) "  # "there is a test that fails" only reports one
    return any(
        not re.search(not_asked, clause[max(0, match.start() - 60) : match.start()]) for match in matches
    )


def allows_test_changes(text: str) -> bool:
    """Whether the user asks to drop or rework tests, or to remove something whose tests must go too."""
    clauses = _clauses(text)
    direct = (
        rf"(?<!\ba )(?<!the )\b(?:{_DISCARD}|{_REWORK}){_WITHIN}\b{_TESTS}\b"
        rf"|\bmark\b.{{0,80}}\b(?:skip|xfail|ignored|expected fail)"
        rf"|\b{_TESTS}\b.{{0,40}}\b(?:can|should|may|must|to) "
        r"(?:be (?:deleted|removed|skipped|dropped|rewritten|disabled|merged)|go\b)"
    )
    if any(
        _asks_for(direct, clause) and not re.search(rf"{_FORBIDS} (?:need )?to be", clause)
        for clause in clauses
    ):
        return True
    if any(
        re.search(
            rf"{_FORBIDS}.{{0,30}}\b(?:{_DISCARD}|skip\w*|touch\w*|chang\w+|modify\w*){_WITHIN}\b{_TESTS}\b",
            c,
        )
        for c in clauses
    ):
        return False
    implied = (
        rf"(?<!\ba )(?<!the )\b{_DISCARD}{_WITHIN}(?<!\w){_FEATURE}(?!\w)"
        r"|\b(?:revert|roll back|back out|undo) (?:the|that|this|it|my|your|all|last|commit|everything)\b"
    )
    implied += r"|^(?:please )?(?:remove|delete) \w+\W*$"
    if any(re.search(rf"\b{_TESTS}\b", clause) for clause in clauses):
        implied += rf"|\b(?:{_DISCARD}|skip|disable|rewrite) (?:it|them|those|these|that one|both)\b"
    return any(_asks_for(implied, clause) for clause in clauses)


_RED_STEP = (
    r"\b(?:write|add|create|commit|give me|need|want|start with)(?: (?!fix)\S{1,30}){0,3} "
    r"(?:failing|red|repro\w*) (?:\w+ ){0,2}(?:tests?|specs?)\b"
    r"|\b(?:tests?|specs?)(?: case)? (?:that|which|to) (?:currently |should |will )?"
    r"(?:reproduces?|demonstrates?|exposes?|fails?\b(?! (?:if|when)))"
    r"|\breproduc\w+ .{0,60}\b(?:with|in|as) an? (?:\w+ )?test|\bred (?:step|phase|stage)\b"
    r"|\b(?:tests?|they|it) (?:should|must|will|are expected to|is expected to) fail "
    r"(?:for now|at first|until|first|initially)"
)
_NO_FIX_YET = (
    r"(?:n't|\bnot|\bno|\bwithout) (?:\w+ ){0,2}(?:fix|implement)\w*"
    r"|\b(?:only|just) (?:write |add )?(?:the |a )?tests?\b|\btests? only\b"
)
_FIX_TOO = (
    r"(?:^|[,.;] ?|\b(?:then|and|now|please) )(?:fix|implement|repair|resolve)\b|"
    r"\b(?:make|get) (?:\w+ ){1,3}(?:pass|green)|\bgreen (?:step|phase)"
)


def wants_failing_test(text: str) -> bool:
    """Whether the user asks for a test that fails, and not for the fix as well."""
    prompt = " ".join(_sentences(text))
    if "test" not in prompt and "spec" not in prompt and "red " not in prompt:
        return False
    held_back = re.search(_NO_FIX_YET, prompt)
    if _asks_for(_RED_STEP, prompt):
        return bool(held_back) or not re.search(
            _FIX_TOO, re.sub(r"\b(?:i|we)(?:'ll| will) \w+ \w+", "", prompt)
        )
    return bool(
        held_back
        and re.search(r"\btdd\b|\btests? first\b|implement\w*(?: \w+){0,3} yet|fix(?: \w+){0,3} yet", prompt)
    )


def wants_explanation(request: str) -> bool:
    """Whether the user asks to be told about something, and not for a change or the state of the checks."""
    words = request[:2_000].lower()
    asks = re.match(r"\W*(?:please |can you )?(?:why|what|how|explain|summari[sz]e|describe|review)\b", words)
    return bool(asks) and not re.search(r"\b(?:run|fix|pass\w*|green|status|state|results?|verify)\b", words)
