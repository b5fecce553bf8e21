"""Proving a tournament from its export alone, with no store."""
