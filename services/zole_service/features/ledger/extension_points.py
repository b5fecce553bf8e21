"""The hooks by which the ledger reaches the tables and tournaments that order its transfers."""

from collections.abc import Mapping
from typing import NamedTuple

from zole.rake import Rake
from zole.terms import Actor
from zole_service.hooks import Hook
from zole_service.http.callers import PlayerId


class PlayState(NamedTuple):
    """The chips that each player has brought to a seat, and whether play there is over."""

    brought: Mapping[PlayerId, int]
    is_over: bool
    rake: Rake | None = None  # Of a table that has closed.


ENDED = PlayState({}, is_over=True)

# Make the transfers that this account's history has ordered. None if the account is not yours, or
# its history does not exist.
POST_HISTORY: Hook[[str], PlayState | None] = Hook()
# The player's fees in pools that are still open. Whatever is due to them has been paid first.
FEES_AT_STAKE: Hook[[PlayerId], int] = Hook()
# The player is overdrawn: take them out of whatever would still give their fee back.
RECALL_FEES: Hook[[PlayerId], None] = Hook()
# The player may stake no more: withdraw them from each paid tournament that has not begun.
WITHDRAW_ENTRIES: Hook[[PlayerId], None] = Hook()
# Give back the fees in this account's pool, if it is still open, on this operator's word.
CANCEL_POOL: Hook[[str, Actor], None] = Hook()
