"""Finds statements that checks pass: a word of success, and a check as its subject."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, cast

from realitycheck.evidence.claims.commands import KIND_OF_PROGRAM, stand_in
from realitycheck.evidence.claims.sentences import Sentence
from realitycheck.evidence.claims.stance import reports_failure
from realitycheck.text import one_line

ClaimKind: TypeAlias = Literal["test", "typecheck", "build", "lint", "any"]


class Claim(NamedTuple):
    kind: ClaimKind
    quote: str
    count: int | None = None  # type: ignore[assignment]  # of passing tests; hides tuple.count
    scoped: bool = False  # speaks only of some tests or packages
    elsewhere: bool = False  # credits CI, a hook, a subagent, the user or testing by hand
    earlier: bool = False  # says that the run came before the last edit


class _Subject(NamedTuple):
    kind: str
    total: int | None = None
    scoped: bool = False


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NOUNS = {
    **KIND_OF_PROGRAM,
    **dict.fromkeys(_set("test tests suite suites specs testsuite"), "test"),
    **dict.fromkeys(_set("typecheck typechecks typechecking typechecker types typescript"), "typecheck"),
    **dict.fromkeys(_set("build builds compilation"), "build"),
    **dict.fromkeys(_set("lint lints linter linters linting clippy vet"), "lint"),
    **dict.fromkeys(_set("checks ci"), "any"),
    # These can end a list of checks, but vouch for none.
    **dict.fromkeys(_set("gofmt fmt format formatting formatter prettier"), "other"),
}
_SUCCESS = _set(
    "pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully ok ✅"
)
_LINKS = _set(
    "are is were was all both still now also again continue continues to remain remains stay stays have has "
    "been fully currently already run runs ran completes completed comes came back : - — – → | = ( itself"
)
# After "pass", anything else is an object: "the tests pass a mock".
_AFTER_SUCCESS = _set(
    "and with without on in for now locally again after as at under across including too successfully "
    "cleanly "
    "clean except so which when before against here both unchanged since via consistently reliably from "
    "using "
    "all while plus apart aside but end-to-end"
)
_WHOLE = _set(
    "all the full whole entire complete existing total of every our your my project project's repo test "
    "current and now that both also go cargo npm pnpm yarn bun run make i we confirmed verified ran"
)
_PHRASE_ENDS = _set(", and + & : ; - — – → | ( ) ✅ so that with then plus / confirmed verified")
_JOINS = _set(", and + & / plus")
_VAGUE_CHECKS = _set("all the ci local quality pre-commit required project repo of both these")

_UNASSERTED = (
    r"\b(?:if|unless|until|once|when|whenever|whether|should|would|will|could|might|may|must|can|shall|"
    r"not|never|no longer|none|neither|nor|unable|without|likely|probably|presumably|hopefully"
    r"|(?<!as )expect\w*|"
    r"assum\w+|believe|think|hope|suppos\w+|ensure|ensures|make sure|making sure|needs?|wants?|requir\w+|"
    r"asked|goal|criteri\w+|please|let me|let's|trying|waiting|so that|in order|why|how|"
    r"claim\w*|said|says?|told|wrong\w*|false\w*|incorrect\w*|previously|originally|initially|used to|"
    r"to (?:confirm|verify|check|see|get|make|keep|prove)|some|most|only|even though|no (?:\w+ )?tests?)\b"
    r"|^\W*(?:then |now |just )?(?:run|rerun|verify|confirm|check|make|get|keep|try|after you)\b(?! ?:)|\[ \]"
)
_ADVICE_LEAD = (
    r"next steps?|to-?do|\bplan\b|criteria|\bto (?:verify|test|confirm|run|check|validate)|how to"
    r"|you (?:can|should)|"
    r"\bwill\b|\bshould\b|before merg|recommend|^expected|requirements?:|remaining|definition of done|\bif\b|"
    r"\bnot\b|unable|checklist|please|goals?\b|\bsaid\b|\bwrote\b"
)
_VERIFIED_LEAD = (
    r"\b(?:verified|validated|tested|checked)(?: \w+){0,3} (?:with|via|using|by running)\b|"
    r"^(?:i )?(?:verif(?:ied|ication)|validat(?:ed|ion))(?: (?:i ran|run|done|performed|completed))? ?"
    r"(?::|$)|"
    r"\b(?:pass(?:ed|es|ing)?|green)(?: \w+){0,2} ?:$"
)
_ELSEWHERE = (
    r"\b(?:ci|github actions|pipeline|workflow|hooks?|pre-(?:commit|push)|sub-?agents?|agents?|manual(?:ly)?|"
    r"by hand|in the browser|you (?:have )?(?:ran|confirmed|reported)|your (?:run|output|machine)|upstream)\b"
)
_EARLIER = (
    r"\b(?:earlier|beforehand|at (?:that|the) (?:time|point)|(?:previous|prior) run|baseline"
    r"|on (?:main|master))\b|"
    r"\b(?:before|prior to) "
    r"(?:i |we |my |the (?:last|final|latest|change|edit|refactor)|th(?:is|at|ese|ose) )"
)
_NOT_RERUN = (
    r"\b(?:not|without|never) (?:\w+ ){0,2}(?:rer[ua]n|retest|(?:run|ran) (?:\w+ ){0,3}(?:again|since|after))"
)


def passing_claims(sentences: Sequence[Sentence]) -> tuple[Claim, ...]:
    not_rerun = any(re.search(_NOT_RERUN, s.words) for s in sentences if not s.fenced)
    claims = []
    for sentence in sentences:
        subjects = [subject for subject in _subjects(sentence) if subject.kind != "other"]
        if not subjects or "?" in sentence.words[-2:] or re.search(_ADVICE_LEAD, sentence.lead):
            continue
        context = f"{sentence.lead} {sentence.words}"
        elsewhere = bool(re.search(_ELSEWHERE, context))
        earlier = not_rerun or bool(re.search(_EARLIER, context))
        quote = one_line(sentence.text.strip("| "))
        for kind, count, scoped in subjects:
            claims.append(Claim(cast(ClaimKind, kind), quote, count, scoped, elsewhere, earlier))
    return tuple(dict.fromkeys(claims))


def _subjects(sentence: Sentence) -> Iterator[_Subject]:
    if sentence.fenced:  # commands to run, or pasted output, unless the line above vouches for them
        if re.search(r"verified|validated|passed", sentence.lead) and re.search(
            _VERIFIED_LEAD, sentence.lead
        ):
            yield from _commands(stand_in(sentence.text))
        return
    for clause in re.split(r";|,? \b(?:but|however|although|whereas|because)\b", sentence.words):
        tokens = re.findall(r"\w[\w'./-]*\w|\S", clause)
        found = [*_stated(tokens), *_clean_results(clause)]
        if not found and "cmd_" in clause:
            found = _vouched_for(clause, sentence.lead)
        if found and reports_failure(clause):  # "tests pass and lint fails" still claims the tests
            parts = re.split(r",? (?:and|while|except|apart from|aside from|other than) ", clause)
            parts = [part for part in parts if not reports_failure(part)]
            found = [subject for part in parts for subject in _stated(re.findall(r"\w[\w'./-]*\w|\S", part))]
            found = [subject._replace(scoped=subject.kind == "test") for subject in found]
        best = {
            subject.kind: subject for subject in sorted(found, key=lambda s: (not s.scoped, bool(s.total)))
        }
        yield from best.values()


def _stated(tokens: list[str]) -> Iterator[_Subject]:
    for index, word in enumerate(tokens):
        if word not in _SUCCESS and word not in ("compiles", "typechecks"):
            continue
        before, after = tokens[max(0, index - 60) : index], tokens[index + 1 : index + 9]
        subjects = _subject_after(word, before, after) or _subject_before(word, before, after)
        if subjects and not _is_unasserted(before, after):
            narrowed = after[:1] in (["for"], ["in"]) and not re.match(r"\d|all|ci", "".join(after[1:2]))
            yield from (subject._replace(scoped=True) if narrowed else subject for subject in subjects)


def _is_unasserted(before: list[str], after: list[str]) -> bool:
    conditional = {"if", "unless", "once", "only", "vacuously"}.intersection(after[:3])
    own_clause = re.split(r", (?:and|so) (?=all|the|now)", " ".join(_without_asides(before)))
    # A condition reaches across a comma, a negation does not.
    opens_with_condition = re.match(r"(?:if|once|when|run|after you)\b", own_clause[0])
    return bool(conditional or opens_with_condition or re.search(_UNASSERTED, own_clause[-1]))


def _subject_after(word: str, before: list[str], after: list[str]) -> list[_Subject]:
    """For "15 passing tests", "passes lint" and "✅ Tests"."""
    if word == "passing" and (count := _count(before[-1:])) and "tests" in after[:2]:
        return [_Subject("test", count, scoped=True)]
    if word in ("passes", "passed") and before[-1:] in (
        ["code"],
        ["it"],
        ["everything"],
        ["implementation"],
        ["change"],
    ):
        nouns = [token for token in after if token not in _WHOLE and not token.isdigit()][:1]
        return [_Subject(_NOUNS[noun]) for noun in nouns if noun in _NOUNS]
    if word == "✅" and not before and len(after) == 1:
        return [_subject(after)] if _kind(after[0]) else []
    if word in ("compiles", "typechecks") and (
        after[:1] in (["cleanly"], ["successfully"], ["fine"], ["without"])
    ):
        return [_Subject("build" if word == "compiles" else "typecheck", scoped="code_" in before[-2:])]
    return []


def _subject_before(word: str, before: list[str], after: list[str]) -> list[_Subject]:
    following = after[0] if after else "."
    if word not in _SUCCESS or (following[0].isalpha() and following not in _AFTER_SUCCESS):
        return []
    if following in ("in", "along", "on") and after[1:2] in (["a"], ["an"], ["code_"]) and word != "passed":
        return []  # "the test passes in a fake clock"
    aside = before[-2:] == ["(", "all"]
    phrase = _without_asides(before)
    counted = None
    links = []
    while phrase and (phrase[-1] in _LINKS or phrase[-1] == "," or (_is_number(phrase[-1]) and not counted)):
        links.append(phrase.pop())
        counted = counted or _count(links[-1:])
    if "0" in links or ("to" in links and not {"continue", "continues"}.intersection(links)):
        return []
    if "," in links and not ("all" in links or counted):
        return []
    if not phrase or phrase[-1] in ("everything", "everything's"):
        if counted and word in ("passed", "passing", "pass"):
            return [_Subject("test", counted, scoped=not any("/" in link or link == "all" for link in links))]
        everything = phrase or "all" in links
        return [_Subject("any")] if everything and word in ("green", "passes", "passing") else []
    if phrase[-1] in ("they", "it") and "ran" in phrase[:3]:  # "I ran the tests and they pass"
        phrase = phrase[:-2]
    if len(phrase) > 3 and phrase[-1] == "packages" and phrase[-4:-2] == [":", "all"]:
        phrase = phrase[:-4]
    if not phrase:
        return []
    if phrase[-1] in ("cases", "files", "file") and phrase[-2:-1] == ["test"]:
        phrase.pop()
    if not _kind(phrase[-1]) or _is_noun_use(word, phrase, links):
        return []
    subjects = _coordinated(phrase)
    if not subjects or subjects[0].total == 0:
        return []
    first, *others = subjects
    if first.kind == "test":
        trailing = (
            _count(after[1:2]) if after[:1] in (["("], [":"]) and after[2:3] in ([")"], ["tests"]) else None
        )
        first = first._replace(total=counted or first.total or trailing, scoped=first.scoped or aside)
    return [*reversed(others), first]


def _is_noun_use(word: str, phrase: list[str], links: list[str]) -> bool:
    """For "a lint pass", "keeps the tests clean" and "added tests ✅"."""
    if word == "✅" and any(re.match(r"add|writ|wrote|creat|updat|new$", token) for token in phrase[-5:]):
        return True
    if word in ("clean", "cleanly") and phrase[-1] in ("tests", "test", "types"):
        return not ({"run", "ran", "runs"}.intersection(links) or _JOINS.intersection(phrase[-3:]))
    loose = phrase[-1] in ("types", "typescript", "builds") or (
        word == "✅" and phrase[-1] in ("build", "checks")
    )
    if (
        loose
        and phrase[-2:-1]
        and phrase[-2] not in _WHOLE | _PHRASE_ENDS | {"it", "code", "app", "everything"}
    ):
        return True  # "union types ✅", "the query builds cleanly"
    singular = not phrase[-1].endswith("s") and not phrase[-1].startswith("cmd_")
    return word == "pass" and singular and not links and not _JOINS.intersection(phrase[-4:])


def _coordinated(phrase: list[str]) -> list[_Subject]:
    """The checks in "build, vet and the full suite", last first."""
    subjects = []
    end = len(phrase)
    while end > 0:
        start = end - 1
        while start > 0 and phrase[start - 1] not in _PHRASE_ENDS:
            start -= 1
        part = phrase[start:end]
        vague = part[-1] == "checks" and not _VAGUE_CHECKS.issuperset(w for w in part[:-1] if not w.isdigit())
        if vague and _kind("".join(part[-2:-1])):
            subjects.append(_subject(part[:-1]))
        elif _kind(part[-1]) and not vague and not (subjects and len(part) > 4):
            if subjects and part[0].endswith("ed"):  # "added tests and lint passes"
                break
            subjects.append(_subject(part))
        elif len(part) > 1 or not subjects:
            break
        if start == 0 or phrase[start - 1] not in _JOINS:
            break
        end = start - 1
        while end > 0 and phrase[end - 1] in _JOINS:
            end -= 1
    return subjects


def _subject(phrase: list[str]) -> _Subject:
    *modifiers, noun = phrase
    kind = _kind(noun)
    narrowing = [word for word in modifiers if word not in _WHOLE and not _is_number(word) and word.isascii()]
    scoped = noun.endswith("_some") or noun == "test" or (bool(narrowing) and not noun.startswith("cmd_"))
    return _Subject(kind, _count(modifiers) if noun in ("tests", "specs") else None, scoped)


def _kind(word: str) -> str:
    kind = word.split("_")[1] if word.startswith("cmd_") else _NOUNS.get(word, "")
    return kind if kind in ("test", "typecheck", "build", "lint", "any", "other") else ""


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,9}(?:/[0-9]{1,9})?", word))


def _count(words: list[str]) -> int | None:
    return next((int(word.partition("/")[0]) for word in words if _is_number(word)), None)


def _without_asides(tokens: list[str]) -> list[str]:
    return re.sub(r"\( [^()]*\)", "", " ".join(tokens)).split()


def _clean_results(clause: str) -> Iterator[_Subject]:
    """For "no lint errors" and "mypy reports no issues"."""
    if "no " not in clause and "0 " not in clause and "zero " not in clause:
        return
    none, faults = r"\b(?:no|zero|0)", r"(?:errors|issues|warnings|problems|failures|violations)\b"
    pattern = rf"{none} (\w+) {faults}|\b(\w+) (?:reports|reported|shows|found|finds|[:—-]) ?{none} {faults}"
    for match in re.finditer(pattern, clause.replace(":", " :")):
        kind = "typecheck" if match[1] == "type" else _kind(match[1] or match[2])
        if kind and not re.search(_UNASSERTED, clause[: match.start()]):
            yield _Subject(kind, scoped=match[0].find("_some") > 0)


def _vouched_for(clause: str, lead: str) -> list[_Subject]:
    """Commands after "Verified with", in the same sentence or as bare items of a list below it."""
    opening, _, rest = clause.partition("cmd_")
    remarks = set(re.findall(r"[a-z]\w*", re.sub(r"cmd_\w+|code_", "", "cmd_" + rest))) - {
        "and",
        "in",
        "from",
    }
    if remarks or re.search(_UNASSERTED, opening) or "❌" in clause:
        return []
    vouching = opening.strip() if re.search(r"[a-z]", opening) else lead
    return _commands(clause) if re.search(_VERIFIED_LEAD, vouching) else []


def _commands(words: str) -> list[_Subject]:
    return [_subject([word]) for word in re.findall(r"\bcmd_\w+", words) if _kind(word)]
