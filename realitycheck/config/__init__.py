"""The settings: where they are kept, what they may be, and which one wins."""
