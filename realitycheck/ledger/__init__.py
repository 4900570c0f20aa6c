"""What was recorded: events, their SQLite store, and the masking of secrets."""
