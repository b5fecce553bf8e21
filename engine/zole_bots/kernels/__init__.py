"""The bots' inner loops, compiled by numba. Importing anything here imports numba.

A card is its place in `zole_bots.pack.PACK`, a set of cards is a bitboard, and a player is 0, 1
or 2, from forehand. Kernels allocate nothing: their callers hand them records to work in.
"""
