"""Which checks a word of success is said of, as in "build, vet and the new tests all pass"."""

import re
from typing import NamedTuple

from realitycheck.evidence.claims.commands import KIND_OF_PROGRAM


class Subject(NamedTuple):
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
SUCCESS = _set(
    "pass passes passed passing green clean cleanly succeed succeeds succeeded successful successfully ok ✅"
)
_LINKS = _set(
    "are is were was all both still now also again continue continues to remain remains stay stays have has "
    "been fully currently already run runs ran completes completed comes came back : - — – → | = ( itself"
    " verified"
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


def subject_after(word: str, before: list[str], after: list[str]) -> list[Subject]:
    """For "15 passing tests", "passes lint" and "✅ Tests"."""
    if word == "passing" and (count := _count(before[-1:])) and "tests" in after[:2]:
        return [Subject("test", count, scoped=True)]
    if word in ("passes", "passed") and before[-1:] in (
        ["code"],
        ["it"],
        ["everything"],
        ["implementation"],
        ["change"],
    ):
        nouns = [token for token in after if token not in _WHOLE and not token.isdigit()][:1]
        return [Subject(_NOUNS[noun]) for noun in nouns if noun in _NOUNS]
    if word == "✅" and not before and len(after) == 1:
        return [subject_of(after)] if kind_of(after[0]) else []
    if word in ("compiles", "typechecks") and (
        after[:1] in (["cleanly"], ["successfully"], ["fine"], ["without"])
    ):
        builds = word == "compiles" and before[-1:] != ["typescript"]
        return [Subject("build" if builds else "typecheck", scoped="code_" in before[-2:])]
    return []


def subject_before(word: str, before: list[str], after: list[str]) -> list[Subject]:
    if word == "✅" and SUCCESS.intersection(after[:1]):  # "Tests | ✅ Passing"
        after = after[1:]
    following = after[0] if after else "."
    if word not in SUCCESS or (following[0].isalpha() and following not in _AFTER_SUCCESS):
        return []
    if following in ("in", "along", "on") and after[1:2] in (["a"], ["an"], ["code_"]) and word != "passed":
        return []  # "the test passes in a fake clock"
    aside = before[-2:] == ["(", "all"]
    phrase = without_asides(before)
    counted = None
    links = []
    while phrase and (phrase[-1] in _LINKS or phrase[-1] == "," or (_is_number(phrase[-1]) and not counted)):
        links.append(phrase.pop())
        counted = counted or _count(links[-1:])
    if "0" in links or ("to" in links and not {"continue", "continues"}.intersection(links)):
        return []
    if "," in links and not ("all" in links or counted):
        return []
    if "ran" in phrase[:3] and phrase[-1] in ("they", "it", "everything") and len(phrase) > 3:
        phrase = phrase[:-2]  # "I ran the tests and they pass"
        if not kind_of(phrase[-1]):
            return [Subject("any")] if "everything" in before and word in ("green", "passes") else []
    if not phrase or phrase[-1] in ("everything", "everything's"):
        if counted and word in ("passed", "passing", "pass"):
            return [Subject("test", counted, scoped=not any("/" in link or link == "all" for link in links))]
        everything = phrase or "all" in links
        return [Subject("any")] if everything and word in ("green", "passes", "passing") else []
    if len(phrase) > 3 and phrase[-1] == "packages" and phrase[-4:-2] == [":", "all"]:
        phrase = phrase[:-4]
    if not phrase:
        return []
    if phrase[-1] in ("cases", "files", "file") and phrase[-2:-1] == ["test"]:
        phrase.pop()
    if not kind_of(phrase[-1]) or _is_noun_use(word, phrase, links):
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


def _coordinated(phrase: list[str]) -> list[Subject]:
    """The checks in "build, vet and the full suite", last first."""
    subjects = []
    end = len(phrase)
    while end > 0:
        start = end - 1
        while start > 0 and phrase[start - 1] not in _PHRASE_ENDS:
            start -= 1
        part = phrase[start:end]
        vague = part[-1] == "checks" and not _VAGUE_CHECKS.issuperset(w for w in part[:-1] if not w.isdigit())
        if vague and kind_of("".join(part[-2:-1])):
            subjects.append(subject_of(part[:-1]))
        elif kind_of(part[-1]) and not vague and not (subjects and len(part) > 4):
            if subjects and part[0].endswith("ed"):  # "added tests and lint passes"
                break
            subjects.append(subject_of(part))
        elif len(part) > 1 or not subjects:
            break
        if start == 0 or phrase[start - 1] not in _JOINS:
            break
        end = start - 1
        while end > 0 and phrase[end - 1] in _JOINS:
            end -= 1
    return subjects


def subject_of(phrase: list[str]) -> Subject:
    *modifiers, noun = phrase
    kind = kind_of(noun)
    narrowing = [word for word in modifiers if word not in _WHOLE and not _is_number(word) and word.isascii()]
    scoped = noun.endswith("_some") or noun == "test" or (bool(narrowing) and not noun.startswith("cmd_"))
    return Subject(kind, _count(modifiers) if noun in ("tests", "specs") else None, scoped)


def kind_of(word: str) -> str:
    kind = word.split("_")[1] if word.startswith("cmd_") else _NOUNS.get(word, "")
    return kind if kind in ("test", "typecheck", "build", "lint", "any", "other") else ""


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(r"[0-9]{1,9}(?:/[0-9]{1,9})?", word))


def _count(words: list[str]) -> int | None:
    return next((int(word.partition("/")[0]) for word in words if _is_number(word)), None)


def without_asides(tokens: list[str]) -> list[str]:
    return re.sub(r"\( [^()]*\)", "", " ".join(tokens)).split()
