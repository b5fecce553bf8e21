"""A seeded simulation of the books, on real Redis servers.

`acts.py` has what people do, `world.py` the store and what befalls it, `bank.py` what was really
paid in and out, and `limits.py` what was promised to players. `simulation.py` mixes them and checks
the sums, and `workers.py` runs it in processes where a seed always gives the same run.
"""
