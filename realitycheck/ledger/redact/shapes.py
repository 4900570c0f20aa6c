"""Secrets that give themselves away by their shape or by the syntax around them."""

import re

from realitycheck.ledger.redact.values import Spans, is_stand_in

# What a provider's token starts with, and the pattern of the rest.
_TOKENS = {
    "sk-": r"(?:ant|proj|svcacct|admin|or-v1)-[\w-]{12,}|(?:[a-z]{2,8}-)?[A-Za-z0-9]{20}[\w-]*",
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"\w{20,}"),
    **dict.fromkeys(("glpat-", "glrt-", "gldt-", "glptt-"), r"[\w-]{20,}(?:\.[\w-]+)*"),
    **dict.fromkeys(("AKIA", "ASIA"), r"[A-Z0-9]{16}\b"),
    "AIza": r"[\w-]{30,}",
    "ya29.": r"[\w.-]{20,}",
    "GOCSPX-": r"[\w-]{20,}",
    "xox": r"[a-z]-[\w-]{10,}",
    "xapp-": r"\d-[\w-]{10,}",
    **dict.fromkeys(("sk_live_", "sk_test_", "rk_live_", "rk_test_"), r"[A-Za-z0-9]{16,}\b"),
    "whsec_": r"[A-Za-z0-9+/=]{24,}",
    **dict.fromkeys(("npm_", "hf_", "gsk_", "r8_", "xai-", "pplx-", "dckr_oat_"), r"[A-Za-z0-9]{30,}"),
    **dict.fromkeys(("shpat_", "shpss_", "shpca_", "sbp_", "lin_api_", "ntn_"), r"[A-Za-z0-9]{30,}"),
    **dict.fromkeys(("dop_v1_", "doo_v1_", "dapi", "pul-"), r"[a-f0-9]{32,}"),
    **dict.fromkeys(("dckr_pat_", "sb_secret_", "nvapi-", "tskey-", "figd_", "PMAK-"), r"[\w-]{24,}"),
    **dict.fromkeys(
        ("hvs.", "dp.pt.", "glsa_", "lsv2_", "rubygems_", "sq0atp-"), r"(?=\w{0,40}\d)[\w-]{22,}"
    ),
    **dict.fromkeys(("pypi-AgE", "ATATT3", "sntrys_", "sntryu_"), r"[\w=+/-]{30,}"),
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{40,}",
    "SG.": r"[\w-]{16,32}\.[\w-]{30,}",
    "eyJ": r"[\w-]{8,2048}+\.[\w-]{2,}+(?:\.[\w-]*+){1,3}",
}
# A token does not start in the middle of a word, but may follow an escape such as \n or a colour.
_BOUNDARY = r"(?:(?<![A-Za-z0-9]{0})|(?<=\\[nrt]{0})|(?<=[\[;\d]\dm{0})|(?<=\[\dm{0})|(?<=\[m{0}))"

_ARGUMENT = r"""(?:"([^"\r\n]{1,512})"|'([^'\r\n]{1,512})'|([^\s"'`;|&<>-][^\s"'`]*))"""
_SAME_COMMAND = r"\b[^\n|;&]{0,200}?"
_CREDENTIAL = r"([\w.~+/=:-]{6,})"

# Lower-case substrings of which one must be present, and a pattern whose last group is the secret.
_CONTEXTS = (
    (
        ("authorization",),
        (
            rf"""(?i)authorization\\?["'\]]{{0,2}}[:=, ]{{1,3}}\\?["'`]?"""
            rf"""(?:basic|bearer|token|bot|apikey|negotiate) {_CREDENTIAL}"""
        ),
    ),
    (
        ("authorization",),
        r"""(?i)authorization["']?: ?["']?(?=[a-z._-]{0,40}\d)([\w.~+/=-]{16,})(?![\w(-])""",
    ),
    (("bearer ",), r"(?i)bearer (?=[a-z._-]{0,40}\d)([\w.~+/=-]{16,})"),
    (("cookie: ",), r"""(?i)cookie: [\w.-]{1,64}=([^\r\n"'`]{8,})"""),
    (("hooks.slack.com/",), r"hooks\.slack\.com/\w{1,16}/([\w/]{20,})"),
    (("/api/webhooks/",), r"/api/webhooks/\d{1,24}/([\w-]{30,})"),
    ((":aa",), r"(?<=\d{8}):(AA[\w-]{30,})"),
    (("sig=", "signature="), r"(?i)[?&](?:x-amz-|x-goog-)?sig(?:nature)?=([\w%+/=-]{16,})"),
    (
        ("curl ",),
        (
            r"""curl\b[^\n|;]{0,400}?\s(?:-[a-zA-Z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,128}:"""
            r"""([^\s"']+)"""
        ),
    ),
    (("mysql", "mariadb"), rf"(?:mysql|mariadb)[a-z]{{0,8}} (?:[^\n|;&]{{0,200}}? )?-p{_ARGUMENT}"),
    (
        ("sshpass ", " login "),
        rf"(?:sshpass|(?:docker|podman|az|registry) login){_SAME_COMMAND} -p ?{_ARGUMENT}",
    ),
    (("redis-cli ",), rf"redis-cli{_SAME_COMMAND} -a {_ARGUMENT}"),
    (
        ("identified by '", "password '"),
        r"(?i)(?:identified by|(?:with|encrypted|login) password) '([^'\r\n]{1,256})'",
    ),
    (("machine ",), r"machine \S{1,256}\s{1,9}login \S{1,256}\s{1,9}password (\S+)"),
    (("</password>", "</secret>", "</apikey>"), r"(?i)<(?:password|secret|apikey)>([^<\r\n]{1,512})</"),
)


def shaped_secrets(text: str, lowered: str) -> Spans:
    spans = _url_credentials(text)
    for prefix, rest in _TOKENS.items():
        if prefix in text and _starts_a_long_word(text, prefix):
            literal = re.escape(prefix)
            pattern = f"{literal}{_BOUNDARY.format(literal)}(?:{rest})"
            spans += [match.span() for match in re.finditer(pattern, text, re.ASCII)]
    for signs, pattern in _CONTEXTS:
        if any(sign in lowered for sign in signs):
            matches = re.finditer(pattern, text)
            found = [match.span(match.lastindex or 0) for match in matches]
            spans += [(start, end) for start, end in found if not is_stand_in(text[start:end])]
    return spans


def _starts_a_long_word(text: str, prefix: str) -> bool:
    return any(len(rest) >= 12 and " " not in rest[:12] for rest in text.split(prefix)[1:]) or (
        text.count(prefix) > 1
    )


def _url_credentials(text: str) -> Spans:
    spans = []
    start = text.find("://") + 3
    while start > 2:
        following = text.find("://", start)
        rest = text[start : following if following > 0 else len(text)]
        if "@" in rest:
            authority = rest
            for delimiter in " \n\r\t/\"'`,":
                authority = authority.partition(delimiter)[0]
            user, colon, password = authority.rpartition("@")[0].partition(":")
            if colon and not is_stand_in(password):
                spans.append((start + len(user) + 1, start + len(user) + 1 + len(password)))
            elif not colon and len(user) >= 20 and user.isalnum():
                spans.append((start, start + len(user)))
        start = following + 3
    return spans
