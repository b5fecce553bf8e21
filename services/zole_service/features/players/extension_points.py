"""The hooks by which other features take part in what happens to a player. Each gets their id."""

from zole.codec import Json
from zole_service.features.players.records import Profile
from zole_service.hooks import Hook
from zole_service.http.callers import PlayerId

# A login's player has been made. If a restore had lost them, decisions about them may be on record.
ARRIVAL: Hook[[PlayerId], None] = Hook()
# A login whose player was erased is back, as the second player, who has no record yet. Give them
# whatever restricts the first. It must be safe to repeat.
SUCCESSION: Hook[[PlayerId, PlayerId], None] = Hook()
# The feature's sanctions that are in force on the player, each with `kind`, `reason` and `until`.
SANCTIONS: Hook[[PlayerId], list[Json]] = Hook()
# Forget the player, or take them out of what they are in. It runs both before and after their
# record is deleted, since their token works until then, so it must be safe to repeat.
ERASE: Hook[[PlayerId], None] = Hook()
# Raise the problem that keeps players from erasing themselves. Operators are not asked.
MAY_ERASE_ONESELF: Hook[[Profile], None] = Hook()
# As that, for chips that would be lost. It is not asked once the player has given them up.
CONFIRM_ERASURE: Hook[[PlayerId], None] = Hook()
# Whether anything is on record under this id, even if its player is erased or was imported.
HAS_HISTORY: Hook[[PlayerId], bool] = Hook()
# The feature's fields of the player's download of their own data.
OWN_DATA: Hook[[PlayerId], Json] = Hook()
# The player has been suspended, or with False reinstated. It must be safe to repeat.
SUSPENSION: Hook[[PlayerId, bool], None] = Hook()
# The player's tokens have been revoked. With True it is for good: they are a guest, and cannot sign
# in again. It must be safe to repeat.
REVOCATION: Hook[[PlayerId, bool], None] = Hook()
