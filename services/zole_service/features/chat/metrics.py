"""The metrics of chat."""

from prometheus_client import Counter

from zole_service.metrics import REGISTRY

MESSAGES = Counter("zole_chat_messages", "Chat messages stored.", registry=REGISTRY)
