"""The hooks by which other features take part in what happens to a tournament."""

from zole_service.hooks import Hook
from zole_service.http.callers import Caller

# Raise the problem that keeps the caller from adding a stage to the season with this id.
MAY_ADD_STAGE: Hook[[str, Caller], None] = Hook()
