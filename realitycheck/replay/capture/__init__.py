"""A session as one self-contained JSON Lines file: a header, file contents, then the events."""

FORMAT = "realitycheck-capture"
VERSION = 1

CUT_SHORT = "The capture is cut short, so how the session really ended is not known."
