"""Rules, limits and the decision at Stop. No I/O."""
