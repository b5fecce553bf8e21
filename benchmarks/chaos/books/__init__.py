"""A seeded simulation of the books, in one process and on real Redis servers.

`acts.py` has what people do, `world.py` the store and what befalls it, `bank.py` what was really
paid in and out, `limits.py` what was promised to players,
and `simulation.py` mixes them and checks the sums.
"""
