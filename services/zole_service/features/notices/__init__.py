"""Notices: one feed a player, of all that they should hear of away from a table."""
