"""This feature's commands. `a_b.py` is `zole a b`."""
