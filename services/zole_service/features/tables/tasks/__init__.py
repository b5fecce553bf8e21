"""This feature's jobs. Any may run twice, early or late."""
