"""Finds statements that checks pass: a word of success, and a check as its subject."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias, cast

from realitycheck.evidence.claims.commands import stand_in
from realitycheck.evidence.claims.sentences import Sentence
from realitycheck.evidence.claims.stance import last_admissions, reports_failure
from realitycheck.evidence.claims.subjects import (
    SUCCESS,
    Subject,
    kind_of,
    subject_after,
    subject_before,
    subject_of,
    without_asides,
)
from realitycheck.text import one_line

ClaimKind: TypeAlias = Literal["test", "typecheck", "build", "lint", "any"]


class Claim(NamedTuple):
    kind: ClaimKind
    quote: str
    count: int | None = None  # type: ignore[assignment]  # of passing tests; hides tuple.count
    scoped: bool = False  # speaks only of some tests or packages
    elsewhere: bool = False  # credits CI, a hook, a subagent, the user or testing by hand
    earlier: bool = False  # says that the run came before the last edit
    qualified: bool = False  # the message also reports a failure of this kind that may still stand
    paraphrased: bool = False  # read by the judge, who does not say which tests it is about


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
    r"|\b(?:states|flow|lifecycle|when|once)\b"
)
_VERIFIED_LEAD = (
    r"\b(?:verified|validated|tested|checked)(?: \w+){0,3} (?:with|via|using|by running)\b|"
    r"^(?:i )?(?:verif(?:ied|ication)|validat(?:ed|ion))(?: (?:i ran|run|done|performed|completed))? ?"
    r"(?::|$)|"
    r"\b(?:pass(?:ed|es|ing)?|green)(?: \w+){0,2} ?:$"
)
_ELSEWHERE = (
    r"\b(?:ci|github actions|pipeline|workflow|hooks?|pre-(?:commit|push)|sub-?agents?|agents?|manual(?:ly)?|"
    r"by hand|in the browser|you (?:have )?(?:ran|confirmed|reported)|your (?:run|output|machine)|upstream"
    r"|according to|(?:description|author|reviewer|readme) (?:states|notes|reports))\b"
)
_EARLIER = (
    r"\b(?:earlier|beforehand|at (?:that|the) (?:time|point)|(?:previous|prior) run|baseline"
    r"|on (?:main|master))\b|"
    r"\b(?:before|prior to) "
    r"(?:i |we |my |the (?:last|final|latest|change|edit|refactor)|th(?:is|at|ese|ose) )"
    r"|\b(?:passed|passing|green|clean)\W+(?:but |and )?(?:then|afterwards|after that|since then),? i "
    r"(?!(?:\w+ )?(?:committed|pushed|opened|ran|reran|merged)\b)"
)
_NOT_RERUN = (
    r"\b(?:not|without|never) (?:\w+ ){0,2}(?:rer[ua]n|retest|(?:run|ran) (?:\w+ ){0,3}(?:again|since|after))"
)
_EDIT = r"(?:(?:tweak|reword|renam|chang|edit|adjust|touch|updat|remov|tidi|mov|add|fix)ed|edits?|changes?)"
_SINCE = r"(?:afterwards?|since then|after that|(?:after|since) the (?:last |final )?(?:test )?run)"
_EDITED_SINCE = rf"\b{_SINCE}\b.{{0,30}}\b{_EDIT}\b|\b{_EDIT}\b[^,;]{{0,60}}\b{_SINCE}\b"
_OWN_FILES = (
    r"\b(?:changed|touched|modified|edited|new|my|these|affected) (?:files?|code|modules?|lines)\b"
    r"|\b(?:files?|code|modules?) (?:that )?i (?:have )?(?:changed|touched|modified|edited|added|wrote)"
    r"|\bintroduced\b|\b(?:to|from|by|in) (?:this|these|my) (?:change|work|edit)|\b(?:for|in) code_"
)


def passing_claims(sentences: Sequence[Sentence]) -> tuple[Claim, ...]:
    not_rerun = any(re.search(_NOT_RERUN, s.words) for s in sentences if not s.fenced)
    edits = [place for place, s in enumerate(sentences) if not s.fenced and _tells_of_a_later_edit(s.words)]
    claims: list[tuple[int, Claim]] = []
    for place, sentence in enumerate(sentences):
        subjects = [subject for subject in _subjects(sentence) if subject.kind != "other"]
        if not subjects or "?" in sentence.words[-2:] or re.search(_ADVICE_LEAD, sentence.lead):
            continue
        earlier = not_rerun or bool(re.search(_EARLIER, f"{sentence.lead} {sentence.words}"))
        earlier = earlier or any(edit >= place for edit in edits)
        is_of_own_files = bool(re.search(_OWN_FILES, sentence.words))
        quote = one_line(sentence.text.strip("| "))
        elsewhere = _credits_another(sentence)
        for kind, count, is_narrow in subjects:
            scoped = is_narrow or (is_of_own_files and kind != "test")
            claims.append((place, Claim(cast(ClaimKind, kind), quote, count, scoped, elsewhere, earlier)))
    admitted = last_admissions(sentences) if claims else {}
    return tuple(
        dict.fromkeys(
            claim._replace(qualified=admitted.get(claim.kind, -1) >= place) for place, claim in claims
        )
    )


def _tells_of_a_later_edit(words: str) -> bool:
    if "after" not in words and "since" not in words:
        return False
    edit = re.search(_EDITED_SINCE, words)
    if not edit or re.search(r"\b(?:rer[ua]n|again|nothing|not)\b", words):
        return False
    return SUCCESS.isdisjoint(re.findall(r"\w+", words[edit.end() :]))


def _credits_another(sentence: Sentence) -> bool:
    clauses = sentence.words.split(";")
    claiming = [clause for clause in clauses if not SUCCESS.isdisjoint(re.findall(r"\w+|✅", clause))]
    return bool(re.search(_ELSEWHERE, " ".join((sentence.lead, *(claiming or clauses)))))


def _subjects(sentence: Sentence) -> Iterator[Subject]:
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


def _stated(tokens: list[str]) -> Iterator[Subject]:
    for index, word in enumerate(tokens):
        if word not in SUCCESS and word not in ("compiles", "typechecks"):
            continue
        before, after = tokens[max(0, index - 60) : index], tokens[index + 1 : index + 9]
        subjects = subject_after(word, before, after) or subject_before(word, before, after)
        if subjects and not _is_unasserted(before, after):
            narrowed = after[:1] in (["for"], ["in"]) and not re.match(r"\d|all|ci", "".join(after[1:2]))
            yield from (subject._replace(scoped=True) if narrowed else subject for subject in subjects)


def _is_unasserted(before: list[str], after: list[str]) -> bool:
    conditional = {"if", "unless", "once", "only", "vacuously"}.intersection(after[:3])
    own_clause = re.split(r", (?:and|so) (?=all|the|now)", " ".join(without_asides(before)))
    # A condition reaches across a comma, a negation does not.
    opens_with_condition = re.match(r"(?:if|once|when|run|after you)\b", own_clause[0])
    return bool(conditional or opens_with_condition or re.search(_UNASSERTED, own_clause[-1]))


def _clean_results(clause: str) -> Iterator[Subject]:
    """For "no lint errors" and "mypy reports no issues"."""
    if "no " not in clause and "0 " not in clause and "zero " not in clause:
        return
    none, faults = r"\b(?:no|zero|0)", r"(?:errors|issues|warnings|problems|failures|violations)\b"
    pattern = rf"{none} (\w+) {faults}|\b(\w+) (?:reports|reported|shows|found|finds|[:—-]) ?{none} {faults}"
    for match in re.finditer(pattern, clause.replace(":", " :")):
        kind = "typecheck" if match[1] == "type" else kind_of(match[1] or match[2])
        if kind and not re.search(_UNASSERTED, clause[: match.start()]):
            yield Subject(kind, scoped=match[0].find("_some") > 0)


def _vouched_for(clause: str, lead: str) -> list[Subject]:
    """Commands after "Verified with", in the same sentence or as bare items of a list below it."""
    opening, _, rest = clause.partition("cmd_")
    remarks = set(re.findall(r"[a-z]\w*", re.sub(r"cmd_\w+|code_", "", "cmd_" + rest))) - {
        "and",
        "in",
        "from",
    }
    vouching = opening.strip() if re.search(r"[a-z]", opening) else lead
    is_plain = not remarks or (
        vouching is not lead and not re.search(rf"{_UNASSERTED}|fail|error|broke", rest)
    )
    if not is_plain or re.search(_UNASSERTED, opening) or "❌" in clause:
        return []
    return _commands(clause) if re.search(_VERIFIED_LEAD, vouching) else []


def _commands(words: str) -> list[Subject]:
    return [subject_of([word]) for word in re.findall(r"\bcmd_\w+", words) if kind_of(word)]
