"""This feature's commands."""
