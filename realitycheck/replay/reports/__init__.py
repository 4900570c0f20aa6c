"""A replay's results for people and programs. Session text is masked as it enters a report."""
