"""Verifying, replaying, finding, exporting and importing histories."""
