"""Rules, limits and the decision at Stop. No I/O."""

FEEDBACK_OPENING = "realitycheck sent this stop back"
"""Opens every block, so that it is known again when a host hands it to us as a prompt."""
