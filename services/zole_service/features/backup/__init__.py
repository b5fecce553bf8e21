"""Backing up the whole store with its secrets, and restoring it into an empty one."""
