"""Callers who wait for a table's events: streams and long polls."""
