"""This feature's HTTP routes."""
