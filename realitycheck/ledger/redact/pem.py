"""Private keys in PEM form, as they appear in files, diffs, listings and string literals."""

import re

from realitycheck.ledger.redact.values import Spans

_MARKER = r"-----(BEGIN|END) [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----"
_BASE64_RUN = r"[A-Za-z0-9/][A-Za-z0-9+/=]*"  # a leading plus may be a diff's marker
_HEADERS = ("Proc-Type:", "DEK-Info:", "Version:", "Comment:")


def private_keys(text: str) -> Spans:
    """The body of each PEM private key, also where one of its two markers was cut off."""
    if "PRIVATE KEY" not in text:
        return []
    markers = list(re.finditer(_MARKER, text))
    spans = []
    for before, after in zip([None, *markers], [*markers, None], strict=True):
        opened = before is not None and before[1] == "BEGIN"
        closed = after is not None and after[1] == "END"
        if opened or closed:
            rows = _rows(text, before.end() if before else 0, after.start() if after else len(text))
            spans += _key_body(text, rows, backwards=False) if opened else []
            spans += _key_body(text, rows[::-1], backwards=True) if closed else []
    return spans


def _rows(text: str, start: int, end: int) -> Spans:
    """Lines, whether they end in a real line break or in an escaped one."""
    rows = re.compile(r"(?:\\{1,4}[nr])|((?:[^\r\n\\]|\\(?!\\{0,3}[nr]))+)").finditer(text, start, end)
    return [row.span() for row in rows if row[1]]


def _key_body(text: str, rows: Spans, backwards: bool) -> Spans:
    """The base64 in ``rows``, which lead away from a marker, up to a row that is something else."""
    spans: Spans = []
    last_row: Spans = []  # it is short, so only its place beside a full row marks it as key
    usual_runs = 0
    for index, (start, end) in enumerate(rows):
        runs = [run.span() for run in re.compile(_BASE64_RUN).finditer(text, start, end)]
        # A line number, a file name or a variable may stand before the key.
        full = [(a, b) for a, b in runs if b - a >= 40 or (b - a >= 12 and len(runs) == 1)]
        beside_marker = index == 0 and text.startswith("-", end if backwards else start - 1)
        if full:
            spans += [run for run in runs if run >= full[0]] + last_row
            last_row, usual_runs = [], len(runs)
        elif not runs or beside_marker or any(header in text[start:end] for header in _HEADERS):
            continue
        elif backwards and not spans and not last_row:
            last_row = runs[-1:]
        else:
            spans += runs[-1:] if len(runs) <= usual_runs and not backwards else []
            break
    return [(start, end) for start, end in spans if text[start:end] != "masked"]
