"""How a feature says that it is started, rebuilt, verified, backed up and restored.

The hooks for erasing a player are in `features/players/extension_points.py`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, TypeAlias

from zole.codec import Json
from zole.terms import Actor
from zole_service.hooks import Hook

# Called with the stage, how much of it is done, and its size.
OnProgress: TypeAlias = Callable[[str, int, int], None]


@dataclass
class Rebuilt:
    """How many of each thing were made again, and a finding for each that could not be read."""

    counts: Counter[str] = field(default_factory=Counter)
    damaged: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> Json:
        return {**self.counts, "damaged": self.damaged}


class Disagreement(NamedTuple):
    """Something kept beside the streams that does not follow from them."""

    subject: str
    detail: str
    table: str | None = None
    player: str | None = None

    def as_json(self) -> Json:
        return {"disagreement": self._asdict()}


class Stage(IntEnum):
    """The order in which a backup copies keys, so that one taken during play holds together.

    Keys of no `KeyGroup` go first. They can then be behind the histories, which a rebuild puts
    right, but never ahead of them. Next come the lists of what has moved from those keys to files.
    Then the histories are cut at one moment. Whatever they refer to, such as players, goes last.
    """

    OTHERS = 1
    FILE_LISTS = 2
    HISTORIES = 3
    PEOPLE = 4


class KeyGroup(NamedTuple):
    """Keys that a backup treats alike.

    Put one in a feature's `hooks` to give its keys a stage, or a count in a backup's report.
    """

    pattern: str
    stage: Stage
    counted_as: str | None = None


# Make again what derives from the histories, while play goes on. Each aggregate's snapshots, lists
# and due times have been rebuilt by then.
REBUILD: Hook[[Rebuilt, OnProgress], None] = Hook()
# Say where stored data does not follow from the histories. It only reads.
VERIFY: Hook[[], Iterable[Disagreement]] = Hook()
# During a restore, once the histories are back and before any token is. It gets the operator.
RESTORE: Hook[[Actor, Rebuilt, OnProgress], None] = Hook()


# Raise `StartupError` for settings that cannot work, before the API takes its first request.
CHECK_SETTINGS: Hook[[], None] = Hook()

# At the end of a restore, once all is migrated and rebuilt: finish what was on its way.
RESTORED: Hook[[Actor], None] = Hook()

# Repeat what these entries of a saved feed tell of, unless the store has it. It gets the operator
# and their note. It must be safe to repeat, and names in the report whatever it could not do.
RECONCILE: Hook[[Sequence[Json], Actor, str, Rebuilt], None] = Hook()
# As that, once the chips are booked: a player who is suspended or erased leaves their tournaments,
# which must not refund a fee that was really paid out as a prize.
RECONCILE_PEOPLE: Hook[[Sequence[Json], Actor, str, Rebuilt], None] = Hook()
