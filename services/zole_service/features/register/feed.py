"""The register as the operator's feed: pages of entries after a cursor.

Until there is a break, a cursor is simply the index of the last entry that its reader has. A break
gives later indexes to other entries, so from there on a cursor also has the break's offset added.
"""

from typing import NamedTuple

from zole_service.features.register.entries import Entry
from zole_service.features.register.head import CURSOR_STEP, RegisterHead
from zole_service.features.register.register import Register
from zole_service.problems import ProblemError

START = -1  # The cursor before the first entry.


class Page(NamedTuple):
    entries: list[Entry]
    next: int


def read_page(register: Register, head: RegisterHead, after: int, most: int) -> Page:
    start = index_at(head, after) + 1
    stop = min(head.size, start + most)
    return Page(list(register.entries(start, stop)), head.cursor_at(stop - 1))


def index_at(head: RegisterHead, cursor: int) -> int:
    """Raises the 409 problem unless the cursor is of this register as it is now."""
    index = START if cursor == START else cursor % CURSOR_STEP
    if index < head.size and head.cursor_at(index) == cursor:
        return index
    # The reader is sure only of the entries before the first break that its cursor does not know.
    known = [each.cursor_offset for each in head.breaks]
    unknown = (
        head.breaks[known.index(cursor - index) + 1 :] if cursor - index in known else head.breaks
    )
    kept = min((each.kept for each in unknown if each.kept <= index), default=None)
    if kept is None:
        detail = f"The register has {head.size:,} entries, so no reader can have had entry {index}."
        raise ProblemError(409, "cursor_beyond_end", detail)
    resume = head.cursor_at(kept - 1)
    detail = (
        f"The register was cut after its first {kept:,} entries, and this cursor is from beyond "
        f"that. Set aside what you have from index {kept} on, and go on with after={resume}."
    )
    raise ProblemError(409, "cursor_beyond_break", detail, kept=kept, resume_after=resume)
