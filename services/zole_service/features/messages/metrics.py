"""The metrics of notices and chat."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

NOTICES = Counter("zole_notices", "Notices sent to players.", ["type"], registry=REGISTRY)


MESSAGES = Counter("zole_chat_messages", "Chat messages stored.", registry=REGISTRY)
