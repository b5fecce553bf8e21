"""The small network that rates a player's options, in points of payment.

It is the bots' instinct: medium follows it, and expert uses it to play simulated deals out and
to judge how likely the others' moves were. `python -m training` learns it from self-play.
"""

import numpy as np

from zole_bots.kernels.compiling import Record, kernel
from zole_bots.kernels.rows import mix_rows

#: Each kind of decision has a network of its own.
DECISIONS = ("bid", "bury", "declare", "defend", "mazais", "galds", "galdins", "rondo")
BID, BURY, DECLARE, DEFEND, PLAY_MAZAIS, PLAY_GALDS, PLAY_GALDINS, PLAY_RONDO = range(
    len(DECISIONS)
)

FACTS = 800
TRAITS = 128
WIDE = 128
NARROW = 64

NETWORK = np.dtype(
    [
        ("facts", "f4", (FACTS, WIDE)),
        ("hidden", "f4", (WIDE, NARROW)),
        ("bias", "f4", NARROW),
        ("traits", "f4", (TRAITS, NARROW)),
    ]
)

#: One decision: the facts that hold, the options with three traits each, and their ratings.
THOUGHT = np.dtype(
    [
        ("wide", "f4", WIDE),
        ("narrow", "f4", NARROW),
        ("option", "f4", NARROW),
        ("firing", "u4", WIDE + 8),  # with room to round the record up to whole cache lines
        ("decision", "i4"),
        ("fact_count", "i4"),
        ("facts", "u4", 64),
        ("slots", "i4", 3),  # the plain suits' places in their canonical order
        ("option_count", "i4"),
        ("options", "i4", 10),
        ("traits", "u4", (10, 3)),
        ("ratings", "f4", 10),
    ]
)


@kernel
def rate_options(network: Record, thought: Record) -> None:
    wide, narrow, firing = thought.wide, thought.narrow, thought.firing
    zero = np.float32(0)
    mix_rows(wide, network.facts, thought.facts, thought.fact_count, None)

    # Most units are silent, and only the others' rows are read.
    fired = 0
    for unit in range(WIDE):
        firing[np.uint64(fired)] = unit
        fired += wide[unit] > 0
    mix_rows(narrow, network.hidden, firing, fired, wide)
    for unit in range(NARROW):
        narrow[unit] = max(narrow[unit] + network.bias[unit], zero)

    for option in range(thought.option_count):
        mix_rows(thought.option, network.traits, thought.traits[option], 3, None)
        rating = zero
        for unit in range(NARROW):
            rating += narrow[unit] * thought.option[unit]
        thought.ratings[option] = rating
