"""The hooks by which wallets reach the chips that players have paid into pools."""

from zole.terms import Actor
from zole_service.hooks import Hook
from zole_service.http.callers import PlayerId

# The player's fees in pools that are still open. Whatever is due to them has been paid first.
FEES_AT_STAKE: Hook[[PlayerId], int] = Hook()
# The player is overdrawn: take them out of whatever would still give their fee back.
RECALL_FEES: Hook[[PlayerId], None] = Hook()
# Give back the fees in this account's pool, if it is still open, on this operator's word.
CANCEL_POOL: Hook[[str, Actor], None] = Hook()
