"""The hook by which other features take part in sending notices."""

from zole_service.hooks import Hook
from zole_service.http.callers import PlayerId

# The player's feed may have grown. It is also called when a notice is sent again.
NOTICE_SENT: Hook[[PlayerId], None] = Hook()
