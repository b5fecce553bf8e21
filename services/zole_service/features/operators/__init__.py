"""Operators' tokens, and the log of all that operators do."""
