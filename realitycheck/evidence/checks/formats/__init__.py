"""Every known way of telling a result, by the name that a runner's row refers to."""

from realitycheck.evidence.checks.formats.model import Rules
from realitycheck.evidence.checks.formats.startup import CANNOT_START
from realitycheck.evidence.checks.formats.testing import TEST_FORMATS
from realitycheck.evidence.checks.formats.tools import TOOL_FORMATS

FORMATS = TEST_FORMATS | TOOL_FORMATS
ANY_FORMAT = tuple(name for name, row in FORMATS.items() if not row.own_only)

__all__ = ["ANY_FORMAT", "CANNOT_START", "FORMATS", "Rules"]
